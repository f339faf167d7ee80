//! Gives ids to the parcels that are new.

use crate::{
    entries::{
        Entries,
        identities::{Identities, Identity},
    },
    hash::Hash,
    notes::Notes,
};

/// The ids do not depend on the order of the file. The town's own id is used unchanged if only one
/// parcel has it.
pub struct NewIds<'a> {
    entries: &'a Identities,
    /// In the order of their ids, in which the database's index fills fastest.
    new: Vec<u32>,
    /// The hashes of every stored id and every new entry's own id, sorted.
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

/// How often the id is used, counting no further than two.
fn count(uses: &[Hash], id: &str) -> usize {
    let hash = Hash::of(id);
    uses[uses.partition_point(|it| *it < hash)..].iter().take(2).filter(|it| **it == hash).count()
}
