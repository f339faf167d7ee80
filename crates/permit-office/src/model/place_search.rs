//! Ranks the places that a search finds. Those that the citizen's draft could have come first.

use std::{
    collections::{BinaryHeap, HashSet},
    ops::RangeInclusive,
};

use permit_register::{Point, distance_m};
use permit_rules::{Catalogue, Period};

use crate::model::{
    draft::Draft,
    ids::ParcelId,
    parcel::Parcel,
    place_index::{Listing, PlaceIndex},
    place_names::Mismatch,
};

/// A booking can only lower a rank, so the bookings of this many of the best mostly settle a search.
pub const SHORTLIST: usize = 300;

pub const LONGEST_QUERY: usize = 200;

pub struct Search {
    pub query: String,
    pub area_m2: RangeInclusive<i64>,
    pub near: Option<Point>,
    pub within_m: Option<f64>,
    pub free: Option<Period>,
    pub limit: usize,
    /// Only a clerk finds those.
    pub with_retired: bool,
}

pub struct Found {
    pub parcel: Parcel,
    pub address: Option<String>,
    /// `None` if the citizen has no draft.
    pub eligible: Option<bool>,
    pub distance_m: Option<u32>,
}

/// The lowest is the best, and the fields count in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    ineligible: bool,
    lacks_distance: bool,
    distance_m: Option<u32>,
    mismatch: Mismatch,
    /// The position in the index, where larger parcels come first.
    at: usize,
}

/// The parcels that match a search. They are checked against the calendar a shortlist at a time,
/// the best first, until no further one could be among the best.
pub struct Candidates<'a> {
    search: &'a Search,
    index: &'a PlaceIndex,
    has_draft: bool,
    /// Ranked as if none were booked.
    unchecked: Vec<Rank>,
    /// The best of those, in order.
    shortlist: Vec<Rank>,
    best: Vec<Rank>,
}

impl<'a> Candidates<'a> {
    /// `query` is the search's, as `searchable` gives it.
    pub fn new(
        search: &'a Search,
        query: &str,
        index: &'a PlaceIndex,
        draft: Option<&Draft>,
        catalogue: &Catalogue,
    ) -> Self {
        let permits = &catalogue.permit_types;
        let wanted = draft.and_then(|draft| {
            Some((permits.iter().position(|permit| permit.id == draft.permit_type)?, &draft.plan))
        });
        let suits = |Listing { parcel, allows, .. }: &Listing| {
            wanted.is_some_and(|(permit, plan)| {
                allows[permit] && permits[permit].has_room(plan, &parcel.place())
            })
        };
        let unchecked =
            Vec::from_iter(index.names.matching(query).into_iter().filter_map(|(at, mismatch)| {
                let listing = &index.listings[at];
                let rank = search.rank(&listing.parcel, at, mismatch)?;
                Some(Rank { ineligible: draft.is_some() && !suits(listing), ..rank })
            }));
        let (shortlist, best) = (lowest(unchecked.iter().copied(), SHORTLIST), Vec::new());
        Self { search, index, has_draft: draft.is_some(), unchecked, shortlist, best }
    }

    /// Empty once the search is settled.
    pub fn shortlist(&self) -> Vec<&'a ParcelId> {
        self.shortlist.iter().map(|rank| &self.parcel(rank).parcel_id).collect()
    }

    /// Takes the shortlist's bookings into account, and makes the next. `not_free` has the ids, one a
    /// line, that are booked when the search asks for them. It may have others than the shortlist's.
    pub fn check(&mut self, not_free: &str, is_taken: impl Fn(&ParcelId) -> bool) {
        let (index, not_free) = (self.index, HashSet::<&str>::from_iter(not_free.lines()));
        let id_of = |rank: &Rank| &index.listings[rank.at].parcel.parcel_id;
        let is_free = |rank: &Rank| !not_free.contains(id_of(rank).as_str());
        let checked = self.shortlist.iter().filter(|rank| is_free(rank));
        let checked =
            checked.map(|it| Rank { ineligible: it.ineligible || is_taken(id_of(it)), ..*it });
        self.best = lowest(checked.chain(self.best.iter().copied()), self.search.limit);

        let last = self.shortlist.last().copied();
        if self.best.len() == self.search.limit && self.best.last().copied() <= last {
            return self.shortlist.clear();
        }
        self.unchecked.retain(|rank| Some(*rank) > last && is_free(rank));
        self.shortlist = lowest(self.unchecked.iter().copied(), SHORTLIST);
    }

    pub fn found(self) -> Vec<Found> {
        let found = self.best.iter().map(|rank| Found {
            parcel: self.parcel(rank).clone(),
            address: Some(self.index.listings[rank.at].address.to_string())
                .filter(|it| !it.is_empty()),
            eligible: self.has_draft.then_some(!rank.ineligible),
            distance_m: rank.distance_m,
        });
        found.collect()
    }

    fn parcel(&self, rank: &Rank) -> &'a Parcel {
        &self.index.listings[rank.at].parcel
    }
}

impl Search {
    pub fn by_name(query: &str, limit: usize) -> Self {
        let (query, area_m2) = (format!("{query:.LONGEST_QUERY$}"), 0..=i64::MAX);
        Self { query, area_m2, near: None, within_m: None, free: None, limit, with_retired: false }
    }

    /// As if the parcel were eligible. `None` if it is of the wrong size, too far away or retired.
    fn rank(&self, parcel: &Parcel, at: usize, mismatch: Mismatch) -> Option<Rank> {
        if !self.area_m2.contains(&parcel.area_m2) || (parcel.retired && !self.with_retired) {
            return None;
        }
        let distance = self.near.zip(parcel.centre()).map(|(a, b)| distance_m(a, b));
        let is_within = |most| distance.is_some_and(|distance| distance.round() <= most);
        self.within_m.is_none_or(is_within).then(|| Rank {
            ineligible: false,
            lacks_distance: distance.is_none(),
            distance_m: distance.map(|metres| metres.round() as u32),
            mismatch,
            at,
        })
    }
}

/// The `count` lowest ranks, in order.
fn lowest(ranks: impl Iterator<Item = Rank>, count: usize) -> Vec<Rank> {
    let mut lowest = BinaryHeap::new();
    for rank in ranks {
        if lowest.len() < count {
            lowest.push(rank);
        } else if let Some(mut highest) = lowest.peek_mut().filter(|highest| rank < **highest) {
            *highest = rank;
        }
    }
    lowest.into_sorted_vec()
}

#[cfg(test)]
mod tests {
    use permit_rules::Attributes;

    use super::*;
    use crate::model::{fixtures::catalogue, place_index::IndexBuilder};

    #[test]
    fn the_search_goes_past_the_shortlist_only_if_bookings_leave_too_few_in_it() {
        let catalogue = catalogue();
        let mut builder = IndexBuilder::new(&catalogue, Vec::new());
        for area_m2 in 1..=SHORTLIST as i64 + 1 {
            let (parcel_id, name) = (area_m2.to_string().into(), "Green".into());
            let attributes = Attributes::new();
            let parcel = Parcel {
                parcel_id,
                name,
                area_m2,
                usable_m2: None,
                retired: false,
                lon: None,
                lat: None,
                attributes,
            };
            builder.add(parcel, "green".into(), Attributes::new());
        }
        let (index, search) = (builder.finish(), Search::by_name("Green", 1));
        let best_and_rounds = |booked: usize| {
            let mut candidates = Candidates::new(&search, "green", &index, None, &catalogue);
            let not_free = String::from_iter(
                candidates.shortlist()[..booked].iter().map(|id| format!("{id}\n")),
            );
            let mut rounds = 0;
            while !candidates.shortlist().is_empty() {
                candidates.check(&not_free, |_| false);
                rounds += 1;
            }
            (candidates.found()[0].parcel.area_m2, rounds)
        };

        assert_eq!([SHORTLIST - 1, SHORTLIST].map(best_and_rounds), [(2, 1), (1, 2)]);
    }
}
