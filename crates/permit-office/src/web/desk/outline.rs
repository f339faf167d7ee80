//! A parcel's shape, as the numbers of an inline SVG with north at the top.

use std::fmt::Write;

use serde::Serialize;
use serde_json::Value;

/// The part of the template's `viewBox` that the shape may fill.
const WIDTH: f64 = 300.0;
const HEIGHT: f64 = 170.0;
const METRES_PER_DEGREE: f64 = 111_195.0;

type Ring = Vec<[f64; 2]>;

#[derive(Serialize)]
pub struct Outline {
    path: String,
    /// The scale bar: a round distance, and the bar's length in the picture.
    scale_metres: f64,
    scale_length: f64,
}

impl Outline {
    /// `None` unless the GeoJSON geometry has a polygon in degrees.
    pub fn of(geometry: &Value) -> Option<Self> {
        let rings = rings(geometry);
        let range = |axis: usize| {
            let along = || rings.iter().flatten().map(move |point| point[axis]);
            along().reduce(f64::min).zip(along().reduce(f64::max))
        };
        let ((west, east), (south, north)) = (range(0)?, range(1)?);
        let (middle_lon, middle_lat) = (west.midpoint(east), south.midpoint(north));
        let narrowing = middle_lat.to_radians().cos();
        let per_degree = (WIDTH / ((east - west) * narrowing)).min(HEIGHT / (north - south));
        if !per_degree.is_finite() || south < -90.0 || north > 90.0 {
            return None;
        }

        let mut path = String::new();
        for ring in &rings {
            let mut points = Vec::from_iter(ring.iter().map(|[lon, lat]| {
                let x = WIDTH / 2.0 + (lon - middle_lon) * narrowing * per_degree;
                format!("{x:.1},{:.1}", HEIGHT / 2.0 - (lat - middle_lat) * per_degree)
            }));
            points.dedup();
            write!(path, "M{}Z", points.join(" ")).ok()?;
        }
        let per_metre = per_degree / METRES_PER_DEGREE;
        let scale_metres = round_down(WIDTH / 3.0 / per_metre);
        Some(Self { path, scale_metres, scale_length: (scale_metres * per_metre).round() })
    }
}

fn rings(geometry: &Value) -> Vec<Ring> {
    let each = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let point = |point: &Value| Some([point[0].as_f64()?, point[1].as_f64()?]);
    let polygon = |polygon: &Value| {
        Vec::from_iter(each(polygon).iter().map(|it| each(it).iter().filter_map(point).collect()))
    };
    match geometry["type"].as_str() {
        Some("Polygon") => polygon(&geometry["coordinates"]),
        Some("MultiPolygon") => each(&geometry["coordinates"]).iter().flat_map(polygon).collect(),
        Some("GeometryCollection") => {
            each(&geometry["geometries"]).iter().flat_map(rings).collect()
        }
        _ => Vec::new(),
    }
}

/// Rounds down to 1, 2 or 5 times a power of ten.
fn round_down(metres: f64) -> f64 {
    let power = 10_f64.powf(metres.log10().floor());
    [5.0, 2.0].into_iter().map(|step| step * power).find(|&round| round <= metres).unwrap_or(power)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_square_on_the_ground_is_drawn_square_and_to_scale_with_north_at_the_top() {
        // At 60° north a degree of longitude is half as long. Each side has 222 m.
        let corners = [[0.0, 59.999], [0.004, 59.999], [0.004, 60.001], [0.0, 60.001]];
        let outline = Outline::of(&json!({"type": "Polygon", "coordinates": [corners]})).unwrap();
        assert_eq!(
            outline.path.replace("-0.0", "0.0"),
            "M65.0,170.0 235.0,170.0 235.0,0.0 65.0,0.0Z"
        );
        assert_eq!((outline.scale_metres, outline.scale_length), (100.0, 76.0));
    }

    #[test]
    fn what_has_no_extent_has_no_outline() {
        let dot = json!({"type": "Polygon", "coordinates": [[[1, 1], [1, 1]]]});
        for geometry in [json!(null), json!({"type": "Point", "coordinates": [1, 1]}), dot] {
            assert!(Outline::of(&geometry).is_none());
        }
    }
}
