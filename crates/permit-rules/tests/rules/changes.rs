//! A weekly trader's bill and money, through any series of changes.

use std::ops::Range;

use jiff::{Timestamp, ToSpan, civil::date};
use permit_rules::{
    Attributes, BillLine, Case, Catalogue, Cents, LineKind, Place, Plan, Ruling, Screening,
    Setting, Status,
};
use proptest::{collection::vec, prelude::*, sample::select};

use crate::{
    apply, now, read, seeded,
    streets::{SATURDAY, STALLS, lines, plan, stall, zone},
};

#[derive(Clone, Debug)]
struct Wish {
    plan: Plan,
    zone: Attributes,
}

impl Wish {
    fn setting(&self) -> Setting<'_> {
        Setting { plan: &self.plan, place: Place::new(24_000, &self.zone) }
    }

    /// What a new application for it would be.
    fn quoted(&self, catalogue: &Catalogue) -> Case {
        apply(catalogue, "stall", &self.plan, self.setting().place).unwrap().1
    }
}

#[derive(Clone, Debug)]
enum Step {
    Change(Wish),
    /// Files what is missing, agrees, and pays this share of what is due, in percent.
    Pay(i64),
    Approve,
    DropTheChange,
}

/// With a fee that is kept, VAT, a deposit and a rise in prices, on top of the zones and the discount.
fn tariff() -> Catalogue {
    let more = "fees = [
        { description = 'Filing', amount = 3, refundable = false },
        { description = 'Power', amount = 2.49, per = 'occasion', vat_percent = 7, later = [{ from = 2027-04-01, amount = 2.99 }] },
        { description = 'Deposit', amount = 1.5, per = 'm2', deposit = true },";
    read(&STALLS.replace("fees = [", more))
}

fn wishes() -> impl Strategy<Value = Wish> {
    let catalogue = tariff();
    (0..14i32, 1..4000u32, 1..=2u8, any::<bool>()).prop_map(
        move |(weeks, m2, number, is_a_charity)| {
            let until = (date(2027, 3, 13) + weeks.weeks()).to_string();
            let mut plan = plan(&catalogue, SATURDAY, &until, f64::from(m2) / 100.0);
            plan.claims.extend(is_a_charity.then(|| "non_profit".into()));
            Wish { plan, zone: zone(number) }
        },
    )
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let step = prop_oneof![
        3 => wishes().prop_map(Step::Change),
        4 => select(&[100, 100, 100, 40][..]).prop_map(Step::Pay),
        3 => Just(Step::Approve),
        1 => Just(Step::DropTheChange),
    ];
    vec(step, 0..24)
}

fn filed(case: &Case) -> Case {
    let missing = case.missing().iter().map(|kind| (kind.clone(), Screening::Unscreened));
    case.file(&Vec::from_iter(missing)).unwrap_or_else(|_| case.clone())
}

fn paid(case: &Case, percent: i64) -> Case {
    let (case, version) = (filed(case), case.bill_version());
    let case = case.consent(version).unwrap_or(case);
    case.receive(Cents(case.due().0 * percent / 100), version)
}

fn approved(case: &Case) -> Case {
    if case.is_changing() {
        return case.approve_change("");
    }
    case.decide(Ruling::Approved { detail: String::new() }).unwrap_or_else(|_| case.clone())
}

fn changed(case: &Case, [old, new]: [&Wish; 2], catalogue: &Catalogue, now: Timestamp) -> Case {
    let settings = [old, old, new].map(Wish::setting);
    let offer = catalogue.permit_types[0].offer_change(case, settings, catalogue, now);
    case.change(offer, Timestamp::MAX).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn a_quote_equals_its_bill_and_its_lines_add_up(wish in wishes()) {
        let quoted = wish.quoted(&tariff());
        let settled = paid(&quoted, 100);
        prop_assert_eq!(settled.bill().unwrap(), quoted.quote());
        prop_assert_eq!(settled.paid(), quoted.quote().total());
        prop_assert_eq!(settled.paid_lines().iter().map(|it| it.amount).sum::<Cents>(), settled.paid());
        prop_assert!(settled.paid() - quoted.quote().deposit() >= Cents(1500));
    }

    #[test]
    fn the_accounts_balance_through_any_series_of_changes(first in wishes(), steps in steps()) {
        let catalogue = tariff();
        let (mut case, mut standing, mut in_hand) = (first.quoted(&catalogue), first.clone(), first);
        let (mut received, mut refunded) = (Cents::ZERO, Cents::ZERO);
        for step in steps {
            let next = match &step {
                Step::Change(wish) => {
                    in_hand = wish.clone();
                    changed(&case, [&standing, wish], &catalogue, now())
                }
                Step::Pay(percent) => paid(&case, *percent),
                Step::Approve => approved(&case),
                Step::DropTheChange => {
                    in_hand = standing.clone();
                    case.unchanged()
                }
            };
            if matches!(step, Step::Pay(_)) {
                prop_assert!(next.paid() >= case.paid());
                received = received + (next.paid() - case.paid());
            }
            let held = case.paid().max(next.paid());
            case = next.with_change_made().unwrap_or(next);
            refunded = refunded + (held - case.paid());
            if !case.is_changing() {
                standing = in_hand.clone();
            }

            let [price, price_of_the_permit] = [&in_hand, &standing].map(|it| it.quoted(&catalogue).quote().total());
            prop_assert_eq!(case.quote().total(), price);
            prop_assert_eq!(received - refunded, case.paid());
            prop_assert!(case.paid() <= price.max(price_of_the_permit));
            prop_assert!(case.status() != Status::UnderReview || case.paid() >= price);
            if let Some(permit) = case.permit() {
                prop_assert_eq!(permit.paid(), price_of_the_permit);
                prop_assert!(case.paid() >= price_of_the_permit);
            }
        }
    }
}

fn thirteen_saturdays(catalogue: &Catalogue, m2: f64) -> Wish {
    Wish { plan: plan(catalogue, SATURDAY, "2027-06-05", m2), zone: zone(1) }
}

#[test]
fn the_days_that_were_used_keep_their_price() {
    let catalogue = read(STALLS);
    let [old, new] = [12.0, 6.0].map(|m2| thirteen_saturdays(&catalogue, m2));
    let permit = approved(&paid(&old.quoted(&catalogue), 100));
    let after_ten = "2027-05-17T12:00Z".parse().unwrap();
    let case = changed(&permit, [&old, &new], &catalogue, after_ten);
    assert_eq!(case.quote().total(), Cents((10 * 12 + 3 * 6) * 105));
}

#[test]
fn a_new_catalogue_moves_the_bill_only_by_the_price_of_the_change() {
    let (then, today) = (read(STALLS), read(&STALLS.replace("1.05", "2.00")));
    let [old, new] = [12.0, 13.0].map(|m2| thirteen_saturdays(&then, m2));
    let case = changed(&paid(&old.quoted(&then), 100), [&old, &new], &today, now());
    assert_eq!(case.due(), Cents(13 * 200));
}

#[test]
fn cancelled_dates_come_back_also_under_a_minimum_fee() {
    let catalogue = read(STALLS);
    for (m2, expected) in [
        (12.0, vec!["Centre (12 m² × 12 days × €1.05): €151.20"]),
        (
            1.0,
            vec![
                "Centre (1 m² × 13 days × €1.05): €13.65",
                "To reach the minimum fee (€15.00 − €13.65): €1.35",
                "Dates that the town has cancelled (1 of 13): -€1.15",
            ],
        ),
    ] {
        let wish = thirteen_saturdays(&catalogue, m2);
        let permit = approved(&paid(&wish.quoted(&catalogue), 100));
        let left = wish.plan.without(&[wish.plan.first()]).unwrap();
        let case = catalogue.with_fewer_occasions("stall", &permit, wish.setting(), &left);
        assert_eq!(lines(case.quote(), &catalogue), expected);
        assert_eq!((case.status(), case.paid()), (Status::Approved, case.quote().total()));
    }
}

/// The permit, once the town has cancelled the dates at these positions.
fn cancelled(catalogue: &Catalogue, (wish, case): (Wish, Case), at: Range<usize>) -> (Wish, Case) {
    let left = wish.plan.without(&Vec::from_iter(wish.plan.occasions())[at]).unwrap();
    let case = catalogue.with_fewer_occasions("stall", &case, wish.setting(), &left);
    (Wish { plan: left, ..wish }, case)
}

#[test]
fn a_month_that_is_cancelled_date_by_date_comes_back_once() {
    let catalogue = stall("fees = [{ description = 'Pitch', amount = 100, per = 'month' }]");
    let wish = Wish { plan: plan(&catalogue, SATURDAY, "2027-05-08", 9.0), zone: zone(1) };
    let permit = approved(&paid(&wish.quoted(&catalogue), 100));

    let three_of_the_second_month = cancelled(&catalogue, (wish, permit), 6..9);
    assert_eq!(three_of_the_second_month.1.paid(), Cents(13_333));
    assert_eq!(cancelled(&catalogue, three_of_the_second_month, 5..6).1.paid(), Cents(10_000));
}

#[test]
fn cancelled_dates_come_back_at_the_price_that_a_clerk_had_lowered() {
    let catalogue = read(STALLS);
    let wish = thirteen_saturdays(&catalogue, 100.0);
    let lower = vec![BillLine::new("All", Cents(13_000), LineKind::Refundable)];
    let permit =
        approved(&paid(&filed(&wish.quoted(&catalogue)).reassess(lower, "why").unwrap(), 100));
    assert_eq!(cancelled(&catalogue, (wish, permit), 0..4).1.paid(), Cents(9000));
}

#[test]
fn a_second_change_leaves_the_past_of_the_first_as_it_was() {
    let catalogue = read(STALLS);
    let [small, large, middling] = [6.0, 12.0, 10.0].map(|m2| thirteen_saturdays(&catalogue, m2));
    let after_ten = "2027-05-17T12:00Z".parse().unwrap();
    let mut case = approved(&paid(&small.quoted(&catalogue), 100));
    for wishes in [[&small, &large], [&large, &middling]] {
        case = approved(&paid(&changed(&case, wishes, &catalogue, after_ten), 100))
            .with_change_made()
            .unwrap();
    }
    assert_eq!(case.paid(), Cents((10 * 6 + 3 * 10) * 105));
}
