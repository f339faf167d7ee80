use std::num::NonZeroU16;

use phonenumber::country;
use serde::Deserialize;

use crate::channel::ServiceUrl;

/// The `[sms]` table.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SmsConfig {
    pub(super) account: String,
    pub(super) token: String,
    pub(super) from: String,
    pub(super) countries: Countries,
    #[serde(default = "twilio")]
    pub(super) url: ServiceUrl,
    #[serde(default = "number::<1000>")]
    pub(super) per_day: u32,
    #[serde(default = "number::<20>")]
    pub(super) per_number_per_day: u32,
    #[serde(default = "number::<100>")]
    pub(super) codes_per_day: u32,
    #[serde(default = "default_concurrency")]
    pub(super) concurrency: NonZeroU16,
}

/// There is at least one. A number that is typed without its country is in the first.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(super) struct Countries(pub Vec<country::Id>);

impl TryFrom<Vec<String>> for Countries {
    type Error = &'static str;

    fn try_from(codes: Vec<String>) -> Result<Self, Self::Error> {
        let all: Option<Vec<_>> =
            codes.iter().map(|it| it.trim().to_uppercase().parse().ok()).collect();
        let all = all.filter(|all| !all.is_empty());
        all.map(Self)
            .ok_or(r#"give each country by its two letters of ISO 3166, such as ["DE", "GB"]"#)
    }
}

fn twilio() -> ServiceUrl {
    ServiceUrl::known("https://api.twilio.com")
}

fn number<const N: u32>() -> u32 {
    N
}

fn default_concurrency() -> NonZeroU16 {
    const { NonZeroU16::new(4).unwrap() }
}
