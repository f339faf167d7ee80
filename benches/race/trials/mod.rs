//! Each trial prints its tables, and gives the report its goals and losses.

mod backlog;
pub mod burst;
pub mod crash;
pub mod fan_out;
pub mod growth;
mod measuring;
pub mod office;
pub mod outage;
pub mod polled;
pub mod postgres;
pub mod slow;
mod status;
pub mod steady;

use anyhow::Result;

use crate::{programs::Entrant, report::median, sinks::Channel};

/// Each entrant with the outcomes of its runs.
struct Results<T>(Vec<(Entrant, Vec<T>)>);

impl<T> Results<T> {
    /// They take turns within a round, so that a drift of the machine favours none.
    async fn of_rounds(
        rounds: usize,
        entrants: impl IntoIterator<Item = Entrant>,
        run: impl AsyncFn(Entrant) -> Result<T>,
    ) -> Result<Self> {
        let mut results = Vec::from_iter(entrants.into_iter().map(|it| (it, Vec::new())));
        for _ in 0..rounds {
            for (entrant, runs) in &mut results {
                runs.push(run(*entrant).await?);
            }
        }
        Ok(Self(results))
    }

    fn rows<const N: usize>(&self, cells: impl Fn(&[T]) -> [String; N]) -> Vec<Vec<String>> {
        self.0.iter().map(|(entrant, runs)| entrant.row(cells(runs))).collect()
    }

    /// The median of one of our programs and the best of the peers', if both have run.
    fn against_best(
        &self,
        ours: Entrant,
        of: impl Fn(&T) -> f64,
        better: fn(f64, f64) -> f64,
    ) -> Option<(f64, f64)> {
        let (_, runs) = self.0.iter().find(|(it, _)| *it == ours)?;
        Some((median(runs, &of), self.best_peer(ours.channel, of, better)?))
    }

    fn best_peer(
        &self,
        channel: Channel,
        of: impl Fn(&T) -> f64,
        better: fn(f64, f64) -> f64,
    ) -> Option<f64> {
        let peers = self.0.iter().filter(|(it, _)| it.channel == channel && it.program.is_peer());
        peers.map(|(_, runs)| median(runs, &of)).reduce(better)
    }

    fn lasthop_total(&self, of: impl Fn(&T) -> usize) -> usize {
        let ours = self.0.iter().filter(|(entrant, _)| !entrant.program.is_peer());
        ours.flat_map(|(_, runs)| runs).map(of).sum()
    }
}

/// Only a burst shows what receipts cost.
fn without_receipts(entrants: &[Entrant]) -> impl Iterator<Item = Entrant> {
    entrants.iter().copied().filter(|it| !it.program.posts_receipts())
}
