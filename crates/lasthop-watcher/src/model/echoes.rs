//! Finds where a source repeats a watch's arguments in its news. An argument that is more than an id
//! could be a message that a model has written.

use std::{collections::HashSet, ops::Range};

use lasthop_readings::one_line;
use lasthop_wire::events::Object;
use serde_json::Value;

pub const LONGEST_ID: usize = 48;
/// News is cut and split into lines, so any this many bytes of a phrase count as an echo.
const WINDOW: usize = 20;
const SHORTEST_LINE: usize = 4;

#[derive(Default)]
pub struct Echoes {
    windows: HashSet<[u8; WINDOW]>,
    short_lines: Vec<String>,
}

impl Echoes {
    pub fn of(arguments: &Object) -> Self {
        let mut echoes = Self::default();
        arguments.values().for_each(|argument| echoes.collect(argument));
        echoes
    }

    pub fn are_impossible(&self) -> bool {
        self.windows.is_empty() && self.short_lines.is_empty()
    }

    /// In order, and apart from each other.
    pub fn find_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for (start, window) in text.as_bytes().windows(WINDOW).enumerate() {
            if self.windows.contains(window) {
                found
                    .push(text.floor_char_boundary(start)..text.ceil_char_boundary(start + WINDOW));
            }
        }
        for line in &self.short_lines {
            found.extend(text.match_indices(line).map(|(start, _)| start..start + line.len()));
        }
        found.sort_by_key(|span| span.start);
        found.dedup_by(|next, span| {
            let joins = next.start <= span.end;
            span.end = span.end.max(if joins { next.end } else { 0 });
            joins
        });
        found
    }

    fn collect(&mut self, value: &Value) {
        match value {
            Value::String(text) => self.add(text),
            Value::Array(all) => all.iter().for_each(|one| self.collect(one)),
            Value::Object(all) => {
                all.keys().for_each(|key| self.add(key));
                all.values().for_each(|one| self.collect(one));
            }
            _ => {}
        }
    }

    fn add(&mut self, text: &str) {
        let text = text.trim();
        if text.len() <= LONGEST_ID && !text.contains(char::is_whitespace) && !text.contains("://")
        {
            return;
        }
        let joined = one_line(text, text.len());
        for line in text.lines().map(str::trim).chain([&*joined]) {
            self.windows.extend(line.as_bytes().array_windows());
            if (SHORTEST_LINE..WINDOW).contains(&line.len()) {
                self.short_lines.push(line.to_owned());
            }
        }
    }
}
