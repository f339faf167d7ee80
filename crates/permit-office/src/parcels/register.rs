//! Reads a town's GeoJSON file into parcels.

use std::{
    collections::{BTreeSet, HashMap},
    fs::File,
    io::Read,
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use geo::{
    Centroid, Coord, CoordsIter, GeodesicArea, LineString, MultiPolygon, Orient, Polygon,
    orient::Direction,
};
use geojson::{Feature, FeatureCollection, GeometryValue, JsonObject, JsonValue, PolygonType};
use lasthop_serve::tokens::sha256_hex;

use super::Parcel;

const LARGEST_FILE_MIB: u64 = 256;
const SKIPS_LISTED: usize = 10;

pub struct Register {
    pub(super) entries: Vec<Entry>,
    pub(super) notes: Vec<String>,
}

pub(super) struct Entry {
    pub parcel: Parcel,
    pub geometry: String,
    pub attributes: String,
}

impl Register {
    pub fn read(path: &Path, name_property: Option<&str>) -> Result<Self> {
        read_text(path)
            .and_then(|text| Self::parse(&text, name_property))
            .with_context(|| format!("cannot import {}", path.display()))
    }

    pub fn parse(text: &str, name_property: Option<&str>) -> Result<Self> {
        let collection: FeatureCollection =
            serde_json::from_str(text.trim_start_matches('\u{feff}'))
                .context("it is not a GeoJSON FeatureCollection")?;
        let mut notes = Vec::new();
        let wanted = name_property.unwrap_or("name");
        if !collection.features.iter().any(|feature| property(feature, wanted).is_some()) {
            let advice = format!(
                "no feature has a property `{wanted}`: give --name one of {}",
                properties(&collection)
            );
            ensure!(name_property.is_none() || collection.features.is_empty(), advice);
            notes.push(advice);
        }

        let (mut entries, mut skipped, mut repeats) = (Vec::new(), Vec::new(), HashMap::new());
        for (number, feature) in (1..).zip(collection.features) {
            let shape = shape(&feature).with_context(|| format!("feature {number}"))?;
            match Entry::new(feature, &shape, wanted, &mut repeats) {
                Some(entry) => entries.push(entry),
                None => skipped.push(number.to_string()),
            }
        }
        ensure!(!entries.is_empty(), "it has no Polygon or MultiPolygon with an area");
        if !skipped.is_empty() {
            let more = if skipped.len() > SKIPS_LISTED { ", ..." } else { "" };
            let listed = skipped[..skipped.len().min(SKIPS_LISTED)].join(", ");
            notes.push(format!(
                "{} skipped, having no polygon with an area: feature {listed}{more}",
                skipped.len()
            ));
        }
        Ok(Self { entries, notes })
    }

    pub fn parcels(&self) -> impl Iterator<Item = &Parcel> {
        self.entries.iter().map(|entry| &entry.parcel)
    }
}

impl Parcel {
    const UNNAMED: &str = "Unnamed parcel";

    pub fn is_named(&self) -> bool {
        !self.name.starts_with(Self::UNNAMED)
    }
}

impl Entry {
    fn new(
        feature: Feature,
        shape: &MultiPolygon,
        name_key: &str,
        repeats: &mut HashMap<String, u32>,
    ) -> Option<Self> {
        // Many files wind their rings the wrong way, which would measure the rest of the globe.
        let area_m2 = shape.orient(Direction::Default).geodesic_area_signed().abs().round() as i64;
        let centre = shape.centroid().filter(|_| area_m2 > 0)?;
        let parcel_id = id_of(shape, repeats);
        let name = match property(&feature, name_key) {
            Some(JsonValue::String(name)) => name.split_whitespace().collect::<Vec<_>>().join(" "),
            Some(JsonValue::Number(number)) => number.to_string(),
            _ => String::new(),
        };
        let name = if name.is_empty() { format!("{} {parcel_id}", Parcel::UNNAMED) } else { name };
        let rounded = |degrees: f64| (degrees * 1e6).round() / 1e6;
        Some(Self {
            parcel: Parcel {
                parcel_id,
                name,
                area_m2,
                lon: rounded(centre.x()),
                lat: rounded(centre.y()),
                attributes: Default::default(),
            },
            geometry: feature.geometry?.to_string(),
            attributes: JsonValue::Object(feature.properties.unwrap_or_default()).to_string(),
        })
    }
}

fn read_text(path: &Path) -> Result<String> {
    let limit = LARGEST_FILE_MIB << 20;
    let file = File::open(path)?;
    ensure!(
        file.metadata()?.len() <= limit,
        "it is over {LARGEST_FILE_MIB} MiB: split it, and import each part"
    );
    let mut bytes = Vec::new();
    file.take(limit).read_to_end(&mut bytes)?;
    String::from_utf8(bytes)
        .context("it is not UTF-8, as GeoJSON must be: save it again in that encoding")
}

fn property<'a>(feature: &'a Feature, wanted: &str) -> Option<&'a JsonValue> {
    let properties = feature.properties.as_ref()?;
    let in_any_case =
        || properties.iter().find(|(key, _)| key.trim().to_lowercase() == wanted.to_lowercase());
    properties.get(wanted).or_else(|| Some(in_any_case()?.1))
}

fn properties(collection: &FeatureCollection) -> String {
    let all = collection
        .features
        .iter()
        .flat_map(|feature| &feature.properties)
        .flat_map(JsonObject::keys);
    let names: BTreeSet<_> = all.map(String::as_str).collect();
    format!("[{}]", Vec::from_iter(names).join(", "))
}

/// The feature's polygons. Points and lines have none.
fn shape(feature: &Feature) -> Result<MultiPolygon> {
    fn polygons(geometry: &GeometryValue) -> Vec<&PolygonType> {
        match geometry {
            GeometryValue::Polygon { coordinates } => vec![coordinates],
            GeometryValue::MultiPolygon { coordinates } => coordinates.iter().collect(),
            GeometryValue::GeometryCollection { geometries } => {
                geometries.iter().flat_map(|part| polygons(&part.value)).collect()
            }
            _ => Vec::new(),
        }
    }

    let mut shape = Vec::new();
    for rings in feature.geometry.iter().flat_map(|geometry| polygons(&geometry.value)) {
        let ring = |positions: &Vec<geojson::Position>| {
            positions.iter().map(|at| degrees(at.as_slice())).collect()
        };
        let mut rings = rings.iter().map(ring).collect::<Result<Vec<LineString>>>()?.into_iter();
        shape.extend(rings.next().map(|outline| Polygon::new(outline, rings.collect())));
    }
    Ok(MultiPolygon(shape))
}

fn degrees(position: &[f64]) -> Result<Coord> {
    match *position {
        [x, y, ..] if x.abs() <= 180.0 && y.abs() <= 90.0 => Ok(Coord { x, y }),
        _ => bail!(
            "{position:?} is not a longitude and latitude in degrees. Convert the file to WGS 84: \
             ogr2ogr -s_srs EPSG:<its system> -t_srs EPSG:4326 new.geojson old.geojson"
        ),
    }
}

/// The shape is the one thing every register has, so it gives ids that survive a second import,
/// a renaming and a change of order.
fn id_of(shape: &MultiPolygon, repeats: &mut HashMap<String, u32>) -> String {
    let to_the_centimetre = |degrees: f64| (degrees * 1e7).round() as i64;
    let corners: BTreeSet<_> =
        shape.coords_iter().map(|at| [at.x, at.y].map(to_the_centimetre)).collect();
    let bytes: Vec<u8> = corners.into_iter().flatten().flat_map(i64::to_be_bytes).collect();
    let id = format!("p-{}", &sha256_hex(bytes)[..12]);
    match repeats.entry(id.clone()).and_modify(|seen| *seen += 1).or_insert(1) {
        1 => id,
        nth => format!("{id}-{nth}"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// At the equator, 0.001° is 111.32 m of longitude and 110.57 m of latitude.
    const SQUARE_M2: i64 = 12_309;

    fn square(west: f64, side: f64) -> Vec<[f64; 2]> {
        let (east, south, north) = (west + side, -side / 2.0, side / 2.0);
        vec![[west, south], [east, south], [east, north], [west, north], [west, south]]
    }

    fn file(features: &[(Value, Value)]) -> String {
        let feature = |(properties, geometry): &(Value, Value)| json!({"type": "Feature", "properties": properties, "geometry": geometry});
        json!({"type": "FeatureCollection", "features": features.iter().map(feature).collect::<Vec<_>>()}).to_string()
    }

    fn polygon(rings: &[Vec<[f64; 2]>]) -> Value {
        json!({"type": "Polygon", "coordinates": rings})
    }

    fn parcels(features: &[(Value, Value)]) -> Vec<Parcel> {
        Register::parse(&file(features), None).unwrap().parcels().cloned().collect()
    }

    fn error(text: &str, name: Option<&str>) -> String {
        format!("{:#}", Register::parse(text, name).err().unwrap())
    }

    #[test]
    fn area_and_id_do_not_depend_on_which_way_a_ring_winds() {
        let backwards = square(0.0, 0.001).into_iter().rev().collect();
        let [one, other] =
            [square(0.0, 0.001), backwards].map(|ring| parcels(&[(json!({}), polygon(&[ring]))]));
        assert_eq!((one[0].area_m2, other[0].area_m2), (SQUARE_M2, SQUARE_M2));
        assert_eq!(one[0].parcel_id, other[0].parcel_id);
    }

    #[test]
    fn holes_are_taken_away_and_parts_are_added() {
        let holed = polygon(&[square(0.0, 0.002), square(0.0005, 0.001)]);
        let parts = json!({"type": "MultiPolygon", "coordinates": [[square(0.0, 0.001)], [square(1.0, 0.001)]]});
        let found = parcels(&[(json!({}), holed), (json!({}), parts)]);
        assert_eq!((found[0].area_m2, found[1].area_m2), (3 * SQUARE_M2, 2 * SQUARE_M2));
    }

    #[test]
    fn missing_names_and_repeated_shapes_still_give_distinct_parcels() {
        let shape = || polygon(&[square(0.0, 0.001)]);
        let found =
            parcels(&[(json!({"NAME": " Mill\nCommon "}), shape()), (json!(null), shape())]);
        assert_eq!(found[0].name, "Mill Common");
        assert_eq!(found[1].parcel_id, format!("{}-2", found[0].parcel_id));
        assert!(found[0].is_named() && !found[1].is_named());
    }

    #[test]
    fn features_without_an_area_are_skipped_and_reported() {
        let text = file(&[
            (json!({"name": "a"}), json!({"type": "Point", "coordinates": [0, 0]})),
            (json!({"name": "b"}), polygon(&[square(0.0, 0.001)])),
            (json!({"name": "c"}), json!(null)),
            (json!({"name": "d"}), polygon(&[vec![]])),
        ]);
        let register = Register::parse(&format!("\u{feff}{text}"), None).unwrap();
        assert_eq!(register.parcels().count(), 1);
        assert_eq!(register.notes, ["3 skipped, having no polygon with an area: feature 1, 3, 4"]);
    }

    #[test]
    fn a_file_that_cannot_be_used_says_why() {
        let projected = file(&[(json!({"site": "a"}), polygon(&[square(770_000.0, 50.0)]))]);
        assert!(
            error(&projected, Some("site"))
                .contains("feature 1: [770000.0, -25.0] is not a longitude")
        );
        assert!(error(&projected, Some("title")).contains("give --name one of [site]"));
        assert!(error("name;area\n", None).contains("not a GeoJSON FeatureCollection"));
        assert!(error(&file(&[]), None).contains("no Polygon"));
    }
}
