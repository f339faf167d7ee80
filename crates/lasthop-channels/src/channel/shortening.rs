//! Fits a text into a limit of bytes.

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
