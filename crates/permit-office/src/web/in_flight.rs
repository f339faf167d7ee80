//! Limits the uploads and downloads that run at once, since each holds its file in memory.

use std::{sync::Arc, time::Duration};

use lasthop_serve::shares::Shares;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::model::principal::Principal;

/// Each file takes up to 10 MiB.
const MOST_IN_ALL: usize = 12;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub struct FilesInFlight {
    all: Arc<Semaphore>,
    by_caller: Shares,
}

/// A permit to hold one file in memory. Dropping the permit frees the room.
pub struct Room(#[expect(dead_code, reason = "it is only held")] [OwnedSemaphorePermit; 2]);

impl FilesInFlight {
    pub fn new(most_per_caller: usize) -> Self {
        Self { all: Arc::new(Semaphore::new(MOST_IN_ALL)), by_caller: Shares::new(most_per_caller) }
    }

    /// A caller who has used up their own share is refused at once. Others wait their turn.
    pub async fn room_for(&self, caller: &Principal) -> Option<Room> {
        let own = self.by_caller.of(&caller.to_string()).try_acquire_owned().ok()?;
        let shared = tokio::time::timeout(LONGEST_WAIT, self.all.clone().acquire_owned());
        Some(Room([own, shared.await.ok()?.ok()?]))
    }
}
