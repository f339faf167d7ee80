//! Finds places for a citizen: those that their draft could have come first.

use std::{
    collections::{BinaryHeap, HashSet},
    ops::RangeInclusive,
    sync::LazyLock,
};

use geo::{Distance, Haversine, Point};
use lasthop_db::{Reader, sql};
use permit_rules::Period;

use super::{Parcel, index::Listing, names::Misfit, searchable};
use crate::{Office, drafts::Draft, error::Result, principals::Citizen};

const SHORTLIST: usize = 300;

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
        let permits = &self.catalogue.permit_types;
        let wish = draft.as_ref().and_then(|draft| {
            Some((permits.iter().position(|permit| permit.id == draft.permit_type)?, &draft.plan))
        });
        let suits = |Listing { parcel, allows }: &Listing| {
            wish.is_some_and(|(permit, plan)| {
                allows[permit] && permits[permit].has_room(plan, parcel.area_m2)
            })
        };
        let candidates =
            Vec::from_iter(index.names.matching(&query).into_iter().filter_map(|(at, misfit)| {
                let listing = &index.listings[at];
                let rank = search.rank(&listing.parcel, at, misfit)?;
                Some(Rank { ineligible: draft.is_some() && !suits(listing), ..rank })
            }));

        let held = draft.as_ref().map(|draft| draft.plan.held(&self.catalogue.town));
        let id_of = |rank: &Rank| &*index.listings[rank.at].parcel.parcel_id;
        let (database, wanted) = (&self.database, search.free);
        // A booking can only lower a rank, so the calendar of the few best mostly settles it.
        let shortlist = lowest(candidates.iter().copied(), SHORTLIST);
        let ids = Vec::from_iter(shortlist.iter().map(id_of));
        let booked = tokio::try_join!(
            booked_among(database, held, &ids),
            booked_among(database, wanted, &ids)
        )?;
        let mut best = search.best(&shortlist, &booked, id_of);
        let is_settled = best.len() == search.limit && best.last() <= shortlist.last();
        if !is_settled && candidates.len() > SHORTLIST {
            let booked =
                tokio::try_join!(booked_ids(database, held), booked_ids(database, wanted))?;
            best = search.best(&candidates, &booked, id_of);
        }
        let found = best.into_iter().map(|rank| Found {
            parcel: index.listings[rank.at].parcel.clone(),
            eligible: draft.is_some().then_some(!rank.ineligible),
            distance_m: rank.distance_m,
        });
        Ok(found.collect())
    }
}

/// In order.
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

impl Search {
    /// `booked` has the ids that are taken at the draft's times, and those that are not free as asked.
    fn best<'a>(
        &self,
        ranks: &[Rank],
        booked: &(String, String),
        id_of: impl Fn(&Rank) -> &'a str,
    ) -> Vec<Rank> {
        let [taken, unfree] =
            [&booked.0, &booked.1].map(|ids| HashSet::<&str>::from_iter(ids.lines()));
        let free = ranks.iter().filter(|rank| !unfree.contains(id_of(rank)));
        let is_ineligible = |rank: &Rank| rank.ineligible || taken.contains(id_of(rank));
        lowest(free.map(|rank| Rank { ineligible: is_ineligible(rank), ..*rank }), self.limit)
    }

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

/// Those that are booked or share land with one that is. One a line, because a season's
/// bookings would take ten times as long to fetch as rows.
async fn booked_ids(reader: &Reader, period: Option<Period>) -> lasthop_db::Result<String> {
    let Some(Period { starts_at, ends_at }) = period else { return Ok(String::new()) };
    sql("WITH booked AS (SELECT DISTINCT parcel_id FROM bookings WHERE ends_at > $1 AND starts_at < $2)
         SELECT string_agg(parcel_id, $3) AS ids FROM (SELECT parcel_id FROM booked
             UNION ALL SELECT other_id FROM booked CROSS JOIN parcel_overlaps
                 WHERE parcel_overlaps.parcel_id = booked.parcel_id) AS taken")
        .bind(starts_at)
        .bind(ends_at)
        .bind("\n")
        .one(reader, |row| Ok(row.optional("ids")?.unwrap_or_default()))
        .await
}

/// The same, of at most [`SHORTLIST`] parcels.
async fn booked_among(
    reader: &Reader,
    period: Option<Period>,
    ids: &[&str],
) -> lasthop_db::Result<String> {
    // The sum keeps the planner from the index by time, which would read a whole season.
    static QUERY: LazyLock<String> = LazyLock::new(|| {
        let ids = Vec::from_iter((4..SHORTLIST + 4).map(|number| format!("${number}"))).join(", ");
        format!(
            "SELECT string_agg(parcel_id, $3) AS ids FROM (
                 SELECT parcel_id FROM bookings WHERE ends_at + 0 > $1 AND starts_at < $2 AND parcel_id IN ({ids})
                 UNION ALL SELECT DISTINCT parcel_id FROM parcel_overlaps WHERE parcel_id IN ({ids}) AND EXISTS (
                     SELECT 1 FROM bookings WHERE bookings.parcel_id = other_id AND ends_at + 0 > $1 AND starts_at < $2)
             ) AS taken"
        )
    });
    let Some(Period { starts_at, ends_at }) = period else { return Ok(String::new()) };
    let query = sql(&QUERY).bind(starts_at).bind(ends_at).bind("\n");
    let query = (0..SHORTLIST).fold(query, |query, at| query.bind(ids.get(at).copied()));
    query.one(reader, |row| Ok(row.optional("ids")?.unwrap_or_default())).await
}
