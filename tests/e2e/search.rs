//! `search_location`, on sample parcels.

use std::fs;

use crate::support::*;

/// All far from the sample town's own. A thousandth of a degree of latitude is 111 m.
const SAMPLE_LAWNS: &str = "name,area,lon,lat,Surface type
Great Lawn,90000,20,60.010,turf
Middle Lawn,50000,20,60.002,grass
Little Lawn,500,20,60.001,grass
Lost Lawn,20000,,,grass
";

async fn office_with_lawns() -> Office {
    let office = Office::start().await;
    assert!(office.import(SAMPLE_LAWNS, &[]).await.succeeded);
    office
}

async fn find(assistant: &Assistant, arguments: Value) -> Value {
    assistant.succeed("search_location", arguments).await["locations"].take()
}

async fn names(assistant: &Assistant, arguments: Value) -> Value {
    each(&find(assistant, arguments).await, "/name")
}

#[tokio::test]
async fn search_ignores_case_and_accents_and_takes_no_wildcards() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    assert_eq!(names(&assistant, json!({"query": "garden CAFE"})).await, json!(["Café Garden"]));
    assert_eq!(names(&assistant, json!({"query": "", "limit": 1})).await, json!(["Mill Common"]));
    assert_eq!(names(&assistant, json!({"limit": 0})).await, json!([]));
    for query in ["%", "_", "' OR 1=1 --", "\0"] {
        assert_eq!(names(&assistant, json!({"query": query})).await, json!([]), "{query}");
    }
}

#[tokio::test]
async fn a_typo_is_forgiven_until_an_import_brings_that_very_name() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let named = async |query| names(&assistant, json!({"query": query})).await;
    for typed in ["Hill Common", "mill comon", "mill commmon", "mill cmomon", "millcommon"] {
        assert_eq!(named(typed).await, json!(["Mill Common"]), "{typed}");
    }
    assert_eq!(named("Hall Common").await, json!([]));

    office.import("name,area\nHill Common,10\nHill Common East,90\nPlot 112,5", &[]).await;

    assert_eq!(named("Hill Common").await, json!(["Hill Common", "Hill Common East"]));
    assert_eq!(named("Plot 113").await, json!([]));
}

#[tokio::test]
async fn size_and_distance_narrow_a_search() {
    let office = office_with_lawns().await;
    let assistant = office.assistant().await;

    let by_size = json!({"query": "lawn", "min_area_m2": 20_000, "max_area_m2": 50_000});
    assert_eq!(names(&assistant, by_size).await, json!(["Middle Lawn", "Lost Lawn"]));

    let nearest = find(&assistant, json!({"query": "lawn", "near_lon": 20, "near_lat": 60})).await;
    assert_eq!(each(&nearest, "/distance_m"), json!([111, 222, 1112, null]));

    let close_by = json!({"near_lon": 20, "near_lat": 60, "within_m": 222});
    assert_eq!(names(&assistant, close_by).await, json!(["Little Lawn", "Middle Lawn"]));
}

#[tokio::test]
async fn a_held_place_is_not_free_and_comes_after_those_that_are_eligible() {
    let office = office_with_lawns().await;
    let assistant = office.assistant().await;
    let neighbour = office.connect(Host::agreeing(), Era::Stateless, &office.neighbour).await;
    let festival = assistant.festival();
    neighbour.succeed("select_permit_type", festival.clone()).await;
    neighbour.succeed("commit_location", neighbour.parcel("Great Lawn").await).await;

    let day = &text(&festival["starts_at"])[..10];
    let is_free = async |from, until| {
        let [from, until] = [from, until].map(|time| format!("{day} {time}"));
        let search = json!({"query": "great", "free_from": from, "free_until": until});
        names(&assistant, search).await == json!(["Great Lawn"])
    };
    assert!(is_free("12:00", "14:00").await && is_free("22:00", "23:00").await);
    assert!(!is_free("21:59", "23:00").await);

    let lawns = async |limit| find(&assistant, json!({"query": "lawn", "limit": limit})).await;
    assert_eq!(each(&lawns(1).await, "/eligible"), json!([null]));
    assistant.succeed("select_permit_type", festival.clone()).await;
    let found = lawns(4).await;
    assert_eq!(
        each(&found, "/name"),
        json!(["Middle Lawn", "Lost Lawn", "Great Lawn", "Little Lawn"])
    );
    assert_eq!(each(&found, "/eligible"), json!([true, true, false, false]));
    assert_eq!(each(&lawns(1).await, "/name"), json!(["Middle Lawn"]));
}

#[tokio::test]
async fn the_other_columns_of_the_register_count_for_eligibility() {
    let mut office = office_with_lawns().await;
    let catalogue = office.folder.path().join("catalogue.toml");
    let barred = "min_area_m2 = 10000\nnot_on = { 'surface type' = 'turf' }";
    let sample = fs::read_to_string(&catalogue).unwrap();
    fs::write(catalogue, sample.replacen("min_area_m2 = 10000", barred, 1)).unwrap();
    office.restart().await;
    let assistant = office.assistant().await;
    assistant.succeed("select_permit_type", assistant.festival()).await;

    let found = find(&assistant, json!({"query": "lawn", "min_area_m2": 50_000})).await;

    assert_eq!(each(&found, "/name"), json!(["Middle Lawn", "Great Lawn"]));
    assert_eq!(each(&found, "/eligible"), json!([true, false]));
    let great = json!({"parcel_id": found[1]["parcel_id"]});
    assert_mentions(assistant.call("check_eligibility", great).await, "turf");
}

#[tokio::test]
async fn filters_that_make_no_sense_are_refused_with_every_reason() {
    let office = Office::start().await;
    let search = json!({
        "min_area_m2": 9, "max_area_m2": 1, "within_m": 5, "free_from": "soon", "free_until": "2027-06-12",
    });
    let refusal = office.assistant().await.call("search_location", search).await;
    for (at, argument) in ["max_area_m2", "near_lon", "free_from"].into_iter().enumerate() {
        assert_mentions(&refusal["reasons"][at], argument);
    }
}

#[tokio::test]
async fn a_free_place_is_found_behind_hundreds_of_better_ones_that_are_closed() {
    let office = Office::start().await;
    let rows = Vec::from_iter((0..320).map(|n| format!("L{n},Lawn {n},{}", 90_000 - n)));
    assert!(office.import(format!("id,name,area\n{}", rows.join("\n")), &[]).await.succeeded);
    let database = office.open_database().await;
    let transaction = database.write().await.unwrap();
    let closing = "INSERT INTO bookings (id, parcel_id, starts_at, ends_at, reason, closed_by)
        SELECT id, id, 0, 9999999999999, 'Sample', 'Sample' FROM parcels WHERE name LIKE 'Lawn%' AND id <> 'L310'";
    lasthop_db::sql(closing).run(&transaction).await.unwrap();
    transaction.commit().await.unwrap();
    let assistant = office.assistant().await;

    let free = json!({"query": "lawn", "free_from": "2040-01-01", "free_until": "2040-01-02"});
    assert_eq!(names(&assistant, free).await, json!(["Lawn 310"]));
    assistant.succeed("select_permit_type", assistant.festival()).await;
    assert_eq!(
        names(&assistant, json!({"query": "lawn", "limit": 2})).await,
        json!(["Lawn 310", "Lawn 0"])
    );
}
