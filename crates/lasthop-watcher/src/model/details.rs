//! What a notice tells besides its event's data.

use lasthop_readings::Changes;
use serde::{Deserialize, Serialize};

use super::{question::Question, source::SourceName, topic::Target};

/// A model's words in it are already set apart or cut out.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    pub label: Option<String>,
    /// The values of a tool's arguments, which tell it from the person's other watches of that tool.
    pub arguments: Option<String>,
    pub account: Account,
    pub has_assistant_words: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Question>,
    /// Of a digest.
    pub sections: Vec<Section>,
}

impl Details {
    /// `None` if there are none.
    pub fn as_json(&self) -> Option<String> {
        (*self != Self::default()).then(|| serde_json::to_string(self).expect("its keys are texts"))
    }
}

/// All that has happened since a watch's last notice.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    /// For a tool, the differences. Otherwise an addition for each event, if there are several.
    pub changes: Changes,
    /// How many events or readings have waited for this notice.
    pub waited: u32,
    pub was_braked: bool,
}

/// One watch's part of a digest.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub source: SourceName,
    pub target: Target,
    pub details: Details,
}
