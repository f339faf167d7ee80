use std::{fmt, iter::Sum};

use serde::{Deserialize, Deserializer, Serialize, de::Error};

/// With at most a million attendees, no bill can then overflow or lose a cent as a JSON number.
const LARGEST_PRICE: f64 = 1_000_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Cents(pub i64);

impl Cents {
    pub fn times(self, quantity: u32) -> Self {
        Self(self.0 * i64::from(quantity))
    }

    /// Reads a price as people write it: `150` or `12.50`.
    pub(crate) fn from_euros<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const FORM: &str =
            "expected euros as a number from 0 to 1000000 with at most two decimals, such as 12.50";
        let euros = f64::deserialize(deserializer).map_err(|_| D::Error::custom(FORM))?;
        let cents = (euros * 100.0).round();
        if !(0.0..=LARGEST_PRICE).contains(&euros) || cents / 100.0 != euros {
            return Err(D::Error::custom(FORM));
        }
        Ok(Self(cents as i64))
    }
}

impl Sum for Cents {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        Self(amounts.map(|amount| amount.0).sum())
    }
}

impl fmt::Display for Cents {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "€{}.{:02}", self.0 / 100, self.0 % 100)
    }
}
