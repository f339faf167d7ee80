//! Fits a text into two segments, since each is paid for.

use crate::channel::Short;

/// The default alphabet of GSM 03.38, beyond printable ASCII.
const GSM_LETTERS: &str = "£¥èéùìòÇØøÅåΔΦΓΛΩΠΨΣΘΞÆæßÉ¤¡ÄÖÑÜ§¿äöñüà";
/// These take two places.
const GSM_EXTENSION: &str = "^{}\\[~]|€";
const ROOM_IN_GSM: usize = 2 * 153;
const ROOM_IN_UCS2: usize = 2 * 67;

/// One character outside GSM's alphabet more than halves the room.
pub(super) fn fitted(Short { text, ending, .. }: &Short) -> String {
    let (text, ending) = (plain(text), plain(ending));
    let whole = format!("{text} {ending}");
    let ends = Vec::from_iter(text.char_indices().map(|(end, _)| end).take(ROOM_IN_GSM));
    let cut = |end: usize| format!("{}... {ending}", text[..end].trim_end());
    let longest = match fits(&whole) {
        true => whole,
        false => {
            cut(ends[..ends.partition_point(|&end| fits(&cut(end)))].last().copied().unwrap_or(0))
        }
    };
    longest.trim().to_owned()
}

/// On one line, and without the typography that GSM lacks.
fn plain(text: &str) -> String {
    let line = Vec::from_iter(text.split_whitespace()).join(" ").replace('…', "...");
    let plain = |character| match character {
        '“' | '”' | '„' | '«' | '»' => '"',
        '‘' | '’' | '‚' | '`' => '\'',
        '–' | '—' | '‑' => '-',
        '•' => '*',
        other => other,
    };
    line.chars().filter(|it| !it.is_control()).map(plain).collect()
}

fn fits(text: &str) -> bool {
    let places = |character: char| match character {
        _ if GSM_EXTENSION.contains(character) => Some(2),
        _ => (character.is_ascii() || GSM_LETTERS.contains(character)).then_some(1),
    };
    // A character of two places is not split, so the first segment may have one to spare.
    match text.chars().map(places).sum::<Option<usize>>() {
        Some(used) => used < ROOM_IN_GSM,
        None => text.encode_utf16().count() < ROOM_IN_UCS2,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINK: &str = "https://tell.riverton.example/n/0123456789abcdef";

    fn sent(text: &str) -> String {
        fitted(&Short { id: String::new(), text: text.into(), ending: LINK.into() })
    }

    #[test]
    fn a_long_text_fills_two_segments_and_keeps_its_link() {
        for (character, units) in [("a", 305), ("ü", 305), ("€", 178), ("ł", 133), ("🎪", 132)]
        {
            let text = sent(&character.repeat(1000));
            assert_eq!(text.encode_utf16().count(), units, "{character}");
            assert!(text.ends_with(&format!("{character}... {LINK}")));
        }
    }

    #[test]
    fn typography_does_not_cost_the_alphabet() {
        assert_eq!(sent("“It’s done” –\n\tnearly…"), format!("\"It's done\" - nearly... {LINK}"));
    }
}
