//! Parcels that share land exclude each other, and a closure deals with the bookings in it.

use std::{fs, process::Stdio, time::Duration};

use jiff::{ToSpan, civil::Date};
use lasthop_db::sql;
use reqwest::Method;

use crate::support::{service::memory_mib, *};

/// In metres east and north of a spot near the equator: west, south, east, north.
pub type Plot = (&'static str, [f64; 4]);

pub const PARK: Plot = ("park", [0.0, 0.0, 600.0, 600.0]);
pub const LAWN: Plot = ("lawn", [50.0, 50.0, 250.0, 250.0]);
const PITCH: Plot = ("pitch", [300.0, 300.0, 500.0, 500.0]);
const TOUCHING: Plot = ("touching", [600.0, 0.0, 900.0, 600.0]);
const SLIVER: Plot = ("sliver", [-300.0, 0.0, 0.5, 600.0]);
const CORNER: Plot = ("corner", [200.0, 570.0, 500.0, 900.0]);

pub async fn import(office: &Office, plots: &[Plot]) -> String {
    let feature = |(id, sides): &Plot| {
        let [w, s, e, n] = sides.map(|metres| 1.0 + metres / 111_000.0);
        let outline =
            json!({"type": "Polygon", "coordinates": [[[w, s], [e, s], [e, n], [w, n], [w, s]]]});
        json!({"type": "Feature", "properties": {"id": id, "name": format!("Plot {id}")}, "geometry": outline})
    };
    let file = json!({"features": Vec::from_iter(plots.iter().map(feature))});
    let imported = office.import(file.to_string(), &[]).await;
    assert!(imported.succeeded, "{imported:?}");
    imported.stdout
}

async fn office_with(plots: &[Plot]) -> (Office, Assistant) {
    let office = Office::start().await;
    import(&office, plots).await;
    let assistant = office.assistant().await;
    (office, assistant)
}

async fn try_place(assistant: &Assistant, tool: &str, parcel: &str) -> Value {
    assistant.succeed("select_permit_type", assistant.festival()).await;
    assistant.call(tool, json!({"parcel_id": parcel})).await
}

async fn book(assistant: &Assistant, parcel: &str) -> Application {
    Application::of(&try_place(assistant, "commit_location", parcel).await)
}

async fn is_free(assistant: &Assistant, parcel: &str) -> bool {
    try_place(assistant, "check_eligibility", parcel).await["eligible"] == true
}

async fn pay(assistant: &Assistant, application: &Application) {
    assistant.file(application, &["IDENTITY", "SITE_PLAN", "INSURANCE"]).await;
    assistant.succeed("acknowledge_fees", json!({"application_id": application.id})).await;
    assert_eq!(assistant.pay(application, "sandbox_ok").await["paid"], true);
}

fn day(assistant: &Assistant) -> Date {
    text(&assistant.festival()["starts_at"]).parse().unwrap()
}

async fn post(office: &Office, path: &str, fields: &[(&str, &str)]) -> Page {
    Page::load_as(&office.clerk, request(Method::POST, office.url(path)).form(fields)).await
}

async fn close(office: &Office, parcel: &str, day: Date) -> Page {
    let day = day.to_string();
    let fields = [("from", &*day), ("until", &day), ("reason", "Reseeding")];
    post(office, &format!("/desk/parcels/{parcel}"), &fields).await
}

#[tokio::test]
async fn a_booking_takes_the_parcels_that_share_its_land_and_no_others() {
    let (office, assistant) = office_with(&[PARK, LAWN, TOUCHING, SLIVER, CORNER]).await;
    let held = book(&assistant, "park").await;

    let refused = try_place(&assistant, "commit_location", "lawn").await;

    assert_eq!(refused["committed"], false);
    assert_mentions(&refused, "shares land with Plot park");
    let [before, after] = [-1, 1].map(|later| day(&assistant) + later.days());
    assert_mentions(&refused, &format!("{before}, {after}"));
    for (parcel, expected) in [("corner", false), ("touching", true), ("sliver", true)] {
        assert_eq!(is_free(&assistant, parcel).await, expected, "{parcel}");
    }
    let found = assistant.succeed("search_location", json!({"query": "plot lawn"})).await;
    assert_eq!(found["locations"][0]["eligible"], false);
    let free =
        json!({"query": "plot", "free_from": day(&assistant), "free_until": day(&assistant)});
    let found = assistant.succeed("search_location", free).await;
    assert_eq!(each(&found["locations"], "/parcel_id"), json!(["sliver", "touching"]));
    let page = office.open_as_clerk("/desk/parcels/lawn").await;
    page.says(200, &held.reference).says(200, "<td class=\"held\">");
}

#[tokio::test]
async fn two_parcels_in_one_park_are_separate_and_either_keeps_the_park_from_being_reopened() {
    let (office, assistant) = office_with(&[PARK, LAWN, PITCH]).await;
    let withdrawn = book(&assistant, "park").await;
    let denied = office.decide(&withdrawn, json!({"decision": "DENIED", "detail": "No."})).await;
    assert_eq!(denied.status, 200);
    book(&assistant, "lawn").await;
    book(&assistant, "pitch").await;

    let reopened = office.as_clerk(&withdrawn, "reopening", json!({"detail": "Appeal."})).await;

    assert_eq!(reopened.status, 409);
    assert_mentions(&reopened.text, "This place is taken");
}

#[tokio::test]
async fn overlaps_follow_the_outlines_through_later_imports() {
    let (office, assistant) = office_with(&[PARK]).await;
    book(&assistant, "park").await;

    import(&office, &[CORNER]).await;
    assert!(!is_free(&assistant, "corner").await);
    assert!(office.import("id,name,area\ncorner,Plot corner,99000\n", &[]).await.succeeded);
    assert!(!is_free(&assistant, "corner").await, "a list without outlines keeps them");
    import(&office, &[("park", [0.0, 0.0, 600.0, 570.0])]).await;
    book(&assistant, "corner").await;

    assert_mentions(import(&office, &[PARK]).await, "1 pairs of bookings clash");
}

#[tokio::test]
async fn an_upgrade_finds_the_overlaps_and_the_desk_lists_the_bookings_that_clash() {
    let (mut office, assistant) = office_with(&[PARK, LAWN, PITCH]).await;
    let first = book(&assistant, "park").await;
    let database = office.open_database().await;
    let run = async |statement| {
        let transaction = database.write().await.unwrap();
        sql(statement).run(&transaction).await.unwrap();
        transaction.commit().await.unwrap();
    };
    // As the first release had it, and as the migration leaves it.
    run("DELETE FROM parcel_overlaps").await;
    let second = book(&assistant, "lawn").await;
    run("INSERT INTO upgrade_steps (name) VALUES ('survey_register')").await;
    database.close().await;

    let clashes = ["calendar", "clashes"];
    let (one, other) = tokio::join!(office.cli(&clashes), office.cli(&clashes));
    office.restart().await;

    assert_eq!((one.stdout.lines().count(), &one.stdout), (1, &other.stdout), "{one:?} {other:?}");
    assert!(!is_free(&office.assistant().await, "pitch").await);
    let listed = office.open_as_clerk("/desk/clashes").await;
    listed.says(200, &first.reference).says(200, &second.reference);
    pay(&office.assistant().await, &second).await;
    office.open_as_clerk(&format!("/desk/{}", second.id)).await.says(200, "holds the same land");
    let approval = office.decide(&second, json!({"decision": "APPROVED", "detail": ""})).await;
    approval.is_problem(409, &first.reference);
    let path = format!("/desk/clashes/{}", first.id);
    let shown = office.open_as_clerk(&path).await.value_of("shown");
    let fields = [("shown", &*shown), ("cancel", &second.id), ("reason", "Booked twice.")];
    post(&office, &path, &fields).await.says(200, "Booked twice.");
    assert_eq!(office.status(&second).await["decision"], "DENIED");
    assert_eq!(office.status(&first).await["decision"], "PENDING");
    office.open_as_clerk("/desk/clashes").await.says(200, "No bookings clash");
}

#[tokio::test]
async fn a_closure_covers_shared_land_and_a_double_click_is_one_click() {
    let (office, assistant) = office_with(&[PARK, LAWN, TOUCHING]).await;

    let day = day(&assistant);
    tokio::join!(close(&office, "lawn", day), close(&office, "lawn", day));

    let page = office.open_as_clerk("/desk/parcels/lawn").await;
    assert_eq!(page.html.matches("name=\"closure\"").count(), 1);
    assert_mentions(try_place(&assistant, "commit_location", "park").await, "This place is closed");
    assert!(is_free(&assistant, "touching").await);
    let closure = page.value_of("closure");
    for _ in 0..2 {
        let lifted = post(&office, "/desk/parcels/lawn/lift", &[("closure", &closure)]).await;
        lifted.says(200, "Nothing is booked");
    }
    assert!(is_free(&assistant, "park").await);
}

#[tokio::test]
async fn closing_offers_to_cancel_with_the_refunds_shown_and_asks_again_if_they_change() {
    let (office, assistant) = office_with(&[PARK, LAWN, PITCH]).await;
    let (paid, unpaid) = (book(&assistant, "lawn").await, book(&assistant, "pitch").await);
    pay(&assistant, &paid).await;
    let watcher = Watcher::beside(&office, Mode::InProcess).await;
    watcher.add_email("ada", ADDRESS).await;
    let closed = close(&office, "park", day(&assistant)).await;
    let path = format!("/desk/clashes/{}", closed.value_of("closure"));
    closed.says(200, &path);
    let offer = office.open_as_clerk(&path).await;
    offer.says(200, &paid.reference).says(200, &unpaid.reference);
    let cancel = async |page: &Page| {
        let shown = page.value_of("shown");
        let ticked = [("cancel", &*paid.id), ("cancel", &*unpaid.id)];
        let fields = [ticked, [("shown", &*shown), ("reason", "The park is <flooded>.")]].concat();
        post(&office, &path, &fields).await
    };

    office.reassess(&paid, 1234).await.ok();
    let asked_again = cancel(&offer).await;
    asked_again.says(409, "have changed").says(409, "€12.34").says(409, "&lt;flooded&gt;");
    assert_eq!(office.status(&unpaid).await["decision"], "PENDING");
    watcher.watch_application("ada", &paid).await;
    for _ in 0..2 {
        cancel(&asked_again).await.says(200, "were cancelled");
    }

    for application in [&paid, &unpaid] {
        assert_eq!(office.status(application).await["decision"], "DENIED");
    }
    let refunds = each(&office.show(&paid).await["refunds"], "/amount_minor");
    assert_eq!(refunds, json!([47_000 - 1234, 1234]));
    let [mail] = watcher.relay.expect().await;
    assert_mentions(&mail.text, "The park is <flooded>.");
}

#[tokio::test]
async fn the_command_line_cancels_only_what_it_has_shown() {
    let (office, assistant) = office_with(&[PARK, LAWN, PITCH]).await;
    let (gone, kept) = (book(&assistant, "lawn").await, book(&assistant, "pitch").await);
    let closure = close(&office, "park", day(&assistant)).await.value_of("closure");
    let listed = office.cli(&["calendar", "cancel", &closure]).await.stdout;
    assert_mentions(&listed, &gone.reference);
    let cancel = async |shown: &str| {
        let flags = ["--shown", shown, "--reason", "Flooded.", "--keep", &kept.reference];
        office.cli(&[&["calendar", "cancel", &closure], &flags[..]].concat()).await
    };

    assert_mentions(cancel("0").await.stderr, "have changed");
    let shown = listed.split("--shown ").nth(1).unwrap().split(' ').next().unwrap();
    assert!(cancel(shown).await.succeeded);

    assert_eq!(office.status(&gone).await["decision"], "DENIED");
    assert_eq!(office.status(&kept).await["decision"], "PENDING");
}

#[tokio::test]
async fn cells_that_a_separator_has_shifted_are_refused_and_trailing_empty_ones_are_not() {
    let office = Office::start().await;
    let import = async |rows: &str| {
        office.import(format!("id,name,area,kind,notes{rows}\n"), &["--dry-run"]).await
    };

    for (rows, line) in [
        ("\n2,Old Cemetery,12,500,cemetery,", "line 2"),
        ("\n1,Green,900,park,\n2,Old Cemetery,12,500,cemetery,", "line 3"),
        ("\n2,Old Cemetery,12,500,,\n3,New Cemetery,7,5,,\n1,Green,900,park,", "line 2"),
        ("\n1,Green,900,park,,\n2,Old Cemetery,12,500,cemetery,,", "line 3"),
        ("\n1,Green,900,park\n2,Old Cemetery,12,500,cemetery", "line 3"),
        (",\n1,Green,900,park,,\n2,Old Cemetery,12,500,cemetery,,", "line 3"),
        ("\n1,Green,900,park,\n2,Yard,800,old, cemetery,", "line 3"),
        ("\n2,Yard,800,old, cemetery,", "line 2"),
    ] {
        assert_mentions(import(rows).await.stderr, line);
    }
    for rows in [
        "\n1,Green,900,park,,\n2,Yard,\"12,500.5\",cemetery,old,",
        ",,\n1,Green,900,park,,,\n2,Yard,12,500,,,\n,,,,,,,,",
        "\n1,Green,900\n2,Yard,800,cemetery,old",
    ] {
        assert_mentions(import(rows).await.stdout, "2 parcels added");
    }
}

#[tokio::test]
async fn a_rule_on_a_column_that_no_parcel_has_lets_nothing_through() {
    let mut office = Office::start().await;
    let catalogue = office.folder.path().join("catalogue.toml");
    let barred = "min_area_m2 = 10000\nnot_on = { surfase = 'turf' }";
    let sample = fs::read_to_string(&catalogue).unwrap();
    fs::write(catalogue, sample.replacen("min_area_m2 = 10000", barred, 1)).unwrap();
    office.restart().await;
    let assistant = office.assistant().await;
    let import = async |column: &str| {
        let file = format!("id,name,area,{column}\na,Plot a,50000,turf\nb,Plot b,50000,\n");
        assert!(office.import(file, &[]).await.succeeded);
        let free = [is_free(&assistant, "a").await, is_free(&assistant, "b").await];
        let found = assistant.succeed("search_location", json!({"query": "plot"})).await;
        assert_eq!(found["locations"][0]["eligible"], free[1]);
        free
    };

    assert_eq!(import("surface type").await, [false, false]);
    assert_mentions(
        try_place(&assistant, "commit_location", "b").await,
        "records that for no place",
    );
    assert_eq!(import("Surfase").await, [false, true]);
    assert_eq!(import("surface type").await, [false, false]);
    assert_mentions(office.cli(&["check"]).await.stdout, "Did you mean \"surface type\"?");
}

async fn peak_mib_of_import(office: &Office, file: &str) -> f64 {
    let path = office.folder.path().join("large.csv");
    fs::write(&path, file).unwrap();
    let mut command = office.command(&["parcels", "import", path.to_str().unwrap()]);
    let mut import = command.env("RUST_LOG", "warn").stdout(Stdio::null()).spawn().unwrap();
    let (id, mut peak) = (import.id().unwrap(), 0.0);
    loop {
        peak = memory_mib(id, "VmHWM").unwrap_or(peak);
        if let Ok(status) = tokio::time::timeout(Duration::from_millis(2), import.wait()).await {
            assert!(status.unwrap().success());
            return peak;
        }
    }
}

#[tokio::test]
async fn an_import_takes_at_most_eight_times_its_file_in_memory() {
    let short = |rows| {
        let rows = (0..rows).map(|number| format!("{number},Plot {number},500\n"));
        format!("id,name,area\n{}", String::from_iter(rows))
    };
    let wide = |rows| {
        let headers = String::from_iter((0..200).map(|number| format!(",has feature {number}")));
        let rows = (0..rows).map(|number| format!("w{number},Plot,500{}\n", ",y".repeat(200)));
        format!("id,name,area{headers}\n{}", String::from_iter(rows))
    };

    // The smaller file stands for the program itself, and fills the database's cache.
    for [small, large] in [[short(20_000), short(80_000)], [wide(1000), wide(4000)]] {
        let least = peak_mib_of_import(&Office::start().await, &small).await;
        let peak = peak_mib_of_import(&Office::start().await, &large).await;
        let more_file = (large.len() - small.len()) as f64 / f64::from(1 << 20);
        assert!(peak - least <= 8.0 * more_file, "{least} and {peak} MiB, for {more_file} more");
    }
}
