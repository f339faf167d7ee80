//! Eligibility, fees, times and deadlines.

use permit_rules::{Cents, Decision, Plan, Ruling, Screening};

use crate::{catalogue, now, open};

#[test]
fn each_limit_allows_its_own_value_and_refuses_the_next() {
    for (allowed, refused, reason) in [
        (
            ("2027-03-11", "2027-03-11", 1, 1000),
            ("2027-03-10", "2027-03-10", 1, 1000),
            "start on 2027-03-11 or later",
        ),
        (
            ("2028-02-29", "2028-02-29", 1, 1000),
            ("2028-03-01", "2028-03-01", 1, 1000),
            "start on 2028-02-29 or earlier",
        ),
        (
            ("2027-06-01", "2027-06-03", 1, 1000),
            ("2027-06-01", "2027-06-04", 1, 1000),
            "covers 4 days",
        ),
        (
            ("2027-06-01", "2027-06-01", 500, 9000),
            ("2027-06-01", "2027-06-01", 501, 9000),
            "at most 500 people",
        ),
        (
            ("2027-06-01", "2027-06-01", 1, 1000),
            ("2027-06-01", "2027-06-01", 1, 999),
            "at least 1000 m²",
        ),
        (
            ("2027-06-01", "2027-06-01", 300, 1200),
            ("2027-06-01", "2027-06-01", 300, 1199),
            "need 1200 m²",
        ),
    ] {
        let reasons = |(starts_at, ends_at, people, area)| {
            open(starts_at, ends_at, people, area).err().map(|refusal| refusal.reasons)
        };
        assert_eq!(reasons(allowed), None);
        assert!(
            matches!(reasons(refused).as_deref(), Some([only]) if only.contains(reason)),
            "{:?}",
            reasons(refused)
        );
    }
}

#[test]
fn a_refusal_gives_every_reason() {
    assert_eq!(open("2027-03-02", "2027-03-09", 900, 10).unwrap_err().reasons.len(), 5);
    assert_eq!(open("soon", "later", 0, 5000).unwrap_err().reasons.len(), 3);
}

#[test]
fn days_are_billed_by_the_towns_calendar() {
    for (starts_at, ends_at, days) in [
        ("2027-06-12T11:30", "2027-06-12T12:30", 1),
        ("2027-06-12T20:00", "2027-06-13T00:00", 1),
        ("2027-06-12T20:00", "2027-06-13T00:01", 2),
        ("2027-06-12T21:00Z", "2027-06-12T23:00Z", 2),
        ("2027-10-31", "2027-10-31", 1),
    ] {
        let case = open(starts_at, ends_at, 300, 5000).unwrap();
        let case = case.file(&["A", "B"].map(|kind| (kind.into(), Screening::Unscreened))).unwrap();
        assert_eq!(
            case.bill().unwrap().total(),
            Cents(10_000 + 1000 * days + 2100),
            "{starts_at} to {ends_at}"
        );
    }
}

#[test]
fn a_time_without_an_offset_is_the_towns_unless_the_clocks_make_it_ambiguous() {
    let start = |text| {
        Plan::read(&catalogue().town, text, "2028-01-01", 1).map(|plan| plan.starts_at.to_string())
    };
    assert_eq!(start("2027-06-12T14:00").unwrap(), "2027-06-12T12:00:00Z");
    assert_eq!(start(" 2027-12-12 14:00:00 ").unwrap(), "2027-12-12T13:00:00Z");
    assert_eq!(start("2027-10-31T02:30+01:00").unwrap(), "2027-10-31T01:30:00Z");
    for ambiguous in ["2027-10-31T02:30", "2027-03-28T02:30"] {
        assert!(start(ambiguous).unwrap_err().to_string().contains("Add the offset"));
    }
}

#[test]
fn a_deadline_is_the_end_of_a_day_in_the_town() {
    let rule = |decision| Ruling::new(decision, "why", Vec::new(), &catalogue(), now()).unwrap();
    let local = |deadline: Option<_>| catalogue().town.rfc3339(deadline.unwrap());
    assert_eq!(local(rule(Decision::MoreInfo).respond_by()), "2027-03-15T23:59:59+01:00");
    assert_eq!(local(rule(Decision::Denied).appeal_by()), "2027-03-29T23:59:59+02:00");
}

#[test]
fn only_a_clear_no_rejects_a_document() {
    let rejects = |answer: &&str| matches!(Screening::read(answer), Screening::Rejected(_));
    assert!(
        ["NO", "no.", "No, it has no scale.", "**NO** - no exits", "NO setbacks are shown"]
            .iter()
            .all(rejects)
    );
    assert!(
        !["YES", "Nothing is missing", "Not sure", "No problems found", "", "é"]
            .iter()
            .any(rejects)
    );
}
