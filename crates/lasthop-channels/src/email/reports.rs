//! Returned mail: delivery status reports (RFC 3464), complaints (RFC 5965) and automatic replies.

use aws_lc_rs::digest::{SHA256, digest};
use mail_parser::{Message, MessageParser, MimeHeaders};
use serde::Serialize;

use super::{
    address::EmailAddress,
    blame::{Blame, redact},
    status::Status,
};
use crate::channel::Full;

const MOST_TOKENS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ReportKind {
    Failed,
    Delayed,
    Complaint,
    AutoReply,
    Other,
}

/// What a failure is evidence of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The mailbox does not exist.
    Dead,
    /// This recipient or this message is at fault.
    Refused,
    /// Nothing points to the recipient or the message, so our set-up or reputation is blamed.
    Ours,
}

#[derive(Debug)]
pub struct Report {
    pub kind: ReportKind,
    status: Option<Status>,
    /// The words of the server that refused the mail.
    diagnosis: String,
    /// Each string in a `Message-ID` or a return path that looks like a [`Full::id`]. Anyone can
    /// write a report, so a report counts only if we issued one of these tokens.
    pub tokens: Vec<String>,
    /// A hash of the mail, to recognise a mail that is read twice.
    pub digest: Vec<u8>,
}

impl Report {
    /// How much of a mail is read. The report and the headers that it quotes come first.
    pub const ENOUGH: usize = 256 << 10;

    pub fn read(mail: &[u8]) -> Self {
        let mail = &mail[..mail.len().min(Self::ENOUGH)];
        let digest = digest(&SHA256, mail).as_ref().to_vec();
        let Some(message) = MessageParser::new().parse(mail).filter(|it| !it.parts.is_empty())
        else {
            return Self {
                kind: ReportKind::Other,
                status: None,
                diagnosis: String::new(),
                tokens: vec![],
                digest,
            };
        };
        let fields_of = |subtypes: &[&str]| {
            let part = message.parts.iter().find(|part| {
                let subtype = part.content_type().and_then(|kind| kind.subtype());
                subtype.is_some_and(|subtype| subtypes.contains(&subtype))
            });
            part.map(|part| Fields::unfold(part.contents()))
        };
        let delivery = fields_of(&["delivery-status", "global-delivery-status"]);
        let feedback = fields_of(&["feedback-report"]);

        let kind = match (&delivery, &feedback) {
            (Some(delivery), _) => match delivery.keyword("action").as_str() {
                "failed" => ReportKind::Failed,
                "delayed" => ReportKind::Delayed,
                _ => ReportKind::Other,
            },
            (_, Some(feedback)) => match feedback.keyword("feedback-type").as_str() {
                "not-spam" | "auth-failure" => ReportKind::Other,
                _ => ReportKind::Complaint,
            },
            _ if is_auto_reply(&message) => ReportKind::AutoReply,
            _ => ReportKind::Other,
        };
        let delivery = delivery.unwrap_or_default();
        let status = Status::leading(delivery.first("status"));
        let diagnosis = delivery.first("diagnostic-code");
        // The diagnosis begins with its type, as in `smtp; 550 unknown`.
        let typed = diagnosis.split_once(';').filter(|(kind, _)| !kind.trim().contains(' '));
        let diagnosis = typed.map_or(diagnosis, |(_, words)| words).trim().to_owned();
        Self { kind, status, diagnosis, tokens: tokens(mail, &message), digest }
    }

    /// `None` unless the report is of a failure.
    pub fn verdict(&self) -> Option<Verdict> {
        let is_permanent = matches!(self.status, Some(Status(5, ..)));
        (self.kind == ReportKind::Failed).then(|| match Blame::of(&self.diagnosis, self.status) {
            Blame::NoMailbox if is_permanent => Verdict::Dead,
            Blame::NoMailbox | Blame::FullMailbox | Blame::Recipient | Blame::Message => {
                Verdict::Refused
            }
            Blame::Account | Blame::Us | Blame::Unclear => Verdict::Ours,
        })
    }

    /// Safe to log. The server's words are included only if an operator needs them to fix
    /// something, and only if the recipient is known, whose name must be cut out.
    pub fn reason(&self, recipient: Option<&EmailAddress>) -> String {
        let status = self.status().unwrap_or("no code".into());
        match recipient.map(|it| redact(&self.diagnosis, it.as_lettre().user())) {
            Some(words) if !words.is_empty() && self.verdict() == Some(Verdict::Ours) => {
                format!("the mail came back: {status} ({words})")
            }
            _ => format!("the mail came back: {status}"),
        }
    }

    pub fn status(&self) -> Option<String> {
        self.status.map(|status| status.to_string())
    }
}

/// The fields of a report. Each of our mails has one recipient, so of several fields with one name,
/// the first counts.
#[derive(Default)]
struct Fields(String);

impl Fields {
    fn unfold(part: &[u8]) -> Self {
        let text = String::from_utf8_lossy(part).replace('\r', "");
        Self(text.replace("\n ", " ").replace("\n\t", " "))
    }

    fn first(&self, name: &str) -> &str {
        let mut fields = self.0.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim().eq_ignore_ascii_case(name)).map_or("", |(_, value)| value)
    }

    fn keyword(&self, name: &str) -> String {
        self.first(name).split_whitespace().next().unwrap_or_default().to_lowercase()
    }
}

fn is_auto_reply(message: &Message) -> bool {
    let header = |name| message.header_raw(name).unwrap_or_default().trim().to_lowercase();
    // A bounce in free text is marked as an automatic reply too.
    let is_from_a_mail_system =
        ["mailer-daemon", "postmaster"].iter().any(|name| header("From").contains(name));
    let is_automatic = header("Auto-Submitted").starts_with("auto-replied")
        || header("Precedence") == "auto_reply"
        || ["X-Autoreply", "X-Autorespond"].iter().any(|name| !header(name).is_empty());
    is_automatic && !is_from_a_mail_system
}

/// Searches the raw mail, and each part after decoding.
fn tokens(mail: &[u8], message: &Message) -> Vec<String> {
    let texts = std::iter::once(mail).chain(message.parts.iter().map(|part| part.contents()));
    let candidates = texts.flat_map(|text| text.windows(Full::ID_LENGTH + 1));
    let mut tokens = Vec::new();
    for token in candidates.filter_map(|candidate| candidate.strip_suffix(b"@")) {
        if token.iter().all(u8::is_ascii_hexdigit) && tokens.len() < MOST_TOKENS {
            let token = String::from_utf8_lossy(token).to_lowercase();
            if !tokens.contains(&token) {
                tokens.push(token);
            }
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use base64::{Engine, prelude::BASE64_STANDARD};

    use super::*;

    const TOKEN: &str = "0123456789abcdef0123456789abcdef";

    fn report(subtype: &str, fields: &str, returned: &str) -> Report {
        let mail = format!(
            "Content-Type: multipart/report; boundary=b\n\n--b\n\nIt came back.\n--b\n\
             Content-Type: message/{subtype}\n\n{fields}\n\n--b\n{returned}\n--b--\n"
        );
        Report::read(mail.replace('\n', "\r\n").as_bytes())
    }

    #[test]
    fn only_clear_evidence_counts_against_an_address_or_a_message() {
        use Verdict::{Dead, Ours, Refused};
        for (status, diagnosis, verdict) in [
            ("5.1.1 (bad mailbox)", "", Dead),
            ("5.1.1", "550", Dead),
            ("5.1.1", "550 Unknown user", Dead),
            ("5.1.1", "550 Rejected", Ours),
            ("5.1.1", "550 Administrative prohibition", Ours),
            ("5.1.1", "550 Must use TLS", Ours),
            ("5.1.1", "550 Too many connections from your host", Ours),
            ("5.1.1", "550 Message contains a virus", Refused),
            ("5.1.6", "551 Not from here", Ours),
            ("5.1.1", "550 5.1.1 Account suspended", Ours),
            ("5.1.1", "5.1.1 User unknown. Please check the address before sending again", Dead),
            ("4.3.5", "Host or domain name not found. Name service error: Host not found", Ours),
            ("4.4.3", "Host or domain name not found. Host not found, try again", Ours),
            ("5.4.4", "Host or domain name not found. Name service error: Host not found", Refused),
            ("4.0.0", "responded with code NXDOMAIN Domain name not found", Refused),
            ("5.4.310", "550 5.4.310 DNS domain gmial.example does not exist", Refused),
            ("5.0.0", "550 Unrouteable address", Refused),
            ("5.5.0", "550 5.5.0 Requested action not taken: mailbox unavailable", Refused),
            ("5.1.10", "RecipientNotFound", Dead),
            ("5.0.0", "550 Unknown user a@example.org", Dead),
            ("5.0.0", "550 5.1.1 <sender@example.org>", Dead),
            ("4.1.1", "User unknown", Refused),
            ("4.2.1", "421 4.2.1 Service refused", Ours),
            ("5.1.1", "552 5.2.2 Over quota", Refused),
            ("5.1.2", "", Refused),
            ("5.3.4", "", Refused),
            ("5.1.0", "address rejected", Ours),
            ("5.1.1", "<a@example.org>\n  sender rejected", Ours),
            ("5.1.1", "550 5.7.1 not from you", Ours),
            ("5.1.3", "553 5.1.3 found on a block list", Ours),
            ("5.0.0", "5.1.1 - Unknown address error 550-'5.7.1 no'", Ours),
            ("5.1.8", "no such domain", Ours),
            ("5.7.1", "spam", Ours),
            ("4.4.1", "connect to example.org:25: timed out", Ours),
        ] {
            let fields = format!("Status: {status}\nDiagnostic-Code: smtp; {diagnosis}");
            let after = |action| {
                report("delivery-status", &format!("Action: {action}\n{fields}"), "").verdict()
            };
            assert_eq!((after("Failed"), after("delayed")), (Some(verdict), None), "{fields}");
        }
    }

    #[test]
    fn the_type_of_a_diagnosis_is_none_of_its_words() {
        for diagnosis in ["SMTP;", "X-Unix; 67"] {
            let fields = format!("Action: failed\nStatus: 5.1.1\nDiagnostic-Code: {diagnosis}");
            assert_eq!(report("delivery-status", &fields, "").verdict(), Some(Verdict::Dead));
        }
    }

    #[test]
    fn the_token_is_found_wherever_a_mail_system_puts_it() {
        let header = format!("Message-ID:\n <{TOKEN}@example.org>\n");
        let encoded = BASE64_STANDARD.encode(&header);
        for returned in [
            format!("Content-Type: message/rfc822\n\n{header}\nHello"),
            format!("Content-Type: text/rfc822-headers\n\n{header}"),
            format!(
                "Content-Type: text/rfc822-headers\nContent-Transfer-Encoding: base64\n\n{encoded}"
            ),
            format!("\nReturn-Path: <BOUNCES+{}@EXAMPLE.ORG>", TOKEN.to_uppercase()),
        ] {
            let report = report("delivery-status", "Action: failed", &returned);
            assert_eq!(report.tokens, [TOKEN], "{returned}");
        }
    }

    #[test]
    fn what_is_not_a_bounce_is_told_apart() {
        let kind = |mail: &str| Report::read(mail.as_bytes()).kind;
        let feedback = |kind| report("feedback-report", &format!("Feedback-Type: {kind}"), "").kind;
        assert_eq!(feedback("abuse"), ReportKind::Complaint);
        assert_eq!(feedback("not-spam"), ReportKind::Other);
        assert_eq!(kind("Auto-Submitted: auto-replied\n\nStatus: 5.1.1"), ReportKind::AutoReply);
        assert_eq!(kind("Subject: Thanks\n\nAction: failed\nStatus: 5.1.1"), ReportKind::Other);
        assert_eq!(kind(""), ReportKind::Other);
    }

    #[test]
    fn a_report_that_a_person_forwards_is_not_one() {
        let report = "Content-Type: message/delivery-status\n\nAction: failed\nStatus: 5.1.1\n";
        let forwarded = format!("Content-Type: message/rfc822\n\n{report}");
        assert_eq!(Report::read(forwarded.as_bytes()).kind, ReportKind::Other);
    }

    #[test]
    fn a_mail_that_nests_without_end_is_harmless() {
        for level in [
            "Content-Type:message/rfc822\n\n",
            "Content-Type:multipart/digest;boundary=b\n\n--b\n\n",
        ] {
            assert_eq!(Report::read(level.repeat(100_000).as_bytes()).kind, ReportKind::Other);
        }
    }
}
