//! Locks, which keep what a transaction has read true until it ends.
//!
//! SQLite has one writer, so there they lock nothing. A debug build checks their order on both
//! engines, so that any test can find a deadlock that only PostgreSQL would have.

use std::collections::BTreeSet;

use futures_util::future::BoxFuture;

use super::transaction::Transaction;
use crate::{
    error::Result,
    rows::{Query, sql},
};

const NAMED: &str = "SELECT key FROM unnest($1) AS key,
    LATERAL (SELECT pg_advisory_xact_lock(hashtextextended(current_schema() || $2 || key, 0))) AS taken";
const NAMED_IF_FREE: &str = "SELECT key FROM unnest($1) AS key
    WHERE pg_try_advisory_xact_lock(hashtextextended(current_schema() || $2 || key, 0))";
const NAMED_SHARED: &str = "SELECT key FROM unnest($1) AS key,
    LATERAL (SELECT pg_advisory_xact_lock_shared(hashtextextended(current_schema() || $2 || key, 0))) AS taken";
const NAMED_SHARED_IF_FREE: &str = "SELECT key FROM unnest($1) AS key
    WHERE pg_try_advisory_xact_lock_shared(hashtextextended(current_schema() || $2 || key, 0))";

/// It has the keys already, so it borrows no iterator.
type Locking<'t> = BoxFuture<'t, Result<()>>;

/// One kind of thing to lock, each by a key. A transaction takes its locks by rising rank, and those
/// of one rank in one call, so that no two transactions wait for each other.
#[derive(Clone, Copy)]
pub struct Lock {
    rank: u8,
    name: &'static str,
    /// Both take the keys, and give those that they have locked.
    waiting: &'static str,
    skipping: &'static str,
    is_named: bool,
}

/// `row_lock!(2, "people", "id")` locks rows of that table by that column. A row that does not
/// exist is not locked.
#[macro_export]
macro_rules! row_lock {
    ($rank:expr, $table:literal, $key:literal) => {
        $crate::Lock::of_rows(
            $rank,
            $table,
            concat!(
                "SELECT ",
                $key,
                " FROM ",
                $table,
                " WHERE ",
                $key,
                " = ANY($1) ORDER BY ",
                $key,
                r#" COLLATE "C" FOR NO KEY UPDATE"#
            ),
            concat!(
                "SELECT ",
                $key,
                " FROM ",
                $table,
                " WHERE ",
                $key,
                " = ANY($1) FOR NO KEY UPDATE SKIP LOCKED"
            ),
        )
    };
}

impl Lock {
    /// An advisory lock, for what has no row, or no row yet. The server has room for a few thousand
    /// in all, so take few at once.
    pub const fn named(rank: u8, name: &'static str) -> Self {
        Self { rank, name, waiting: NAMED, skipping: NAMED_IF_FREE, is_named: true }
    }

    #[doc(hidden)]
    pub const fn of_rows(
        rank: u8,
        name: &'static str,
        waiting: &'static str,
        skipping: &'static str,
    ) -> Self {
        Self { rank, name, waiting, skipping, is_named: false }
    }

    /// A named lock that many may hold together, and that excludes only its plain form. A
    /// transaction takes one form or the other.
    pub const fn shared(self) -> Self {
        assert!(self.is_named, "only a named lock can be shared");
        Self { waiting: NAMED_SHARED, skipping: NAMED_SHARED_IF_FREE, ..self }
    }

    /// Waits for the keys that the transaction does not hold yet.
    pub fn take(
        self,
        transaction: &Transaction,
        keys: impl IntoIterator<Item: AsRef<str>>,
    ) -> Locking<'_> {
        let keys = self.not_yet_held(transaction, keys);
        if let (Some(first), Some(last)) = (keys.first(), transaction.held().last()) {
            debug_assert!(
                (self.rank, first) > (last.0, &last.1),
                "`{}` is locked out of order, after rank {}",
                self.name,
                last.0
            );
        }
        Box::pin(self.lock(transaction, self.waiting, keys))
    }

    /// For keys that turned out to be needed only once others were locked, after a race. In the rare
    /// case of a deadlock PostgreSQL fails one transaction, which its caller retries.
    pub fn take_late(
        self,
        transaction: &Transaction,
        keys: impl IntoIterator<Item: AsRef<str>>,
    ) -> Locking<'_> {
        Box::pin(self.lock(transaction, self.waiting, self.not_yet_held(transaction, keys)))
    }

    /// Takes the keys that nobody else holds, in any order since it never waits. See [`Self::is_held`].
    pub fn take_free(
        self,
        transaction: &Transaction,
        keys: impl IntoIterator<Item: AsRef<str>>,
    ) -> Locking<'_> {
        Box::pin(self.lock(transaction, self.skipping, self.not_yet_held(transaction, keys)))
    }

    /// On PostgreSQL it is also false for a row that does not exist.
    pub fn is_held(self, transaction: &Transaction, key: impl AsRef<str>) -> bool {
        !is_tracked(transaction) || transaction.held().contains(&(self.rank, key.as_ref().into()))
    }

    fn not_yet_held(
        self,
        transaction: &Transaction,
        keys: impl IntoIterator<Item: AsRef<str>>,
    ) -> BTreeSet<String> {
        let keys = keys.into_iter().filter(|key| !self.is_held(transaction, key));
        keys.map(|key| key.as_ref().to_owned()).collect()
    }

    async fn lock(
        self,
        transaction: &Transaction,
        text: &'static str,
        keys: BTreeSet<String>,
    ) -> Result<()> {
        let locked = match transaction.has_rivals() {
            true => self.query(text, &keys).all(transaction).await?,
            false => Vec::from_iter(keys),
        };
        transaction.held().extend(locked.into_iter().map(|key| (self.rank, key)));
        Ok(())
    }

    fn query(self, text: &'static str, keys: &BTreeSet<String>) -> Query {
        let query = sql(text).bind_each(keys);
        if self.is_named { query.bind(self.name) } else { query }
    }
}

fn is_tracked(transaction: &Transaction) -> bool {
    transaction.has_rivals() || cfg!(debug_assertions)
}
