//! Gives each entry of a file its parcel's id. Bookings hang on that id, so it has to stay with the
//! land when a register is sorted, renamed, redrawn or renumbered.

use std::hash::{BuildHasher, RandomState};

use geo::{Distance, Haversine};

use super::{
    entries::Entries,
    identities::{Hash, Identities, Identity},
    notes::Notes,
};

/// How far a corrected position may lie outside the parcel.
const CORRECTION_M: f64 = 100.0;

impl Identity<'_> {
    fn is_near(&self, other: &Self) -> bool {
        let reach = (self.area_m2.max(other.area_m2) as f64).sqrt() + CORRECTION_M;
        self.centre.zip(other.centre).is_none_or(|(a, b)| Haversine.distance(a, b) <= reach)
    }

    /// With no positions to compare, only the area can show it.
    fn is_the_same_land(&self, other: &Self) -> bool {
        let are_placed = self.centre.is_some() && other.centre.is_some();
        if are_placed { self.is_near(other) } else { self.area_m2 == other.area_m2 }
    }

    fn lacks_an_id_to_compare(&self, other: &Self) -> bool {
        self.register_id.is_none() || other.register_id.is_none()
    }
}

/// Entries and stored parcels, by their places in their lists.
pub struct Pairs<'a> {
    entries: &'a Identities,
    stored: &'a Identities,
    /// An entry, and the stored parcel that it describes.
    pub found: Vec<(u32, u32)>,
    /// Entries that describe none.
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
    /// Pairs those that are left, where just one on each side has the key.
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

/// Ids for new parcels, which do not depend on the order of the file. The town's own is used as it
/// is where it names one parcel only.
pub struct NewIds<'a> {
    entries: &'a Identities,
    /// In the order of their ids, in which the database's index fills fastest.
    new: Vec<u32>,
    /// Of every stored id and every new entry's own, sorted.
    uses: Vec<Hash>,
}

impl<'a> NewIds<'a> {
    pub fn assign(
        all: &'a Entries,
        mut new: Vec<u32>,
        mut uses: Vec<Hash>,
        notes: &mut Notes,
    ) -> Self {
        let entries = &all.identities;
        uses.extend(new.iter().filter_map(|at| entries.get(*at).register_id.map(Hash::of)));
        uses.sort_unstable();
        if uses.windows(2).any(|pair| pair[0] == pair[1]) {
            for &at in &new {
                if entries.get(at).register_id.is_some_and(|id| count(&uses, id) > 1) {
                    notes.count(
                        "given a longer id, as another parcel has theirs",
                        all.row(at).origin,
                    );
                }
            }
        }
        new.sort_by_key(|at| {
            let identity = entries.get(*at);
            (stem(identity), identity.content)
        });
        Self { entries, new, uses }
    }

    /// Each id is made when it is needed, so that they are never all in memory.
    pub fn iter(&self) -> impl Iterator<Item = (String, u32)> + Send {
        let (mut last_stem, mut nth) = (None, 0);
        self.new.iter().map(move |&at| {
            let identity = self.entries.get(at);
            if let Some(id) = identity.register_id.filter(|id| count(&self.uses, id) == 1) {
                return (id.to_owned(), at);
            }
            let (prefix, ground) = stem(identity);
            if last_stem.replace((prefix, ground)) != Some((prefix, ground)) {
                nth = 0;
            }
            loop {
                nth += 1;
                let repeat = if nth == 1 { String::new() } else { format!("-{nth}") };
                let id = format!("{prefix}-{ground:012x}{repeat}");
                if count(&self.uses, &id) == 0 {
                    break (id, at);
                }
            }
        })
    }
}

fn stem(identity: Identity<'_>) -> (&str, u64) {
    (identity.register_id.unwrap_or("p"), identity.ground.0 as u64 >> 16)
}

/// Stops at two.
fn count(uses: &[Hash], id: &str) -> usize {
    let hash = Hash::of(id);
    uses[uses.partition_point(|it| *it < hash)..].iter().take(2).filter(|it| **it == hash).count()
}
