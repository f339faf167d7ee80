//! The tool that finds a place.

use permit_register::{Point, are_degrees};
use permit_rules::{Period, Refusal, Town, phrase, refusal};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::tool::{Call, Effect, Stop, Tool};
use crate::model::place_search::{Found, Search};

const USUAL_LIMIT: u64 = 10;
const LARGEST_LIMIT: u64 = 100;
const LONGEST_QUERY: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchLocation {
    /// Words from the place's name. Leave it empty to list the largest places, or the nearest.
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
}

#[derive(Serialize, JsonSchema)]
struct Location {
    parcel_id: String,
    name: String,
    area_m2: i64,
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
    const DESCRIPTION: &str = "Find parcels of public land by name, size, distance and free dates. Those that are \
        eligible for the draft come first. Next: check_eligibility with a parcel_id.";
    const EFFECT: Effect = Effect::Reads;
    const NEXT: &str =
        "Call check_eligibility with the parcel_id of a place that the citizen likes.";
    type Output = Locations;

    async fn call(self, Call { handles, citizen, .. }: Call<'_>) -> Result<Locations, Stop> {
        let search = self.parse(&handles.cases.catalogue.town)?;
        let found = handles.places.search_for(&citizen, &search).await?;
        let location = |Found { parcel, eligible, distance_m }| Location {
            parcel_id: parcel.parcel_id.to_string(),
            name: parcel.name,
            area_m2: parcel.area_m2,
            lon: parcel.lon,
            lat: parcel.lat,
            eligible,
            distance_m,
        };
        Ok(Locations { locations: found.into_iter().map(location).collect() })
    }

    fn refused(_: &[String]) -> Value {
        json!({"locations": []})
    }
}

impl SearchLocation {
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
        })
    }
}
