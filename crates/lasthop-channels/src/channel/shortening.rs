//! Shortens a text, to fit a limit or to keep it secret.

/// Cuts `text` between characters, so that as a JSON string it takes at most `room` bytes.
pub(crate) fn shorten(text: &str, room: usize) -> String {
    let room = room.saturating_sub('…'.len_utf8());
    let mut used = 0;
    for (offset, character) in text.char_indices() {
        used += match character {
            '"' | '\\' | '\n' => 2,
            ..' ' => 6,
            _ => character.len_utf8(),
        };
        if used > room {
            return format!("{}…", &text[..offset]);
        }
    }
    text.to_owned()
}

/// Enough of its end to tell a secret from the person's others.
pub(crate) fn hint_of(secret: &str) -> String {
    let length = secret.chars().count();
    "•••".chars().chain(secret.chars().skip(length - (length / 4).min(2))).collect()
}
