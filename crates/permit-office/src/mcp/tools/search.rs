//! The tool that finds a place.

use permit_register::{Point, are_degrees};
use permit_rules::{Period, Refusal, Town, phrase, refusal};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::tool::{Call, Effect, Stop, Tool};
use crate::model::place_search::{Found, LONGEST_QUERY, Search};

const USUAL_LIMIT: u64 = 10;
const LARGEST_LIMIT: u64 = 100;
const NONE_ELIGIBLE: &str = "None of these is eligible for the draft. Call check_eligibility with a parcel_id to \
    learn why and when it is free, or search more widely.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchLocation {
    /// Words from the place's name, address or district. Leave it empty to list the largest places, or the nearest.
    #[serde(default)]
    query: String,
    /// 10 if left out, and at most 100.
    limit: Option<u64>,
    min_area_m2: Option<f64>,
    max_area_m2: Option<f64>,
    /// With near_lat, in degrees: the nearest places come first.
    near_lon: Option<f64>,
    near_lat: Option<f64>,
    /// Only places whose centre is at most this many metres from that point.
    within_m: Option<f64>,
    /// Only places that are free from then until free_until. Such as 2027-06-12 14:00, in the
    /// town's time, or 2027-06-12 for the whole day.
    free_from: Option<String>,
    free_until: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Locations {
    locations: Vec<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Location {
    parcel_id: String,
    name: String,
    /// With its district, if the register has either.
    #[serde(skip_serializing_if = "Option::is_none")]
    address: Option<String>,
    area_m2: i64,
    /// What shared permits may take together, if that is not all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    usable_m2: Option<i64>,
    /// Left out if the register has no coordinates for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    lon: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lat: Option<f64>,
    /// Whether it suits the draft and is free at its times. Left out if there is no draft.
    #[serde(skip_serializing_if = "Option::is_none")]
    eligible: Option<bool>,
    /// From near_lon and near_lat.
    #[serde(skip_serializing_if = "Option::is_none")]
    distance_m: Option<u32>,
}

impl Tool for SearchLocation {
    const NAME: &str = "search_location";
    const DESCRIPTION: &str = "Find parcels of public land by name, address, size, distance and free dates. Those that are \
        eligible for the draft come first. Next: check_eligibility with a parcel_id.";
    const EFFECT: Effect = Effect::Reads;
    const NEXT: &str =
        "Call check_eligibility with the parcel_id of a place that the citizen likes.";
    type Output = Locations;

    async fn call(self, Call { handles, citizen, .. }: Call<'_>) -> Result<Locations, Stop> {
        let if_none = self.how_to_widen();
        let search = self.parse(&handles.cases.catalogue.town)?;
        let found = handles.places.search_for(&citizen, &search).await?;
        let next = match found.first() {
            None => Some(if_none),
            Some(best) => (best.eligible == Some(false)).then(|| NONE_ELIGIBLE.to_owned()),
        };
        let location = |Found { parcel, address, eligible, distance_m }| Location {
            parcel_id: parcel.parcel_id.to_string(),
            name: parcel.name,
            address,
            area_m2: parcel.area_m2,
            usable_m2: parcel.usable_m2,
            lon: parcel.lon,
            lat: parcel.lat,
            eligible,
            distance_m,
        };
        Ok(Locations { locations: found.into_iter().map(location).collect(), next })
    }

    fn refused(_: &[String]) -> Value {
        json!({"locations": []})
    }
}

impl SearchLocation {
    fn how_to_widen(&self) -> String {
        let ways = [
            (
                !self.query.trim().is_empty(),
                "try fewer or other words in query, or an empty query for all places",
            ),
            (self.min_area_m2.is_some(), "lower min_area_m2"),
            (self.max_area_m2.is_some(), "raise max_area_m2"),
            (self.within_m.is_some(), "raise within_m, or leave it out to get the nearest"),
            (self.free_from.is_some(), "shorten or leave out free_from and free_until"),
            (self.limit == Some(0), "raise limit"),
        ];
        match Vec::from_iter(ways.into_iter().filter_map(|(is_set, way)| is_set.then_some(way))) {
            ways if ways.is_empty() => {
                "The town has no place on offer. Tell the citizen to contact the office.".into()
            }
            ways => format!("No place matches. To widen the search: {}.", ways.join("; ")),
        }
    }

    fn parse(self, town: &Town) -> Result<Search, Refusal> {
        let (least, most) = (self.min_area_m2.unwrap_or(0.0), self.max_area_m2.unwrap_or(f64::MAX));
        let near = self.near_lon.zip(self.near_lat);

        let faults = [
            (
                self.query.chars().count() > LONGEST_QUERY,
                phrase!("refusal.query-too-long", most = LONGEST_QUERY),
            ),
            (least > most, phrase!("refusal.area-range")),
            (
                near.is_none() && self.near_lon.or(self.near_lat).or(self.within_m).is_some(),
                phrase!("refusal.half-a-point"),
            ),
            (near.is_some_and(|(lon, lat)| !are_degrees(lon, lat)), phrase!("refusal.not-degrees")),
            (
                self.within_m.is_some_and(|metres| metres < 0.0),
                phrase!("refusal.negative-distance"),
            ),
        ];

        let free = match (&self.free_from, &self.free_until) {
            (None, None) => Ok(None),
            (Some(from), Some(until)) => {
                Period::read_as(["free_from", "free_until"], town, from, until).map(Some)
            }
            _ => Err(refusal!("refusal.half-a-period")),
        };
        let ((), free) = Refusal::both(Refusal::for_each(faults), free)?;
        Ok(Search {
            query: self.query,
            area_m2: least.ceil() as i64..=most.floor() as i64,
            near: near.map(Point::from),
            within_m: self.within_m,
            free,
            limit: self.limit.unwrap_or(USUAL_LIMIT).min(LARGEST_LIMIT) as usize,
            with_retired: false,
        })
    }
}
