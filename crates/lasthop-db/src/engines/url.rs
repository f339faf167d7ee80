use std::{
    env, fmt,
    net::IpAddr,
    path::{Path, PathBuf},
    str::FromStr,
};

use serde::Deserialize;
use sqlx::postgres::PgConnectOptions;

/// The `database` key of a config file.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub enum DatabaseUrl {
    Sqlite(PathBuf),
    Postgres(Box<PgConnectOptions>),
}

impl DatabaseUrl {
    pub fn relative_to(self, folder: &Path) -> Self {
        match self {
            Self::Sqlite(file) => Self::Sqlite(folder.join(file)),
            postgres => postgres,
        }
    }
}

impl PartialEq for DatabaseUrl {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sqlite(one), Self::Sqlite(other)) => one == other,
            // sqlx has no other way to compare them.
            (Self::Postgres(one), Self::Postgres(other)) => {
                format!("{one:?}") == format!("{other:?}")
            }
            _ => false,
        }
    }
}

impl TryFrom<String> for DatabaseUrl {
    type Error = String;

    fn try_from(url: String) -> Result<Self, String> {
        match url.split_once("://") {
            Some(("sqlite", file))
                if file.is_empty() || file.contains('?') || file == ":memory:" =>
            {
                Err("after sqlite:// comes a file's path, with no options".into())
            }
            Some(("sqlite", file)) => Ok(Self::Sqlite(file.into())),
            Some(("postgres" | "postgresql", _)) => postgres_options(&url)
                .map(|options| Self::Postgres(Box::new(options)))
                .map_err(|error| error.to_string()),
            _ => Err("expected sqlite://FILE or postgres://USER:PASSWORD@HOST/NAME".into()),
        }
    }
}

/// A server on another machine must prove its name, unless the URL has an `sslmode` of its own.
fn postgres_options(url: &str) -> Result<PgConnectOptions, sqlx::Error> {
    let as_given = PgConnectOptions::from_str(url)?;
    let without_fragment = url.split('#').next().unwrap_or(url);
    let (start, query) = without_fragment.split_once('?').unwrap_or((without_fragment, ""));
    // sqlx connects to this in place of the host, and has no getter for it.
    let address = query.rsplit('&').find_map(|pair| pair.strip_prefix("hostaddr="));
    let address = address.map(String::from).or_else(|| env::var("PGHOSTADDR").ok());
    let is_local = as_given.get_socket().is_some()
        || (is_this_machine(as_given.get_host()) && address.as_deref().is_none_or(is_this_machine));
    if is_local {
        return Ok(as_given);
    }
    // Of two values, the later one counts.
    PgConnectOptions::from_str(&format!("{start}?sslmode=verify-full&{query}"))
}

fn is_this_machine(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.starts_with('/')
        || host.eq_ignore_ascii_case("localhost")
        || address.is_ok_and(|address| address.to_canonical().is_loopback())
}

/// Leaves out the password.
impl fmt::Display for DatabaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sqlite(file) => write!(f, "{}", file.display()),
            Self::Postgres(options) => {
                let name = options.get_database().unwrap_or_default();
                write!(f, "postgres://{}:{}/{name}", options.get_host(), options.get_port())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_or_an_sslmode_spares_a_server_the_proof_of_its_name() {
        for (rest, mode) in [
            ("db.example/name", "VerifyFull"),
            ("user:sslmode=disable@192.0.2.1/name#part", "VerifyFull"),
            ("localhost.example/name?sslrootcert=ca.pem", "VerifyFull"),
            ("localhost/name?host=db.example", "VerifyFull"),
            ("localhost/name?hostaddr=192.0.2.1", "VerifyFull"),
            ("db.example/name?hostaddr=127.0.0.1", "VerifyFull"),
            ("db.example/name?sslmode=require", "Require"),
            ("db.example/name?port=1&ssl-mode=disable", "Disable"),
            ("db.example/name?sslmode=prefer", "Prefer"),
            ("localhost/name", "Prefer"),
            ("127.0.0.1/name", "Prefer"),
            ("[::1]/name", "Prefer"),
            ("%2Frun%2Fpostgresql/name", "Prefer"),
            ("/name?host=/run/postgresql", "Prefer"),
            ("localhost/name?sslmode=verify-full", "VerifyFull"),
        ] {
            let options = postgres_options(&format!("postgres://{rest}")).unwrap();
            assert_eq!(format!("{:?}", options.get_ssl_mode()), mode, "{rest}");
        }
    }
}
