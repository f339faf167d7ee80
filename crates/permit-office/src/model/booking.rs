//! Who has which land when. A booking, whether a hold or a closure, takes its parcel and those that
//! share land with it.

use jiff::Timestamp;
use permit_rules::{Area, Occupation, Period};

use crate::model::ids::{ApplicationId, BookingId, ParcelId};

/// A closure, or one occasion of a hold.
pub struct Booking {
    pub id: BookingId,
    /// Tells it from the others with that id.
    pub part: i64,
    pub parcel_id: ParcelId,
    /// The parcel's name.
    pub place: String,
    pub period: Period,
    /// `None` for the whole parcel.
    pub area: Option<Area>,
    pub holder: Holder,
}

pub enum Holder {
    Application { reference: String },
    Closure { reason: String, closed_by: String },
}

impl Booking {
    pub fn occupation(&self) -> Occupation {
        Occupation { period: self.period, area: self.area }
    }

    pub fn is_closure(&self) -> bool {
        matches!(self.holder, Holder::Closure { .. })
    }

    /// Only for a hold, whose id is its application's.
    pub fn application_id(&self) -> ApplicationId {
        self.id.as_str().into()
    }

    /// Whether this is another application's hold, and has not ended.
    pub fn is_live_hold_besides(&self, other: &BookingId, now: Timestamp) -> bool {
        !self.is_closure() && self.id != *other && self.period.ends_at > now
    }
}
