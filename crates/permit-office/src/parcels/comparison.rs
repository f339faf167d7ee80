//! What a file would add to the stored register, and what it would change.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use lasthop_db::{Reader, Row, sql};

use super::{
    ImportReport, Parcel, ROWS_PER_PAGE, Register,
    entries::Entries,
    identities::{Hash, Identities, Identity},
    ids::{self, NewIds, Pairs},
    notes::Notes,
    rows::RowOffset,
};

/// What has to be written.
pub struct Writes<'a> {
    /// An entry, and the stored parcel that it describes.
    changed: Vec<(u32, u32)>,
    stored_ids: Ids,
    new: NewIds<'a>,
}

impl Writes<'_> {
    /// Each parcel's id, and its entry.
    pub fn iter(&self) -> impl Iterator<Item = (String, u32)> + Send {
        let changed = self.changed.iter().map(|it| (self.stored_ids.get(it.1).to_owned(), it.0));
        changed.chain(self.new.iter())
    }
}

pub async fn compare<'a>(
    register: &'a Register,
    reader: &Reader,
    now: Timestamp,
) -> lasthop_db::Result<(ImportReport, Writes<'a>)> {
    let booked = sql("SELECT DISTINCT parcel_id FROM bookings WHERE ends_at > $1").bind(now);
    let booked =
        HashSet::<String>::from_iter(booked.all(reader, |row| row.get("parcel_id")).await?);
    let (entries, mut notes) = (&register.entries, register.notes.clone());
    let (stored, differing) = Stored::read(reader, &entries.identities).await?;
    let unchanged = entries.identities.count() as usize - differing.len();
    let pairs = ids::recognise(&entries.identities, differing, &stored.identities);

    for &(entry, parcel) in &pairs.found {
        let id = stored.ids.get(parcel);
        notes.count("changed", format_args!("{id} ({})", entries.row(entry).origin));
        if booked.contains(id) {
            let [old, new] = [stored.identities.get(parcel), entries.identities.get(entry)];
            let example = format_args!("{id} ({} m², now {} m²)", old.area_m2, new.area_m2);
            notes.count("changed while booked", example);
        }
    }
    if !pairs.absent.is_empty() {
        notes.remark(format!("{} kept as they were, not being in this file", pairs.absent.len()));
    }
    note_namesakes(entries, &stored, &pairs, &mut notes);
    let Pairs { found, new, .. } = pairs;
    let (added, changed) = (new.len(), found.len());
    let new = NewIds::assign(entries, new, stored.every_id, &mut notes);
    let writes = Writes { changed: found, stored_ids: stored.ids, new };
    Ok((ImportReport { added, changed, unchanged, notes }, writes))
}

/// The same land under two ids could be booked twice, and without outlines only the operator can tell.
fn note_namesakes(entries: &Entries, stored: &Stored, pairs: &Pairs, notes: &mut Notes) {
    let named = pairs.absent.iter().filter_map(|at| Some((stored.identities.get(*at).name?, *at)));
    let by_name = HashMap::<_, _>::from_iter(named);
    for &entry in &pairs.new {
        if let Some(parcel) = entries.identities.get(entry).name.and_then(|it| by_name.get(it)) {
            let (origin, id) = (entries.row(entry).origin, stored.ids.get(*parcel));
            notes.count(
                "added, though a parcel that is not in this file has the same name",
                format_args!("{origin} and {id}"),
            );
        }
    }
}

/// The stored parcels that the file does not repeat exactly.
#[derive(Default)]
struct Stored {
    identities: Identities,
    ids: Ids,
    /// Of the others too.
    every_id: Vec<Hash>,
}

impl Stored {
    /// With the entries that repeat no stored parcel exactly.
    async fn read(reader: &Reader, entries: &Identities) -> lasthop_db::Result<(Self, Vec<u32>)> {
        let (mut stored, mut after) = (Self::default(), String::new());
        let (mut by_content, mut is_repeat) = (Vec::new(), vec![false; entries.count() as usize]);
        let read = |row: &Row| {
            let hashes = [Hash(row.get("ground_hash")?), Hash(row.get("content_hash")?)];
            Ok((Parcel::read(row)?, row.optional::<String>("register_id")?, hashes))
        };
        loop {
            let page =
                sql("SELECT id, name, area_m2, lon, lat, register_id, ground_hash, content_hash
                 FROM parcels WHERE id > $1 ORDER BY id LIMIT $2");
            let page = page.bind(&after).bind(ROWS_PER_PAGE).all(reader, read).await?;
            if page.is_empty() {
                let differing = (0..entries.count()).filter(|at| !is_repeat[*at as usize]);
                return Ok((stored, differing.collect()));
            }
            if by_content.is_empty() {
                by_content.extend(0..entries.count());
                by_content.sort_unstable_by_key(|at| entries.content(*at));
            }
            for (parcel, register_id, [ground, content]) in page {
                stored.every_id.push(Hash::of(&parcel.parcel_id));
                let same = by_content.binary_search_by_key(&content, |at| entries.content(*at));
                match same.map(|found| by_content[found] as usize) {
                    Ok(entry) if !is_repeat[entry] => is_repeat[entry] = true,
                    _ => stored.push(&parcel, register_id.as_deref(), ground, content),
                }
                after = parcel.parcel_id;
            }
        }
    }

    fn push(&mut self, parcel: &Parcel, register_id: Option<&str>, ground: Hash, content: Hash) {
        let Parcel { parcel_id, name, area_m2, .. } = parcel;
        let name = (*name != stand_in_name(parcel_id)).then_some(&**name);
        let centre = parcel.centre();
        let identity = Identity { register_id, name, area_m2: *area_m2, centre, ground, content };
        self.identities.push(identity, RowOffset::default());
        self.ids.text += parcel_id;
        self.ids.ends.push(self.ids.text.len());
    }
}

#[derive(Default)]
struct Ids {
    text: String,
    ends: Vec<usize>,
}

impl Ids {
    fn get(&self, at: u32) -> &str {
        let start = at.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[at as usize]]
    }
}

pub fn stand_in_name(id: &str) -> String {
    format!("Unnamed parcel {id}")
}
