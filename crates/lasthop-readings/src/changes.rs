//! The difference between two values, in a bounded size.

use std::{collections::HashMap, iter};

use serde::{Deserialize, Serialize};

use crate::value::{node::Node, pointer::innermost, showing::cut};

const MOST_ENTRIES: usize = 500;
const MOST_BYTES: usize = 96 << 10;
/// Of one field that has changed again and again.
const MOST_VALUES: usize = 60;

/// What does not fit is taken from the middle, since news is mostly at one end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    pub entries: Vec<Change>,
    pub left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The item of a list that it is in, or nothing.
    pub item: String,
    /// Such as `status.name`. Nothing for the watched value itself.
    pub field: String,
    pub what: What,
    /// Of an item that is added or removed. Two with one title need not be the same.
    pub identity: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum What {
    /// `details` is empty if the title says it all.
    Added {
        title: String,
        details: String,
    },
    Removed(String),
    /// This many, from a value too large to keep.
    SomeRemoved(usize),
    /// From old to new, less `skipped` in the middle. An empty one was not there, or is not known.
    Values {
        values: Vec<String>,
        skipped: usize,
    },
    /// It is now this, and what it was is not known.
    Differs(String),
    /// The line in which the words of a condition were found.
    Says(String),
    Lacks(String),
    /// The tool has stopped giving an error, and gives this.
    Answers(String),
    Fails(String),
    /// For this period.
    Unchanged(String),
}

impl What {
    pub fn from_to(old: String, new: String) -> Self {
        Self::Values { values: vec![old, new], skipped: 0 }
    }
}

impl Change {
    pub fn of_the_value(what: What) -> Self {
        Self { item: String::new(), field: String::new(), what, identity: 0 }
    }

    /// Fills in the old value of a statement of what the value is. `before` is JSON.
    pub fn since(mut self, before: Option<&str>) -> Self {
        let before = before.and_then(Node::parse).map(innermost);
        if let What::Values { values, .. } = &mut self.what
            && let Some(before) = before.filter(|it| !it.is_container() && !it.has_several_lines())
            && before.text().trim() != values[1]
        {
            values[0] = cut(before.text().trim(), 200);
        }
        self
    }

    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        let own = match &mut self.what {
            What::Added { title, details } => vec![title, details],
            What::Values { values, .. } => values.iter_mut().collect(),
            What::SomeRemoved(_) | What::Unchanged(_) => vec![],
            What::Removed(text)
            | What::Differs(text)
            | What::Says(text)
            | What::Lacks(text)
            | What::Answers(text)
            | What::Fails(text) => vec![text],
        };
        [&mut self.item, &mut self.field].into_iter().chain(own).collect()
    }

    fn size(&mut self) -> usize {
        self.texts_mut().iter().map(|text| text.len() + 16).sum()
    }
}

impl From<Change> for Changes {
    fn from(change: Change) -> Self {
        Self { entries: vec![change], left_out: 0 }
    }
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.left_out == 0
    }

    pub(crate) fn push(&mut self, change: Change) {
        self.entries.push(change);
        if self.entries.len() > 2 * MOST_ENTRIES {
            self.fit();
        }
    }

    pub(crate) fn fit(&mut self) {
        self.fit_in(MOST_BYTES);
    }

    /// It keeps at least one.
    pub fn fit_in(&mut self, bytes: usize) {
        let (count, mut used, mut kept) = (self.entries.len(), 0, 0);
        let from_both_ends = (0..count).map(|n| if n % 2 == 0 { n / 2 } else { count - 1 - n / 2 });
        for place in from_both_ends.take(MOST_ENTRIES) {
            used += self.entries[place].size();
            if used > bytes && kept > 0 {
                break;
            }
            kept += 1_usize;
        }
        self.left_out += self.entries.drain(kept.div_ceil(2)..count - kept / 2).len();
    }

    /// Adds what has changed since. A field that changes again stays one entry.
    pub fn then(&mut self, later: Self) {
        let mut chains = HashMap::new();
        for (place, Change { item, field, what, .. }) in self.entries.iter().enumerate() {
            if matches!(what, What::Values { .. }) {
                chains.insert((item.clone(), field.clone()), place);
            }
        }
        for Change { item, field, what, identity } in later.entries {
            let place = (item, field);
            match (chains.get(&place).map(|&at| &mut self.entries[at].what), what) {
                (Some(What::Values { values, skipped }), What::Values { values: more, .. }) => {
                    values.extend(more);
                    values.dedup();
                    let excess = values.len().saturating_sub(MOST_VALUES);
                    *skipped += values.drain(1..1 + excess).len();
                }
                (_, what) => {
                    self.entries.push(Change { item: place.0, field: place.1, what, identity })
                }
            }
        }
        self.left_out += later.left_out;
        self.fit();
    }

    /// Keeps only what differs between the first value and the last.
    pub fn net(&mut self) {
        let mut balance = HashMap::<_, isize>::new();
        let counted = |Change { item, field, what, identity }: &Change| match what {
            What::Added { .. } => Some(((item.clone(), field.clone(), *identity), 1)),
            What::Removed(_) => Some(((item.clone(), field.clone(), *identity), -1)),
            _ => None,
        };
        for (entry, step) in self.entries.iter().filter_map(counted) {
            *balance.entry(entry).or_default() += step;
        }
        self.entries.retain_mut(|change| match (counted(change), &mut change.what) {
            (Some((entry, step)), _) => {
                let left = balance.entry(entry).or_default();
                let stays = left.signum() == step;
                *left -= if stays { step } else { 0 };
                stays
            }
            (_, What::Values { values, skipped }) => {
                let ends = iter::once(values[0].clone()).chain(values.pop());
                (*values, *skipped) = (ends.collect(), 0);
                values[0] != values[1]
            }
            _ => true,
        });
    }

    /// The named fields that have changed most often.
    pub fn restless_fields(&self) -> Vec<&str> {
        let times = |change: &Change| match &change.what {
            What::Values { values, skipped } if !change.field.is_empty() => values.len() + skipped,
            _ => 0,
        };
        let most = self.entries.iter().map(times).max().filter(|&most| most > 0);
        let restless = self.entries.iter().filter(|it| Some(times(it)) == most);
        let mut fields = Vec::from_iter(restless.map(|it| it.field.as_str()));
        fields.sort_unstable();
        fields.dedup();
        fields
    }
}
