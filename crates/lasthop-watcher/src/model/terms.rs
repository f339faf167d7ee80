//! How one watch is told. Watches with different terms still share a subscription.

use lasthop_readings::{Conditions, Lens, When, Wish};
use serde::{Deserialize, Serialize};

use super::digest::Digest;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terms {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub once: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<Digest>,
    /// This, `pick` and `when` choose among events. A tool has its own in its topic.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pointer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pick: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<Box<When>>,
}

impl Terms {
    pub fn are_plain(&self) -> bool {
        *self == Self::default()
    }

    /// What an event's data must meet, if anything. The error says what to change.
    pub fn filter(&self) -> Result<Option<Wish>, String> {
        let Some(when) = &self.when else { return Ok(None) };
        let pointer = self.pointer.as_deref().unwrap_or_default();
        let lens = Lens::new(pointer, self.pick.as_deref(), &[], None)?;
        Ok(Some(Wish { lens, conditions: Conditions::new(when)?, until: Vec::new() }))
    }
}
