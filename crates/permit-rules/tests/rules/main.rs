mod deadlines;
mod fees;
mod machine;
mod terms;

use jiff::Timestamp;
use permit_rules::{Attributes, Case, Catalogue, Place, Plan, Refusal};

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
    let place = Place { area_m2, attributes: &Attributes::new() };
    catalogue.permit_type("fair")?.open_case(&plan, &place, &catalogue.town, now())
}
