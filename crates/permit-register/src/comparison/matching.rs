//! Finds the stored parcel that an entry describes, though some of its facts have changed.

use std::hash::{BuildHasher, RandomState};

use crate::{
    entries::identities::{Identities, Identity},
    geometry::distance_m,
};

/// How far a corrected position may lie outside the parcel.
const CORRECTION_M: f64 = 100.0;

impl Identity<'_> {
    fn is_near(&self, other: &Self) -> bool {
        let reach = (self.area_m2.max(other.area_m2) as f64).sqrt() + CORRECTION_M;
        self.centre.zip(other.centre).is_none_or(|(a, b)| distance_m(a, b) <= reach)
    }

    /// By position, or by area if either has no position.
    fn is_the_same_land(&self, other: &Self) -> bool {
        let are_placed = self.centre.is_some() && other.centre.is_some();
        if are_placed { self.is_near(other) } else { self.area_m2 == other.area_m2 }
    }

    fn lacks_an_id_to_compare(&self, other: &Self) -> bool {
        self.register_id.is_none() || other.register_id.is_none()
    }
}

/// Entries and stored parcels, by their indices.
pub struct Pairs<'a> {
    entries: &'a Identities,
    stored: &'a Identities,
    /// An entry, and the stored parcel that it describes.
    pub found: Vec<(u32, u32)>,
    /// Entries that describe no stored parcel.
    pub new: Vec<u32>,
    /// Stored parcels that no entry describes.
    pub absent: Vec<u32>,
}

/// Pairs the `changed` entries with stored parcels. The surest signs go first.
pub fn recognise<'a>(
    entries: &'a Identities,
    changed: Vec<u32>,
    stored: &'a Identities,
) -> Pairs<'a> {
    let absent = Vec::from_iter(0..stored.count());
    let mut pairs = Pairs { entries, stored, found: Vec::new(), new: changed, absent };
    pairs.by(|it| Some((it.register_id?, it.ground)), |_, _| true);
    pairs.by(|it| Some((it.ground, it.name)), |_, _| true);
    // Another list of the same town may well use the same numbers for other land.
    pairs.by(|it| Some((it.register_id?, it.name?)), Identity::is_near);
    pairs.by(|it| it.register_id, Identity::is_the_same_land);
    pairs.by(|it| Some(it.ground), Identity::lacks_an_id_to_compare);
    pairs.by(|it| it.name, |a, b| a.is_near(b) && a.lacks_an_id_to_compare(b));
    pairs.found.sort_unstable();
    pairs
}

impl<'a> Pairs<'a> {
    /// Pairs an entry with a parcel if each is the only unpaired one that has the key.
    fn by<K: Eq + std::hash::Hash>(
        &mut self,
        key: impl Fn(Identity<'a>) -> Option<K>,
        agree: impl Fn(&Identity<'a>, &Identity<'a>) -> bool,
    ) {
        if self.new.is_empty() || self.absent.is_empty() {
            return;
        }
        let (entries, stored, hasher) = (self.entries, self.stored, RandomState::new());
        // Sorted hashes take a fraction of the memory of a map from the keys.
        let hashed = |list: &'a Identities, left: &[u32]| {
            let hash = |at: &u32| Some((hasher.hash_one(key(list.get(*at))?), *at));
            let mut hashes = Vec::from_iter(left.iter().filter_map(hash));
            hashes.sort_unstable();
            hashes
        };
        let (new, old) = (hashed(entries, &self.new), hashed(stored, &self.absent));
        let mut is_found = vec![false; entries.count() as usize];
        let mut is_taken = vec![false; stored.count() as usize];
        for holders in new.chunk_by(|one, other| one.0 == other.0) {
            let &[(hash, entry)] = holders else { continue };
            let alike = old[old.partition_point(|it| it.0 < hash)..].iter();
            let mut alike = alike.take_while(|it| it.0 == hash);
            let (Some(&(_, parcel)), None) = (alike.next(), alike.next()) else { continue };
            let (one, other) = (entries.get(entry), stored.get(parcel));
            if key(one) == key(other) && agree(&one, &other) {
                (is_found[entry as usize], is_taken[parcel as usize]) = (true, true);
                self.found.push((entry, parcel));
            }
        }
        self.new.retain(|at| !is_found[*at as usize]);
        self.absent.retain(|at| !is_taken[*at as usize]);
    }
}
