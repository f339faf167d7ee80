//! Compares two texts line by line. A line that is the same but for its value has changed, and is
//! not one removed and another added.

use std::{collections::HashMap, hash::Hash};

use super::{
    collector::{Collector, Place, shared_ends},
    rows::{Headings, cells, is_rule},
};
use crate::value::{entries::labelled, fingerprint::lines_of};

/// A shorter line that differs in its digits, such as a file's name, is another line.
const FEWEST_WORDS: usize = 3;
const LONG_LINE: usize = 200;
/// Pairing long lines compares each with each.
const MOST_LONG_LINES: usize = 20;

pub fn compare(out: &mut Collector, place: &Place, old: &str, new: &str) {
    let [old, new] = [old, new].map(|text| Vec::from_iter(lines_of(text)));
    let [old_lines, new_lines] = [&old, &new].map(|lines| {
        Vec::from_iter(lines.iter().copied().zip(0..).filter(|(line, _)| !is_rule(line)))
    });
    let (gone, come) = without_common(&old_lines, &new_lines, |&(line, _)| line);
    let [old_forms, new_forms] = [&old, &new].map(|lines| count_forms(lines));
    let is_single =
        |form: &String| old_forms.get(form) == Some(&1) && new_forms.get(form) == Some(&1);
    let by_form: HashMap<_, _> =
        (0..gone.len()).filter_map(|at| Some((form_of(gone[at].0)?, at))).collect();
    let long = Vec::from_iter(
        (0..gone.len()).filter(|&at| gone[at].0.len() > LONG_LINE).take(MOST_LONG_LINES),
    );
    // In the tail of a log, a new line comes at one end and an old one goes at the other.
    let is_in_place = |was_at: usize, is_at: usize| {
        old.len() > 1 && (was_at == is_at || old.len() - was_at == new.len() - is_at)
    };

    let (mut unpaired, headings) = (Vec::from_iter(gone.into_iter().map(Some)), Headings::of(&new));
    for (line, is_at) in come {
        let form = form_of(line).filter(is_single);
        let is_alike =
            |&at: &usize| unpaired[at].is_some_and(|(it, _)| is_mostly_the_same(it, line));
        let at = form.as_ref().and_then(|form| by_form.get(form).copied());
        let at = at.or_else(|| long.iter().copied().find(is_alike));
        let Some((before, was_at)) = at.and_then(|at| unpaired[at].take()) else {
            out.added_line(place, &plain(line));
            continue;
        };
        if out.wants_only_additions() {
            let has_moved_on = is_in_place(was_at, is_at) && no_digits(before) == no_digits(line);
            if !has_moved_on && !is_same_named_row(before, line) {
                out.added_line(place, &plain(line));
            }
            continue;
        }
        match (cells(before).zip(cells(line)), labelled(before).zip(labelled(line))) {
            (Some((old, new)), _) if old.len() == new.len() => {
                let row = place.in_item(old[0]);
                for column in (0..new.len()).filter(|&at| old[at] != new[at]) {
                    let cell = row.in_field(headings.above(is_at, column));
                    out.changed(&cell, old[column], new[column]);
                }
            }
            (_, Some(((was, old), (label, new)))) if was == label => {
                out.changed(&place.in_field(label), old, new);
            }
            _ => out.changed(&place.in_field(&form.unwrap_or_default()), before, line),
        }
    }
    for (line, _) in unpaired.into_iter().flatten() {
        out.removed_line(place, &plain(line));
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

/// What stays of a line when its value changes: its first cell, its label, or else all but its digits.
fn form_of(line: &str) -> Option<String> {
    match (cells(line), labelled(line)) {
        (Some(cells), _) => Some(format!("|{}", cells[0])),
        (_, Some((label, _))) => Some(label.to_owned()),
        _ => (line.split_whitespace().count() >= FEWEST_WORDS).then(|| no_digits(line)),
    }
}

fn no_digits(line: &str) -> String {
    let parts = line.split(|c: char| c.is_ascii_digit());
    Vec::from_iter(parts.filter(|part| !part.is_empty())).join("…")
}

/// A first cell that is only a number may be a rank, which another row has taken.
fn is_same_named_row(old: &str, new: &str) -> bool {
    let rows = cells(old).zip(cells(new));
    rows.is_some_and(|(old, new)| old[0] == new[0] && new[0].contains(char::is_alphabetic))
}

fn plain(line: &str) -> String {
    cells(line).map_or_else(|| line.to_owned(), |cells| cells.join(", "))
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
