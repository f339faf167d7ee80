//! Searching the queue: each word that is typed must begin one of an application's words. A number
//! must match a whole word, and a reference must be the application's own.

use std::collections::BTreeSet;

use permit_register::searchable;

/// Plain words, each after a space.
pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    texts.into_iter().flat_map(spaced).collect()
}

/// What [`of`] gave, ready to be searched.
pub struct Words {
    text: Box<str>,
    prefix_bits: u128,
}

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self { prefix_bits: prefix_bits(&text), text: (text + " ").into() }
    }
}

pub struct Search {
    words: Vec<String>,
    prefix_bits: u128,
}

impl Search {
    /// `None` if something was typed, but no word.
    pub fn read(typed: &str) -> Option<Self> {
        let mut words = spaced(typed);
        let prefix_bits = prefix_bits(&words.concat());
        let is_number = |word: &str| word.trim().bytes().all(|byte| byte.is_ascii_digit());
        // A year and the number after it count only together.
        if let [.., year, number] = &words[..]
            && year.trim().len() == 4
            && is_number(year)
            && is_number(number)
        {
            let reference = words.split_off(words.len() - 2).concat();
            words.push(reference + " ");
        }
        words.iter_mut().filter(|word| is_number(word)).for_each(|number| number.push(' '));
        let mut words = Vec::from_iter(BTreeSet::from_iter(words).into_iter().rev());
        // A word that begins another adds nothing.
        words.dedup_by(|word, longer| longer.starts_with(word.as_str()));
        (!words.is_empty() || typed.trim().is_empty()).then_some(Self { words, prefix_bits })
    }

    pub fn finds(&self, Words { text, prefix_bits }: &Words) -> bool {
        prefix_bits & self.prefix_bits == self.prefix_bits
            && self.words.iter().all(|it| text.contains(it.as_str()))
    }
}

/// A bit for each beginning of each word, by which most texts are passed over without being read.
fn prefix_bits(text: &str) -> u128 {
    let (mut bits, mut hash) = (0, 0_u32);
    for byte in text.bytes() {
        if byte == b' ' {
            hash = 0;
        } else {
            hash = (hash ^ u32::from(byte)).wrapping_mul(0x9E37_79B1);
            bits |= 1 << (hash >> 25);
        }
    }
    bits
}

/// Numbers lose their leading zeros, so that 42 finds RIV-2027-00042.
fn spaced(text: &str) -> Vec<String> {
    let plain = searchable(text);
    let words = plain.split_whitespace().map(|word| word.trim_start_matches('0'));
    words.filter(|word| !word.is_empty()).map(|word| format!(" {word}")).collect()
}
