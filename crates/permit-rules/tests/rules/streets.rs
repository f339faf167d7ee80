//! Tariffs for streets and squares, with the one that Luleå publishes.

use permit_rules::{Area, Attributes, Bill, Catalogue, Cents, Place, Plan, Repeats};
use serde_json::json;

use crate::{apply, in_english, read};

const LULEA: &str = include_str!("../../../../examples/lulea.toml");

pub const STALLS: &str = r#"
documents = { IDENTITY.title = "Identity", PROOF.title = "Proof" }
claims.non_profit = { title = "A registered charity", documents = ["PROOF"] }

[town]
name = "Sample"
time_zone = "Europe/Berlin"
reference_prefix = "S"
days_to_respond = 14
days_to_appeal = 28

[[permit_types]]
id = "stall"
title = "Stall"
documents = ["IDENTITY"]
shared = true
minimum_fee = 15
fees = [
    { description = "Centre", amount = 1.05, per = "m2_day", only_on = { zone = 1 } },
    { description = "Elsewhere", amount = 0.40, per = "m2_day", only_on = { zone = 2 } },
    { description = "Charity", percent = -50, only_if = "non_profit" },
]
"#;

pub fn zone(number: u8) -> Attributes {
    serde_json::from_value(json!({"zone": number})).unwrap()
}

/// Each week up to and including `until`, or once if that is empty.
pub fn plan(catalogue: &Catalogue, times: [&str; 2], until: &str, m2: f64) -> Plan {
    let first = Plan::read(&catalogue.town, times, None, [0, 0]).unwrap();
    let repeats = Repeats { until: until.into(), ..Default::default() };
    let mut plan = repeats.of(&first, &catalogue.town).unwrap();
    plan.area = Some(Area::read(m2).unwrap());
    plan
}

pub const SATURDAY: [&str; 2] = ["2027-03-13T08:00", "2027-03-13T14:00"];

fn quote(catalogue: &Catalogue, permit: &str, plan: &Plan, in_zone: u8) -> Bill {
    let opened = apply(catalogue, permit, plan, Place::new(24_000, &zone(in_zone)));
    opened.unwrap().1.quote().clone()
}

pub fn lines(bill: &Bill, catalogue: &Catalogue) -> Vec<String> {
    let (currency, language) = (bill.currency, catalogue.town.language());
    let all = bill.lines.iter();
    all.map(|it| format!("{}: {}", it.worded(currency, language), currency.of(it.amount))).collect()
}

/// The stall, with other fees and keys.
fn with_keys(keys: &str) -> String {
    format!("{}{keys}", STALLS.split_once("minimum_fee").unwrap().0)
}

pub fn stall(keys: &str) -> Catalogue {
    read(&with_keys(keys))
}

#[test]
fn twelve_square_metres_on_thirteen_saturdays_are_billed_for_thirteen_days() {
    let catalogue = read(STALLS);
    let bill = quote(&catalogue, "stall", &plan(&catalogue, SATURDAY, "2027-06-05", 12.0), 1);
    assert_eq!(lines(&bill, &catalogue), ["Centre (12 m² × 13 days × €1.05): €163.80"]);
}

#[test]
fn one_day_outside_the_centre_costs_the_minimum() {
    let catalogue = read(STALLS);
    let bill = quote(&catalogue, "stall", &plan(&catalogue, SATURDAY, "", 12.0), 2);
    assert_eq!(
        lines(&bill, &catalogue),
        [
            "Elsewhere (12 m² × 1 day × €0.40): €4.80",
            "To reach the minimum fee (€15.00 − €4.80): €10.20"
        ]
    );
    assert_eq!(bill.total(), Cents(1500));
}

#[test]
fn a_charity_pays_half_but_no_less_than_the_minimum_and_must_prove_it() {
    let catalogue = read(STALLS);
    let [large, small] = [60.0, 20.0].map(|m2| {
        let mut plan = plan(&catalogue, SATURDAY, "", m2);
        plan.claims.push("non_profit".into());
        apply(&catalogue, "stall", &plan, Place::new(24_000, &zone(1))).unwrap().1
    });
    assert_eq!([large.quote().total(), small.quote().total()], [Cents(3150), Cents(1500)]);
    assert_eq!(large.checklist(), ["IDENTITY".into(), "PROOF".into()]);
}

#[test]
fn a_parcel_in_no_zone_has_no_price_and_is_not_given_away() {
    let catalogue = read(STALLS);
    let plan = plan(&catalogue, SATURDAY, "", 12.0);
    for attributes in [zone(3), serde_json::from_value(json!({"zone": ""})).unwrap()] {
        let refused = apply(&catalogue, "stall", &plan, Place::new(500, &attributes)).unwrap_err();
        assert!(in_english(refused)[0].starts_with("The town has no price"));
    }
}

#[test]
fn a_zone_is_the_same_however_a_spreadsheet_has_written_its_number() {
    let catalogue = read(STALLS);
    let plan = plan(&catalogue, SATURDAY, "", 20.0);
    for written in [json!(1.0), json!("1"), json!(" 1.0"), json!("1,00")] {
        let attributes = serde_json::from_value(json!({"Zone": written})).unwrap();
        let (_, case) = apply(&catalogue, "stall", &plan, Place::new(500, &attributes)).unwrap();
        assert_eq!(case.quote().total(), Cents(2100));
    }
}

#[test]
fn lulea_s_own_example_of_a_building_site_comes_to_its_published_sum() {
    let catalogue = read(LULEA);
    let one_day = plan(&catalogue, ["2027-06-14"; 2], "", 150.0);
    let bill = quote(&catalogue, "building_site", &one_day, 1);
    let amounts = Vec::from_iter(bill.lines.iter().map(|line| line.amount.0));
    assert_eq!((amounts, bill.total()), (vec![80_000, 8250, 4000], Cents(92_250)));
}

#[test]
fn lulea_s_terraces_and_pitches_go_by_the_zone() {
    let catalogue = read(LULEA);
    let summer = plan(&catalogue, ["2027-06-01", "2027-08-31"], "", 20.0);
    let weekly = plan(&catalogue, SATURDAY, "2027-06-05", 9.0);
    let kronor =
        |permit, plan| [1, 2].map(|it| quote(&catalogue, permit, plan, it).total().0 / 100);
    assert_eq!(kronor("terrace", &summer), [800 + 20 * 92 * 2, 800 + 20 * 92]);
    assert_eq!(kronor("pitch", &weekly), [800 + 13 * 100, 800 + 13 * 60]);
}

#[test]
fn a_month_that_is_begun_counts_from_the_first_day() {
    let catalogue = stall("fees = [{ description = 'Land', amount = 2, per = 'm2_month' }]");
    let euros =
        |days| quote(&catalogue, "stall", &plan(&catalogue, days, "", 7.5), 1).total().0 / 100;
    let spans = [
        ["2027-05-20", "2027-05-20"],
        ["2027-05-20", "2027-06-19"],
        ["2027-05-20", "2027-06-20"],
        ["2027-04-01", "2027-09-30"],
    ];
    assert_eq!(spans.map(euros), [15, 15, 30, 90]);
}

#[test]
fn vat_is_added_or_included_and_a_discount_takes_its_share() {
    let fees = "fees = [
        { description = 'Land', amount = 10, per = 'm2', vat_percent = 19 },
        { description = 'Stamp', amount = 20 },
        { description = 'Charity', percent = -50, only_if = 'non_profit' },
    ]";
    let catalogue = stall(fees);
    let mut wanted = plan(&catalogue, SATURDAY, "", 10.0);
    let sums = |catalogue: &Catalogue, plan: &Plan| {
        let bill = quote(catalogue, "stall", plan, 1);
        (bill.total().0, bill.vat()[0].0.amount.0)
    };
    assert_eq!(
        lines(&quote(&catalogue, "stall", &wanted, 1), &catalogue),
        ["Land (10 m² × €10.00), with €19.00 VAT at 19%: €119.00", "Stamp: €20.00"]
    );
    wanted.claims.push("non_profit".into());
    assert_eq!(sums(&catalogue, &wanted), (6950, 950));
    let included = with_keys(fees).replace("[town]", "[town]\nprices_include_vat = true");
    assert_eq!(sums(&read(&included), &wanted), (6000, 798));
}

#[test]
fn next_years_price_counts_for_the_days_from_its_date() {
    let catalogue = stall(
        "fees = [{ description = 'Land', amount = 1, per = 'm2_day', later = [{ from = 2028-01-01, amount = 1.5 }] }]",
    );
    let total = |days| quote(&catalogue, "stall", &plan(&catalogue, days, "", 10.0), 1).total().0;
    assert_eq!(total(["2027-12-29", "2027-12-31"]), 3000);
    assert_eq!(total(["2027-12-30", "2028-01-01"]), 3500);
    assert_eq!(total(["2028-01-01", "2028-01-03"]), 4500);
}

#[test]
fn a_tariff_that_cannot_be_meant_is_refused_by_its_key() {
    for (from, to, key) in [
        ("only_if = \"non_profit\"", "only_if = \"nonprofit\"", "fees.2.only_if"),
        ("percent = -50", "percent = -150", "fees.2.percent"),
        ("amount = 1.05", "amount = 1.05, vat_percent = 190", "fees.0.vat_percent"),
        ("minimum_fee = 15", "minimum_fee = 15.001", "minimum_fee"),
    ] {
        let catalogue: Catalogue = toml::from_str(&STALLS.replacen(from, to, 1)).unwrap();
        assert_eq!(catalogue.check().unwrap_err().key.join("."), format!("permit_types.0.{key}"));
    }
}
