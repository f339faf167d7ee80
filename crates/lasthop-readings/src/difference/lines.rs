//! Compares two texts line by line. A line that is the same but for its value has changed, and is
//! not one removed and another added.

use std::{collections::HashMap, hash::Hash};

use super::collector::{Collector, Place, SHOWN_WHOLE, shared_ends};
use crate::{
    changes::What,
    value::{entries::labelled, fingerprint::lines_of, showing::one_line},
};

/// A shorter line that differs in its digits, such as a file's name, is another line.
const FEWEST_WORDS: usize = 3;
/// Pairing long lines compares each with each.
const MOST_LONG_LINES: usize = 20;

pub fn compare(out: &mut Collector, place: &Place, old: &str, new: &str) {
    let [old, new] = [old, new].map(|text| Vec::from_iter(lines_of(text)));
    let (gone, come) = without_common(&old, &new, |&line| line);
    if out.wants_only_additions() {
        return come.into_iter().for_each(|line| out.added_line(place, line));
    }
    let [old_forms, new_forms] = [&old, &new].map(|lines| count_forms(lines));
    let is_single =
        |form: &String| old_forms.get(form) == Some(&1) && new_forms.get(form) == Some(&1);
    let by_form: HashMap<_, _> =
        (0..gone.len()).filter_map(|at| Some((form_of(gone[at])?, at))).collect();
    let long = Vec::from_iter(
        (0..gone.len()).filter(|&at| gone[at].len() > SHOWN_WHOLE).take(MOST_LONG_LINES),
    );

    let mut unpaired = Vec::from_iter(gone.into_iter().map(Some));
    for line in come {
        let form = form_of(line).filter(is_single);
        let is_alike = |&at: &usize| unpaired[at].is_some_and(|it| is_mostly_the_same(it, line));
        let at = form.as_ref().and_then(|form| by_form.get(form).copied());
        match at.or_else(|| long.iter().copied().find(is_alike)).and_then(|at| unpaired[at].take())
        {
            Some(before) => match (labelled(before), labelled(line)) {
                (Some((was, old)), Some((label, new))) if was == label => {
                    out.changed(&place.in_field(label), old, new);
                }
                _ => out.changed(&place.in_field(&form.unwrap_or_default()), before, line),
            },
            None => out.added_line(place, line),
        }
    }
    for line in unpaired.into_iter().flatten() {
        out.other(place, What::Removed(one_line(line, 120)));
    }
}

/// What only the old has, and what only the new has. Something that occurs twice counts twice.
pub fn without_common<T: Copy, K: Hash + Eq>(
    old: &[T],
    new: &[T],
    identity: impl Fn(&T) -> K,
) -> (Vec<T>, Vec<T>) {
    let only_in = |these: &[T], others: &[T]| {
        let mut unmatched = HashMap::<K, usize>::new();
        others.iter().for_each(|it| *unmatched.entry(identity(it)).or_default() += 1);
        let is_extra = |it: &T| match unmatched.get_mut(&identity(it)) {
            Some(count @ 1..) => {
                *count -= 1;
                false
            }
            _ => true,
        };
        Vec::from_iter(these.iter().copied().filter(is_extra))
    };
    (only_in(old, new), only_in(new, old))
}

/// What stays of a line when its value changes: its label, or else all but its digits.
fn form_of(line: &str) -> Option<String> {
    if let Some((label, _)) = labelled(line) {
        return Some(label.to_owned());
    }
    let parts = line.split(|c: char| c.is_ascii_digit());
    let form = Vec::from_iter(parts.filter(|part| !part.is_empty())).join("…");
    (line.split_whitespace().count() >= FEWEST_WORDS).then_some(form)
}

fn count_forms(lines: &[&str]) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    lines.iter().filter_map(|it| form_of(it)).for_each(|it| *counts.entry(it).or_default() += 1);
    counts
}

fn is_mostly_the_same(old: &str, new: &str) -> bool {
    let (start, end) = shared_ends(old, new);
    (start + end) * 2 > old.len()
}
