//! Whatever is tried, in whatever order.

use std::collections::BTreeSet;

use permit_rules::{Case, Decision, DocumentKind, Refusal, Ruling, Screening, Status};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use crate::{catalogue, now, open};

#[derive(Clone, Debug)]
enum Step {
    File(Vec<(DocumentKind, Screening)>),
    Consent(u32),
    Settle(u32),
    Decide(Ruling),
}

impl Step {
    fn on(&self, case: &Case) -> Result<Case, Refusal> {
        match self {
            Self::File(filed) => case.file(filed),
            Self::Consent(version) => case.consent(*version),
            Self::Settle(version) => case.settle(*version),
            Self::Decide(ruling) => case.decide(ruling.clone()),
        }
    }
}

fn ruling(decision: Decision, needs: Vec<DocumentKind>) -> Step {
    Step::Decide(Ruling::new(decision, "why", needs, &catalogue(), now()).unwrap())
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let kind = || select(&["A", "B", "C"][..]).prop_map(DocumentKind::from);
    let screening = select(&["YES", "YES", "maybe", "NO"][..]).prop_map(Screening::read);
    let version = || select(&[1, 1, 1, 0, 2][..]);
    let more_info = [&[][..], &["A"], &["C", "B", "C"]]
        .map(|needs| ruling(Decision::MoreInfo, needs.iter().map(Into::into).collect()));
    let final_rulings =
        [Decision::Approved, Decision::Denied].map(|decision| ruling(decision, Vec::new()));
    let step = prop_oneof![
        vec((kind(), screening), 0..4).prop_map(Step::File),
        version().prop_map(Step::Consent),
        version().prop_map(Step::Settle),
        select([&more_info[..], &final_rulings].concat()),
    ];
    vec(step, 0..80)
}

/// The steps that were not refused, each with the case before and after it.
fn walk(steps: Vec<Step>) -> Vec<(Case, Step, Case)> {
    let mut case = open("2027-06-12", "2027-06-12", 100, 5000).unwrap();
    let take = |step: Step| {
        let next = step.on(&case).ok()?;
        Some((std::mem::replace(&mut case, next.clone()), step, next))
    };
    steps.into_iter().filter_map(take).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_case_moves_only_along_the_diagram(steps in steps()) {
        use Status::*;
        for (before, step, after) in walk(steps) {
            let is_drawn = matches!(
                (before.status(), &step, after.status()),
                (ChecklistIssued, Step::File(_), ChecklistIssued | FeesAssessed | UnderReview)
                    | (FeesAssessed, Step::Consent(1), AwaitingPayment)
                    | (AwaitingPayment, Step::Settle(1), UnderReview)
                    | (UnderReview, Step::Decide(Ruling::Approved { .. }), Approved)
                    | (UnderReview, Step::Decide(Ruling::Denied { .. }), Denied)
                    | (UnderReview, Step::Decide(Ruling::MoreInfo { .. }), ChecklistIssued)
            );
            prop_assert!(is_drawn, "{before:?} {step:?} {after:?}");
        }
    }

    #[test]
    fn a_clerk_sees_only_a_case_that_was_agreed_once_and_then_paid_once(steps in steps()) {
        let mut money = Vec::new();
        for (_, step, after) in walk(steps) {
            match step {
                Step::Consent(_) => money.push("agreed"),
                Step::Settle(_) => money.push("paid"),
                _ => {}
            }
            prop_assert!(["agreed", "paid"].starts_with(&money));
            prop_assert_eq!(after.is_paid(), money.len() == 2);
            prop_assert!(after.is_paid() || after.status() != Status::UnderReview);
        }
    }

    #[test]
    fn missing_is_what_was_asked_for_and_has_no_accepted_filing_since(steps in steps()) {
        let mut asked = BTreeSet::from(["A", "B"].map(DocumentKind::from));
        let mut accepted = BTreeSet::new();
        for (_, step, after) in walk(steps) {
            match step {
                Step::File(filed) => for (kind, screening) in filed {
                    match screening {
                        Screening::Rejected(_) => accepted.remove(&kind),
                        _ => accepted.insert(kind),
                    };
                },
                Step::Decide(Ruling::MoreInfo { needs, .. }) => {
                    accepted.retain(|kind| !needs.contains(kind));
                    asked.extend(needs);
                }
                _ => {}
            }
            let mut missing = after.missing().to_vec();
            missing.sort();
            prop_assert_eq!(&missing, &Vec::from_iter(&asked - &accepted));
            prop_assert!(missing.is_empty() || after.status() == Status::ChecklistIssued);
        }
    }

    #[test]
    fn the_decision_agrees_with_the_status(steps in steps()) {
        for (_, _, after) in walk(steps) {
            let expected = match after.status() {
                Status::Approved => Decision::Approved,
                Status::Denied => Decision::Denied,
                Status::ChecklistIssued if after.is_paid() => Decision::MoreInfo,
                _ => Decision::Pending,
            };
            prop_assert_eq!(after.decision(), expected);
        }
    }

    #[test]
    fn no_case_is_ever_stuck(steps in steps()) {
        let everything = Step::File(["A", "B", "C"].map(|kind| (kind.into(), Screening::Unscreened)).into());
        let to_the_end = [everything, Step::Consent(1), Step::Settle(1), ruling(Decision::Approved, Vec::new())];
        for (_, _, case) in walk(steps) {
            let end = to_the_end.iter().fold(case, |case, step| step.on(&case).unwrap_or(case));
            prop_assert!(end.status().is_finished(), "{end:?}");
        }
    }
}
