//! Eligibility, fees, times and deadlines.

use permit_rules::{Cents, Decision, Period, Place, Plan, Ruling, Screening, Statement};
use serde_json::json;

use crate::{CATALOGUE, apply, catalogue, in_english, now, open, read};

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
            open(starts_at, ends_at, people, area).err().map(in_english)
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
        ("2027-06-12T22:00", "2027-06-13T02:00", 1),
        ("2027-06-12T20:00", "2027-06-13T06:00", 1),
        ("2027-06-12T20:00", "2027-06-13T06:01", 2),
        ("2027-06-12T21:00Z", "2027-06-13T05:00Z", 2),
        ("2027-06-12T01:00", "2027-06-12T05:00", 1),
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
        Plan::read(&catalogue().town, [text, "2028-01-01"], 1, [0, 0])
            .map(|plan| plan.starts_at().to_string())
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
    let rule = |decision| Ruling::new(decision, "why", (&[], None), &catalogue(), now()).unwrap();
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

/// The reasons against a fair for 100 on 5000 m², with these rules added.
fn reasons(rules: &str, times: [&str; 2], attributes: serde_json::Value) -> Vec<String> {
    let catalogue = read(&format!("{CATALOGUE}{rules}"));
    let plan = Plan::read(&catalogue.town, times, 100, [0, 0]).unwrap();
    let attributes = serde_json::from_value(attributes).unwrap();
    apply(&catalogue, "fair", &plan, Place::new(5000, &attributes))
        .err()
        .map_or(Vec::new(), in_english)
}

#[test]
fn both_ends_of_a_season_belong_to_it_and_it_may_run_over_new_year() {
    let (summer, winter) = (["04-01", "09-30"], ["11-15", "01-06"]);
    for ([from, until], times, is_eligible) in [
        (summer, ["2027-04-01", "2027-04-01"], true),
        (summer, ["2027-09-30", "2027-09-30"], true),
        (summer, ["2027-09-30T20:00", "2027-10-01T01:00"], true),
        (summer, ["2027-09-30", "2027-10-01"], false),
        (summer, ["2027-03-31T23:00", "2027-04-01T12:00"], false),
        (winter, ["2027-12-31", "2028-01-01"], true),
        (winter, ["2028-01-06", "2028-01-06"], true),
        (winter, ["2028-01-07", "2028-01-07"], false),
    ] {
        let season = format!("season = {{ from = '{from}', until = '{until}' }}");
        assert_eq!(reasons(&season, times, json!({})).is_empty(), is_eligible, "{times:?}");
    }
    assert_eq!(
        reasons("season = { from = '04-01', until = '09-30' }", ["2027-10-02"; 2], json!({})),
        ["This permit is for events from 1 April to 30 September."]
    );
}

#[test]
fn hours_are_counted_as_they_pass() {
    let with_limits = |times| reasons("min_hours = 1\nmax_hours = 4", times, json!({})).join(" ");
    assert_eq!(with_limits(["2027-06-12T11:30", "2027-06-12T12:30"]), "");
    assert_eq!(with_limits(["2027-06-12T22:00", "2027-06-13T02:00"]), "");
    assert!(with_limits(["2027-06-12T11:30", "2027-06-12T12:15"]).contains("lasts 45m"));
    // The clocks go back that night.
    assert!(with_limits(["2027-10-31T00:00", "2027-10-31T04:00"]).contains("lasts 5h"));
}

#[test]
fn attributes_match_in_any_case_and_as_text_or_number() {
    let rules = "only_on = { kind = ['park', 'Pré'], zone = 3 }\nnot_on = { protected = true }";
    let against = |attributes| reasons(rules, ["2027-06-12"; 2], attributes);
    assert_eq!(against(json!({"KIND": " PRÉ", "zone": "3", "protected": false})), [""; 0]);
    assert_eq!(against(json!({"kind": "park", "zone": 3.0, "protected": null})), [""; 0]);
    assert!(against(json!({"kind": "park", "zone": 3}))[0].contains("records that for no place"));
    assert_eq!(
        against(json!({"kind": "square", "zone": null, "protected": "TRUE"})),
        [
            "This permit needs a place whose “kind” is park or Pré, and here it is square.",
            "This permit needs a place whose “zone” is 3, and here it is not recorded.",
            "This permit is not for a place whose “protected” is TRUE.",
        ]
    );
}

#[test]
fn a_document_is_needed_only_above_its_size() {
    let above = "documents_above = [{ kind = 'C', attendees = 100, area_m2 = 5000 }]\nfees = [";
    let catalogue = read(&CATALOGUE.replace("fees = [", above));
    let count = |attendees, area_m2| {
        let plan = Plan::read(&catalogue.town, ["2027-06-12"; 2], attendees, [0, 0]).unwrap();
        let opened = apply(&catalogue, "fair", &plan, Place::new(area_m2, &Default::default()));
        opened.unwrap().1.checklist().len()
    };
    assert_eq!([count(100, 5000), count(101, 5000), count(100, 5001)], [2, 3, 3]);
}

#[test]
fn a_statement_is_tidied_and_must_have_what_is_asked_for_and_no_email_address() {
    let catalogue =
        read(&CATALOGUE.replace("fees = [", "must_state = ['holder', 'purpose']\nfees = ["));
    let check = |[holder, purpose, postal_address]: [&str; 3]| {
        let [holder, purpose, postal_address] =
            [holder, purpose, postal_address].map(|it| Some(it.into()));
        catalogue.permit_types[0].check_statement(Statement { holder, purpose, postal_address })
    };
    let tidy =
        check([" Sample\n Club ", "Jazz @ noon", "1 Sample Street\r\n\r\nRiverton"]).unwrap();
    assert_eq!(tidy.holder.unwrap(), "Sample Club");
    assert_eq!(tidy.postal_address.unwrap(), "1 Sample Street\nRiverton");
    let refused = check([" ", "", "write to sample@example.org"]).unwrap_err().reasons;
    assert_eq!(refused.len(), 3, "{refused:?}");
}

#[test]
fn the_nearest_free_dates_are_ones_that_the_permit_allows() {
    let (catalogue, hours) = (catalogue(), ["2027-03-12T14:00", "2027-03-12T18:00"]);
    let town = &catalogue.town;
    let taken = [["2027-03-12", "2027-03-26"], ["2027-03-27T18:00", "2027-03-28T14:01"]];
    let taken = taken.map(|[from, until]| Period::read(town, from, until).unwrap());
    let plan = Plan::read(town, hours, 100, [0, 0]).unwrap();
    let is_free = |plan: &Plan| taken.iter().all(|it| !it.overlaps(&plan.span(town)));
    let free = catalogue.permit_types[0].nearest_free(&plan, is_free, town, now());
    assert_eq!(
        Vec::from_iter(free.iter().map(|plan| town.rfc3339(plan.starts_at()))),
        ["2027-03-11T14:00:00+01:00", "2027-03-27T14:00:00+01:00", "2027-03-29T14:00:00+02:00"]
    );
}
