//! Compares a file with the stored parcels, which arrive one at a time.

use std::collections::{HashMap, HashSet};

use super::{
    changes::Changes,
    matching::{self, Pairs},
    new_ids::NewIds,
    report::ImportReport,
    stored::{Stored, StoredParcel},
};
use crate::{entries::Entries, hash::Hash, notes::Notes, register::Register};

/// Takes every stored parcel through [`Self::add`], and then gives the result in [`Self::finish`].
pub struct Comparison<'a> {
    register: &'a Register,
    /// The entries in the order of their content's hash. A first import never needs it.
    by_content: Vec<u32>,
    /// For each entry, whether it repeats a stored parcel exactly.
    is_repeat: Vec<bool>,
    /// Only the parcels that no entry repeats exactly.
    stored: Stored,
    /// The hash of every stored parcel's id.
    every_id: Vec<Hash>,
}

impl<'a> Comparison<'a> {
    pub fn new(register: &'a Register) -> Self {
        Self {
            register,
            by_content: Vec::new(),
            is_repeat: vec![false; register.entries.identities.count() as usize],
            stored: Stored::default(),
            every_id: Vec::new(),
        }
    }

    pub fn add(&mut self, parcel: &StoredParcel) {
        let (entries, by_content) = (&self.register.entries.identities, &mut self.by_content);
        if by_content.is_empty() {
            by_content.extend(0..entries.count());
            by_content.sort_unstable_by_key(|at| entries.content(*at));
        }
        self.every_id.push(Hash::of(parcel.id));
        let content = Hash(parcel.content_hash);
        let same = by_content.binary_search_by_key(&content, |at| entries.content(*at));
        match same.map(|found| by_content[found] as usize) {
            Ok(entry) if !self.is_repeat[entry] => self.is_repeat[entry] = true,
            _ => self.stored.push(parcel),
        }
    }

    /// The report points out a change to any parcel whose id is among the `booked`.
    pub fn finish(self, booked: &HashSet<&str>) -> (ImportReport, Changes<'a>) {
        let Self { register, by_content, is_repeat, stored, every_id } = self;
        let (entries, mut notes) = (&register.entries, register.notes.clone());
        let differing = (0..entries.identities.count()).filter(|at| !is_repeat[*at as usize]);
        let differing = Vec::from_iter(differing);
        // Pairing is when an import needs the most memory.
        drop((by_content, is_repeat));
        let unchanged = entries.identities.count() as usize - differing.len();
        let pairs = matching::recognise(&entries.identities, differing, &stored.identities);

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
            notes.remark(format!(
                "{} kept as they were, not being in this file",
                pairs.absent.len()
            ));
        }
        note_namesakes(entries, &stored, &pairs, &mut notes);
        let Pairs { found, new, .. } = pairs;
        let (added, changed) = (new.len(), found.len());
        let new = NewIds::assign(entries, new, every_id, &mut notes);
        let changes = Changes { entries, changed: found, stored_ids: stored.ids, new };
        (ImportReport { added, changed, unchanged, notes }, changes)
    }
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
