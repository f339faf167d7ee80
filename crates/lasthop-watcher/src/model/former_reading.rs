//! The first release kept only a SHA-256 of what a watch had read. It is worked out once more, at a
//! subscription's first check after the upgrade, so that a change in between is told and nothing else.

use lasthop_serve::tokens::sha256_hex;
use serde_json::Value;

const HASH_LENGTH: usize = 64;
/// A larger result would take too much memory as a tree.
const LARGEST_RESULT: usize = 1 << 20;

pub fn fingerprint(result: &str, pointer: &str) -> Option<String> {
    let result = Some(result).filter(|it| it.len() <= LARGEST_RESULT)?;
    let mut result: Value = serde_json::from_str(result).ok()?;
    let mut content = result.get_mut("structuredContent").map(Value::take).unwrap_or_default();
    if content.is_null() {
        let blocks = result["content"].as_array().into_iter().flatten();
        let texts = blocks.filter_map(|it| it["text"].as_str().or(it["resource"]["text"].as_str()));
        let text = Vec::from_iter(texts).join("\n");
        content = serde_json::from_str(&text).unwrap_or(text.into());
    }
    content.sort_all_objects();
    Some(sha256_hex(content.pointer(pointer).unwrap_or(&Value::Null).to_string()))
}

/// Whether `last` is such a hash, and the result is not known to differ from it.
pub fn may_be_same(last: &str, fingerprint: Option<&str>) -> bool {
    last.len() == HASH_LENGTH && fingerprint.is_none_or(|now| now == last)
}
