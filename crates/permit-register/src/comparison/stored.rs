//! The stored parcels that a comparison has to remember, packed small.

use geo::Point;

use crate::{
    entries::identities::{Identities, Identity},
    hash::Hash,
    table::rows::RowOffset,
};

/// What an earlier import stored from a `ParcelRecord`.
pub struct StoredParcel<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub area_m2: i64,
    pub centre: Option<Point>,
    pub register_id: Option<&'a str>,
    pub ground_hash: i64,
    pub content_hash: i64,
}

#[derive(Default)]
pub struct Stored {
    pub identities: Identities,
    /// In the same order.
    pub ids: Ids,
}

impl Stored {
    pub fn push(&mut self, parcel: &StoredParcel) {
        let StoredParcel { id, name, area_m2, centre, register_id, .. } = *parcel;
        let name = (name != placeholder_name(id)).then_some(name);
        let (ground, content) = (Hash(parcel.ground_hash), Hash(parcel.content_hash));
        let identity = Identity { register_id, name, area_m2, centre, ground, content };
        self.identities.push(identity, RowOffset::default());
        self.ids.text += id;
        self.ids.ends.push(self.ids.text.len());
    }
}

#[derive(Default)]
pub struct Ids {
    text: String,
    ends: Vec<usize>,
}

impl Ids {
    pub fn get(&self, at: u32) -> &str {
        let start = at.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[at as usize]]
    }
}

/// For a parcel to which the file gives no name.
pub fn placeholder_name(id: &str) -> String {
    format!("Unnamed parcel {id}")
}
