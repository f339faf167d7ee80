//! What is kept of a geometry: its centre, and for a polygon its outline and area.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::{Context, Result};
use geo::{
    Centroid, Coord, CoordsIter, GeodesicArea, LineString, MultiPoint, MultiPolygon, Orient, Point,
    Polygon, orient::Direction,
};
use geojson::{Geometry, GeometryValue, PolygonType, Position};

use crate::{hash::Hash, text::quoted};

pub struct Shape {
    pub centre: Point,
    pub outline: Option<Outline>,
}

pub struct Outline {
    pub area_m2: f64,
    pub geojson: Arc<str>,
    /// The same whichever way the rings wind and wherever they start.
    pub corners: Hash,
}

impl Shape {
    /// The error is a position that is not in degrees.
    pub fn of(geometry: &Geometry) -> Result<Option<Self>, String> {
        let mut parts = Parts::default();
        parts.add(&geometry.value)?;
        // Many files wind their rings the wrong way, which would measure the rest of the globe.
        let polygons = MultiPolygon(parts.polygons).orient(Direction::Default);
        let centre = polygons.centroid().or_else(|| MultiPoint::from(parts.points).centroid());
        Ok(centre.map(|centre| Self { centre, outline: Outline::of(&polygons) }))
    }
}

impl Outline {
    fn of(polygons: &MultiPolygon) -> Option<Self> {
        let area_m2 = Some(polygons.geodesic_area_signed().abs()).filter(|area| *area > 0.0)?;
        let to_the_centimetre = |at: Coord| [at.x, at.y].map(|degrees| (degrees * 1e7).round());
        let corner = |at| to_the_centimetre(at).map(|steps| steps as i32);
        let corners = BTreeSet::from_iter(polygons.coords_iter().map(corner));
        let bytes = Vec::from_iter(corners.into_iter().flatten().flat_map(i32::to_be_bytes));

        let position = |at: &Coord| to_the_centimetre(*at).map(|steps| steps / 1e7);
        let ring = |ring: &LineString| Vec::from_iter(ring.coords().map(position));
        let rings = |polygon: &Polygon| {
            Vec::from_iter([polygon.exterior()].into_iter().chain(polygon.interiors()).map(ring))
        };
        let (kind, coordinates) = match &polygons.0[..] {
            [only] => ("Polygon", serde_json::to_string(&rings(only))),
            all => ("MultiPolygon", serde_json::to_string(&Vec::from_iter(all.iter().map(rings)))),
        };
        let geojson = [r#"{"type":""#, kind, r#"","coordinates":"#, &coordinates.ok()?, "}"];
        Some(Self { area_m2, geojson: geojson.concat().into(), corners: Hash::of(bytes) })
    }
}

#[derive(Default)]
struct Parts {
    polygons: Vec<Polygon>,
    /// Includes the points of lines.
    points: Vec<Coord>,
}

impl Parts {
    fn add(&mut self, geometry: &GeometryValue) -> Result<(), String> {
        use GeometryValue::*;
        match geometry {
            Point { coordinates } => self.add_points([coordinates]),
            MultiPoint { coordinates } | LineString { coordinates } => self.add_points(coordinates),
            MultiLineString { coordinates } => self.add_points(coordinates.iter().flatten()),
            Polygon { coordinates } => self.add_polygon(coordinates),
            MultiPolygon { coordinates } => {
                coordinates.iter().try_for_each(|rings| self.add_polygon(rings))
            }
            GeometryCollection { geometries } => {
                geometries.iter().try_for_each(|part| self.add(&part.value))
            }
        }
    }

    fn add_points<'a>(
        &mut self,
        all: impl IntoIterator<Item = &'a Position>,
    ) -> Result<(), String> {
        all.into_iter().try_for_each(|position| degrees(position).map(|at| self.points.push(at)))
    }

    fn add_polygon(&mut self, rings: &PolygonType) -> Result<(), String> {
        let rings = rings.iter().map(|positions| positions.iter().map(degrees).collect());
        let mut rings = rings.collect::<Result<Vec<LineString>, _>>()?.into_iter();
        self.polygons.extend(rings.next().map(|outline| Polygon::new(outline, rings.collect())));
        Ok(())
    }
}

fn degrees(position: &Position) -> Result<Coord, String> {
    match *position.as_slice() {
        [x, y, ..] if are_degrees(x, y) => Ok(Coord { x, y }),
        ref other => Err(format!("{:?}", &other[..other.len().min(2)])),
    }
}

pub fn are_degrees(lon: f64, lat: f64) -> bool {
    lon.abs() <= 180.0 && lat.abs() <= 90.0
}

/// A geometry in a CSV cell, as GeoJSON or as well-known text. Other text is no geometry.
pub fn parse(cell: &str) -> Result<Option<Geometry>> {
    let json = if cell.starts_with('{') { Some(cell.to_owned()) } else { wkt_as_geojson(cell) };
    let geometry = json.map(|json| serde_json::from_str(&json)).transpose().ok();
    geometry.with_context(|| format!("{} is not a whole geometry: export it again", quoted(cell)))
}

/// Well-known text nests as GeoJSON does, but has no brackets around a position.
fn wkt_as_geojson(wkt: &str) -> Option<String> {
    let (tag, body) = wkt.split_at(wkt.find('(')?);
    let tag = tag.rsplit(';').next()?.split_whitespace().next()?;
    let kinds = ["Point", "LineString", "MultiLineString", "Polygon", "MultiPolygon"];
    let kind = kinds.into_iter().find(|kind| kind.eq_ignore_ascii_case(tag))?;
    let mut coordinates = String::new();
    for piece in body.split_inclusive(['(', ')', ',']) {
        let numbers = piece.trim_end_matches(['(', ')', ',']);
        let position = Vec::from_iter(numbers.split_whitespace()).join(",");
        let is_bare = position.is_empty() || kind == "Point";
        coordinates += &if is_bare { position } else { format!("[{position}]") };
        coordinates += &piece[numbers.len()..].replace('(', "[").replace(')', "]");
    }
    Some(format!(r#"{{"type":"{kind}","coordinates":{coordinates}}}"#))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// At the equator, 0.001° is 111.32 m of longitude and 110.57 m of latitude.
    const SQUARE_M2: f64 = 12_309.0;

    fn square(west: f64, side: f64) -> Vec<[f64; 2]> {
        let (east, south, north) = (west + side, -side / 2.0, side / 2.0);
        vec![[west, south], [east, south], [east, north], [west, north], [west, south]]
    }

    fn outline(kind: &str, coordinates: Value) -> Outline {
        let geometry = parse(&json!({"type": kind, "coordinates": coordinates}).to_string());
        Shape::of(&geometry.unwrap().unwrap()).unwrap().unwrap().outline.unwrap()
    }

    #[test]
    fn area_and_corners_do_not_depend_on_which_way_a_ring_winds() {
        let backwards = square(0.0, 0.001).into_iter().rev().collect();
        let [one, other] =
            [square(0.0, 0.001), backwards].map(|ring| outline("Polygon", json!([ring])));
        assert_eq!([one.area_m2.round(), other.area_m2.round()], [SQUARE_M2; 2]);
        assert_eq!(one.corners, other.corners);
    }

    #[test]
    fn holes_are_taken_away_and_parts_are_added() {
        let holed = outline("Polygon", json!([square(0.0, 0.002), square(0.0005, 0.001)]));
        let parts = outline("MultiPolygon", json!([[square(0.0, 0.001)], [square(1.0, 0.001)]]));
        assert_eq!(holed.area_m2.round(), 3.0 * SQUARE_M2);
        assert_eq!(parts.area_m2.round(), 2.0 * SQUARE_M2);
    }

    #[test]
    fn well_known_text_is_read_like_geojson() {
        let coordinates = |wkt| json!(parse(wkt).unwrap())["coordinates"].take();
        assert_eq!(coordinates("SRID=4326;POINT (1.5 -2.5)"), json!([1.5, -2.5]));
        assert_eq!(
            coordinates("MultiPolygon (((0.5 1.5, 2.5 3.5)), ((4.5 5.5)))"),
            json!([[[[0.5, 1.5], [2.5, 3.5]]], [[[4.5, 5.5]]]])
        );
        assert!(parse("oval (roughly)").unwrap().is_none());
        assert!(parse("POLYGON ((0 1, 2").is_err());
    }
}
