//! Which column holds what: by the operator's flags, or else by its header.

use anyhow::{Context, Result, bail, ensure};

use super::{
    numbers::{self, Unit},
    searchable,
    table::{Column, Table, quoted},
};

// Headers as `key` gives them, the likeliest first. Row numbers such as `fid` and `objectid` are no
// ids: the next export changes them.
const NAMES: &str = "name sitename parcelname parkname placename propertyname assetname title site \
    park bezeichnung anlagenname objektname nom nomdusite nomsite nomduparc libelle designation \
    denomination intitule nombre denominacion";
const IDS: &str = "parcelid id siteid parkid assetid parcelnumber parcelno ref reference siteref uprn \
    apn identifier uuid globalid kennung kennzeichen flurstuckskennzeichen objektnummer identifiant \
    idu dossier identificador referencia referenciacatastral codigo";
const AREAS: &str = "area parcelarea sitearea totalarea landarea size flache flaeche grosse groesse \
    flachengrosse amtlicheflache surface superficie surfacetotale contenance extension";
const LONGITUDES: &str = "lon lng long longitude langengrad laengengrad longitud x xcoord \
    xcoordinate coordx pointx xwgs84 easting eastings rechtswert";
const LATITUDES: &str = "lat latitude breitengrad latitud y ycoord ycoordinate coordy pointy ywgs84 \
    northing northings hochwert";
const PAIRS: &str = "latlon latlng latlong latitudelongitude lonlat lnglat longlat longitudelatitude \
    geopoint2d geopoint coordinates coords koordinaten coordonnees coordonneesgps coordenadas gps \
    position location";
const SHAPES: &str = "wkt geometry geom thegeom geoshape geometrie geometria";
const HEADERS_LISTED: usize = 40;

/// Each takes a header, in any letter case.
#[derive(Default, clap::Args)]
pub struct ColumnFlags {
    /// The column or property with each parcel's name
    #[arg(long, value_name = "COL")]
    pub name: Option<String>,
    /// The one with the register's own ids
    #[arg(long, value_name = "COL")]
    pub id: Option<String>,
    /// The one with the area, in m² unless its header names another unit
    #[arg(long, value_name = "COL")]
    pub area: Option<String>,
    /// The one with the longitude, in degrees
    #[arg(long, value_name = "COL", requires = "lat")]
    pub lon: Option<String>,
    /// The one with the latitude. Give --lon the same one if it holds "lat, lon"
    #[arg(long, value_name = "COL", requires = "lon")]
    pub lat: Option<String>,
}

pub struct Columns {
    pub name: Option<Column>,
    pub id: Option<Column>,
    pub area: Option<Area>,
    pub position: Option<Position>,
}

pub struct Area {
    pub column: Column,
    pub unit: Unit,
    /// Only if the operator named it. A GIS's own figure is often in its projection's units.
    pub overrides_outlines: bool,
}

pub enum Position {
    Apart { lon: Column, lat: Column },
    Together { column: Column, lon_first: bool },
}

impl Columns {
    pub fn find(table: &Table, flags: &ColumnFlags) -> Result<Self> {
        let headers = Headers::new(&table.headers);
        let name = headers.flagged("--name", &flags.name)?.or_else(|| headers.known(NAMES).next());
        let id = headers.flagged("--id", &flags.id)?.or_else(|| headers.known(IDS).next());
        let area = find_area(table, &headers, flags)?;
        Ok(Self { name, id, area, position: find_position(table, &headers, flags)? })
    }

    /// The others are attributes.
    pub fn used_indices(&self) -> Vec<usize> {
        let mut used = Vec::from_iter(self.name.iter().chain(&self.id));
        used.extend(self.area.iter().map(|area| &area.column));
        match &self.position {
            Some(Position::Apart { lon, lat }) => used.extend([lon, lat]),
            Some(Position::Together { column, .. }) => used.push(column),
            None => {}
        }
        used.into_iter().flat_map(|column| column.indices.clone()).collect()
    }

    pub fn describe(&self, table: &Table) -> String {
        let of = |column: &Column| quoted(&column.header);
        let has_shapes = !table.rows.shapes().is_empty();
        let name = self.name.as_ref().map_or_else(
            || format!("none (give --name one of {})", Headers::new(&table.headers).listed()),
            of,
        );
        let id = self.id.as_ref().map_or("none".into(), of);
        let area = self.area.as_ref().map_or("the geometry".into(), |area| {
            format!("{} in {}", of(&area.column), area.unit.name)
        });
        let position = match &self.position {
            Some(Position::Apart { lon, lat }) => format!("{} and {}", of(lon), of(lat)),
            Some(Position::Together { column, lon_first }) => {
                format!("{} as {}", of(column), if *lon_first { "lon, lat" } else { "lat, lon" })
            }
            None if has_shapes => "the geometry".into(),
            None => "none".into(),
        };
        format!("name: {name}; id: {id}; area: {area}; position: {position}")
    }
}

fn find_area(table: &Table, headers: &Headers, flags: &ColumnFlags) -> Result<Option<Area>> {
    let area = |column: Column| Area {
        unit: split_unit(&column.header).1.unwrap_or(numbers::SQUARE_METRES),
        overrides_outlines: flags.area.is_some(),
        column,
    };
    if let Some(column) = headers.flagged("--area", &flags.area)? {
        let (key, unit) = split_unit(&column.header);
        let names_a_unit = column.header.contains(['(', '['])
            || key.ends_with("acres")
            || key.ends_with("hectares");
        ensure!(
            unit.is_some() || !names_a_unit,
            "the unit of {} is not known: end that header in m2, ha, km2, acres or sq ft, as a word of its own",
            quoted(&column.header)
        );
        return Ok(Some(area(column)));
    }
    let outlines = table.rows.shapes().iter().filter(|shape| shape.outline.is_some()).count();
    // In many registers "Area" is the district.
    let holds_numbers = |column: &Column| {
        let mut values = table.rows.iter().filter_map(|row| column.value(&row));
        values.any(numbers::is_area)
    };
    match headers.areas().find(holds_numbers) {
        _ if outlines == table.rows.count() => Ok(None),
        None if outlines == 0 => bail!(
            "it has no polygons, and no column is known to hold the area: give --area one of {}",
            headers.listed()
        ),
        found => Ok(found.map(area)),
    }
}

fn find_position(
    table: &Table,
    headers: &Headers,
    flags: &ColumnFlags,
) -> Result<Option<Position>> {
    let together = |column: Column| {
        let lon_first = ["lon", "lng"].iter().any(|lon| key(&column.header).starts_with(lon));
        Position::Together { column, lon_first }
    };
    let flagged = headers.flagged("--lon", &flags.lon)?.zip(headers.flagged("--lat", &flags.lat)?);
    if let Some((lon, lat)) = flagged {
        return Ok(Some(if lon == lat { together(lon) } else { Position::Apart { lon, lat } }));
    }
    if !table.rows.shapes().is_empty() {
        return Ok(None);
    }
    // "Location" is as often a street.
    let holds_pairs = |column: &Column| {
        let mut texts = table.rows.iter().filter_map(|row| column.text(&row));
        texts.next().is_some_and(|text| numbers::coordinate_pair(&text).is_some())
    };
    Ok(match headers.known(LONGITUDES).zip(headers.known(LATITUDES)).next() {
        Some((lon, lat)) => Some(Position::Apart { lon, lat }),
        None => headers.known(PAIRS).find(holds_pairs).map(together),
    })
}

struct Headers<'a> {
    written: &'a [String],
    keys: Vec<String>,
}

impl<'a> Headers<'a> {
    fn new(written: &'a [String]) -> Self {
        Self { written, keys: written.iter().map(|header| key(header)).collect() }
    }

    fn with_key(&self, wanted: &str) -> Option<Column> {
        let indices = Vec::from_iter((0..self.keys.len()).filter(|at| self.keys[*at] == wanted));
        Some(Column { header: self.written[*indices.first()?].clone(), indices })
    }

    fn known(&self, keys: &'static str) -> impl Iterator<Item = Column> {
        keys.split(' ').filter_map(|key| self.with_key(key))
    }

    /// Those in square metres first, which are the most exact.
    fn areas(&self) -> impl Iterator<Item = Column> {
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

    fn named(&self, typed: &str) -> Option<Column> {
        let header = without_dbase_type(typed.trim());
        let exact = self.written.iter().position(|written| written == header);
        let alike = self.with_key(&key(header)).filter(|_| !key(header).is_empty());
        let Some(exact) = exact else { return alike };
        let others = alike.into_iter().flat_map(|column| column.indices).filter(|at| *at != exact);
        Some(Column { header: header.into(), indices: [exact].into_iter().chain(others).collect() })
    }

    fn flagged(&self, flag: &str, typed: &Option<String>) -> Result<Option<Column>> {
        let column = |typed: &str| {
            self.named(typed).with_context(|| {
                format!("it has no column {}: give {flag} one of {}", quoted(typed), self.listed())
            })
        };
        typed.as_deref().map(column).transpose()
    }

    fn listed(&self) -> String {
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
fn key(header: &str) -> String {
    searchable(header).replace(' ', "")
}

fn is_among(key: &str, keys: &str) -> bool {
    keys.split(' ').any(|known| known == key)
}

/// `Fläche in ha` is `flache` in hectares.
fn split_unit(header: &str) -> (String, Option<Unit>) {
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
