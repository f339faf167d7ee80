use serde::{Deserialize, Serialize};

use crate::{refusal::Refusal, words::Value};

/// What the applicant says of themselves and of the event.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    /// In whose name the permit is issued.
    pub holder: Option<String>,
    pub purpose: Option<String>,
    pub postal_address: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, strum::Display, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Particular {
    Holder,
    Purpose,
    PostalAddress,
}

impl Statement {
    pub(crate) fn checked(self, required: &[Particular]) -> Result<Self, Refusal> {
        let read =
            |particular: Particular, text| particular.read(text, required.contains(&particular));
        let ((holder, purpose), postal_address) = Refusal::both(
            Refusal::both(
                read(Particular::Holder, self.holder),
                read(Particular::Purpose, self.purpose),
            ),
            read(Particular::PostalAddress, self.postal_address),
        )?;
        Ok(Self { holder, purpose, postal_address })
    }
}

impl Particular {
    pub fn read(self, text: Option<String>, is_required: bool) -> Result<Option<String>, Refusal> {
        let (meaning, longest, most_lines) = match self {
            Self::Holder => (phrase!("meaning.holder"), 200, 1),
            Self::Purpose => (phrase!("meaning.purpose"), 2000, 20),
            Self::PostalAddress => (phrase!("meaning.postal_address"), 400, 8),
        };
        let text = text.unwrap_or_default();
        let words = |line: &str| {
            let words = line.split(|c: char| c.is_whitespace() || c.is_control());
            Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
        };
        let lines = Vec::from_iter(text.lines().map(words).filter(|line| !line.is_empty()));
        let text = lines.join(if lines.len() > most_lines { " " } else { "\n" });

        let name = Value::Field(self.into());
        let reason = if text.is_empty() && is_required {
            phrase!("refusal.must-state", name, meaning)
        } else if text.chars().count() > longest {
            phrase!("refusal.statement-too-long", name, most = longest)
        } else if text.split_whitespace().any(is_an_email_address) {
            phrase!("refusal.has-an-address", name)
        } else {
            return Ok((!text.is_empty()).then_some(text));
        };
        Err(reason.into())
    }
}

fn is_an_email_address(word: &str) -> bool {
    let parts = word.trim_end_matches('.').split_once('@');
    parts.is_some_and(|(name, domain)| !name.is_empty() && domain.contains('.'))
}
