//! The parcels that an import has to write.

use std::collections::BTreeMap;

use geo::Point;

use super::{
    new_ids::NewIds,
    stored::{Ids, placeholder_name},
};
use crate::{entries::Entries, geometry::ParcelOutline, table::rows::Cell};

pub struct Changes<'a> {
    pub(super) entries: &'a Entries,
    /// An entry, and the stored parcel that it describes.
    pub(super) changed: Vec<(u32, u32)>,
    pub(super) stored_ids: Ids,
    pub(super) new: NewIds<'a>,
}

/// A parcel as it is to be stored.
pub struct ParcelRecord<'a> {
    pub id: String,
    pub name: String,
    pub area_m2: i64,
    pub usable_m2: Option<i64>,
    pub centre: Option<Point>,
    /// The town's own id, which may be missing or repeated.
    pub register_id: Option<&'a str>,
    /// A later import recognises the parcel by these two.
    pub ground_hash: i64,
    pub content_hash: i64,
    /// The other columns, by their headers. A cell serialises as JSON.
    pub attributes: BTreeMap<&'a str, Cell<'a>>,
    /// As GeoJSON.
    pub outline: Option<&'a str>,
}

impl<'a> Changes<'a> {
    /// Each record is made when it is needed, so that they are never all in memory.
    pub fn records(&self) -> impl Iterator<Item = ParcelRecord<'a>> + Send {
        let entries = self.entries;
        self.ids().map(move |(id, entry)| {
            let (identity, row) = (entries.identities.get(entry), entries.row(entry));
            ParcelRecord {
                name: identity.name.map_or_else(|| placeholder_name(&id), str::to_owned),
                id,
                area_m2: identity.area_m2,
                usable_m2: entries.usable_m2(&row).expect("the row was checked"),
                centre: identity.centre,
                register_id: identity.register_id,
                ground_hash: identity.ground.0,
                content_hash: identity.content.0,
                attributes: entries.attributes(&row),
                outline: row.outline().map(|outline| &*outline.geojson),
            }
        })
    }

    /// The outlines that are among the records.
    pub fn outlines(&self) -> Vec<ParcelOutline> {
        if !self.entries.has_shapes() {
            return Vec::new();
        }
        let outline = |(id, entry)| Some((id, self.entries.row(entry).outline()?.geojson.clone()));
        self.ids().filter_map(outline).collect()
    }

    /// Each parcel's id, and its entry.
    fn ids(&self) -> impl Iterator<Item = (String, u32)> + Send {
        let changed = self.changed.iter().map(|it| (self.stored_ids.get(it.1).to_owned(), it.0));
        changed.chain(self.new.iter())
    }
}
