//! `parcels import`, on sample registers of a town that does not exist.

use std::fs;

use tempfile::TempDir;

use crate::support::*;

const OFFICE: &str = env!("CARGO_BIN_EXE_permit-office");
const PLAIN: &str = "id,name,area,lon,lat,kind
7,Café Green,12500.4,10.5,51.25,park
8,\"Mill Common, North\",1250000,10.75,51.5,meadow
9,Well Yard,820,-0.125,51.75,square
";

/// An office with an empty register, which need not be serving.
struct Registry(Service);

impl Registry {
    async fn new() -> Self {
        let service =
            Service::new(service::Program::Office, Mode::InProcess, Default::default()).await;
        fs::write(service.folder.path().join("catalogue.toml"), permit_office::SAMPLE_CATALOGUE)
            .unwrap();
        service.configure("catalogue = 'catalogue.toml'\npayments.provider = 'sandbox'");
        Self(service)
    }

    async fn try_import(&self, file: impl AsRef<[u8]>, flags: &[&str]) -> Output {
        self.0.import(file, flags).await
    }

    /// Gives the report.
    async fn import(&self, file: impl AsRef<[u8]>, flags: &[&str]) -> String {
        let output = self.try_import(file, flags).await;
        assert!(output.succeeded, "{output:?}");
        output.stdout
    }

    async fn list(&self) -> Value {
        serde_json::from_str(&self.0.cli(&["parcels", "list", "--json"]).await.stdout).unwrap()
    }

    async fn id_of(&self, name: &str) -> Value {
        let list = self.list().await;
        let mut named = list.as_array().unwrap().iter().filter(|parcel| parcel["name"] == name);
        named.next().unwrap()["parcel_id"].clone()
    }
}

fn collection(features: &[(Value, Value)]) -> Value {
    let feature = |(properties, geometry): &(Value, Value)| json!({"type": "Feature", "properties": properties, "geometry": geometry});
    json!({"type": "FeatureCollection", "features": Vec::from_iter(features.iter().map(feature))})
}

fn point(x: f64, y: f64) -> Value {
    json!({"type": "Point", "coordinates": [x, y]})
}

/// On the equator, where a side of 0.001° gives 12,309 m².
fn square(west: f64, side: f64) -> Value {
    let east = west + side;
    json!({"type": "Polygon", "coordinates": [[[west, 0], [east, 0], [east, side], [west, side], [west, 0]]]})
}

#[tokio::test]
async fn importing_again_changes_nothing_and_keeps_the_ids() {
    let folder = TempDir::new().unwrap();
    let office = async |line: &str| {
        run(OFFICE, folder.path(), &Vec::from_iter(line.split(' '))).await.stdout
    };
    let import = async || office("parcels import sample-parcels.geojson").await;
    let reading = "name: \"name\"; id: none; area: the geometry; position: the geometry; \
        usable area: \"usable_m2\" in m²\n";
    office("init .").await;

    assert_eq!(import().await, format!("8 parcels added, 0 changed, 0 unchanged\n{reading}"));
    let first = office("parcels list --json").await;
    assert_eq!(import().await, format!("0 parcels added, 0 changed, 8 unchanged\n{reading}"));

    assert_eq!(office("parcels list --json").await, first);
}

#[tokio::test]
async fn a_register_saved_in_another_way_gives_the_same_parcels() {
    let registry = Registry::new().await;
    registry.import(PLAIN, &[]).await;
    assert_eq!(
        registry.list().await,
        json!([
            {"parcel_id": "7", "name": "Café Green", "area_m2": 12_500, "lon": 10.5, "lat": 51.25},
            {"parcel_id": "8", "name": "Mill Common, North", "area_m2": 1_250_000, "lon": 10.75, "lat": 51.5},
            {"parcel_id": "9", "name": "Well Yard", "area_m2": 820, "lon": -0.125, "lat": 51.75},
        ])
    );

    let german = "\u{feff}sep=;\r\nGrünflächen, Stand 2027;;;;;\r\n;;;;;\r\n\
        Kennung;BEZEICHNUNG; Fläche in m² ;Längengrad;Breitengrad;kind\r\n\
        9;Well Yard;820;-0,125;51,75;square\r\n\r\n\
        7;Café  Green ;12.500;10,5;51,25;park\r\n\
        8;Mill Common, North;1.250.000;10,75;51,5;meadow\r\n\
        Summe;;1.263.320;;;\r\nQuelle: Beispielstadt\r\n";
    let french = "Nom\tSurface (ha)\tgeo_point_2d\tIdentifiant\tkind\r\
        Café Green\t1,25\t51.25, 10.5\t7\tpark\r\
        Mill Common, North\t125\t51.5, 10.75\t8\tmeadow\r\
        Well Yard\t0,082\t51.75, -0.125\t9\tsquare\r\t126,332\t\t\t";
    let spanish = "Código|Nombre|Superficie|WKT|kind\n\
        7|Café Green|12 500 m²|POINT (10.5 51.25)|park\n\
        8|Mill Common, North|125 ha|POINT (10.75 51.5)|meadow\n\
        9|Well Yard|820|POINT (-0.125 51.75)|square";
    let points = collection(&[
        (
            json!({"ID": 7.0, "Name": "Café Green", "area_sqm": 12500, "kind": "park"}),
            point(10.5, 51.25),
        ),
        (
            json!({"ID": 8, "NAME": "Mill Common, North", "area_sqm": "1,250,000", "kind": "meadow"}),
            point(10.75, 51.5),
        ),
        (
            json!({"ID": "9", "name": "Well Yard", "area_sqm": 820, "kind": "square"}),
            point(-0.125, 51.75),
        ),
    ]);
    for file in [german, french, spanish, &points.to_string()] {
        assert_mentions(
            registry.import(file, &[]).await,
            "0 parcels added, 0 changed, 3 unchanged",
        );
    }
}

#[tokio::test]
async fn flags_name_the_encoding_and_the_columns_that_are_not_known() {
    let registry = Registry::new().await;
    let file = b"\"NO,N,4,0\",\"LIB\xC9,C,42\",\"TOT,N,31,15\",OST,NORD\n4,Pin\xE8de,48860,\"3,5\",\"43,25\"";
    let encoding = ["--encoding", "windows-1252"];
    assert_mentions(registry.try_import(file, &[]).await.stderr, "--encoding");
    assert_mentions(
        registry.try_import(file, &encoding).await.stderr,
        r#"give --area one of ["NO", "LIBÉ", "TOT", "OST", "NORD"]"#,
    );

    let columns = "--id no --name libe --area TOT,N,31,15 --lon ost --lat nord".split(' ');
    registry.import(file, &Vec::from_iter(columns.chain(encoding))).await;

    assert_eq!(
        registry.list().await,
        json!([{"parcel_id": "4", "name": "Pinède", "area_m2": 48_860, "lon": 3.5, "lat": 43.25}])
    );
}

#[tokio::test]
async fn projected_coordinates_are_refused_unless_properties_in_degrees_stand_in() {
    let registry = Registry::new().await;
    let properties = json!({"name": "Well Yard", "area": 820, "x": 3.5, "y": 43.25});
    let undeclared = collection(&[(properties.clone(), point(768_188.5, 6_278_077.9))]);
    let mut declared = collection(&[(properties, point(12.0, 30.0))]);
    declared["crs"] = json!({"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::2154"}});
    let files = [undeclared.to_string(), declared.to_string()];

    for file in [&files[0], &files[1], "name,area,easting,northing\nWell Yard,820,381000,397000"] {
        assert_mentions(registry.try_import(file, &[]).await.stderr, "ogr2ogr -s_srs");
    }
    assert_eq!(registry.list().await, json!([]));

    for file in files {
        registry.import(file, &["--lon", "x", "--lat", "y"]).await;
        assert_eq!(each(&registry.list().await, "/lat"), json!([43.25]));
    }
}

#[tokio::test]
async fn a_fault_anywhere_stores_nothing_and_says_where_and_what_to_do() {
    let registry = Registry::new().await;
    let after_a_good_row = |row| format!("name;area;lon;lat\r\nGood;500;1;2\r\n\r\n{row}\r\n");
    let whole = collection(&[(json!({"name": "Good"}), square(0.0, 0.001))]).to_string();
    for (file, flags, message) in [
        (
            after_a_good_row("A;1.234;1;2"),
            "",
            r#"line 4: column "area": "1.234" could be 1234 or 1.234"#,
        ),
        (
            after_a_good_row("A;about 9;1;2"),
            "",
            r#"line 4: column "area": "about 9" is not a number"#,
        ),
        (after_a_good_row("A;-9;1;2"), "", "line 4: the area is -9 m²"),
        (after_a_good_row("A;9e99;1;2"), "", "which no parcel has"),
        (after_a_good_row("A;9;1;"), "", r#"line 4: only one of "lon" and "lat""#),
        (after_a_good_row("A;B;9;1;2"), "", "line 4: it has 5 cells, and the header has 4"),
        (after_a_good_row("\"A;9;1;2\r\nB;9;1;2"), "", "line 4: a quotation mark is never closed"),
        (PLAIN.into(), "--name=title", r#"no column "title": give --name one of ["id", "name","#),
        (PLAIN.into(), "--encoding=klingon", r#""klingon" is not an encoding"#),
        (whole[..whole.len() - 9].into(), "", "not a whole GeoJSON FeatureCollection"),
        ("name,area\n".into(), "", "it holds no parcels"),
        ("PK\x03\x04".into(), "", "save it as CSV"),
        (String::new(), "", "it is empty"),
    ] {
        let output = registry.try_import(file, &Vec::from_iter(flags.split_whitespace())).await;
        assert!(!output.succeeded, "{output:?}");
        assert_mentions(output.stderr, message);
    }
    assert_eq!(registry.list().await, json!([]));
}

#[tokio::test]
async fn a_file_over_the_limit_is_refused() {
    let registry = Registry::new().await;
    let huge = fs::File::create(registry.0.folder.path().join("huge.csv")).unwrap();
    huge.set_len((256 << 20) + 1).unwrap();
    assert_mentions(
        registry.0.cli(&["parcels", "import", "huge.csv"]).await.stderr,
        "over 256 MiB",
    );
}

#[tokio::test]
async fn the_report_tells_what_was_skipped_and_a_dry_run_tells_the_same() {
    let registry = Registry::new().await;
    let file = format!("name,area\nA,10\n,25\nA,10\n{}Total,35", "B,n/a\n".repeat(500));
    let report = "2 parcels added, 0 changed, 0 unchanged, 502 skipped
1 skipped, being a total: line 505
1 without a name: line 3
1 skipped, being the same as an earlier one: line 4
500 skipped, having no area: line 5, line 6, line 7, line 8, line 9, line 10, line 11, line 12, line 13, line 14, ...
name: \"name\"; id: none; area: \"area\" in m²; position: none
";

    let rehearsed = registry.import(&file, &["--dry-run"]).await;
    assert_eq!(rehearsed, format!("{report}a dry run: nothing was stored\n"));
    assert_eq!(registry.list().await, json!([]));

    assert_eq!(registry.import(&file, &[]).await, report);
    let list = registry.list().await;
    assert_eq!(list[1]["name"], format!("Unnamed parcel {}", text(&list[1]["parcel_id"])));
    assert_eq!(each(&list, "/lon"), json!([null, null]));
}

#[tokio::test]
async fn features_without_an_area_are_skipped_and_one_shape_may_be_two_parcels() {
    let registry = Registry::new().await;
    let file = collection(&[
        (json!({"name": "a"}), point(0.5, 0.5)),
        (json!({"NAME": " Mill\nCommon ", "Area": "North"}), square(0.0, 0.001)),
        (json!({"name": "c"}), json!(null)),
        (json!({"name": "d"}), json!({"type": "Polygon", "coordinates": [[]]})),
        (json!(null), square(0.0, 0.001)),
    ]);

    let report = registry.import(format!("\u{feff}{file}"), &[]).await;

    assert_mentions(report, "3 skipped, having no area: feature 1, feature 3, feature 4");
    let list = registry.list().await;
    assert_eq!(list[0]["name"], "Mill Common");
    assert_eq!(each(&list, "/area_m2"), json!([12_309, 12_309]));
}

#[tokio::test]
async fn missing_and_repeated_ids_give_the_same_parcels_in_any_order() {
    let mut rows = vec![",A,10,1,1".to_owned(), ",B,20,1,1".into(), "5,C,30,2,2".into()];
    // More than one statement takes.
    rows.extend((1..=70).map(|n| format!("5,Plot {n},40,3,{n}")));
    let mut lists = Vec::new();
    for _ in 0..2 {
        let registry = Registry::new().await;
        let report =
            registry.import(format!("id,name,area,lon,lat\n{}", rows.join("\n")), &[]).await;
        assert_mentions(report, "71 given a longer id");
        lists.push(registry.list().await);
        rows.reverse();
    }
    assert_eq!(lists[0].as_array().unwrap().len(), 73);
    assert_eq!(lists[0], lists[1]);
}

#[tokio::test]
async fn an_id_stays_with_the_land_when_it_is_renamed_or_redrawn() {
    let registry = Registry::new().await;
    let file = |name, side| collection(&[(json!({"name": name}), square(0.0, side))]).to_string();
    registry.import(file("Old Field", 0.001), &[]).await;
    let id = registry.id_of("Old Field").await;

    for edited in [file("New Field", 0.001), file("New Field", 0.002)] {
        assert_mentions(registry.import(edited, &[]).await, "0 parcels added, 1 changed");
        assert_eq!(registry.id_of("New Field").await, id);
    }
    assert_eq!(each(&registry.list().await, "/area_m2"), json!([49_236]));
}

#[tokio::test]
async fn an_id_stays_with_the_land_when_the_town_gives_its_number_to_other_land() {
    let registry = Registry::new().await;
    let import = async |rows| registry.import(format!("id,name,area,lon,lat\n{rows}"), &[]).await;
    import("1,A,10,1,1\n2,B,20,2,2").await;

    assert_mentions(import("1,Renamed,15,1.0001,1").await, "0 parcels added, 1 changed");
    assert_mentions(
        import("1,B,20,2,2\n2,Renamed,15,1.0001,1").await,
        "0 parcels added, 2 changed",
    );
    assert_mentions(import("1,Elsewhere,30,3,3").await, "1 parcels added, 0 changed");

    assert_eq!([registry.id_of("Renamed").await, registry.id_of("B").await], ["1", "2"]);
}

#[tokio::test]
async fn a_booked_parcel_outlives_a_register_that_lacks_it() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let meadow = assistant.parcel("Riverside Meadow").await;
    assistant.apply().await;

    assert_mentions(office.import(PLAIN, &[]).await.stdout, "8 kept as they were");

    assert_eq!(assistant.parcel("Riverside Meadow").await, meadow);
}

#[tokio::test]
async fn a_number_that_another_list_uses_too_takes_over_no_parcel() {
    let registry = Registry::new().await;
    registry.import("id,name,area\n1,North Park,20000", &[]).await;

    registry.import("id,name,area\n1,Cemetery,500", &[]).await;
    let renumbered = registry.import("id,name,area\n2,North Park,20001", &[]).await;

    assert_eq!(each(&registry.list().await, "/area_m2"), json!([500, 20_000, 20_001]));
    assert_mentions(renumbered, "has the same name: line 2 and 1");
}

#[tokio::test]
async fn a_list_without_coordinates_keeps_the_known_ones() {
    let registry = Registry::new().await;
    registry.import(PLAIN, &[]).await;

    registry.import("id,name,area\n7,Café Green,13000", &[]).await;

    let parcel = registry.list().await[0].take();
    assert_eq!([&parcel["area_m2"], &parcel["lon"]], [&json!(13_000), &json!(10.5)]);
}

#[tokio::test]
async fn a_total_is_known_by_its_sum_and_a_byte_order_mark_outranks_the_flag() {
    let registry = Registry::new().await;
    let file = "\u{feff}district;name;area\nSomme;Pré A;200\nOise;Pré B;300\n;Gesamtfläche;500";

    registry.import(file, &["--encoding", "windows-1252"]).await;

    assert_eq!(each(&registry.list().await, "/name"), json!(["Pré A", "Pré B"]));
}

#[tokio::test]
async fn a_stray_quotation_mark_or_an_unknown_unit_is_refused() {
    let registry = Registry::new().await;
    let swallowing = "name,area,notes\nA,200,\"big\nB,300,x\nC,400,6\" pipe\nD,500,y";
    assert_mentions(registry.try_import(swallowing, &[]).await.stderr, "never closed");
    for header in ["Area (sq yd)", "GISACRES"] {
        let refused =
            registry.try_import(format!("name,{header}\nA,12.5"), &["--area", header]).await;
        assert_mentions(refused.stderr, "is not known");
    }
}
