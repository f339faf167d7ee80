//! Why a place does not suit a permit.

use crate::{
    event::{Area, Place, place::in_words},
    words::{Phrase, Value},
};

pub(crate) enum Misfit<'a> {
    TooSmall(u32),
    TooLarge(u32),
    Crowded {
        people: u32,
        room: i64,
        area: Area,
    },
    NoRoom {
        area: Area,
        usable: i64,
    },
    Lacks(&'a str, &'a serde_json::Value),
    Has(&'a str),
    /// The catalogue names a column that the register lacks, most likely by a typo. The place is
    /// refused, since a rule may have been meant to bar it, or a fee to price it.
    UnknownColumn(&'a str),
    /// It is in none of the tariff's zones.
    Unpriced,
}

impl Misfit<'_> {
    pub fn as_reason(&self, place: &Place) -> Phrase {
        let area = place.area_m2;
        let own = |name| {
            place
                .attribute(name)
                .map_or_else(|| phrase!("refusal.not-recorded").into(), Value::from)
        };
        match *self {
            Self::TooSmall(least) => phrase!("refusal.place-too-small", least, area),
            Self::TooLarge(most) => phrase!("refusal.place-too-large", most, area),
            Self::Crowded { people, room, area: own } if own == Area::whole(area) => {
                phrase!("refusal.crowded", people, room, area)
            }
            Self::Crowded { people, room, area } => {
                phrase!("refusal.crowded-area", people, room, area)
            }
            Self::NoRoom { area, usable } => phrase!("refusal.no-room-for-area", area, usable),
            Self::Lacks(name, wanted) => {
                phrase!("refusal.place-lacks", name, wanted = in_words(wanted), own = own(name))
            }
            Self::Has(name) => phrase!("refusal.place-has", name, own = own(name)),
            Self::UnknownColumn(name) => phrase!("refusal.unknown-column", name),
            Self::Unpriced => phrase!("refusal.unpriced"),
        }
    }
}
