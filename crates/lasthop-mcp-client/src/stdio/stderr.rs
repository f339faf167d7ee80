//! What a command writes to stderr goes to our log, up to a cap and without its secrets.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    path::Path,
    time::{Duration, Instant},
};

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader, sink},
    process::ChildStderr,
    time::timeout_at,
};

const PERIOD: Duration = Duration::from_secs(60);
const LINES_IN_A_PERIOD: usize = 100;
const LONGEST_READ: u64 = 16 << 10;
const LONGEST_LOGGED: usize = 500;
/// Anything shorter is a flag or a plain word, and hiding it would garble the log.
const SHORTEST_SECRET: usize = 8;

pub struct Log {
    source: String,
    /// The longest first.
    secrets: Vec<String>,
}

impl Log {
    /// Any argument or variable may be a secret or hold one, as in `--key=SECRET`, unless it is a file.
    pub fn new(source: &str, args: &[String], env: &BTreeMap<String, String>) -> Self {
        let mut secrets = Vec::new();
        for value in args.iter().chain(env.values()).filter(|it| !Path::new(it).exists()) {
            let parts = value.split([' ', '\n', '=', ':', '@', '&', '"']).chain([value.as_str()]);
            secrets.extend(parts.filter(|it| it.len() >= SHORTEST_SECRET).map(str::to_owned));
        }
        secrets.sort_by_key(|it| Reverse(it.len()));
        Self { source: source.to_owned(), secrets }
    }

    /// It reads on past the cap, since a command whose stderr is full would hang.
    pub async fn copy(self, stderr: ChildStderr) -> std::io::Result<()> {
        let (mut stderr, source) = (BufReader::new(stderr), self.source.as_str());
        let (mut began, mut logged, mut line) = (Instant::now(), 0, Vec::new());
        while (&mut stderr).take(LONGEST_READ).read_until(b'\n', &mut line).await? > 0 {
            if began.elapsed() > PERIOD {
                (began, logged) = (Instant::now(), 0);
            }
            tracing::info!(source, "stderr: {}", self.clean(&line));
            line.clear();
            logged += 1;
            if logged == LINES_IN_A_PERIOD {
                tracing::warn!(source, "it floods stderr: the rest of this minute is left out");
                let mut nowhere = sink();
                let discarding = tokio::io::copy_buf(&mut stderr, &mut nowhere);
                let _ = timeout_at((began + PERIOD).into(), discarding).await;
                // The rest of a line may be the end of a secret.
                (&mut stderr).take(LONGEST_READ).read_until(b'\n', &mut Vec::new()).await?;
            }
        }
        Ok(())
    }

    fn clean(&self, line: &[u8]) -> String {
        let line = String::from_utf8_lossy(line).into_owned();
        let line = self.secrets.iter().fold(line, |line, secret| line.replace(secret, "…"));
        let line = line.trim_end();
        line[..line.floor_char_boundary(LONGEST_LOGGED)].replace(char::is_control, " ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_also_where_it_is_part_of_an_argument() {
        let args = ["-y", "--key=sample-key-1", "postgres://ada:sample-password@db/app"];
        let env = [("HEADERS".into(), r#"{"Authorization": "Bearer sample-token"}"#.into())];
        let log = Log::new("sample", &args.map(String::from), &env.into());

        let line = log.clean(b"-y sample-key-1, sample-password and sample-token\x1b[0m\r\n");

        assert_eq!(line, "-y …, … and … [0m");
    }
}
