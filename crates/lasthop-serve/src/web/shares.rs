//! How much each caller may have under way at once. Each node counts for itself.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
};

use tokio::sync::Semaphore;

/// A semaphore for each caller, which lasts while someone holds or awaits a permit.
pub struct Shares {
    permits: usize,
    by_caller: Mutex<HashMap<String, Weak<Semaphore>>>,
}

impl Shares {
    pub fn new(permits: usize) -> Self {
        Self { permits, by_caller: Mutex::default() }
    }

    pub fn of(&self, caller: &str) -> Arc<Semaphore> {
        let mut by_caller = self.by_caller.lock().expect("never poisoned");
        if let Some(share) = by_caller.get(caller).and_then(Weak::upgrade) {
            return share;
        }
        if by_caller.len() == by_caller.capacity() {
            by_caller.retain(|_, share| share.strong_count() > 0);
        }
        let share = Arc::new(Semaphore::new(self.permits));
        by_caller.insert(caller.to_owned(), Arc::downgrade(&share));
        share
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_outlasts_any_number_of_other_callers_who_are_forgotten() {
        let shares = Shares::new(1);
        let _held = shares.of("ada").try_acquire_owned().unwrap();

        for other in 0..1000 {
            assert!(shares.of(&other.to_string()).try_acquire().is_ok());
        }

        assert!(shares.of("ada").try_acquire().is_err());
        assert!(shares.by_caller.lock().unwrap().len() < 10);
    }
}
