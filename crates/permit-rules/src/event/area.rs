use lasthop_wording::Language;
use serde::{Deserialize, Serialize};

use crate::{refusal::Refusal, words::Value};

const LARGEST_M2: i64 = 10_000_000;

/// In hundredths of a square metre, so that areas add up exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Area(pub i64);

impl Area {
    pub fn whole(m2: i64) -> Self {
        Self(m2.saturating_mul(100))
    }

    /// The area that an applicant states.
    pub fn read(m2: f64) -> Result<Self, Refusal> {
        let area = Self((m2 * 100.0).round() as i64);
        let is_fit = (Self(1)..=Self::whole(LARGEST_M2)).contains(&area);
        is_fit.then_some(area).ok_or_else(|| refusal!("refusal.area", most = LARGEST_M2))
    }

    pub fn m2(self) -> f64 {
        self.0 as f64 / 100.0
    }

    pub fn written(self, language: Language) -> String {
        phrase!("difference.area-stated", new = self).for_a_person(language)
    }

    /// Each square metre that is begun counts.
    pub(crate) fn m2_begun(self) -> i64 {
        self.0.saturating_add(99) / 100
    }
}

impl From<Area> for Value {
    fn from(area: Area) -> Self {
        Self::Decimal(area.0)
    }
}
