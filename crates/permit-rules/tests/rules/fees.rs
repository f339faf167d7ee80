//! Fee tables, with the one that Kingston upon Thames publishes for events in its parks.

use permit_rules::{Bill, Case, Catalogue, Cents, Currency, Place, Plan, Screening};

use crate::{apply, read};

const KINGSTON: &str = include_str!("../../../../examples/kingston.toml");

pub fn open(catalogue: &Catalogue, permit: &str, plan: &Plan, area_m2: i64) -> Case {
    let (_, case) =
        apply(catalogue, permit, plan, Place::new(area_m2, &Default::default())).unwrap();
    let filed = case.checklist().iter().map(|kind| (kind.clone(), Screening::Unscreened));
    case.file(&Vec::from_iter(filed)).unwrap()
}

fn bill(permit: &str, times: [&str; 2], working_days: [i64; 2], area_m2: i64) -> Bill {
    let catalogue = read(KINGSTON);
    let plan = Plan::read(&catalogue.town, times, 100, working_days).unwrap();
    open(&catalogue, permit, &plan, area_m2).bill().unwrap().clone()
}

fn lines(bill: &Bill) -> Vec<String> {
    let show = |amount| bill.currency.of(amount).to_string();
    bill.lines.iter().map(|line| format!("{}: {}", line.description, show(line.amount))).collect()
}

#[test]
fn a_ticketed_concert_on_a_hectare_comes_to_the_published_sum() {
    let bill = bill("ticketed", ["2027-06-12", "2027-06-13"], [2, 0], 10_000);
    assert_eq!(
        lines(&bill),
        [
            "Open day (2 × £847.00): £1,694.00",
            "Set-up or take-down day (2 × £423.00): £846.00",
            "Administration (10% of £2,540.00): £254.00",
            "Deposit: £2,500.00",
        ]
    );
    assert_eq!([bill.total() - bill.deposit(), bill.deposit()], [Cents(279_400), Cents(250_000)]);
}

#[test]
fn a_band_includes_its_ends_as_the_table_words_them() {
    let day =
        |area_m2| bill("ticketed", ["2027-06-12"; 2], [0, 0], area_m2).lines[0].amount.0 / 100;
    assert_eq!([4999, 5000, 20_000, 20_001].map(day), [423, 847, 847, 1540]);
}

#[test]
fn a_half_day_goes_by_the_hours_whatever_noon_or_midnight_lies_between() {
    for (times, first_line) in [
        (["2027-06-12T11:30", "2027-06-12T12:30"], "Use of the park (half day): £109.00"),
        (["2027-06-12T22:00", "2027-06-13T02:00"], "Use of the park (half day): £109.00"),
        (["2027-06-12T10:00", "2027-06-12T14:01"], "Use of the park: £133.00"),
        (["2027-06-12T18:00", "2027-06-13T02:00"], "Use of the park: £133.00"),
    ] {
        let lines = lines(&bill("community", times, [0, 0], 10_000));
        assert_eq!((&*lines[0], lines.len()), (first_line, 3), "{times:?}");
    }
}

#[test]
fn a_holiday_costs_double_for_an_open_day_and_for_taking_down() {
    assert_eq!(
        lines(&bill("community", ["2027-05-30T09:00", "2027-05-31T03:00"], [0, 0], 100))[0],
        "Use of the park: £96.00"
    );
    assert_eq!(
        lines(&bill("ticketed", ["2027-12-24", "2027-12-25"], [0, 1], 100))[..4],
        [
            "Open day: £423.00",
            "Open day (holiday): £846.00",
            "Set-up or take-down day (holiday): £188.00",
            "Administration (10% of £1,457.00): £145.70",
        ]
    );
    let on = |day| bill("community", [day; 2], [0, 0], 100).lines[0].amount.0 / 100;
    assert_eq!(["2027-08-30", "2028-08-30"].map(on), [192, 96]);
}

#[test]
fn a_fee_that_cannot_be_meant_is_refused_by_its_key() {
    for (from, to, key) in [
        ("amount = 2500", "amount = 2500.001", "fees.3.amount"),
        ("amount = 2500", "amount = 2500, percent = 1", "fees.3.description"),
        ("amount = 2500", "amount = 2500, half_day = 1", "fees.3.per"),
        ("amount = 2500", "amount = 2500, refundable = false", "fees.3.refundable"),
        ("percent = 10", "percent = -10", "fees.2.percent"),
        ("up_to_m2 = 20000", "up_to_m2 = 2000", "fees.0.bands"),
        ("{ amount = 1540 }", "{ below_m2 = 90000, amount = 1540 }", "fees.0.bands"),
    ] {
        let catalogue: Catalogue = toml::from_str(&KINGSTON.replacen(from, to, 1)).unwrap();
        assert_eq!(catalogue.check().unwrap_err().key.join("."), format!("permit_types.0.{key}"));
    }
}

#[test]
fn each_currency_has_its_own_decimals() {
    for (code, typed, minor, shown) in [
        ("eur", "12,5 €", 1250, "€12.50"),
        ("EUR", "€1,950.00", 195_000, "€1,950.00"),
        ("EUR", "1.950,00\u{a0}€", 195_000, "€1,950.00"),
        ("EUR", "1\u{202f}950,5", 195_050, "€1,950.50"),
        ("GBP", "£7", 700, "£7.00"),
        ("CHF", "chf 0.05", 5, "CHF\u{a0}0.05"),
        ("JPY", "1200", 1200, "¥1,200"),
        ("KWD", "1.005", 1005, "KWD\u{a0}1.005"),
    ] {
        let currency: Currency = code.parse().unwrap();
        assert_eq!(
            (currency.read(typed), &*currency.of(Cents(minor)).to_string()),
            (Ok(Cents(minor)), shown)
        );
        assert!(
            ["1,200", "1,2.50", "1.200.000", "-1", "NaN", "inf", ""]
                .iter()
                .all(|typed| currency.read(typed).is_err())
        );
    }
    assert!(["XAU", "euro"].iter().all(|code| code.parse::<Currency>().is_err()));
}
