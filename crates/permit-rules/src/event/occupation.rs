//! What one occasion or one closure takes of a parcel.

use crate::event::{Area, Period};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occupation {
    pub period: Period,
    /// `None` for the whole parcel.
    pub area: Option<Area>,
}

impl Occupation {
    /// Whether the two cannot be on the same land, however large it is.
    pub fn excludes(&self, other: &Self) -> bool {
        self.period.overlaps(&other.period) && (self.area.is_none() || other.area.is_none())
    }

    /// Whether whoever has this one would take nothing more with `other`.
    pub fn covers(&self, other: &Self) -> bool {
        let (own, wanted) = (self.period, other.period);
        own.starts_at <= wanted.starts_at
            && wanted.ends_at <= own.ends_at
            && self.area.is_none_or(|area| other.area.is_some_and(|wanted| wanted <= area))
    }
}
