mod changes;
mod deadlines;
mod fees;
mod land;
mod machine;
mod repeats;
mod streets;
mod terms;

use jiff::Timestamp;
use permit_rules::{Attributes, Audience, Case, Catalogue, Place, Plan, Refusal, Setting};
use proptest::{prelude::ProptestConfig, test_runner::RngSeed};

const CATALOGUE: &str = r#"
town = { name = "Sample", time_zone = "Europe/Berlin", reference_prefix = "S", days_to_respond = 14, days_to_appeal = 28 }
documents = { A.title = "a", B.title = "b", C.title = "c" }

[[permit_types]]
id = "fair"
title = "Fair"
documents = ["A", "B"]
fees = [
    { description = "Base", amount = 100 },
    { description = "Land", amount = 10, per = "day" },
    { description = "Cleaning", amount = 0.07, per = "attendee" },
]

[permit_types.rules]
min_notice_days = 10
max_notice_days = 365
max_days = 3
max_attendees = 500
min_area_m2 = 1000
min_area_per_attendee_m2 = 4
"#;

fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        ..Default::default()
    }
}

fn catalogue() -> Catalogue {
    read(CATALOGUE)
}

fn read(text: &str) -> Catalogue {
    let catalogue: Catalogue = toml::from_str(text).unwrap();
    catalogue.check().unwrap();
    catalogue
}

/// Half past midnight on 1 March in the town, when it is still February in UTC.
fn now() -> Timestamp {
    "2027-03-01T00:30+01:00".parse().unwrap()
}

fn open(starts_at: &str, ends_at: &str, attendees: i64, area_m2: i64) -> Result<Case, Refusal> {
    let catalogue = catalogue();
    let plan = Plan::read(&catalogue.town, [starts_at, ends_at], attendees, [0, 0])?;
    apply(&catalogue, "fair", &plan, Place::new(area_m2, &Attributes::new())).map(|(_, case)| case)
}

fn apply(
    catalogue: &Catalogue,
    permit: &str,
    plan: &Plan,
    place: Place,
) -> Result<(Plan, Case), Refusal> {
    catalogue.permit_type(permit)?.open_case(Setting { plan, place }, catalogue, now())
}

fn in_english(refusal: Refusal) -> Vec<String> {
    refusal.worded(catalogue().town.language(), Audience::Program)
}
