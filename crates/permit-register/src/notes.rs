//! What an import has to tell, in a few lines however large the file is.

use std::fmt::{self, Display};

const EXAMPLES: usize = 10;

#[derive(Clone, Default)]
pub struct Notes {
    tallies: Vec<Tally>,
    remarks: Vec<String>,
    pub skipped: usize,
}

#[derive(Clone)]
struct Tally {
    what: &'static str,
    count: usize,
    examples: Vec<String>,
}

impl Notes {
    pub fn count(&mut self, what: &'static str, example: impl Display) {
        let at = self.tallies.iter().position(|tally| tally.what == what).unwrap_or_else(|| {
            self.tallies.push(Tally { what, count: 0, examples: Vec::new() });
            self.tallies.len() - 1
        });
        let tally = &mut self.tallies[at];
        tally.count += 1;
        if tally.count <= EXAMPLES {
            tally.examples.push(example.to_string());
        }
    }

    pub fn skip(&mut self, why: &'static str, example: impl Display) {
        self.skipped += 1;
        self.count(why, example);
    }

    pub fn remark(&mut self, remark: String) {
        self.remarks.push(remark);
    }
}

/// Each note begins a new line.
impl Display for Notes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Tally { what, count, examples } in &self.tallies {
            let more = if *count > EXAMPLES { ", ..." } else { "" };
            write!(f, "\n{count} {what}: {}{more}", examples.join(", "))?;
        }
        self.remarks.iter().try_for_each(|remark| write!(f, "\n{remark}"))
    }
}
