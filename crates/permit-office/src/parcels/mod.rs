//! The register of public land.
//!
//! A file becomes a `table` through `csv` or `geojson`. `columns` finds what each column means,
//! `entries` reads the rows, `comparison` pairs them with the parcels that are stored, and `import`
//! writes them. `overlaps` records which of them share land.

mod attributes;
mod columns;
mod comparison;
mod csv;
mod entries;
mod footprint;
mod geojson;
mod identities;
mod ids;
mod import;
mod index;
mod names;
mod notes;
mod numbers;
mod overlaps;
mod register;
mod rows;
mod search;
mod shapes;
mod shifts;
mod table;

pub use columns::ColumnFlags;
pub use import::ImportReport;
pub(crate) use index::LatestIndex;
use lasthop_db::{Reader, Row, sql};
use permit_rules::{Attributes, Place, Refusal};
pub use register::Register;
pub(crate) use search::{Found, Search};
use serde::Serialize;
pub(crate) use shapes::are_degrees;

use crate::{Office, error::Result, office::Counter};

/// Rises with each import that changes something, which tells other processes to look again.
const IMPORTS: Counter = Counter("imports");
/// For reading the whole register without holding all its rows at once.
const ROWS_PER_PAGE: u32 = 2000;

#[derive(Clone, Debug, Serialize)]
pub struct Parcel {
    pub parcel_id: String,
    pub name: String,
    pub area_m2: i64,
    /// Some registers have no coordinates.
    pub lon: Option<f64>,
    pub lat: Option<f64>,
    /// Only `find` reads them.
    #[serde(skip)]
    pub attributes: Attributes,
}

impl Parcel {
    fn read(row: &Row) -> lasthop_db::Result<Self> {
        Ok(Self {
            parcel_id: row.get("id")?,
            name: row.get("name")?,
            area_m2: row.get("area_m2")?,
            lon: row.optional("lon")?,
            lat: row.optional("lat")?,
            attributes: Attributes::new(),
        })
    }

    pub(crate) async fn find(reader: &Reader, id: &str) -> Result<Self> {
        let found =
            sql("SELECT id, name, area_m2, lon, lat, attributes FROM parcels WHERE id = $1")
                .bind(id.trim())
                .optional(reader, |row| {
                    Ok(Self { attributes: row.json("attributes")?, ..Self::read(row)? })
                })
                .await?;
        let mut parcel = found.ok_or_else(|| {
            Refusal::because("There is no such parcel_id. Take one from search_location.")
        })?;
        attributes::fill_with_nulls(&mut parcel.attributes, &attributes::columns(reader).await?);
        Ok(parcel)
    }

    pub(crate) fn place(&self) -> Place<'_> {
        Place { area_m2: self.area_m2, attributes: &self.attributes }
    }

    fn centre(&self) -> Option<geo::Point> {
        Some(geo::Point::new(self.lon?, self.lat?))
    }
}

impl Office {
    pub(crate) async fn parcels(&self) -> Result<Vec<Parcel>> {
        let all = sql("SELECT id, name, area_m2, lon, lat FROM parcels ORDER BY search_name, id");
        Ok(all.all(&self.database, Parcel::read).await?)
    }
}

/// Plain lower-case words, so that case and accents do not matter and nothing is a LIKE wildcard.
pub(crate) fn searchable(text: &str) -> String {
    let plain = deunicode::deunicode(text).to_lowercase().replace('\'', "");
    let words = plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}
