//! A large town: how long its register takes to import, and how fast search and the clerks' queue
//! answer. The office is a real process on SQLite. Reads memory from /proc, so it needs Linux.
//!
//! `cargo bench --bench town -- 1000` takes a smaller town. `LASTHOP_BINARIES` may name a folder
//! with the `permit-office` to measure.

mod applications;
#[path = "../../tests/copies.rs"]
mod copies;
mod land;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/e2e/support/mod.rs"]
mod support;

use std::{
    env, fs,
    process::Stdio,
    time::{Duration, Instant},
};

use jiff::{SignedDuration, Timestamp};
use land::Plot;
use reqwest::Method;
use support::*;

const PROCESS_LOGS: &str = lasthop_serve::process::USUAL_LOGS;
const USUAL_SIZE: usize = 100_000;
const REQUESTS_OF_EACH_KIND: usize = 300;

/// A kind of request, and how to make one about a parcel.
type Kind<'a, T> = (&'a str, &'a dyn Fn(&Plot) -> T);

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let size = env::args().find_map(|argument| argument.parse().ok()).unwrap_or(USUAL_SIZE);
    service::use_other_binaries();
    fastrand::seed(1);
    let plots = Vec::from_iter((0..size).map(Plot::sample));
    println!("{size} parcels and {size} applications");

    let other = Office::start_with(Mode::Process, "").await;
    report_import("CSV", &other, &land::csv(&plots)).await;
    drop(other);

    let mut office = Office::start_with(Mode::Process, "").await;
    office.allow_unpaid_holds(size).await;
    let originals = applications::make_originals(&office).await;
    let polygons = land::geojson(&plots);
    report_import("GeoJSON", &office, &polygons).await;
    report_import("the same again", &office, &polygons).await;
    office.stop().await;
    copies::multiply(&office, originals, size).await;
    office.resume().await;

    report_searches(&office, &plots).await;
    report_queue(&office, &plots).await;
    println!("the serving office: {:.0} MiB resident at most", office.memory_mib("VmHWM"));
}

async fn report_import(what: &str, office: &Office, content: &str) {
    let file = office.folder.path().join("register");
    fs::write(&file, content).unwrap();
    let mut command = office.command(&["parcels", "import", file.to_str().unwrap()]);
    let (started, mut peak_mib) = (Instant::now(), 0.0);
    let mut import = command.stdout(Stdio::piped()).spawn().unwrap();
    while import.try_wait().unwrap().is_none() {
        peak_mib = service::memory_mib(import.id().unwrap(), "VmHWM").unwrap_or(peak_mib);
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    let (took, output) = (started.elapsed(), import.wait_with_output().await.unwrap());
    assert!(output.status.success());
    let report = String::from_utf8(output.stdout).unwrap();
    println!(
        "import, {what} of {} MiB: {took:.1?}, {peak_mib:.0} MiB resident at most; {}",
        content.len() >> 20,
        report.lines().next().unwrap()
    );
}

async fn report_searches(office: &Office, plots: &[Plot]) {
    let call = async |tool: &str, arguments: Value| {
        let call = json!({"name": tool, "arguments": arguments});
        let answer = office.rpc(&office.neighbour, "tools/call", call).await;
        assert_eq!(answer["result"]["structuredContent"]["reasons"], json!([]), "{answer}");
    };
    let day = |ahead| (Timestamp::now() + SignedDuration::from_hours(24 * ahead)).strftime("%F");
    let free = |from, until| json!({"free_from": day(from).to_string(), "free_until": day(until).to_string()});
    let kinds: [Kind<Value>; 9] = [
        ("no query", &|_| json!({"limit": 100})),
        ("one letter", &|_| json!({"query": fastrand::lowercase()})),
        ("a common word", &|plot| json!({"query": plot.kind})),
        ("a whole name", &|plot| json!({"query": plot.name})),
        ("a typo", &|plot| json!({"query": plot.name.replacen(['a', 'e', 'o'], "u", 1)})),
        ("by size", &|_| json!({"max_area_m2": fastrand::u32(1000..9000)})),
        (
            "by distance",
            &|plot| json!({"near_lon": plot.lon, "near_lat": plot.lat, "within_m": 2000}),
        ),
        ("free for a day", &|_| {
            let ahead = fastrand::i64(60..200);
            free(ahead, ahead)
        }),
        ("free for a year", &|_| free(0, 365)),
    ];

    // With a draft, each search also works out what is eligible.
    let festival = office.assistant().await.festival();
    call("select_permit_type", festival.clone()).await;
    report_first("search", call("search_location", json!({}))).await;
    let stall = merged(stand(12.0, 6..19), json!({"permit_type": "market_stall", "attendees": 2}));
    for (draft, plan) in [("festival", festival), ("weekly stall", stall)] {
        call("select_permit_type", plan).await;
        for (kind, arguments) in kinds {
            let search = async |plot: &Plot| call("search_location", arguments(plot)).await;
            report_latency(&format!("search for a {draft}, {kind}"), plots, search).await;
        }
    }
}

async fn report_queue(office: &Office, plots: &[Plot]) {
    let open = async |path: String| {
        send(request(Method::GET, office.url(&path)).bearer_auth(&office.clerk)).await.ok();
    };
    let kinds: [Kind<String>; 8] = [
        ("front page", &|_| "/desk".into()),
        ("one letter", &|_| format!("/desk?q={}", fastrand::lowercase())),
        ("by place", &|plot| format!("/desk?q={}", plot.name)),
        ("by reference", &|plot| format!("/desk?q={:05}", plot.number)),
        ("filtered", &|plot| format!("/desk?stage=Denied&permit_type=festival&q={}", plot.kind)),
        ("overdue", &|_| "/desk?overdue=on".into()),
        ("unseen", &|_| "/desk/unseen".into()),
        ("unseen, by place", &|plot| format!("/desk/unseen?q={}", plot.name)),
    ];

    report_first("queue", open("/desk".into())).await;
    for (kind, path) in kinds {
        report_latency(&format!("queue, {kind}"), plots, async |plot| open(path(plot)).await).await;
    }
}

/// The office may still be reading what it keeps in memory.
async fn report_first(what: &str, request: impl Future<Output = ()>) {
    let started = Instant::now();
    request.await;
    println!("{what}, the first after a start: {:.1?}", started.elapsed());
}

/// Each request is about a parcel picked at random, and opens a connection of its own.
async fn report_latency(what: &str, plots: &[Plot], request: impl AsyncFn(&Plot)) {
    let mut times = Vec::new();
    for _ in 0..REQUESTS_OF_EACH_KIND {
        let started = Instant::now();
        request(fastrand::choice(plots).unwrap()).await;
        times.push(started.elapsed());
    }
    times.sort();
    let [median, p99] = [50, 99].map(|percent| times[times.len() * percent / 100 - 1]);
    println!("{what}: median {median:.1?}, 99th percentile {p99:.1?}");
}
