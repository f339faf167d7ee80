//! The register of public land.

mod register;

use std::{cmp::Reverse, fmt};

use lasthop_db::{Reader, Row, sql};
use permit_rules::{Attributes, Place, Refusal};
pub use register::Register;
use serde::Serialize;

use crate::{Office, error::Result};

#[derive(Clone, Debug, Serialize)]
pub struct Parcel {
    pub parcel_id: String,
    pub name: String,
    pub area_m2: i64,
    pub lon: f64,
    pub lat: f64,
    #[serde(skip)]
    pub attributes: Attributes,
}

impl Parcel {
    fn read(row: &Row) -> lasthop_db::Result<Self> {
        Ok(Self {
            parcel_id: row.get("id")?,
            name: row.get("name")?,
            area_m2: row.get("area_m2")?,
            lon: row.get("lon")?,
            lat: row.get("lat")?,
            attributes: row.json("attributes")?,
        })
    }

    pub(crate) fn place(&self) -> Place<'_> {
        Place { area_m2: self.area_m2, attributes: &self.attributes }
    }

    pub(crate) async fn find(reader: &Reader, id: &str) -> Result<Self> {
        let found =
            sql("SELECT id, name, area_m2, lon, lat, attributes FROM parcels WHERE id = $1")
                .bind(id.trim())
                .optional(reader, Self::read)
                .await?;
        Ok(found.ok_or_else(|| {
            Refusal::because("There is no such parcel_id. Take one from search_location.")
        })?)
    }
}

#[derive(Default)]
pub struct ImportReport {
    added: usize,
    changed: usize,
    unchanged: usize,
    notes: Vec<String>,
}

impl fmt::Display for ImportReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{} parcels added, {} changed, {} unchanged",
            self.added, self.changed, self.unchanged
        )?;
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

impl Office {
    /// All or nothing. Parcels that the register does not mention stay as they are.
    pub async fn import_parcels(&self, register: &Register) -> Result<ImportReport> {
        let mut report = ImportReport { notes: register.notes.clone(), ..ImportReport::default() };
        let transaction = self.database.write().await?;
        let count = async || {
            sql("SELECT COUNT(*) AS n FROM parcels")
                .one(&transaction, |row| row.get::<u32>("n"))
                .await
        };
        let before = count().await?;

        for entry in &register.entries {
            let written = sql("INSERT INTO parcels (id, name, search_name, area_m2, lon, lat, geometry, attributes)
                 VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
                 ON CONFLICT (id) DO UPDATE SET name = $2, search_name = $3, attributes = $8
                 WHERE parcels.name <> $2 OR parcels.attributes <> $8")
                .bind(&entry.parcel.parcel_id)
                .bind(&entry.parcel.name)
                .bind(searchable(&entry.parcel.name))
                .bind(entry.parcel.area_m2)
                .bind(entry.parcel.lon)
                .bind(entry.parcel.lat)
                .bind(&entry.geometry)
                .bind(&entry.attributes)
                .run(&transaction)
                .await?;
            report.unchanged += usize::from(written == 0);
        }
        report.added = (count().await? - before) as usize;
        report.changed = register.entries.len() - report.added - report.unchanged;
        transaction.commit().await?;
        Ok(report)
    }

    pub(crate) async fn parcels(&self) -> Result<Vec<Parcel>> {
        let all = sql(
            "SELECT id, name, area_m2, lon, lat, attributes FROM parcels ORDER BY search_name, id",
        );
        Ok(all.all(&self.database, Parcel::read).await?)
    }

    /// Parcels whose name holds every word of `query`: an exact name first, then the largest.
    pub(crate) async fn search_parcels(&self, query: &str, limit: usize) -> Result<Vec<Parcel>> {
        let wanted = searchable(query);
        if wanted.is_empty() && !query.trim().is_empty() {
            return Ok(Vec::new());
        }
        let longest_word = wanted.split(' ').max_by_key(|word| word.len()).unwrap_or_default();
        let mut found = sql("SELECT id, name, search_name, area_m2, lon, lat, attributes FROM parcels WHERE search_name LIKE $1")
            .bind(format!("%{longest_word}%"))
            .all(&self.database, |row| Ok((row.get::<String>("search_name")?, Parcel::read(row)?)))
            .await?;
        found.retain(|(name, _)| wanted.split(' ').all(|word| name.contains(word)));
        found.sort_by_key(|(name, parcel)| (*name != wanted, Reverse(parcel.area_m2)));
        Ok(found.into_iter().take(limit).map(|(_, parcel)| parcel).collect())
    }
}

/// Plain lower-case words, so that case and accents do not matter and nothing is a LIKE wildcard.
pub(crate) fn searchable(text: &str) -> String {
    let plain = deunicode::deunicode(text).to_lowercase().replace('\'', "");
    let words = plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}
