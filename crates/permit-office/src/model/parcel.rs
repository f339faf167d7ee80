//! A piece of public land in the town's register.

use lasthop_db::FromRow;
use permit_register::Point;
use permit_rules::{Attributes, Place, Plan, Setting};
use serde::Serialize;
use serde_json::Value;

use crate::model::ids::ParcelId;

#[derive(Clone, Debug, Serialize, FromRow)]
pub struct Parcel {
    #[row(rename = "id")]
    pub parcel_id: ParcelId,
    pub name: String,
    pub area_m2: i64,
    /// What shared permits may take together, unless that is all of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usable_m2: Option<i64>,
    /// It takes no new booking.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub retired: bool,
    /// Some registers have no coordinates.
    pub lon: Option<f64>,
    pub lat: Option<f64>,
    /// The register's other columns. Empty unless the parcel was looked up by its id.
    #[serde(skip)]
    #[row(skip)]
    pub attributes: Attributes,
}

impl Parcel {
    pub fn setting<'a>(&'a self, plan: &'a Plan) -> Setting<'a> {
        Setting { plan, place: self.place() }
    }

    pub fn place(&self) -> Place<'_> {
        let usable_m2 = usable(self.area_m2, self.usable_m2);
        Place { area_m2: self.area_m2, usable_m2, attributes: &self.attributes }
    }

    pub fn centre(&self) -> Option<Point> {
        Some(Point::new(self.lon?, self.lat?))
    }
}

pub fn usable(area_m2: i64, stated: Option<i64>) -> i64 {
    stated.map_or(area_m2, |usable_m2| usable_m2.min(area_m2))
}

/// What the desk shows of a parcel.
#[derive(FromRow)]
pub struct Drawing {
    pub name: String,
    pub area_m2: i64,
    pub usable_m2: Option<i64>,
    pub retired: bool,
    pub lon: Option<f64>,
    pub lat: Option<f64>,
    /// GeoJSON, or null.
    #[row(json)]
    pub geometry: Value,
}

/// The nulls let the rules tell a column that is empty here from a column that the register lacks.
pub fn fill_with_nulls(attributes: &mut Attributes, columns: &[String]) {
    for column in columns {
        if !attributes.contains_key(column) {
            attributes.insert(column.clone(), Value::Null);
        }
    }
}
