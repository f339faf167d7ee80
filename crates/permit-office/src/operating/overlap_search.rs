//! Keeps the table of overlaps in step with the parcels' outlines.

use std::{collections::HashSet, sync::Arc};

use lasthop_db::{Result, Transaction};
use permit_register::{ParcelOutline, find_overlaps};
use tokio::task::{JoinHandle, spawn_blocking};

use crate::store::overlaps;

/// A search for the overlaps of newly drawn parcels, which runs while they are written.
pub struct OverlapSearch {
    /// The newly drawn ones first.
    outlines: Arc<Vec<ParcelOutline>>,
    pairs: JoinHandle<Vec<[u32; 2]>>,
}

impl OverlapSearch {
    /// Also removes the overlaps of the parcels in `drawn` that were stored with another outline.
    pub async fn start(transaction: &Transaction, mut drawn: Vec<ParcelOutline>) -> Result<Self> {
        let count = drawn.len();
        let mut stored =
            if count == 0 { Vec::new() } else { overlaps::outlines(transaction).await? };
        if !stored.is_empty() {
            let ids = HashSet::<&str>::from_iter(drawn.iter().map(|(id, _)| &**id));
            stored.retain(|(id, _)| !ids.contains(&**id));
            for id in overlaps::parcels(transaction).await? {
                if ids.contains(id.as_str()) {
                    overlaps::remove(transaction, &id).await?;
                }
            }
        }
        drawn.append(&mut stored);
        Ok(Self::spawn(drawn, count))
    }

    /// For a register whose overlaps have never been looked for.
    pub async fn start_for_all(transaction: &Transaction) -> Result<Self> {
        let outlines = overlaps::outlines(transaction).await?;
        let count = outlines.len();
        Ok(Self::spawn(outlines, count))
    }

    /// Waits for the search, stores the pairs, and gives their number.
    pub async fn finish(self, transaction: &Transaction) -> Result<usize> {
        let pairs = self.pairs.await.map_err(std::io::Error::other)?;
        overlaps::add(transaction, &pairs, &self.outlines).await?;
        Ok(pairs.len())
    }

    fn spawn(outlines: Vec<ParcelOutline>, drawn: usize) -> Self {
        let outlines = Arc::new(outlines);
        let searched = outlines.clone();
        Self { outlines, pairs: spawn_blocking(move || find_overlaps(&searched, drawn)) }
    }
}
