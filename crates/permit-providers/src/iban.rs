//! Whether an IBAN can be the town's own.

/// The IBANs that banks and handbooks print as examples. Their check digits are right.
const EXAMPLES: [&str; 9] = [
    "AT611904300234573201",
    "BE68539007547034",
    "CH9300762011623852957",
    "DE89370400440532013000",
    "ES9121000418450200051332",
    "FR1420041010050500013M02606",
    "GB29NWBK60161331926819",
    "GB82WEST12345698765432",
    "NL91ABNA0417164300",
];

pub fn check_iban(typed: &str) -> Result<(), &'static str> {
    let iban = String::from_iter(typed.split_whitespace()).to_ascii_uppercase();
    if EXAMPLES.contains(&&*iban) {
        return Err("it is a well-known sample");
    }
    // ISO 13616: with its first four characters last, and letters as 10 to 35, it is 1 modulo 97.
    let mut digits = iban.chars().skip(4).chain(iban.chars().take(4)).map(|c| c.to_digit(36));
    let rest = digits.try_fold(0, |rest, digit| {
        digit.map(|digit| (rest * if digit < 10 { 10 } else { 100 } + digit) % 97)
    });
    match rest {
        Some(1) if (15..=34).contains(&iban.len()) => Ok(()),
        _ => Err("it is a sample or mistyped: its check digits do not fit"),
    }
}

#[cfg(test)]
mod tests {
    use super::check_iban;

    #[test]
    fn a_typing_error_or_a_sample_is_refused() {
        assert_eq!(check_iban("de02 1203 0000 0000 2020 51"), Ok(()));
        assert!(check_iban("DE02 1203 0000 0000 2020 15").is_err());
        assert_eq!(check_iban("DE89 3704 0044 0532 0130 00"), Err("it is a well-known sample"));
    }
}
