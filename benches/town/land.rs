//! A made-up register, in both formats.

use std::f64::consts::TAU;

use crate::support::{Value, json};

const CORNERS: u32 = 16;
const PLOTS_PER_ROW: usize = 320;
const KINDS: [&str; 8] =
    ["Park", "Meadow", "Green", "Common", "Square", "Playing Field", "Garden", "Allée"];
const SYLLABLES: &str = "ash bar cam dor el fen gar hol ing kel lin mar nor oak pen quin ros sut \
    thorn ul ver wick yar zell by ton ham ley ford worth é stow";

pub struct Plot {
    pub number: usize,
    pub name: String,
    pub kind: &'static str,
    pub lon: f64,
    pub lat: f64,
    /// In degrees.
    radius: f64,
}

impl Plot {
    pub fn sample(number: usize) -> Self {
        let syllables = Vec::from_iter(SYLLABLES.split(' '));
        let word = (0..fastrand::u8(2..=4)).map(|_| *fastrand::choice(&syllables).unwrap());
        let kind = fastrand::choice(KINDS).unwrap();
        Self {
            number,
            name: format!("{} {kind}", String::from_iter(word)),
            kind,
            lon: 11.0 + (number % PLOTS_PER_ROW) as f64 * 0.002,
            lat: 51.0 + (number / PLOTS_PER_ROW) as f64 * 0.002,
            radius: 0.0001 + fastrand::f64() * 0.0009,
        }
    }

    fn outline(&self) -> Value {
        let corner = |nth: u32| {
            let (sine, cosine) = (TAU * f64::from(nth % CORNERS) / f64::from(CORNERS)).sin_cos();
            [self.lon + self.radius * cosine, self.lat + self.radius * sine]
        };
        json!({"type": "Polygon", "coordinates": [Vec::from_iter((0..=CORNERS).map(corner))]})
    }
}

/// With no ids and no areas, which leaves the most work.
pub fn geojson(plots: &[Plot]) -> String {
    let feature = |plot: &Plot| {
        let properties = json!({
            "name": plot.name,
            "kind": plot.kind,
            "ward": plot.number % 40,
            "address": format!("{} Sample Street", plot.number),
            "owner": "Sample town",
        });
        json!({"type": "Feature", "properties": properties, "geometry": plot.outline()}).to_string()
    };
    let features = Vec::from_iter(plots.iter().map(feature)).join(",\n");
    format!(r#"{{"type": "FeatureCollection", "features": [{features}]}}"#)
}

/// With semicolons and decimal commas.
pub fn csv(plots: &[Plot]) -> String {
    let row = |Plot { number, name, kind, lon, lat, radius }: &Plot| {
        let (area, ward) = (radius * radius * 2.4e10, number % 40);
        format!("{number};{name};{area:.2};{lon:.6};{lat:.6};{kind};{ward}\n").replace('.', ",")
    };
    format!("id;name;area;lon;lat;kind;ward\n{}", String::from_iter(plots.iter().map(row)))
}
