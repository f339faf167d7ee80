//! Text from a register, made fit to compare or to show.

/// Plain lower-case words, so that case and accents do not matter and nothing is a LIKE wildcard.
pub fn searchable(text: &str) -> String {
    let plain = deunicode::deunicode(text).to_lowercase().replace('\'', "");
    let words = plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

pub fn one_line(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control();
    Vec::from_iter(text.split(is_gap).filter(|word| !word.is_empty())).join(" ")
}

/// A value for a message: short, and unable to steer a terminal.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let more = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("\"{}{more}\"", one_line(&String::from_iter(text.chars().take(LONGEST))))
}
