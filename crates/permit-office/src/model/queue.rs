//! The queue in memory, in the order of work: the applications that wait for a clerk, by deadline;
//! those that wait for the citizen, by deadline; and then the closed ones, the newest first.

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
    ops::Bound,
    str::FromStr,
};

use jiff::Timestamp;
use lasthop_db::FromRow;
use serde::Serialize;

use crate::model::{
    notice_status::NoticeStatus,
    queue_words::{Search, Words},
    stage::{Stage, Turn},
};

#[derive(FromRow)]
pub struct Entry {
    pub number: i64,
    pub stage: Stage,
    pub deadline: Option<Timestamp>,
    #[row(from = String)]
    pub permit_type: Box<str>,
    pub told: Option<NoticeStatus>,
    #[row(from = String)]
    pub words: Words,
}

impl Entry {
    fn is_due_before(&self, time: Timestamp) -> bool {
        self.deadline.is_some_and(|deadline| deadline < time)
    }
}

/// A position in the queue. A page starts after a cursor, so no case is skipped when earlier ones
/// leave.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor {
    turn: i64,
    rank: i64,
    number: i64,
}

impl Cursor {
    pub fn of(&Entry { number, stage, deadline, .. }: &Entry) -> Self {
        let rank = deadline.map_or(-number, Timestamp::as_millisecond);
        Self { turn: stage.turn() as i64, rank, number }
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}_{}_{}", self.turn, self.rank, self.number)
    }
}

impl FromStr for Cursor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match Vec::from_iter(text.split('_').map(str::parse))[..] {
            [Ok(turn), Ok(rank), Ok(number)] => Ok(Self { turn, rank, number }),
            _ => Err("it is not a place in the queue"),
        }
    }
}

#[derive(Default)]
pub struct Filter<'a> {
    pub search: &'a str,
    pub stage: Option<Stage>,
    pub permit_type: Option<&'a str>,
    pub due_before: Option<Timestamp>,
    /// Any one of these.
    pub told: Option<&'a [NoticeStatus]>,
}

impl Filter<'_> {
    fn matches(&self, entry: &Entry) -> bool {
        self.stage.is_none_or(|stage| stage == entry.stage)
            && self.due_before.is_none_or(|time| entry.is_due_before(time))
            && self.told.is_none_or(|any| entry.told.is_some_and(|told| any.contains(&told)))
            && self.permit_type.is_none_or(|id| id == &*entry.permit_type)
    }
}

#[derive(Default, Serialize)]
pub struct Workload {
    pub to_decide: usize,
    pub overdue: usize,
    pub unseen: usize,
}

#[derive(Default)]
pub struct Index {
    in_order: BTreeMap<Cursor, Entry>,
    cursors: HashMap<i64, Cursor>,
    unseen: usize,
}

impl Index {
    pub fn put(&mut self, entry: Entry) {
        let is_unseen = |entry: &Entry| entry.told.is_some_and(NoticeStatus::is_unseen);
        let cursor = Cursor::of(&entry);
        let old =
            self.cursors.insert(entry.number, cursor).and_then(|it| self.in_order.remove(&it));
        self.unseen += usize::from(is_unseen(&entry));
        self.unseen -= usize::from(old.as_ref().is_some_and(is_unseen));
        self.in_order.insert(cursor, entry);
    }

    pub fn find(&self, filter: &Filter, after: Option<Cursor>, most: usize) -> Vec<&Entry> {
        let Some(search) = Search::read(filter.search) else { return Vec::new() };
        let start = after.map_or(Bound::Unbounded, Bound::Excluded);
        let entries = self.in_order.range((start, Bound::Unbounded)).map(|(_, entry)| entry);
        entries.filter(|it| filter.matches(it) && search.finds(&it.words)).take(most).collect()
    }

    pub fn workload(&self, now: Timestamp) -> Workload {
        let mut workload = Workload { unseen: self.unseen, ..Workload::default() };
        for entry in self.in_order.values().take_while(|it| it.stage.turn() == Turn::Clerk) {
            workload.to_decide += 1;
            workload.overdue += usize::from(entry.is_due_before(now));
        }
        workload
    }
}
