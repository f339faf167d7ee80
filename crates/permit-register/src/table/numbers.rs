//! Areas and coordinates, as people and spreadsheets write them.

use anyhow::{Result, bail};

use super::rows::Cell;
use crate::text::{quoted, searchable};

#[derive(Clone, Copy)]
pub struct Unit {
    pub name: &'static str,
    pub in_m2: f64,
    spellings: &'static str,
}

pub const SQUARE_METRES: Unit = Unit {
    name: "m²",
    in_m2: 1.0,
    spellings: "m2 sqm qm squaremetres squaremeters sqmetres sqmeters quadratmeter metrescarres",
};
const UNITS: [Unit; 5] = [
    SQUARE_METRES,
    Unit { name: "hectares", in_m2: 1e4, spellings: "ha hectare hectares hektar hectareas" },
    Unit { name: "km²", in_m2: 1e6, spellings: "km2 sqkm qkm" },
    Unit { name: "acres", in_m2: 4_046.856_422_4, spellings: "ac acre acres acreage" },
    Unit { name: "square feet", in_m2: 0.092_903_04, spellings: "ft2 sqft squarefeet" },
];

impl Unit {
    pub fn named(spelling: &str) -> Option<Self> {
        UNITS.into_iter().find(|unit| unit.spellings.split(' ').any(|known| known == spelling))
    }
}

/// Reads one column's areas. `1,234` alone could be either of two numbers, so the column's other
/// values have to show which mark is the decimal one.
pub struct Areas {
    unit: Unit,
    decimal_mark: Option<char>,
}

impl Areas {
    pub fn new<'a>(unit: Unit, column: impl Iterator<Item = Cell<'a>>) -> Self {
        let (mut points, mut commas, mut has_whole, mut padded) = (false, false, false, None);
        for (digits, own_unit) in column.filter_map(Cell::as_text).map(split_off_unit) {
            match readings(digits) {
                [Some(_), None] => points = true,
                [None, Some(_)] => commas = true,
                [Some(one), Some(other)] if one == other => has_whole = true,
                [Some(_), Some(_)]
                    if digits.ends_with('0') && own_unit.unwrap_or(unit).in_m2 <= 1.0 =>
                {
                    padded = Some(digits);
                }
                _ => {}
            }
        }
        let decimal_mark = match (points, commas, padded) {
            (true, false, _) => Some('.'),
            (false, true, _) => Some(','),
            // A program that writes `822` with no decimals would not pad `48,86` to `48,860`.
            (false, false, Some(padded)) if has_whole => {
                Some(if padded.contains(',') { '.' } else { ',' })
            }
            _ => None,
        };
        Self { unit, decimal_mark }
    }

    pub fn in_m2(&self, value: Cell) -> Result<f64> {
        let text = match value {
            Cell::Text(text) => text,
            Cell::Json(json) => {
                let Some(number) = finite(json) else { bail!("{} is not a number", quoted(json)) };
                return Ok(number * self.unit.in_m2);
            }
        };
        let (digits, own_unit) = split_off_unit(text);
        let number = match (readings(digits), self.decimal_mark) {
            ([None, None], _) => {
                bail!("{} is not a number: correct it, or empty it to skip the row", quoted(text))
            }
            ([Some(one), Some(other)], None) if one != other => bail!(
                "{} could be {} or {}: save the column without thousands separators, and with \
                 more or fewer than three decimals",
                quoted(text),
                one.max(other),
                one.min(other)
            ),
            ([_, Some(number)], Some(',')) | ([Some(number), _] | [None, Some(number)], _) => {
                number
            }
        };
        Ok(number * own_unit.unwrap_or(self.unit).in_m2)
    }
}

pub fn is_area(value: Cell) -> bool {
    match value {
        Cell::Text(text) => readings(split_off_unit(text).0) != [None; 2],
        Cell::Json(json) => finite(json).is_some(),
    }
}

fn split_off_unit(text: &str) -> (&str, Option<Unit>) {
    let text = text.trim().trim_start_matches('\'');
    let (digits, rest) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    match Unit::named(&searchable(rest).replace(' ', "")) {
        Some(unit) => (digits.trim_end(), Some(unit)),
        None => (text, None),
    }
}

/// The number if the decimal mark is a point, and the number if it is a comma.
fn readings(text: &str) -> [Option<f64>; 2] {
    [('.', ','), (',', '.')].map(|(decimal_mark, thousands_mark)| {
        let (whole, fraction) = text.split_once(decimal_mark).unwrap_or((text, ""));
        let is_grouping = |c: char| c == thousands_mark || c.is_whitespace() || "'’".contains(c);
        let groups = Vec::from_iter(whole.split(is_grouping));
        let well_grouped = match groups[..] {
            // India groups by two digits, as in `12,34,567`.
            [first, ref between @ .., last] => {
                (1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && between.iter().all(|group| (2..=3).contains(&group.len()))
                    && last.len() == 3
            }
            _ => true,
        };
        let mark = if fraction.is_empty() { "" } else { "." };
        finite(&[&groups.concat(), mark, fraction].concat()).filter(|_| well_grouped)
    })
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Degrees have no thousands, so either mark is the decimal one.
pub fn coordinate(text: &str) -> Option<f64> {
    let text = text.trim().trim_start_matches('\'');
    let sign = if text.ends_with(['S', 'W']) { -1.0 } else { 1.0 };
    let digits = text.trim_end_matches(['N', 'S', 'E', 'W', '°', ' ']);
    Some(sign * finite(&digits.replace(',', ".").replace('−', "-"))?)
}

/// Such as `43.6, 3.8`, `(43,6; 3,8)` or `43.6 3.8`.
pub fn coordinate_pair(text: &str) -> Option<[f64; 2]> {
    let text = text.trim_matches(['(', ')', '[', ']', ' ']);
    [";", ", ", " ", ","].into_iter().find_map(|between| {
        let (first, second) = text.split_once(between)?;
        // `43,6` is one number.
        let is_pair = between != "," || first.contains('.');
        Some([coordinate(first)?, coordinate(second)?]).filter(|_| is_pair)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_of(column: &[&str]) -> Result<f64, String> {
        let areas = Areas::new(SQUARE_METRES, column.iter().copied().map(Cell::Text));
        areas.in_m2(Cell::Text(column[0])).map_err(|it| it.to_string())
    }

    #[test]
    fn a_number_with_one_reading_needs_no_other_evidence() {
        for text in [
            "12345.5",
            "12345,5",
            "12,345.50",
            "12.345,50",
            "12\u{202f}345,5",
            "12'345.5",
            "1,23455E+04",
            "12345.5 m²",
            "1,23455 ha",
        ] {
            assert_eq!(
                first_of(&[text]).map(|area| (area * 10.0).round()),
                Ok(123_455.0),
                "{text}"
            );
        }
    }

    #[test]
    fn the_rest_of_the_column_settles_a_number_with_two_readings() {
        assert_eq!(first_of(&["1,234", "1,000,000"]), Ok(1234.0));
        assert_eq!(first_of(&["1,234", "7.5"]), Ok(1234.0));
        assert_eq!(first_of(&["1,234", "7,5"]), Ok(1.234));
        assert_eq!(first_of(&["1.234", "0.125"]), Ok(1.234));
        assert_eq!(first_of(&["1.234", "48.860", "822"]), Ok(1234.0));
    }

    #[test]
    fn what_stays_in_doubt_is_refused() {
        for column in [&["1,234"][..], &["1,234", "822"], &["1,234", "7,5", "7.5"]] {
            assert!(first_of(column).unwrap_err().contains("could be 1234 or 1.234"), "{column:?}");
        }
        for text in ["about 12", "1,2,3", "12 5", "inf", "1e999", "12 rods", "ha"] {
            assert!(first_of(&[text]).unwrap_err().contains("not a number"), "{text}");
        }
    }

    #[test]
    fn coordinates_come_with_either_mark_and_perhaps_a_hemisphere() {
        for text in ["43.5, -3.25", "(43,5; -3,25)", "43.5,-3.25", "43,5 −3,25", "43.5° N, 3.25° W"]
        {
            assert_eq!(coordinate_pair(text), Some([43.5, -3.25]), "{text}");
        }
        assert_eq!(coordinate_pair("43,5"), None);
        assert_eq!(coordinate("43°35'54\"N"), None);
    }
}
