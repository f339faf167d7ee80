//! A phone number: as it is stored, and as people write it.

use std::str::FromStr;

use phonenumber::{Mode, Type, country, metadata::DATABASE};
use serde::{Deserialize, Serialize};

const LONGEST_TYPED: usize = 40;

/// In E.164. Reading one checks only its form, since numbering plans change.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct PhoneNumber(String);

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NumberFault {
    #[error("expected a phone number such as +4915112345678")]
    Invalid,
    #[error("this is not a mobile number")]
    NotMobile,
    #[error("this number's country is not in sms.countries")]
    Abroad,
}

impl PhoneNumber {
    /// Premium numbers and other countries are how a bill is run up.
    pub(super) fn read(typed: &str, countries: &[country::Id]) -> Result<Self, NumberFault> {
        let is_written = |it: char| !it.is_alphabetic();
        let number = (typed.len() <= LONGEST_TYPED && typed.chars().all(is_written))
            .then(|| phonenumber::parse(countries.first().copied(), typed).ok())
            .flatten()
            .filter(|it| it.is_valid())
            .ok_or(NumberFault::Invalid)?;
        if !number.country().id().is_some_and(|id| countries.contains(&id)) {
            return Err(NumberFault::Abroad);
        }
        match number.number_type(&DATABASE) {
            Type::Mobile | Type::FixedLineOrMobile => {
                number.format().mode(Mode::E164).to_string().parse()
            }
            _ => Err(NumberFault::NotMobile),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for PhoneNumber {
    type Err = NumberFault;

    fn from_str(text: &str) -> Result<Self, NumberFault> {
        let digits =
            text.strip_prefix('+').filter(|it| it.bytes().all(|byte| byte.is_ascii_digit()));
        let digits = digits.filter(|it| (7..=15).contains(&it.len()));
        digits.map(|_| Self(text.to_owned())).ok_or(NumberFault::Invalid)
    }
}

impl TryFrom<String> for PhoneNumber {
    type Error = NumberFault;

    fn try_from(text: String) -> Result<Self, NumberFault> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use country::Id::{DE, GB, US};

    use super::*;

    fn read(typed: &str) -> Result<String, NumberFault> {
        PhoneNumber::read(typed, &[DE, GB, US]).map(|it| it.0)
    }

    #[test]
    fn a_number_is_read_as_people_write_it() {
        for typed in [
            "0151 12345678",
            " 0151/123 456-78 ",
            "(0151) 12345678",
            "+49 151 12345678",
            "+49 (0)151 12345678",
            "0049 151 12345678",
            "\u{202a}+49\u{a0}151\u{a0}12345678\u{202c}",
        ] {
            assert_eq!(read(typed).as_deref(), Ok("+4915112345678"), "{typed}");
        }
        assert_eq!(read("+1 (415) 555-0100").as_deref(), Ok("+14155550100"));
        assert_eq!(read("+44 7400 123456").as_deref(), Ok("+447400123456"));
    }

    #[test]
    fn only_mobile_numbers_of_the_named_countries_are_taken() {
        for (typed, fault) in [
            ("", NumberFault::Invalid),
            ("0151 123", NumberFault::Invalid),
            ("0151 1234567o", NumberFault::Invalid),
            ("030 123456", NumberFault::NotMobile),
            ("0900 1234567", NumberFault::NotMobile),
            ("+33 6 12 34 56 78", NumberFault::Abroad),
            // Jamaica shares its calling code with the United States.
            ("+1 876 210 1234", NumberFault::Abroad),
        ] {
            assert_eq!(read(typed), Err(fault), "{typed}");
        }
    }
}
