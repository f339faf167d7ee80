//! Asks for the account that mails are sent from, in the terms of a mail program.

use anyhow::Result;
use lasthop_serve::process::print;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::questions::Questions;

/// For domains whose server is not `smtp.` and the domain.
const SERVERS: [(&str, &str); 6] = [
    ("googlemail.com", "smtp.gmail.com:465"),
    ("icloud.com", "smtp.mail.me.com:587"),
    ("me.com", "smtp.mail.me.com:587"),
    ("yahoo.com", "smtp.mail.yahoo.com:465"),
    ("gmx.de", "mail.gmx.net:465"),
    ("web.de", "smtp.web.de:587"),
];

pub fn ask_for_smtp_url(questions: Questions, address: &str) -> Result<String> {
    let domain = address.rsplit('@').next().unwrap_or_default();
    let known = SERVERS.iter().find(|(it, _)| *it == domain);
    let usual = known.map_or(format!("smtp.{domain}:465"), |(_, server)| (*server).to_owned());
    print(
        "Lasthop sends from a mail account of yours. Many providers want an app password for that.",
    )?;
    let server = questions.text("  Its SMTP server, or a whole URL:", &usual)?;
    if server.contains("://") {
        return Ok(server);
    }
    let user = questions.text("  User name:", address)?;
    Ok(smtp_url(&server, &user, &questions.secret("  Password:")?))
}

/// A password is never sent unencrypted.
fn smtp_url(server: &str, user: &str, password: &str) -> String {
    let [user, password] = [user, password].map(|it| utf8_percent_encode(it, NON_ALPHANUMERIC));
    match server.rsplit_once(':') {
        None | Some((_, "465")) => format!("smtps://{user}:{password}@{server}"),
        Some(_) => format!("smtp://{user}:{password}@{server}?tls=required"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_port_says_how_to_encrypt_and_a_password_may_hold_anything() {
        let url = |server| smtp_url(server, "a@b", "p:/ #");
        assert_eq!(url("mail.example"), "smtps://a%40b:p%3A%2F%20%23@mail.example");
        assert_eq!(
            url("mail.example:587"),
            "smtp://a%40b:p%3A%2F%20%23@mail.example:587?tls=required"
        );
    }
}
