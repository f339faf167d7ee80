//! Finds places for a citizen: those that their draft could have come first.

use std::{
    collections::{BinaryHeap, HashSet},
    ops::RangeInclusive,
};

use geo::{Distance, Haversine, Point};
use lasthop_db::{Reader, sql};
use permit_rules::Period;

use super::{Parcel, index::Listing, names::Misfit, searchable};
use crate::{Office, drafts::Draft, error::Result, principals::Citizen};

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
    misfit: Misfit,
    /// The place in the index, where larger parcels come first.
    at: usize,
}

impl Office {
    /// By name alone, as a clerk searches.
    pub(crate) async fn search_parcels(&self, query: &str, limit: usize) -> Result<Vec<Parcel>> {
        let search = Search {
            query: query.into(),
            area_m2: 0..=i64::MAX,
            near: None,
            within_m: None,
            free: None,
            limit,
        };
        Ok(self.find_places(None, &search).await?.into_iter().map(|found| found.parcel).collect())
    }

    pub(crate) async fn search_for(
        &self,
        citizen: &Citizen,
        search: &Search,
    ) -> Result<Vec<Found>> {
        self.find_places(Draft::of(&self.database, citizen).await?, search).await
    }

    async fn find_places(&self, draft: Option<Draft>, search: &Search) -> Result<Vec<Found>> {
        let query = searchable(&search.query);
        if query.is_empty() && !search.query.trim().is_empty() {
            return Ok(Vec::new());
        }
        let index = self.index().await?;
        let held = draft.as_ref().map(|draft| draft.plan.held(&self.catalogue.town));
        let (taken, unfree) = tokio::try_join!(
            booked_ids(&self.database, held),
            booked_ids(&self.database, search.free)
        )?;
        let [taken, unfree] = [&taken, &unfree].map(|ids| HashSet::<&str>::from_iter(ids.lines()));

        let permits = &self.catalogue.permit_types;
        let wish = draft.as_ref().and_then(|draft| {
            Some((permits.iter().position(|permit| permit.id == draft.permit_type)?, &draft.plan))
        });
        let is_eligible = |Listing { parcel, allows }: &Listing| {
            wish.is_some_and(|(permit, plan)| {
                allows[permit]
                    && permits[permit].has_room(plan, parcel.area_m2)
                    && !taken.contains(&*parcel.parcel_id)
            })
        };

        let mut best = BinaryHeap::new();
        for (at, misfit) in index.names.matching(&query) {
            let listing = &index.listings[at];
            let Some(mut rank) = search.rank(&listing.parcel, at, misfit) else { continue };
            // Most could not get in even if they were eligible, and are spared the other checks.
            let is_outranked = best.len() == search.limit && best.peek() < Some(&rank);
            if is_outranked || unfree.contains(&*listing.parcel.parcel_id) {
                continue;
            }
            rank.ineligible = draft.is_some() && !is_eligible(listing);
            best.push(rank);
            if best.len() > search.limit {
                best.pop();
            }
        }
        let found = best.into_sorted_vec().into_iter().map(|rank| Found {
            parcel: index.listings[rank.at].parcel.clone(),
            eligible: draft.is_some().then_some(!rank.ineligible),
            distance_m: rank.distance_m,
        });
        Ok(found.collect())
    }
}

impl Search {
    /// As if it were eligible. `None` if it is of the wrong size, or too far away.
    fn rank(&self, parcel: &Parcel, at: usize, misfit: Misfit) -> Option<Rank> {
        if !self.area_m2.contains(&parcel.area_m2) {
            return None;
        }
        let distance = self.near.zip(parcel.centre()).map(|(a, b)| Haversine.distance(a, b));
        let is_within = |most| distance.is_some_and(|distance| distance.round() <= most);
        self.within_m.is_none_or(is_within).then(|| Rank {
            ineligible: false,
            lacks_distance: distance.is_none(),
            distance_m: distance.map(|metres| metres.round() as u32),
            misfit,
            at,
        })
    }
}

/// One a line, because a season's bookings would take ten times as long to fetch as rows.
async fn booked_ids(reader: &Reader, period: Option<Period>) -> lasthop_db::Result<String> {
    let Some(Period { starts_at, ends_at }) = period else { return Ok(String::new()) };
    sql("SELECT string_agg(parcel_id, $3) AS ids FROM bookings WHERE ends_at > $1 AND starts_at < $2")
        .bind(starts_at)
        .bind(ends_at)
        .bind("\n")
        .one(reader, |row| Ok(row.optional("ids")?.unwrap_or_default()))
        .await
}
