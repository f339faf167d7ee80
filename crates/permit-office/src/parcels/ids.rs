//! Gives each entry of a file its parcel's id. Bookings hang on that id, so it has to stay with the
//! land when a register is sorted, renamed, redrawn or renumbered.

use std::collections::{HashMap, HashSet};

use aws_lc_rs::digest::{SHA256, digest};
use geo::{Distance, Haversine, Point};

use super::{entries::Entry, notes::Notes};

/// How far a corrected position may lie outside the parcel.
const CORRECTION_M: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hash(pub i64);

impl Hash {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        let digest = digest(&SHA256, bytes.as_ref());
        Self(i64::from_be_bytes(*digest.as_ref().first_chunk().expect("it has 32 bytes")))
    }
}

/// What a parcel can be recognised by.
pub struct Identity {
    /// The town's own, which may be missing or repeated.
    pub register_id: Option<String>,
    pub name: Option<String>,
    pub area_m2: i64,
    pub centre: Option<Point>,
    /// Of the outline, or else the point, or else the name and area.
    pub ground: Hash,
    /// Of all that the file says about it.
    pub content: Hash,
}

impl Identity {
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

pub struct Stored {
    pub id: String,
    pub identity: Identity,
}

/// For each entry, the stored parcel that it describes. The surest signs go first.
pub fn recognise<'a>(entries: &'a [Entry], stored: &'a [Stored]) -> Vec<Option<&'a Stored>> {
    let mut pairs = Pairs {
        entries,
        stored,
        found: vec![None; entries.len()],
        taken: vec![false; stored.len()],
    };
    let always = |_: &Identity, _: &Identity| true;
    pairs.by(|it| Some(it.content), always);
    pairs.by(|it| Some((it.register_id.as_ref()?, it.ground)), always);
    pairs.by(|it| Some((it.ground, &it.name)), always);
    // Another list of the same town may well use the same numbers for other land.
    pairs.by(|it| Some((it.register_id.as_ref()?, it.name.as_ref()?)), Identity::is_near);
    pairs.by(|it| it.register_id.as_ref(), Identity::is_the_same_land);
    pairs.by(|it| Some(it.ground), Identity::lacks_an_id_to_compare);
    pairs.by(|it| it.name.as_ref(), |a, b| a.is_near(b) && a.lacks_an_id_to_compare(b));
    pairs.found
}

struct Pairs<'a> {
    entries: &'a [Entry],
    stored: &'a [Stored],
    found: Vec<Option<&'a Stored>>,
    taken: Vec<bool>,
}

impl<'a> Pairs<'a> {
    /// Pairs those that are left, where just one on each side has the key.
    fn by<K: Eq + std::hash::Hash>(
        &mut self,
        key: impl Fn(&'a Identity) -> Option<K>,
        agree: impl Fn(&Identity, &Identity) -> bool,
    ) {
        let (entries, stored) = (self.entries, self.stored);
        let old = (0..stored.len()).filter(|at| !self.taken[*at]);
        let old = sole_holders(old.filter_map(|at| Some((key(&stored[at].identity)?, at))));
        if old.is_empty() {
            return;
        }
        let new = (0..entries.len()).filter(|at| self.found[*at].is_none());
        let new = sole_holders(new.filter_map(|at| Some((key(&entries[at].identity)?, at))));
        for (key, new) in new {
            if let (Some(new), Some(&Some(old))) = (new, old.get(&key))
                && agree(&entries[new].identity, &stored[old].identity)
            {
                (self.found[new], self.taken[old]) = (Some(&stored[old]), true);
            }
        }
    }
}

/// `None` for a key that several hold.
fn sole_holders<K: Eq + std::hash::Hash>(
    keys: impl Iterator<Item = (K, usize)>,
) -> HashMap<K, Option<usize>> {
    let mut holders = HashMap::new();
    for (key, at) in keys {
        holders.entry(key).and_modify(|holder| *holder = None).or_insert(Some(at));
    }
    holders
}

/// Ids for new parcels, which do not depend on the order of the file. The town's own is used as it
/// is where it names one parcel only.
pub fn assign<'a>(
    mut new: Vec<&'a Entry>,
    stored: &[Stored],
    notes: &mut Notes,
) -> Vec<(String, &'a Entry)> {
    let mut uses = HashMap::<&str, usize>::new();
    let register_ids = new.iter().filter_map(|entry| entry.identity.register_id.as_deref());
    for id in register_ids.chain(stored.iter().map(|parcel| &*parcel.id)) {
        *uses.entry(id).or_default() += 1;
    }
    for entry in &new {
        if entry.identity.register_id.as_deref().is_some_and(|id| uses[id] > 1) {
            notes.count("given a longer id, as another parcel has theirs", entry.origin);
        }
    }

    new.sort_by_key(|entry| entry.identity.content.0);
    let (mut made, mut repeats) = (HashSet::new(), HashMap::<String, usize>::new());
    let mut id_of = |identity: &Identity| match identity.register_id.as_deref() {
        Some(id) if uses[id] == 1 => id.to_owned(),
        prefix => {
            let stem = format!("{}-{:012x}", prefix.unwrap_or("p"), identity.ground.0 as u64 >> 16);
            let nth = repeats.entry(stem.clone()).or_default();
            loop {
                *nth += 1;
                let id = if *nth == 1 { stem.clone() } else { format!("{stem}-{nth}") };
                if !uses.contains_key(&*id) && made.insert(id.clone()) {
                    break id;
                }
            }
        }
    };
    new.into_iter().map(|entry| (id_of(&entry.identity), entry)).collect()
}
