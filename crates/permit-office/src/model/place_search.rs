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

pub struct Search {
    pub query: String,
    pub area_m2: RangeInclusive<i64>,
    pub near: Option<Point>,
    pub within_m: Option<f64>,
    pub free: Option<Period>,
    pub limit: usize,
}

pub struct Found {
    pub parcel: Parcel,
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

/// Parcel ids, one a line.
pub struct Booked {
    /// Those that are taken at the draft's times.
    pub for_draft: String,
    /// Those that are not free when the search asks for them.
    pub for_search: String,
}

/// The parcels that match a search, ranked as if none were booked.
pub struct Candidates<'a> {
    search: &'a Search,
    index: &'a PlaceIndex,
    has_draft: bool,
    all: Vec<Rank>,
    /// The best of them, in order.
    shortlist: Vec<Rank>,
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
        let suits = |Listing { parcel, allows }: &Listing| {
            wanted.is_some_and(|(permit, plan)| {
                allows[permit] && permits[permit].has_room(plan, parcel.area_m2)
            })
        };
        let all =
            Vec::from_iter(index.names.matching(query).into_iter().filter_map(|(at, mismatch)| {
                let listing = &index.listings[at];
                let rank = search.rank(&listing.parcel, at, mismatch)?;
                Some(Rank { ineligible: draft.is_some() && !suits(listing), ..rank })
            }));
        let shortlist = lowest(all.iter().copied(), SHORTLIST);
        Self { search, index, has_draft: draft.is_some(), all, shortlist }
    }

    pub fn shortlist(&self) -> Vec<&'a ParcelId> {
        self.shortlist.iter().map(|rank| &self.parcel(rank).parcel_id).collect()
    }

    /// Needs only the shortlist's bookings. `None` if a parcel outside it could be among the best.
    pub fn best_of_shortlist(&self, booked: &Booked) -> Option<Vec<Found>> {
        let best = self.best(&self.shortlist, booked);
        let is_settled = best.len() == self.search.limit && best.last() <= self.shortlist.last();
        (is_settled || self.all.len() <= SHORTLIST).then(|| self.found(best))
    }

    pub fn best_of_all(&self, booked: &Booked) -> Vec<Found> {
        self.found(self.best(&self.all, booked))
    }

    fn best(&self, ranks: &[Rank], booked: &Booked) -> Vec<Rank> {
        let [taken, not_free] = [&booked.for_draft, &booked.for_search]
            .map(|ids| HashSet::<&str>::from_iter(ids.lines()));
        let id_of = |rank: &Rank| self.parcel(rank).parcel_id.as_str();
        let free = ranks.iter().filter(|rank| !not_free.contains(id_of(rank)));
        let is_ineligible = |rank: &Rank| rank.ineligible || taken.contains(id_of(rank));
        lowest(
            free.map(|rank| Rank { ineligible: is_ineligible(rank), ..*rank }),
            self.search.limit,
        )
    }

    fn found(&self, best: Vec<Rank>) -> Vec<Found> {
        let found = best.into_iter().map(|rank| Found {
            parcel: self.parcel(&rank).clone(),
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
        let (query, area_m2) = (query.into(), 0..=i64::MAX);
        Self { query, area_m2, near: None, within_m: None, free: None, limit }
    }

    /// As if the parcel were eligible. `None` if it is of the wrong size, or too far away.
    fn rank(&self, parcel: &Parcel, at: usize, mismatch: Mismatch) -> Option<Rank> {
        if !self.area_m2.contains(&parcel.area_m2) {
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
            let parcel = Parcel { parcel_id, name, area_m2, lon: None, lat: None, attributes };
            builder.add(parcel, "green".into(), Attributes::new());
        }
        let (index, search) = (builder.finish(), Search::by_name("Green", 1));
        let candidates = Candidates::new(&search, "green", &index, None, &catalogue);
        let booked = |count| Booked {
            for_draft: String::new(),
            for_search: candidates.shortlist()[..count]
                .iter()
                .map(|id| format!("{id}\n"))
                .collect(),
        };

        assert_eq!(
            candidates.best_of_shortlist(&booked(SHORTLIST - 1)).unwrap()[0].parcel.area_m2,
            2
        );
        assert!(candidates.best_of_shortlist(&booked(SHORTLIST)).is_none());
        assert_eq!(candidates.best_of_all(&booked(SHORTLIST))[0].parcel.area_m2, 1);
    }
}
