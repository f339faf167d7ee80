use std::{
    fmt,
    iter::Sum,
    ops::{Add, Neg, Sub},
    str::FromStr,
};

use lasthop_wording::{Language, Wording};
use serde::{Deserialize, Serialize};

/// With at most a million attendees, no line can then overflow or lose a cent as a JSON number.
pub(crate) const LARGEST_PRICE: Cents = Cents(100_000_000);

/// An amount in the currency's minor unit, whatever that is called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Cents(pub i64);

impl From<i64> for Cents {
    fn from(minor_units: i64) -> Self {
        Self(minor_units)
    }
}

impl From<Cents> for i64 {
    fn from(amount: Cents) -> Self {
        amount.0
    }
}

impl Cents {
    pub const ZERO: Self = Self(0);

    pub fn times(self, quantity: u32) -> Self {
        Self(self.0.saturating_mul(quantity.into()))
    }

    /// For a refund, so the result is rounded in the citizen's favour.
    pub(crate) fn percent(self, percent: u8) -> Self {
        Self((self.0.saturating_mul(percent.into()).saturating_add(99)) / 100)
    }

    /// For a fee. The percentage counts to two decimals.
    pub(crate) fn nearest_percent(self, percent: f64) -> Self {
        self.share(hundredths(percent), 10_000)
    }

    /// `part` out of `whole`, where half a cent is rounded away from zero.
    pub(crate) fn share(self, part: i64, whole: i64) -> Self {
        let (product, whole) = (i128::from(self.0) * i128::from(part), i128::from(whole));
        let share = (2 * product + product.signum() * whole) / (2 * whole);
        Self(share.try_into().unwrap_or(i64::MAX))
    }

    /// Whether a clerk may enter this amount.
    pub fn is_a_price(self) -> bool {
        (Self::ZERO..=LARGEST_PRICE).contains(&self)
    }
}

impl Add for Cents {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Neg for Cents {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

/// Saturates at zero, since only a line of a bill can be negative.
impl Sub for Cents {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self((self.0 - other.0).max(0))
    }
}

impl Sum for Cents {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

/// A percentage counts to two decimals.
pub(crate) fn hundredths(percent: f64) -> i64 {
    (percent * 100.0).round() as i64
}

/// An ISO 4217 currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
pub struct Currency(iso_currency::Currency);

impl Currency {
    pub const EURO: Self = Self(iso_currency::Currency::EUR);

    pub fn code(self) -> &'static str {
        self.0.code()
    }

    pub fn of(self, amount: Cents) -> Amount {
        Amount(self, amount)
    }

    /// The amount with no currency sign, as [`Self::read`] accepts it from a form.
    pub fn figure(self, Cents(minor): Cents) -> String {
        let (sign, size) = (if minor < 0 { "-" } else { "" }, minor.abs());
        match self.decimals() {
            0 => minor.to_string(),
            width => format!("{sign}{}.{:0width$}", size / self.unit(), size % self.unit()),
        }
    }

    /// Reads a price from the catalogue, such as `150` or `12.50`.
    pub(crate) fn exactly(self, amount: f64) -> Option<Cents> {
        let minor = (amount * self.unit() as f64).round();
        Some(Cents(minor as i64))
            .filter(|it| it.is_a_price() && minor / self.unit() as f64 == amount)
    }

    pub(crate) fn symbol(self) -> String {
        self.0.symbol().symbol
    }

    pub(crate) fn decimals(self) -> usize {
        self.0.exponent().unwrap_or(0).into()
    }

    pub(crate) fn unit(self) -> i64 {
        10_i64.pow(self.decimals() as u32)
    }
}

/// An amount with its currency. It displays as English writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Amount(Currency, Cents);

impl Amount {
    pub fn written(self, language: Language) -> String {
        let Self(currency, Cents(minor)) = self;
        language.formats.amount(minor, currency.decimals() as u8, currency.code())
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.written(Wording::default().usual()))
    }
}

impl Default for Currency {
    fn default() -> Self {
        Self::EURO
    }
}

impl TryFrom<String> for Currency {
    type Error = &'static str;

    fn try_from(code: String) -> Result<Self, Self::Error> {
        code.parse()
    }
}

impl FromStr for Currency {
    type Err = &'static str;

    fn from_str(code: &str) -> Result<Self, Self::Err> {
        let known = iso_currency::Currency::from_code(&code.trim().to_uppercase());
        let money = known.filter(|currency| currency.exponent().is_some());
        money.map(Self).ok_or("expected an ISO 4217 code, such as EUR or GBP")
    }
}

impl From<Currency> for &'static str {
    fn from(currency: Currency) -> Self {
        currency.code()
    }
}
