//! A series of occasions, and what can be changed in it.

use permit_rules::{Plan, Refusal, Repeats, Revision};

use crate::{catalogue, in_english, now, streets::SATURDAY};

fn series(
    times: [&str; 2],
    until: &str,
    weekdays: &[&str],
    leave_out: &[&str],
) -> Result<Plan, Refusal> {
    let town = &catalogue().town;
    let [weekdays, leave_out] =
        [weekdays, leave_out].map(|all| all.iter().map(|&it| it.into()).collect());
    Repeats { until: until.into(), weekdays, leave_out }
        .of(&Plan::read(town, times, None, [0, 0])?, town)
}

/// Each as its day of the year and its hours, by the town's clocks.
fn shown(plan: &Plan) -> Vec<String> {
    let town = catalogue().town;
    let local = |at, form| town.local(at).strftime(form).to_string();
    plan.occasions().map(|it| local(it.starts_at, "%m-%d %H") + &local(it.ends_at, "-%H")).collect()
}

#[test]
fn the_hours_stay_the_same_when_the_clocks_change() {
    let plan = series(SATURDAY, "2027-04-03", &[], &[]).unwrap();
    assert_eq!(shown(&plan), ["03-13 08-14", "03-20 08-14", "03-27 08-14", "04-03 08-14"]);
    assert_eq!(plan.ends_at().to_string(), "2027-04-03T12:00:00Z");

    let nights = series(["2027-10-23T22:00", "2027-10-24T04:00"], "2027-10-30", &[], &[]).unwrap();
    assert_eq!(shown(&nights), ["10-23 22-04", "10-30 22-04"]);
}

#[test]
fn weekdays_may_be_typed_in_several_ways_and_dates_left_out() {
    for weekdays in [["wednesday", "saturday"], ["Sat", "WED"], ["3", "6"], ["Wednesdays", " sa."]]
    {
        let plan = series(SATURDAY, "2027-03-24", &weekdays, &["2027-03-20"]).unwrap();
        assert_eq!(shown(&plan), ["03-13 08-14", "03-17 08-14", "03-24 08-14"], "{weekdays:?}");
    }
}

#[test]
fn a_series_that_cannot_be_meant_is_refused_with_the_cause() {
    for (refused, cause) in [
        (series(SATURDAY, "2027-03-01", &[], &[]), "cannot end before the first day"),
        (series(SATURDAY, "2029-01-01", &[], &[]), "at most a year"),
        (series(SATURDAY, "5 June", &[], &[]), "repeat_until needs a date"),
        (series(SATURDAY, "", &["monday"], &[]), "give repeat_until too"),
        (series(SATURDAY, "2027-06-05", &["caturday"], &[]), "no day of the week"),
        (series(SATURDAY, "2027-06-05", &[], &["2027-03-21"]), "is not one of the dates"),
        (series(SATURDAY, "", &[], &["2027-03-13"]), "no date at all"),
        (series(["2027-03-13", "2027-03-21"], "2027-06-05", &[], &[]), "would overlap"),
    ] {
        let reasons = in_english(refused.unwrap_err());
        assert!(reasons[0].contains(cause), "{reasons:?}");
    }
}

#[test]
fn new_times_move_the_date_that_is_meant_and_a_second_call_changes_nothing() {
    let (town, plan) = (catalogue().town, series(SATURDAY, "2027-03-27", &[], &[]).unwrap());
    for (occasion, day, expected) in [
        (Some("2027-03-20"), "03-21", ["03-13 08-14", "03-21 09-15", "03-27 08-14"]),
        (Some("2027-03-13"), "03-13", ["03-13 09-15", "03-20 08-14", "03-27 08-14"]),
        (Some("all"), "03-13", ["03-13 09-15", "03-20 09-15", "03-27 09-15"]),
        (None, "03-20", ["03-13 08-14", "03-20 09-15", "03-27 08-14"]),
        (Some("all"), "03-21", ["03-14 09-15", "03-21 09-15", "03-28 09-15"]),
        (None, "03-21", ["03-13 08-14", "03-21 09-15", "03-27 08-14"]),
        (None, "03-14", ["03-14 09-15", "03-20 08-14", "03-27 08-14"]),
    ] {
        let [starts_at, ends_at] = ["09:00", "15:00"].map(|at| Some(format!("2027-{day}T{at}")));
        let revision = Revision {
            starts_at,
            ends_at,
            occasion: occasion.map(Into::into),
            ..Default::default()
        };
        let once = revision.of(&plan, &town, now()).unwrap();
        assert_eq!(shown(&once), expected, "{occasion:?} {day}");
        assert_eq!(revision.of(&once, &town, now()).unwrap(), once, "{occasion:?} {day}");
    }
}

#[test]
fn a_new_first_day_alone_keeps_a_markets_hours_and_a_seasons_end() {
    let town = catalogue().town;
    let revision = Revision { starts_at: Some("2027-03-14".into()), ..Default::default() };
    for (times, expected) in [
        (SATURDAY, ["2027-03-14T08:00", "2027-03-14T14:00"]),
        (["2027-03-10", "2027-06-30"], ["2027-03-14", "2027-06-30"]),
    ] {
        let [old, new] = [times, expected].map(|times| series(times, "", &[], &[]).unwrap());
        assert_eq!(revision.of(&old, &town, now()).unwrap(), new);
    }
}
