//! DKIM signatures (RFC 6376): `rsa-sha256`, with relaxed headers and body.

use std::path::Path;

use aws_lc_rs::digest::{Context, SHA256};
use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::Timestamp;

use super::{
    address::ascii_domain,
    config::{self, DkimSettings},
    dkim_key::Key,
};
use crate::channel::ConfigFault;

/// The MIME headers decide how the body is read. One-click unsubscribe counts only if both of its
/// headers are signed.
const SIGNED: [&str; 12] = [
    "from",
    "reply-to",
    "to",
    "subject",
    "date",
    "message-id",
    "mime-version",
    "content-type",
    "content-transfer-encoding",
    "auto-submitted",
    "list-unsubscribe",
    "list-unsubscribe-post",
];

pub struct Signer {
    domain: String,
    selector: String,
    key: Key,
}

impl Signer {
    pub fn new(
        settings: &DkimSettings,
        our_domain: &str,
        folder: &Path,
    ) -> Result<Self, ConfigFault> {
        let DkimSettings { selector, key_file, domain } = settings;
        let domain = ascii_domain(domain.as_deref().unwrap_or(our_domain))
            .ok_or_else(|| config::fault("dkim.domain", "expected a name such as example.org"))?;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-_".contains(c);
        if selector.is_empty() || !selector.chars().all(is_plain) {
            return Err(config::fault("dkim.selector", "expected letters, digits and hyphens"));
        }
        let file = folder.join(key_file);
        let key = Key::read(&file).map_err(|cause| {
            let message = format!("cannot read {}: {cause}", file.display());
            config::fault("dkim.key_file", message)
        })?;
        Ok(Self { domain, selector: selector.clone(), key })
    }

    /// Puts the signature before `message`, which must have a body and no repeated header.
    pub fn sign(&self, message: &str, now: Timestamp) -> String {
        let Self { domain, selector, key } = self;
        let (head, body) = message.split_once("\r\n\r\n").expect("a mail has a body");
        let head = head.replace("\r\n ", " ").replace("\r\n\t", " ");
        let headers = Vec::from_iter(head.lines().filter_map(|line| line.split_once(':')));

        let (mut signed, mut names) = (String::new(), Vec::new());
        for name in SIGNED {
            // Each header is named once more than it occurs, so that nobody can add a second header
            // of that name.
            let found = headers.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
            names.push(found.map_or(name.to_owned(), |_| format!("{name}:{name}")));
            signed.extend(found.map(|(_, value)| format!("{name}:{}\r\n", relaxed(value).trim())));
        }
        let tags = format!(
            "v=1; a=rsa-sha256; c=relaxed/relaxed; t={};\r\n d={domain}; s={selector};\r\n \
             h={};\r\n bh={};\r\n b=",
            now.as_second(),
            names.join(":\r\n "),
            body_hash(body),
        );
        signed += &format!("dkim-signature:{}", tags.replace("\r\n", ""));
        let signature = key.sign(signed.as_bytes());
        let lines = Vec::from_iter(signature.chunks(54).map(|line| BASE64_STANDARD.encode(line)));
        format!("DKIM-Signature: {tags}{}\r\n{message}", lines.join("\r\n "))
    }
}

fn body_hash(body: &str) -> String {
    let mut hash = Context::new(&SHA256);
    for line in body.trim_end_matches([' ', '\t', '\r', '\n']).split("\r\n") {
        hash.update(relaxed(line).as_bytes());
        hash.update(b"\r\n");
    }
    BASE64_STANDARD.encode(hash.finish())
}

/// With one space for each run of spaces and tabs, and none at the end.
fn relaxed(line: &str) -> String {
    let mut pieces = line.split([' ', '\t']);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.filter(|piece| !piece.is_empty()).fold(first, |all, piece| all + " " + piece)
}
