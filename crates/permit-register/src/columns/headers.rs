//! What a header says about its column, in English, German, French or Spanish.

use anyhow::{Context, Result};

use super::flags::ColumnFlags;
use crate::{
    table::{Column, numbers::Unit},
    text::{quoted, searchable},
};

// Headers as `key` gives them, the likeliest first. Row numbers such as `fid` and `objectid` are no
// ids: the next export changes them.
pub const NAMES: &str = "name sitename parcelname parkname placename propertyname assetname title site \
    park bezeichnung anlagenname objektname nom nomdusite nomsite nomduparc libelle designation \
    denomination intitule nombre denominacion";
pub const IDS: &str = "parcelid id siteid parkid assetid parcelnumber parcelno ref reference siteref uprn \
    apn identifier uuid globalid kennung kennzeichen flurstuckskennzeichen objektnummer identifiant \
    idu dossier identificador referencia referenciacatastral codigo";
const AREAS: &str = "area parcelarea sitearea totalarea landarea size flache flaeche grosse groesse \
    flachengrosse amtlicheflache surface superficie surfacetotale contenance extension";
const USABLE_AREAS: &str = "usable usablearea nutzflache nutzflaeche nutzbareflache surfaceutile \
    superficieutil";
/// Words of a header, in the order in which an address has them.
const WHEREABOUTS: &str = "housenumber hausnummer address addr adresse anschrift direccion street \
    streetname road strasse rue voie calle postcode zip plz codepostal district ward neighbourhood \
    neighborhood quarter borough locality suburb stadtteil ortsteil bezirk stadtbezirk quartier \
    arrondissement barrio distrito";
/// Words of a header that has a number or someone's contact, and no place's name.
const NOT_WHEREABOUTS: &str = "id code email mail web url ip owner contact type class";
pub const LONGITUDES: &str = "lon lng long longitude langengrad laengengrad longitud x xcoord \
    xcoordinate coordx pointx xwgs84 easting eastings rechtswert";
pub const LATITUDES: &str = "lat latitude breitengrad latitud y ycoord ycoordinate coordy pointy ywgs84 \
    northing northings hochwert";
pub const PAIRS: &str = "latlon latlng latlong latitudelongitude lonlat lnglat longlat longitudelatitude \
    geopoint2d geopoint coordinates coords koordinaten coordonnees coordonneesgps coordenadas gps \
    position location";
const SHAPES: &str = "wkt geometry geom thegeom geoshape geometrie geometria";
const HEADERS_LISTED: usize = 40;

pub struct Headers<'a> {
    written: &'a [String],
    keys: Vec<String>,
}

impl<'a> Headers<'a> {
    pub fn new(written: &'a [String]) -> Self {
        Self { written, keys: written.iter().map(|header| key(header)).collect() }
    }

    fn with_key(&self, wanted: &str) -> Option<Column> {
        let indices = Vec::from_iter((0..self.keys.len()).filter(|at| self.keys[*at] == wanted));
        Some(Column { header: self.written[*indices.first()?].clone(), indices })
    }

    pub fn known(&self, keys: &'static str) -> impl Iterator<Item = Column> {
        keys.split(' ').filter_map(|key| self.with_key(key))
    }

    /// The columns that may hold the area. Square metres come first, being the most exact.
    pub fn areas(&self) -> impl Iterator<Item = Column> {
        let rank = |header: &str| match split_unit(header) {
            (rest, Some(unit)) if rest.is_empty() || is_among(&rest, AREAS) => Some(unit.in_m2),
            (rest, None) if is_among(&rest, AREAS) => Some(f64::MAX),
            _ => None,
        };
        let ranks = self.written.iter().map(|header| rank(header)).zip(&self.keys);
        let mut ranked = Vec::from_iter(ranks.filter_map(|(rank, key)| Some((rank?, key))));
        ranked.sort_by(|one, other| one.0.total_cmp(&other.0));
        ranked.into_iter().filter_map(|(_, key)| self.with_key(key))
    }

    /// The column with the area that shared permits may take, and its unit.
    pub fn usable_area(&self) -> Option<(Column, Option<Unit>)> {
        self.written.iter().find_map(|header| {
            let (rest, unit) = split_unit(header);
            Some((self.with_key(&key(header)).filter(|_| is_among(&rest, USABLE_AREAS))?, unit))
        })
    }

    fn named(&self, typed: &str) -> Option<Column> {
        let header = without_dbase_type(typed.trim());
        let exact = self.written.iter().position(|written| written == header);
        let alike = self.with_key(&key(header)).filter(|_| !key(header).is_empty());
        let Some(exact) = exact else { return alike };
        let others = alike.into_iter().flat_map(|column| column.indices).filter(|at| *at != exact);
        Some(Column { header: header.into(), indices: [exact].into_iter().chain(others).collect() })
    }

    pub fn flagged(&self, flag: &str, typed: &Option<String>) -> Result<Option<Column>> {
        let column = |typed: &str| {
            self.named(typed).with_context(|| {
                format!("it has no column {}: give {flag} one of {}", quoted(typed), self.listed())
            })
        };
        typed.as_deref().map(column).transpose()
    }

    pub fn listed(&self) -> String {
        let first = self.written.iter().take(HEADERS_LISTED).map(|header| quoted(header));
        let more = if self.written.len() > HEADERS_LISTED { ", ..." } else { "" };
        format!("[{}{more}]", Vec::from_iter(first).join(", "))
    }
}

/// How many of the columns that matter these headers would give.
pub fn count_known(written: &[String], flags: &ColumnFlags) -> usize {
    let headers = Headers::new(written);
    let known = [NAMES, IDS, LONGITUDES, LATITUDES, PAIRS, SHAPES].map(|keys| headers.known(keys));
    let known = known.into_iter().filter_map(|mut columns| columns.next());
    let flagged = [&flags.name, &flags.id, &flags.area, &flags.lon, &flags.lat];
    let flagged = flagged.into_iter().flatten().filter_map(|typed| headers.named(typed));
    known.chain(flagged).chain(headers.areas().next()).count()
}

/// The likeliest place of the area, by the headers alone.
pub fn area_index(written: &[String], flags: &ColumnFlags) -> Option<usize> {
    let headers = Headers::new(written);
    let flagged = flags.area.as_ref().and_then(|typed| headers.named(typed));
    flagged.or_else(|| headers.areas().next())?.indices.first().copied()
}

/// For a column with an address or a district, a number by which to order it among the others.
pub fn whereabouts_rank(header: &str) -> Option<usize> {
    let (plain, joined) = (searchable(header), key(header));
    let rank = |word: &str| WHEREABOUTS.split(' ').position(|known| known == word);
    let is_other = plain.split(' ').any(|word| is_among(word, NOT_WHEREABOUTS));
    rank(&joined).or_else(|| plain.rsplit(' ').find_map(rank).filter(|_| !is_other))
}

pub fn holds_shapes(header: &str) -> bool {
    is_among(&key(header), SHAPES)
}

/// LibreOffice saves a shapefile's table with headers such as `NOM,C,42` and `TOTALE,N,31,15`.
pub fn without_dbase_type(header: &str) -> &str {
    let Some((name, kind)) = header.split_once(',') else { return header };
    let sizes = kind.strip_prefix(['C', 'N', 'F', 'D', 'L', 'M']);
    let is_type = sizes.is_some_and(|sizes| sizes.chars().all(|c| c == ',' || c.is_ascii_digit()));
    if is_type { name } else { header }
}

/// The same for `Site name`, `SITE_NAME` and `siteName`.
pub fn key(header: &str) -> String {
    searchable(header).replace(' ', "")
}

fn is_among(key: &str, keys: &str) -> bool {
    keys.split(' ').any(|known| known == key)
}

/// `Fläche in ha` is `flache` in hectares.
pub fn split_unit(header: &str) -> (String, Option<Unit>) {
    let plain = searchable(header);
    let words = Vec::from_iter(plain.split(' '));
    for split in 0..words.len() {
        if let Some(unit) = Unit::named(&words[split..].concat()) {
            let rest = words[..split].iter().filter(|word| !["in", "en"].contains(word));
            return (rest.copied().collect(), Some(unit));
        }
    }
    let joined = words.concat();
    let run_together = AREAS
        .split(' ')
        .find_map(|area| Some((area.to_owned(), Some(Unit::named(joined.strip_prefix(area)?)?))));
    run_together.unwrap_or((joined, None))
}
