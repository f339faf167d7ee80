//! Points and outlines in WGS 84 degrees: reading them, measuring them, and finding overlaps.

mod footprint;
mod overlaps;
pub mod shapes;

use geo::{Distance, Haversine, Point};
pub use overlaps::{ParcelOutline, find_overlaps};
pub use shapes::are_degrees;

pub fn distance_m(one: Point, other: Point) -> f64 {
    Haversine.distance(one, other)
}
