//! The register in memory, as far as a search needs it. No SQL that both engines share can forgive
//! a typo.

use std::cmp::Reverse;

use permit_register::{searchable, whereabouts_rank};
use permit_rules::{Attributes, Catalogue, Place};
use serde_json::Value;

use crate::model::{
    parcel::{Parcel, fill_with_nulls},
    place_names::Names,
};

const LONGEST_ADDRESS: usize = 200;

pub struct PlaceIndex {
    /// The largest first.
    pub listings: Vec<Listing>,
    /// In the same order.
    pub names: Names,
}

pub struct Listing {
    /// Without its attributes, which can be many.
    pub parcel: Parcel,
    /// With its district. Empty if the register has neither.
    pub address: Box<str>,
    /// For each permit type of the catalogue, whether those attributes allow it.
    pub allows: Box<[bool]>,
}

pub struct IndexBuilder<'a> {
    catalogue: &'a Catalogue,
    /// The register's columns that some rule names.
    rule_columns: Vec<String>,
    address_columns: Vec<String>,
    /// Each with its name as `searchable` gives it.
    listings: Vec<(Listing, String)>,
}

impl<'a> IndexBuilder<'a> {
    pub fn new(catalogue: &'a Catalogue, mut columns: Vec<String>) -> Self {
        let mut address_columns = columns.clone();
        address_columns.retain(|column| whereabouts_rank(column).is_some());
        address_columns.sort_by_key(|column| whereabouts_rank(column));
        columns.retain(|column| {
            let mut named = catalogue.permit_types.iter().flat_map(|it| it.rule_columns());
            named.any(|(_, name)| Place::is_same_column(name, column))
        });
        Self { catalogue, rule_columns: columns, address_columns, listings: Vec::new() }
    }

    pub fn add(&mut self, parcel: Parcel, search_name: String, mut attributes: Attributes) {
        let parts =
            self.address_columns.iter().filter_map(|column| match attributes.get(column)? {
                Value::String(text) => Some(text.trim().to_owned()),
                Value::Number(number) => Some(number.to_string()),
                _ => None,
            });
        let address = format!("{:.LONGEST_ADDRESS$}", Vec::from_iter(parts).join(", ")).into();
        fill_with_nulls(&mut attributes, &self.rule_columns);
        let Catalogue { permit_types, town, .. } = self.catalogue;
        let allows = permit_types.iter().map(|it| it.is_allowed_by(&attributes, town)).collect();
        self.listings.push((Listing { parcel, address, allows }, search_name));
    }

    pub fn finish(self) -> PlaceIndex {
        let mut all = self.listings;
        all.sort_by_key(|(listing, _)| Reverse(listing.parcel.area_m2));
        let names = Names::new(all.iter().map(|(it, name)| (&**name, searchable(&it.address))));
        PlaceIndex { listings: all.into_iter().map(|(listing, _)| listing).collect(), names }
    }
}
