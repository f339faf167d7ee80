//! Whose fault a refusal is, by its code and its words. Replies and bounces are read alike.
//!
//! Only clear evidence counts against a recipient or a message. Words outrank codes, because servers
//! use 5.1.x for block lists too, and Sendmail reports any 550 as 5.1.1.

use super::status::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// Our account at the relay can send nothing to anyone.
    Account,
    /// Our sender, login, IP address or reputation.
    Us,
    NoMailbox,
    FullMailbox,
    /// The recipient accepts no mail, though the mailbox may exist.
    Recipient,
    Message,
    Unclear,
}

// Each phrase is matched from the start of a word, in lower case, with any punctuation as a space.
#[rustfmt::skip]
const ACCOUNT: &[&str] = &[
    "sending paused", "sending suspended", "submissionquotaexceeded", "submission quota",
    "storedrv submission exception quotaexceeded", "mailbox full storedrv submission",
    "daily message quota", "daily sending", "daily user sending", "daily smtp relay",
    "maximum credits",
];
#[rustfmt::skip]
const US: &[&str] = &[
    "sender", "sendas", "mailfrom", "mail from", "from address", "from header", "from domain",
    "return path", "sending user", "sending account", "sending mailbox",
    "daily", "hourly", "recipient limit",
    "storedrv submission", "to send", "not verified", "authenticat", "unauthenticated",
    "relaying", "relay access", "relay denied", "relay not", "to relay", "for relay", "relay limit",
    "spf", "dkim", "dmarc", "ptr", "reverse dns", "helo", "client host", "your ip", "ip address",
    "blacklist", "black list", "blocklist", "block list", "denylist", "deny list", "dnsbl", "rbl",
    "is listed", "spamhaus", "spamcop", "blocked", "banned", "reputation", "server configuration",
];
#[rustfmt::skip]
const FULL_MAILBOX: &[&str] = &[
    "mailbox full", "mailbox is full", "over quota", "out of storage",
];
#[rustfmt::skip]
const NO_MAILBOX: &[&str] = &[
    "user unknown", "unknown user", "recipient unknown", "unknown recipient", "unknown mailbox",
    "no such user", "no such mailbox", "no such recipient",
    "user not found", "mailbox not found", "recipient not found",
    "user does not exist", "mailbox does not exist", "recipient does not exist",
    "tried to reach does not exist", "user doesn t have a",
    "no mailbox here", "no such address", "address does not exist", "account does not exist",
];
#[rustfmt::skip]
const RECIPIENT: &[&str] = &[
    "mailbox disabled", "mailbox is disabled", "mailbox is frozen", "disabled recipient",
    "disabled or discontinued", "recipient preferences", "bad recipient", "invalid rcpt",
    "not a valid rfc", "domain name not found", "unrouteable address", "unroutable address",
];
#[rustfmt::skip]
const NO_DOMAIN: &[&str] = &[
    "no such domain", "invalid domain", "domain not found", "domain does not exist", "nxdomain",
    "null mx",
];
/// Words about an account that exists, and that may be our own.
const SUSPENDED: &[&str] = &["suspended", "disabled", "deactivated", "locked"];
/// Words that servers use for mailboxes that exist, whatever code they give.
const POLICY: &[&str] = &["spam", "unsolicited", "policy", "denied", "at a rate"];
#[rustfmt::skip]
const MESSAGE: &[&str] = &[
    "message too large", "message too big", "message is too", "message size",
    "virus detected", "virus found", "contains a virus", "contains virus", "infected",
];

impl Blame {
    /// `status` is for a text that has no code of its own.
    pub fn of(text: &str, status: Option<Status>) -> Self {
        let words = Words::of(text);
        // Sendmail reports any 550 as 5.1.1 and any 551 as 5.1.6, so these two codes count only if
        // the text has no words.
        let is_a_guess = |it: &Status| matches!(it, Status(5, 1, 1 | 6)) && !words.is_empty();
        let status = Status::last_in(text).or(status.filter(|it| !is_a_guess(it)));
        // Among the 4.x.x codes, only 4.2.2 (a full mailbox) says who is at fault.
        let code = match status {
            Some(Status(5, subject, detail)) => Some((subject, detail)),
            Some(Status(_, 2, 2)) => Some((2, 2)),
            _ => None,
        };
        match code {
            Some((1, 90) | (4, 5)) => Self::Account,
            _ if words.say(ACCOUNT) => Self::Account,
            Some((1, 7 | 8)) => Self::Us,
            _ if words.say(US) => Self::Us,
            // "Sending" points to us, except in advice such as "check the address before sending
            // again".
            _ if words.say(&["sending"]) && !words.say(NO_MAILBOX) => Self::Us,
            Some((2, 2)) => Self::FullMailbox,
            _ if words.say(FULL_MAILBOX) => Self::FullMailbox,
            _ if words.say(NO_MAILBOX) => Self::NoMailbox,
            // Microsoft 365 says this of an address that is not in its directory, or not yet.
            Some((4, 1)) if words.say(&["recipient address rejected"]) => Self::Recipient,
            _ if words.say(POLICY) => Self::Unclear,
            _ if words.say(NO_DOMAIN) => Self::Recipient,
            // Postfix says "Host or domain name not found" of its own DNS and next hop too.
            _ if matches!(status, Some(Status(4, ..))) => Self::Unclear,
            _ if words.say(RECIPIENT) => Self::Recipient,
            Some((1, 1 | 6 | 10)) if words.say(SUSPENDED) => Self::Unclear,
            Some((1, 1 | 6 | 10)) => Self::NoMailbox,
            Some((1, 2) | (2, 1) | (4, 310)) => Self::Recipient,
            // Outlook.com says this of an address that it does not have.
            Some((5, 0)) if words.say(&["mailbox unavailable"]) => Self::Recipient,
            _ if words.say(&["invalid recipient"]) => Self::Recipient,
            Some((2, 3) | (3, 4) | (6, _)) => Self::Message,
            _ if words.say(MESSAGE) => Self::Message,
            _ => Self::Unclear,
        }
    }
}

/// A text without its addresses, which could hold any word.
pub struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        let plain = text.split_whitespace().filter(|word| !word.contains('@'));
        let words = plain.flat_map(|word| word.split(|c: char| !c.is_alphanumeric()));
        let spaced = words.filter(|word| !word.is_empty()).flat_map(|word| [" ", word]);
        Self(String::from_iter(spaced).to_lowercase())
    }

    fn is_empty(&self) -> bool {
        !self.0.contains(char::is_alphabetic)
    }

    pub fn say(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.0.contains(&format!(" {phrase}")))
    }
}

/// A server's words, fit for a log. Servers like to quote the address, or just its first part.
pub fn redact(text: &str, local_part: &str) -> String {
    let local_part = local_part.to_lowercase();
    let is_address = |word: &str| {
        let word = word.to_lowercase();
        let mut pieces = word.split(|c: char| !c.is_alphanumeric());
        // A short local part occurs inside many ordinary words, so it must match a whole word.
        let names_them = if local_part.len() > 4 || !local_part.chars().all(char::is_alphanumeric) {
            word.contains(&local_part)
        } else {
            pieces.any(|piece| piece == local_part)
        };
        names_them || word.contains('@') || word.contains("%40")
    };
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let words = words.filter(|word| !word.is_empty()).take(40);
    let kept = Vec::from_iter(words.map(|word| if is_address(word) { "[address]" } else { word }));
    kept.join(" ").chars().take(500).collect()
}
