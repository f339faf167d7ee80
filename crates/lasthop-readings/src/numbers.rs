//! Numbers with any number of digits, also as people write them.

use std::{cmp::Ordering, fmt, sync::LazyLock};

use regex::Regex;

const LONGEST_TEXT: usize = 200;
const CURRENCY_SIGNS: [char; 7] = ['$', '€', '£', '¥', '₹', '₩', '₽'];
/// After a number, these may multiply it.
const SCALES: [&str; 10] =
    ["k", "K", "M", "bn", "Mio", "Mrd", "thousand", "million", "billion", "trillion"];

static DIGITS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[0-9]+(?:[.,'’][0-9]+|[ \u{a0}\u{202f}][0-9]{3}(?-u:\b))*").expect("it is valid")
});

/// 0.`digits` times ten to the `exponent`. The digits neither begin nor end with a zero.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Decimal {
    is_negative: bool,
    exponent: i64,
    digits: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum NotANumber {
    HasNone,
    HasSeveral,
    /// Such as `1,049`.
    UnclearMark,
    UnclearScale,
}

impl Decimal {
    /// As JSON writes it.
    pub fn parse(text: &str) -> Option<Self> {
        let (is_negative, text) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
        let (mantissa, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let digits = all.trim_start_matches('0');
        let exponent =
            i64::from(power.parse::<i32>().ok()?) + digits.len() as i64 - fraction.len() as i64;
        Some(match digits.trim_end_matches('0') {
            "" => Self::default(),
            digits => Self { is_negative, exponent, digits: digits.to_owned() },
        })
    }

    /// Whether the JSON is a number that is the same after a reader has made it a float or a 64-bit integer.
    pub fn survives_parsing(json: &str) -> bool {
        let read = (json.len() <= LONGEST_TEXT).then(|| json.parse::<serde_json::Number>().ok());
        read.flatten().is_some_and(|it| Self::parse(&it.to_string()) == Self::parse(json))
    }

    /// The one number in a text such as `€1,049.50`. `mark` is the decimal mark, if that is known.
    pub fn in_text(text: &str, mark: Option<char>) -> Result<Self, NotANumber> {
        let text = text.trim();
        if let Some(number) = text.contains(['e', 'E']).then(|| Self::parse(text)).flatten() {
            return Ok(number);
        }
        let mut all = DIGITS.find_iter(text);
        let found = all.next().ok_or(NotANumber::HasNone)?;
        if all.next().is_some() {
            return Err(NotANumber::HasSeveral);
        }
        let (before, after) = (&text[..found.start()], text[found.end()..].trim_start());
        if SCALES.contains(&after.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default()) {
            return Err(NotANumber::UnclearScale);
        }
        let is_apart = |rest: &&str| !rest.ends_with(char::is_alphanumeric);
        let (before, digits) = match before.strip_suffix('.').filter(is_apart) {
            Some(rest) => (rest, format!(".{}", found.as_str())),
            None => (before, without_groups(found.as_str(), mark)?),
        };
        let sign =
            before.trim_end_matches(CURRENCY_SIGNS).strip_suffix(['-', '−']).filter(is_apart);
        Self::parse(&[sign.map_or("", |_| "-"), &digits].concat()).ok_or(NotANumber::HasSeveral)
    }
}

fn without_groups(written: &str, mark: Option<char>) -> Result<String, NotANumber> {
    let is_separator = |c: char| !c.is_ascii_digit();
    let Some((at, last)) = written.char_indices().rfind(|&(_, c)| is_separator(c)) else {
        return Ok(written.to_owned());
    };
    let (head, tail) = (&written[..at], &written[at + last.len_utf8()..]);
    let could_group = tail.len() == 3 && head.len() <= 3 && !head.starts_with('0');
    let is_mark = match mark {
        Some(mark) => last == mark,
        None if !matches!(last, '.' | ',') || head.contains(last) => false,
        None if could_group && !head.contains(is_separator) => return Err(NotANumber::UnclearMark),
        None => true,
    };
    let (whole, fraction) = if is_mark { (head, tail) } else { (written, "") };
    let mut separators = whole.matches(is_separator);
    let first = separators.next();
    // In India the groups before the last have two digits.
    let is_grouped = match Vec::from_iter(whole.split(is_separator).map(str::len))[..] {
        [_] => true,
        [1..=3, ref middle @ .., 3] => middle.iter().all(|it| matches!(it, 2 | 3)),
        _ => false,
    };
    if !is_grouped || separators.any(|it| Some(it) != first) {
        return Err(NotANumber::HasSeveral);
    }
    Ok(format!("{}.{fraction}", whole.replace(is_separator, "")))
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let size = |it: &Self| (!it.digits.is_empty(), it.exponent);
        let by_size = size(self).cmp(&size(other)).then_with(|| self.digits.cmp(&other.digits));
        let by_sign = other.is_negative.cmp(&self.is_negative);
        by_sign.then(if self.is_negative { by_size.reverse() } else { by_size })
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}0.{}e{}", if self.is_negative { "-" } else { "" }, self.digits, self.exponent)
    }
}
