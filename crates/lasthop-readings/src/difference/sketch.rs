//! An invertible Bloom lookup table: it has a fixed size whatever it holds, and the difference of two
//! gives back the hashes that are in only one, if those are at most about 2,000.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::value::fingerprint::mix;

const TABLES: usize = 3;
const CELLS_EACH: usize = 1024;
/// It leaves room in 64 bits to add up copies of one hash.
pub const HASH_MASK: u64 = (1 << 44) - 1;

#[derive(Serialize, Deserialize)]
pub struct Sketch(Vec<Cell>);

/// How many hashes it holds, their sum, and the sum of their checks.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Cell(i32, i64, i32);

impl Default for Sketch {
    fn default() -> Self {
        Self(vec![Cell::default(); TABLES * CELLS_EACH])
    }
}

impl Sketch {
    /// A negative count takes the hash out.
    pub fn add(&mut self, hash: u64, times: i32) {
        let spread = mix(4, hash);
        for table in 0..TABLES {
            let at = table * CELLS_EACH + (spread >> (32 + 10 * table)) as usize % CELLS_EACH;
            let Some(Cell(count, sum, check)) = self.0.get_mut(at) else { return };
            *count = count.wrapping_add(times);
            *sum = sum.wrapping_add((hash as i64).wrapping_mul(times.into()));
            *check = check.wrapping_add((spread as i32).wrapping_mul(times));
        }
    }

    /// Each hash with its count, or `None` if there are too many to tell apart.
    pub fn into_counts(mut self) -> Option<HashMap<u64, i32>> {
        let mut counts = HashMap::new();
        loop {
            let found = counts.len();
            for at in 0..self.0.len() {
                let Cell(count, sum, check) = self.0[at];
                let Some(hash) = sum.checked_div(count.into()).map(|it| it as u64) else {
                    continue;
                };
                if (mix(4, hash) as i32).wrapping_mul(count) == check {
                    counts.insert(hash, count);
                    self.add(hash, -count);
                }
            }
            if counts.len() == found || counts.len() > self.0.len() {
                return self.0.iter().all(|cell| *cell == Cell::default()).then_some(counts);
            }
        }
    }
}
