//! Stores a register: all of it or nothing. No import removes a parcel, so none loses a booking.

use std::{collections::HashSet, fmt, sync::LazyLock};

use lasthop_db::{Transaction, sql};

use super::{
    IMPORTS, Register, attributes,
    comparison::{compare, stand_in_name},
    entries::Entries,
    notes::Notes,
    overlaps::Survey,
    searchable,
};
use crate::{Office, calendar, error::Result};

/// Each statement costs a round trip, but SQLite's time to bind grows with the square of its values.
const ROWS_PER_STATEMENT: usize = 32;
#[rustfmt::skip]
const COLUMNS: [&str; 11] = [
    "id", "name", "search_name", "area_m2", "lon", "lat", "register_id", "ground_hash", "content_hash",
    "attributes", "geometry",
];

pub struct ImportReport {
    pub(super) added: usize,
    pub(super) changed: usize,
    pub(super) unchanged: usize,
    pub(super) notes: Notes,
}

impl fmt::Display for ImportReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { added, changed, unchanged, notes } = self;
        write!(f, "{added} parcels added, {changed} changed, {unchanged} unchanged")?;
        if notes.skipped > 0 {
            write!(f, ", {} skipped", notes.skipped)?;
        }
        notes.fmt(f)
    }
}

impl Office {
    pub async fn import_parcels(&self, register: &Register) -> Result<ImportReport> {
        let (entries, now) = (&register.entries, self.clock.now());
        let transaction = self.database.write().await?;
        let (mut report, writes) = compare(register, &transaction, now).await?;
        if report.added + report.changed == 0 {
            return Ok(report);
        }
        let outline =
            |(id, entry): (String, u32)| Some((id, entries.row(entry).outline()?.geojson.clone()));
        let drawn = if entries.has_shapes() {
            writes.iter().filter_map(outline).collect()
        } else {
            Vec::new()
        };
        let survey = Survey::start(&transaction, drawn).await?;

        let (mut batch, mut columns) = (Vec::new(), HashSet::new());
        for next in writes.iter() {
            batch.push(next);
            if batch.len() == ROWS_PER_STATEMENT {
                write(&transaction, entries, &batch, &mut columns).await?;
                batch.clear();
            }
        }
        for last in batch.chunks(1) {
            write(&transaction, entries, last, &mut columns).await?;
        }
        if report.changed > 0 {
            attributes::forget_vanished_columns(&transaction, &columns).await?;
        }
        attributes::add_columns(&transaction, columns).await?;

        let overlaps = survey.store(&transaction).await?;
        if overlaps > 0 {
            report.notes.remark(format!("{overlaps} pairs share land, and exclude each other"));
            let clashes = calendar::double_bookings(&transaction, now).await?.len();
            if clashes > 0 {
                let advice = "see `permit-office calendar clashes`";
                report.notes.remark(format!("{clashes} pairs of bookings clash: {advice}"));
            }
        }
        IMPORTS.next(&transaction).await?;
        transaction.commit().await?;
        Ok(report)
    }

    /// What `import_parcels` would report of the parcels themselves.
    pub(crate) async fn rehearse_import(&self, register: &Register) -> Result<ImportReport> {
        Ok(compare(register, &self.database, self.clock.now()).await?.0)
    }
}

/// Takes one row, or a full batch. Adds the names of their attributes to `columns`.
async fn write<'a>(
    transaction: &Transaction,
    entries: &'a Entries,
    rows: &[(String, u32)],
    columns: &mut HashSet<&'a str>,
) -> Result<()> {
    static ONE: LazyLock<String> = LazyLock::new(|| upsert(1));
    static BATCH: LazyLock<String> = LazyLock::new(|| upsert(ROWS_PER_STATEMENT));
    let mut query = sql(if rows.len() == 1 { &ONE } else { &BATCH });
    for (id, entry) in rows {
        let (identity, row) = (entries.identities.get(*entry), entries.row(*entry));
        let name = identity.name.map_or_else(|| stand_in_name(id), str::to_owned);
        let attributes = entries.attributes(&row);
        columns.extend(attributes.keys().copied());
        query = query
            .bind(id)
            .bind(&name)
            .bind(searchable(&name))
            .bind(identity.area_m2)
            .bind(identity.centre.map(|at| at.x()))
            .bind(identity.centre.map(|at| at.y()))
            .bind(identity.register_id)
            .bind(identity.ground.0)
            .bind(identity.content.0)
            .bind_json(&attributes)
            .bind(row.outline().map_or("null", |outline| &*outline.geojson));
    }
    query.run(transaction).await?;
    Ok(())
}

fn upsert(rows: usize) -> String {
    let values = Vec::from_iter((1..=rows * COLUMNS.len()).map(|number| format!("${number}")));
    let rows = Vec::from_iter(values.chunks(COLUMNS.len()).map(|row| row.join(", ")));
    // A list without coordinates does not take away those of an earlier file.
    let updates = COLUMNS.map(|column| match column {
        "lon" | "lat" => format!("{column} = COALESCE(excluded.{column}, parcels.{column})"),
        "geometry" => {
            "geometry = COALESCE(NULLIF(excluded.geometry, 'null'), parcels.geometry)".into()
        }
        _ => format!("{column} = excluded.{column}"),
    });
    format!(
        "INSERT INTO parcels ({}) VALUES ({}) ON CONFLICT (id) DO UPDATE SET {}",
        COLUMNS.join(", "),
        rows.join("), ("),
        updates[1..].join(", ")
    )
}
