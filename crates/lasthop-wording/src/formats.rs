//! Dates, numbers and amounts as a locale writes them, by ICU4X.

use std::sync::OnceLock;

use icu_datetime::{
    FixedCalendarDateTimeFormatter, NoCalendarFormatter,
    fieldsets::{E, MD, T, YM, YMDE},
    input,
};
use icu_decimal::{DecimalFormatter, input::Decimal};
use icu_experimental::dimension::currency::{CurrencyType, formatter::CurrencyFormatter};
use icu_locale_core::{Locale, locale};
use jiff::civil::{Date, Time};

const BUILT_IN: &str = "ICU4X has data for every locale, if only the root's";

type Gregorian = icu_calendar::Gregorian;

pub struct Formats {
    locale: Locale,
    /// These two are in every mail, so each is made only once.
    date: OnceLock<FixedCalendarDateTimeFormatter<Gregorian, YMDE>>,
    time: OnceLock<NoCalendarFormatter<T>>,
}

impl Formats {
    /// With no region, English is British, as our own words are.
    pub(crate) fn of(tag: &str) -> Self {
        let locale = tag.parse().ok().filter(|_| tag != "en").unwrap_or(locale!("en-GB"));
        Self { locale, date: OnceLock::new(), time: OnceLock::new() }
    }

    /// With its weekday.
    pub fn date(&self, day: Date) -> String {
        let make = || FixedCalendarDateTimeFormatter::try_new(self.preferences(), YMDE::long());
        self.date.get_or_init(|| make().expect(BUILT_IN)).format(&gregorian(day)).to_string()
    }

    pub fn time(&self, time: Time) -> String {
        let make = || NoCalendarFormatter::try_new(self.preferences(), T::hm());
        let time = input::Time::try_new(time.hour() as u8, time.minute() as u8, 0, 0);
        let formatter = self.time.get_or_init(|| make().expect(BUILT_IN));
        formatter.format(&time.expect("it is a time of day")).to_string()
    }

    pub fn day_and_month(&self, day: Date) -> String {
        let formatter = FixedCalendarDateTimeFormatter::try_new(self.preferences(), MD::long());
        formatter.expect(BUILT_IN).format(&gregorian(day)).to_string()
    }

    pub fn month_and_year(&self, day: Date) -> String {
        let formatter = FixedCalendarDateTimeFormatter::try_new(self.preferences(), YM::long());
        formatter.expect(BUILT_IN).format(&gregorian(day)).to_string()
    }

    /// In full, and in two or three letters.
    pub fn weekday(&self, day: Date) -> [String; 2] {
        [E::long(), E::short()].map(|length| {
            let formatter =
                FixedCalendarDateTimeFormatter::<Gregorian, _>::try_new(self.preferences(), length);
            formatter.expect(BUILT_IN).format(&gregorian(day)).to_string()
        })
    }

    /// `digits` has `decimals` of them after the point: 1250 and 2 make 12.50.
    pub fn number(&self, digits: i64, decimals: u8) -> String {
        let formatter = DecimalFormatter::try_new((&self.locale).into(), Default::default());
        formatter.expect(BUILT_IN).format(&decimal(digits, decimals)).to_string()
    }

    /// `currency` is an ISO 4217 code, and `decimals` is how many its minor unit has.
    pub fn amount(&self, minor: i64, decimals: u8, currency: &str) -> String {
        let code = CurrencyType::try_from_str(currency).ok();
        let formatter = code.and_then(|code| {
            let locale = || (&self.locale).into();
            // A town has one currency, so `$` will do for `US$`. But `Fr.` is not how English writes CHF.
            let narrow =
                CurrencyFormatter::try_new_symbol_narrow(locale(), code, Default::default())
                    .ok()?;
            let zero = narrow.format_fixed_decimal(&0.into()).to_string();
            match zero.contains(char::is_alphabetic) {
                true => CurrencyFormatter::try_new_symbol(locale(), code, Default::default()).ok(),
                false => Some(narrow),
            }
        });
        let written = formatter.and_then(|formatter| {
            let write =
                |minor| formatter.format_fixed_decimal(&decimal(minor, decimals)).to_string();
            // ICU rounds off the minor units that have no coins, such as the forint's.
            let is_exact = minor % 10_i64.pow(decimals.into()) == 0 || write(1) != write(0);
            is_exact.then(|| write(minor))
        });
        written.unwrap_or_else(|| format!("{}\u{a0}{currency}", self.number(minor, decimals)))
    }

    fn preferences(&self) -> icu_datetime::DateTimeFormatterPreferences {
        (&self.locale).into()
    }
}

fn gregorian(day: Date) -> input::Date<Gregorian> {
    input::Date::try_new_gregorian(day.year().into(), day.month() as u8, day.day() as u8)
        .expect("the two crates have the same calendar")
}

fn decimal(digits: i64, decimals: u8) -> Decimal {
    let mut number = Decimal::from(digits);
    number.multiply_pow10(-i16::from(decimals));
    number.pad_end(-i16::from(decimals));
    number
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_locale_writes_an_amount_its_own_way_and_none_loses_a_minor_unit() {
        for (tag, minor, decimals, currency, written) in [
            ("en", 206_920, 2, "EUR", "€2,069.20"),
            ("de", 206_920, 2, "EUR", "2.069,20 €"),
            ("fr", 206_920, 2, "EUR", "2\u{202f}069,20 €"),
            ("es", 1_206_920, 2, "EUR", "12.069,20 €"),
            ("en", 0, 2, "USD", "$0.00"),
            ("en", 1500, 0, "JPY", "¥1,500"),
            ("en", 12_345, 3, "KWD", "KWD 12.345"),
            ("en", 1250, 2, "ALL", "12.50 ALL"),
        ] {
            let amount = Formats::of(tag).amount(minor, decimals, currency);
            assert_eq!(amount.replace('\u{a0}', " "), written);
        }
    }
}
