//! Stores a register: all of it or nothing. No import removes a parcel, so none loses a booking.

use std::{
    collections::{HashMap, HashSet},
    fmt,
    sync::LazyLock,
};

use lasthop_db::{Reader, Row, Transaction, sql};

use super::{
    IMPORTS, Parcel, ROWS_PER_PAGE, Register,
    entries::Entry,
    ids::{self, Hash, Identity, Stored},
    notes::Notes,
    searchable,
};
use crate::{Office, error::Result};

const UNNAMED: &str = "Unnamed parcel";
/// Each statement costs a round trip, but SQLite's time to bind grows with the square of its values.
const ROWS_PER_STATEMENT: usize = 32;
#[rustfmt::skip]
const COLUMNS: [&str; 11] = [
    "id", "name", "search_name", "area_m2", "lon", "lat", "register_id", "ground_hash", "content_hash",
    "attributes", "geometry",
];

pub struct ImportReport {
    added: usize,
    changed: usize,
    unchanged: usize,
    notes: Notes,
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
        let transaction = self.database.write().await?;
        let (report, writes) = self.compare(register, &transaction).await?;
        let (batches, rest) = writes.as_chunks::<ROWS_PER_STATEMENT>();
        for rows in batches.iter().map(|batch| &batch[..]).chain(rest.chunks(1)) {
            write(&transaction, rows).await?;
        }
        if !writes.is_empty() {
            IMPORTS.next(&transaction).await?;
        }
        transaction.commit().await?;
        Ok(report)
    }

    /// What `import_parcels` would report.
    pub(crate) async fn rehearse_import(&self, register: &Register) -> Result<ImportReport> {
        Ok(self.compare(register, &self.database).await?.0)
    }

    async fn compare<'a>(&self, register: &'a Register, reader: &Reader) -> Result<Comparison<'a>> {
        let booked = sql("SELECT DISTINCT parcel_id FROM bookings WHERE ends_at > $1")
            .bind(self.clock.now())
            .all(reader, |row| row.get("parcel_id"))
            .await?;
        Ok(compare(register, &stored(reader).await?, &HashSet::from_iter(booked)))
    }
}

/// With what has to be written, and under which ids.
type Comparison<'a> = (ImportReport, Vec<(String, &'a Entry)>);

fn compare<'a>(
    register: &'a Register,
    stored: &[Stored],
    booked: &HashSet<String>,
) -> Comparison<'a> {
    let mut notes = register.notes.clone();
    let (mut new, mut writes, mut unchanged) = (Vec::new(), Vec::new(), 0);
    let recognised = ids::recognise(&register.entries, stored);
    for (entry, known) in register.entries.iter().zip(&recognised) {
        match known {
            None => new.push(entry),
            Some(parcel) if parcel.identity.content == entry.identity.content => unchanged += 1,
            Some(parcel) => {
                notes.count("changed", format_args!("{} ({})", parcel.id, entry.origin));
                if booked.contains(&parcel.id) {
                    let (id, [old, new]) =
                        (&parcel.id, [&parcel.identity, &entry.identity].map(|it| it.area_m2));
                    notes.count(
                        "changed while booked",
                        format_args!("{id} ({old} m², now {new} m²)"),
                    );
                }
                writes.push((parcel.id.clone(), entry));
            }
        }
    }
    let (added, changed) = (new.len(), writes.len());
    let absent = stored.len() - changed - unchanged;
    if absent > 0 {
        notes.remark(format!("{absent} kept as they were, not being in this file"));
    }
    note_namesakes(&new, stored, &recognised, &mut notes);
    writes.extend(ids::assign(new, stored, &mut notes));
    // The index on the id fills faster in order.
    writes.sort_unstable_by(|one, other| one.0.cmp(&other.0));
    (ImportReport { added, changed, unchanged, notes }, writes)
}

/// The same land under two ids could be booked twice, and only the operator can tell.
fn note_namesakes(
    new: &[&Entry],
    stored: &[Stored],
    recognised: &[Option<&Stored>],
    notes: &mut Notes,
) {
    let recognised = HashSet::<_>::from_iter(recognised.iter().flatten().map(|parcel| &parcel.id));
    let absent = stored.iter().filter(|parcel| !recognised.contains(&parcel.id));
    let by_name = HashMap::<_, _>::from_iter(
        absent.filter_map(|it| Some((it.identity.name.as_ref()?, &it.id))),
    );
    for entry in new {
        if let Some(id) = entry.identity.name.as_ref().and_then(|name| by_name.get(name)) {
            let example = format_args!("{} and {id}", entry.origin);
            notes.count(
                "added, though a parcel that is not in this file has the same name",
                example,
            );
        }
    }
}

async fn stored(reader: &Reader) -> Result<Vec<Stored>> {
    let mut all: Vec<Stored> = Vec::new();
    loop {
        let page = sql("SELECT id, name, area_m2, lon, lat, register_id, ground_hash, content_hash
             FROM parcels WHERE id > $1 ORDER BY id LIMIT $2")
        .bind(all.last().map_or("", |last| &last.id))
        .bind(ROWS_PER_PAGE)
        .all(reader, read_stored)
        .await?;
        if page.is_empty() {
            return Ok(all);
        }
        all.extend(page);
    }
}

fn read_stored(row: &Row) -> lasthop_db::Result<Stored> {
    let parcel = Parcel::read(row)?;
    let identity = Identity {
        register_id: row.optional("register_id")?,
        area_m2: parcel.area_m2,
        centre: parcel.centre(),
        name: Some(parcel.name).filter(|name| *name != stand_in_name(&parcel.parcel_id)),
        ground: Hash(row.get("ground_hash")?),
        content: Hash(row.get("content_hash")?),
    };
    Ok(Stored { id: parcel.parcel_id, identity })
}

fn stand_in_name(id: &str) -> String {
    format!("{UNNAMED} {id}")
}

/// Takes one row, or a full batch.
async fn write(transaction: &Transaction, rows: &[(String, &Entry)]) -> Result<()> {
    static ONE: LazyLock<String> = LazyLock::new(|| upsert(1));
    static BATCH: LazyLock<String> = LazyLock::new(|| upsert(ROWS_PER_STATEMENT));
    let mut query = sql(if rows.len() == 1 { &ONE } else { &BATCH });
    for (id, Entry { identity, attributes, geometry, .. }) in rows {
        let name = identity.name.clone().unwrap_or_else(|| stand_in_name(id));
        query = query
            .bind(id)
            .bind(&name)
            .bind(searchable(&name))
            .bind(identity.area_m2)
            .bind(identity.centre.map(|at| at.x()))
            .bind(identity.centre.map(|at| at.y()))
            .bind(identity.register_id.as_deref())
            .bind(identity.ground.0)
            .bind(identity.content.0)
            .bind(attributes)
            .bind(geometry);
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
