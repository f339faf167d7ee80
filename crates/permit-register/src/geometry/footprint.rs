//! Whether two outlines share land, or only touch or share a sliver.

use std::sync::OnceLock;

use geo::{
    Area, BooleanOps, BoundingRect, Buffer, Coord, CoordsIter, LineString, LinesIter, MapCoords,
    MultiPolygon, Polygon,
};
use rstar::{AABB, RTree, primitives::Line};
use serde::Deserialize;

/// Sharing this much of the smaller parcel counts, however narrow that is.
const LEAST_SHARE: f64 = 0.1;
/// A smaller share counts if it is this large, and somewhere wider than a sliver.
const LEAST_SHARED_M2: f64 = 25.0;
const WIDEST_SLIVER_M: f64 = 2.0;
const METRES_PER_DEGREE: f64 = 111_195.0;
/// An outline with more corners gets an index of its edges.
const FEW_CORNERS: usize = 64;

type Ring = Vec<[f64; 2]>;
type Edge = Line<[f64; 2]>;

/// A stored outline, in degrees. Its holes wind against its outer rings.
pub struct Footprint {
    polygons: MultiPolygon,
    pub bounds: AABB<[f64; 2]>,
    square_degrees: f64,
    corners: usize,
    edge_index: OnceLock<Box<RTree<Edge>>>,
}

impl Footprint {
    /// From GeoJSON as the register stores it.
    pub fn read(geojson: &str) -> Option<Self> {
        #[derive(Deserialize)]
        struct Geometry<T> {
            coordinates: T,
        }
        let parts: Vec<Vec<Ring>> = match serde_json::from_str(geojson) {
            Ok(Geometry { coordinates: only }) => vec![only],
            Err(_) => serde_json::from_str::<Geometry<_>>(geojson).ok()?.coordinates,
        };
        let polygon = |rings: &Vec<Ring>| {
            let mut rings = rings.iter().map(|ring| LineString::from_iter(ring.iter().copied()));
            Some(Polygon::new(rings.next()?, rings.collect()))
        };
        let mut polygons = Vec::with_capacity(parts.len());
        polygons.extend(parts.iter().filter_map(polygon));
        let polygons = MultiPolygon(polygons);
        let bounds = polygons.bounding_rect()?;
        Some(Self {
            bounds: AABB::from_corners(bounds.min().into(), bounds.max().into()),
            square_degrees: polygons.unsigned_area(),
            corners: polygons.coords_count(),
            polygons,
            edge_index: OnceLock::new(),
        })
    }

    pub fn shares_land_with(&self, other: &Self) -> bool {
        let (one, two) = (&self.bounds, &other.bounds);
        let [west, south] = [0, 1].map(|axis| one.lower()[axis].max(two.lower()[axis]));
        let [east, north] = [0, 1].map(|axis| one.upper()[axis].min(two.upper()[axis]));
        if east <= west || north <= south {
            return false;
        }
        let shared = self.square_degrees_shared(other, [west, east], south);
        if shared > LEAST_SHARE * self.square_degrees.min(other.square_degrees) {
            return true;
        }
        let in_metres = |at: Coord| Coord {
            x: (at.x - west) * METRES_PER_DEGREE * south.to_radians().cos(),
            y: (at.y - south) * METRES_PER_DEGREE,
        };
        let size = in_metres(Coord { x: east, y: north });
        let shared_m2 = shared * METRES_PER_DEGREE.powi(2) * south.to_radians().cos();
        if shared_m2 < LEAST_SHARED_M2 || size.x.min(size.y) <= WIDEST_SLIVER_M {
            return false;
        }
        let [one, two] = [self, other].map(|it| it.polygons.map_coords(in_metres));
        one.intersection(&two).buffer(-WIDEST_SLIVER_M / 2.0).unsigned_area() > 0.0
    }

    /// An outline is the signed sum of the trapezoids under its edges, so what two share is the
    /// signed sum of what their trapezoids share. Unlike clipping, this builds no shapes, and most
    /// pairs in a register are neighbours that need nothing more.
    fn square_degrees_shared(&self, other: &Self, [west, east]: [f64; 2], base: f64) -> f64 {
        let (few, many) = if self.corners <= other.corners { (self, other) } else { (other, self) };
        let reaches = |edge: &Edge| {
            edge.from[0].max(edge.to[0]) > west && edge.from[0].min(edge.to[0]) < east
        };
        let edges = Vec::from_iter(few.edges().filter(reaches));
        let mut sum = 0.0;
        for run in edges.chunks(FEW_CORNERS) {
            let others = if many.corners <= FEW_CORNERS {
                Vec::from_iter(many.edges().filter(reaches))
            } else {
                many.edges_in_the_strip_of(run)
            };
            for edge in run {
                for other in &others {
                    sum += under_both(edge, other, base);
                }
            }
        }
        f64::abs(sum)
    }

    /// The edges that lie due north or south of any part of the run.
    fn edges_in_the_strip_of(&self, run: &[Edge]) -> Vec<Edge> {
        let index = self.edge_index.get_or_init(|| RTree::bulk_load(self.edges().collect()).into());
        let longitudes = || run.iter().flat_map(|edge| [edge.from[0], edge.to[0]]);
        let (west, east) =
            (longitudes().fold(180.0, f64::min), longitudes().fold(-180.0, f64::max));
        let strip = AABB::from_corners([west, -90.0], [east, 90.0]);
        index.locate_in_envelope_intersecting(strip).copied().collect()
    }

    fn edges(&self) -> impl Iterator<Item = Edge> {
        self.polygons.lines_iter().map(|line| Edge::new(line.start.into(), line.end.into()))
    }
}

/// The area between `base` and the lower of two edges, negative if they run opposite ways.
fn under_both(one: &Edge, other: &Edge, base: f64) -> f64 {
    let west = one.from[0].min(one.to[0]).max(other.from[0].min(other.to[0]));
    let east = one.from[0].max(one.to[0]).min(other.from[0].max(other.to[0]));
    if east <= west {
        return 0.0;
    }
    let height = |Edge { from, to }: &Edge, x: f64| {
        from[1] - base + (to[1] - from[1]) * (x - from[0]) / (to[0] - from[0])
    };
    let (at_west, at_east) = (height(one, west), height(one, east));
    let (west_gap, east_gap) = (at_west - height(other, west), at_east - height(other, east));
    // By how much the first edge lies above the second, on average. If they cross, it is a triangle.
    let above = if west_gap * east_gap < 0.0 {
        west_gap.max(east_gap).powi(2) / (west_gap - east_gap).abs() / 2.0
    } else {
        (west_gap + east_gap).max(0.0) / 2.0
    };
    let area = ((at_west + at_east) / 2.0 - above) * (east - west);
    if (one.from[0] < one.to[0]) == (other.from[0] < other.to[0]) { area } else { -area }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use serde_json::json;

    use super::*;

    /// From rings in metres, turned so that no edge runs along a bounding box.
    fn footprint(rings: &[Ring]) -> Footprint {
        let degrees = |[x, y]: [f64; 2]| {
            [0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y].map(|it| it / METRES_PER_DEGREE)
        };
        let rings =
            Vec::from_iter(rings.iter().map(|it| Vec::from_iter(it.iter().copied().map(degrees))));
        Footprint::read(&json!({"type": "Polygon", "coordinates": rings}).to_string()).unwrap()
    }

    fn rectangle([w, s, e, n]: [f64; 4]) -> Ring {
        vec![[w, s], [e, s], [e, n], [w, n]]
    }

    #[test]
    fn slivers_holes_and_borders_are_not_shared_land() {
        let pond = rectangle([100.0, 100.0, 200.0, 200.0]).into_iter().rev().collect();
        let park = footprint(&[rectangle([0.0, 0.0, 1000.0, 1000.0]), pond]);
        for (sides, expected) in [
            ([0.0, 0.0, 1000.0, 1000.0], true),
            ([500.0, 500.0, 501.0, 501.0], true),
            ([997.0, 0.0, 2000.0, 1000.0], true),
            ([999.0, 0.0, 1001.0, 50.0], true),
            ([998.5, 0.0, 2000.0, 1000.0], false),
            ([1000.0, 0.0, 2000.0, 1000.0], false),
            ([996.0, 996.0, 2000.0, 2000.0], false),
            ([100.0, 100.0, 200.0, 200.0], false),
        ] {
            let other = footprint(&[rectangle(sides)]);
            assert_eq!(
                [park.shares_land_with(&other), other.shares_land_with(&park)],
                [expected; 2],
                "{sides:?}"
            );
        }
    }

    #[test]
    fn the_shared_area_is_what_clipping_gives() {
        let star = |corners: u32, east: f64| {
            let corner = |nth: u32| {
                let (sine, cosine) = (TAU * f64::from(nth) / f64::from(corners)).sin_cos();
                let radius = f64::from(300 + nth * 7919 % 700);
                [east + radius * cosine, radius * sine]
            };
            footprint(&[(0..corners).map(corner).collect()])
        };
        for (corners, east) in [(5, 0.0), (17, 300.0), (40, -700.0), (300, 450.0)] {
            let (one, other) = (star(23, 0.0), star(corners, east));
            let clipped = one.polygons.intersection(&other.polygons).unsigned_area();
            let summed = one.square_degrees_shared(&other, [-1.0, 1.0], 0.0);
            assert!((summed / clipped - 1.0).abs() < 1e-6, "{summed} and {clipped}");
        }
    }
}
