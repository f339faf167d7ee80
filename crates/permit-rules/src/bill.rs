use serde::{Deserialize, Serialize};

use crate::{Cents, Plan, Town};

/// One line of a permit type's fee table.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fee {
    description: String,
    #[serde(deserialize_with = "Cents::from_euros")]
    amount: Cents,
    #[serde(default)]
    per: Unit,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Unit {
    #[default]
    Application,
    Day,
    Attendee,
}

/// Consent and payment each attach to one version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bill {
    pub version: u32,
    pub lines: Vec<BillLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BillLine {
    pub description: String,
    pub amount: Cents,
}

impl Bill {
    pub(crate) fn assess(fees: &[Fee], plan: &Plan, town: &Town) -> Self {
        let line = |fee: &Fee| {
            let quantity = match fee.per {
                Unit::Application => 1,
                Unit::Day => plan.days(town),
                Unit::Attendee => plan.attendees,
            };
            let description = match quantity {
                1 => fee.description.clone(),
                _ => format!("{} ({quantity} × {})", fee.description, fee.amount),
            };
            BillLine { description, amount: fee.amount.times(quantity) }
        };
        Self { version: 1, lines: fees.iter().map(line).collect() }
    }

    pub fn total(&self) -> Cents {
        self.lines.iter().map(|line| line.amount).sum()
    }
}
