//! Gathers the changes that a watch wants: all of them, or the additions that meet its conditions.

use super::keys::sure_key_of;
use crate::{
    changes::{Change, Changes, What},
    conditions::{Conditions, Misfit},
    value::{
        fingerprint,
        node::{Node, quoted},
        showing::{cut, one_line, summary, title},
    },
};

const LONGEST_NAME: usize = 80;
const LONGEST_VALUE: usize = 1000;
/// Two texts that are longer are shown only around where they differ, so that a subject has the change.
const SHOWN_WHOLE: usize = 120;
const AROUND_A_DIFFERENCE: usize = 30;

pub struct Collector<'a> {
    changes: Changes,
    conditions: &'a Conditions,
    /// The steps from an item to its key, if the watch gives one.
    pub key: Option<&'a [String]>,
}

#[derive(Clone, Default)]
pub struct Place {
    item: String,
    field: String,
}

impl Place {
    pub fn is_root(&self) -> bool {
        self.item.is_empty() && self.field.is_empty()
    }

    fn with(&self, what: What) -> Change {
        Change { item: self.item.clone(), field: self.field.clone(), ..Change::of_the_value(what) }
    }

    pub fn in_field(&self, name: &str) -> Self {
        let dot = if self.field.is_empty() || name.is_empty() { "" } else { "." };
        let field = [&self.field, dot, &one_line(name, LONGEST_NAME)].concat();
        Self { item: self.item.clone(), field }
    }

    pub fn in_item(&self, title: &str) -> Self {
        let within = if self.item.is_empty() { "" } else { " › " };
        Self { item: [&self.item, within, title].concat(), field: String::new() }
    }
}

impl<'a> Collector<'a> {
    pub fn new(conditions: &'a Conditions, key: Option<&'a [String]>) -> Self {
        Self { changes: Changes::default(), conditions, key }
    }

    pub fn wants_only_additions(&self) -> bool {
        self.conditions.added
    }

    pub fn finish(mut self) -> Changes {
        self.changes.fit();
        self.changes
    }

    pub fn added(&mut self, place: &Place, item: Node) {
        let cannot_be_judged = |misfit: Misfit| misfit.is_unclear || item.is_container();
        let holds = || self.conditions.hold_for(item, "").unwrap_or_else(cannot_be_judged);
        if !self.wants_only_additions() || holds() {
            let (title, details) = (title(item), summary(item));
            let details = if details == title { String::new() } else { details };
            self.of_item(place, item, What::Added { title, details });
        }
    }

    pub fn added_line(&mut self, place: &Place, line: &str) {
        self.added(place, Node::written(&quoted(line)));
    }

    pub fn removed(&mut self, place: &Place, item: Node) {
        if !self.wants_only_additions() {
            self.of_item(place, item, What::Removed(title(item)));
        }
    }

    pub fn removed_line(&mut self, place: &Place, line: &str) {
        self.removed(place, Node::written(&quoted(line)));
    }

    pub fn changed(&mut self, place: &Place, old: &str, new: &str) {
        let (old, new) = (old.trim(), new.trim());
        let (start, end) = shared_ends(old, new);
        let shown = |text: &str| {
            if old.len().max(new.len()) <= SHOWN_WHOLE {
                return text.to_owned();
            }
            let from = text.floor_char_boundary(start.saturating_sub(AROUND_A_DIFFERENCE));
            let to = text.ceil_char_boundary(text.len() - end.saturating_sub(AROUND_A_DIFFERENCE));
            let mark = |is_cut| if is_cut { "…" } else { "" };
            [mark(from > 0), &cut(&text[from..to], LONGEST_VALUE), mark(to < text.len())].concat()
        };
        self.other(place, What::from_to(shown(old), shown(new)));
    }

    /// For what is no addition.
    pub fn other(&mut self, place: &Place, what: What) {
        if !self.wants_only_additions() {
            self.always(place, what);
        }
    }

    pub fn always(&mut self, place: &Place, what: What) {
        self.changes.push(place.with(what));
    }

    fn of_item(&mut self, place: &Place, item: Node, what: What) {
        let identity = sure_key_of(item).unwrap_or_else(|| fingerprint::of(item));
        self.changes.push(Change { identity, ..place.with(what) });
    }
}

/// How many bytes two texts have in common at their start, and then at their end.
pub fn shared_ends(one: &str, other: &str) -> (usize, usize) {
    let (one, other) = (one.as_bytes(), other.as_bytes());
    let start = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let ends = one[start..].iter().rev().zip(other[start..].iter().rev());
    (start, ends.take_while(|(a, b)| a == b).count())
}
