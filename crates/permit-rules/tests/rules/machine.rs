//! Whatever is tried, in whatever order.

use std::collections::BTreeSet;

use jiff::Timestamp;
use permit_rules::{
    BillLine, Case, Cents, Decision, DocumentKind, LineKind, Refusal, Ruling, Screening, Status,
};
use proptest::{collection::vec, prelude::*, sample::select};

use crate::{catalogue, now, open, seeded};

#[derive(Clone, Debug)]
enum Step {
    File(Vec<(DocumentKind, Screening)>),
    Consent(u32),
    Receive(Cents, u32),
    Reassess(Cents),
    Withdraw,
    Decide(Ruling),
    Lapse,
    Revoke,
    Reopen,
}

impl Step {
    fn on(&self, case: &Case) -> Result<Case, Refusal> {
        match self {
            Self::File(filed) => case.file(filed),
            Self::Consent(version) => case.consent(*version),
            Self::Receive(amount, version) => Ok(case.receive(*amount, *version)),
            Self::Reassess(amount) => {
                case.reassess(vec![BillLine::new("All", *amount, LineKind::Refundable)], "why")
            }
            Self::Withdraw => case.withdraw(),
            Self::Decide(ruling) => case.decide(ruling.clone()),
            Self::Lapse => case
                .lapse(&catalogue().terms("fair"), Timestamp::MAX)
                .ok_or(permit_rules::refusal!("refusal.not-agreed")),
            Self::Revoke => case.revoke(
                Ruling::new(Decision::Denied, "why", (&[], None), &catalogue(), now())?,
                None,
            ),
            Self::Reopen => case.reopen("why"),
        }
    }
}

fn ruling(decision: Decision, needs: Vec<DocumentKind>) -> Step {
    Step::Decide(Ruling::new(decision, "why", (&needs, None), &catalogue(), now()).unwrap())
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let kind = || select(&["A", "B", "C"][..]).prop_map(DocumentKind::from);
    let screening = select(&["YES", "YES", "maybe", "NO"][..]).prop_map(Screening::read);
    let version = || select(&[1, 1, 1, 2, 2, 3][..]);
    let amount = || select(&[0, 5000, 11_700, 20_000][..]).prop_map(Cents);
    let more_info = [&[][..], &["A"], &["C", "B", "C"]]
        .map(|needs| ruling(Decision::MoreInfo, needs.iter().map(Into::into).collect()));
    let final_rulings =
        [Decision::Approved, Decision::Denied].map(|decision| ruling(decision, Vec::new()));
    let step = prop_oneof![
        8 => vec((kind(), screening), 0..4).prop_map(Step::File),
        8 => version().prop_map(Step::Consent),
        8 => (amount(), version()).prop_map(|(amount, version)| Step::Receive(amount, version)),
        8 => select([&more_info[..], &final_rulings].concat()),
        2 => amount().prop_map(Step::Reassess),
        3 => select(vec![Step::Withdraw, Step::Lapse, Step::Revoke]),
        2 => Just(Step::Reopen),
    ];
    vec(step, 0..80)
}

/// The steps that were not refused, each with the case before and after it.
fn walk(steps: Vec<Step>) -> Vec<(Case, Step, Case)> {
    let mut case = open("2027-06-12", "2027-06-12", 100, 5000).unwrap();
    let take = |step: Step| {
        let next = step.on(&case).ok().filter(|next| *next != case)?;
        Some((std::mem::replace(&mut case, next.clone()), step, next))
    };
    steps.into_iter().filter_map(take).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_case_moves_only_along_the_diagram(steps in steps()) {
        use Status::*;
        for (before, step, after) in walk(steps) {
            let is_drawn = matches!(
                (before.status(), &step, after.status()),
                (ChecklistIssued, Step::File(_), ChecklistIssued | FeesAssessed | UnderReview)
                    | (FeesAssessed, Step::Consent(_), AwaitingPayment)
                    | (AwaitingPayment, Step::Receive(..), AwaitingPayment | UnderReview)
                    | (FeesAssessed | AwaitingPayment | UnderReview, Step::Reassess(_), FeesAssessed | UnderReview)
                    | (ChecklistIssued | FeesAssessed | AwaitingPayment | UnderReview | Approved, Step::Withdraw, Withdrawn)
                    | (ChecklistIssued | FeesAssessed | AwaitingPayment, Step::Lapse, Expired)
                    | (Approved, Step::Revoke, Revoked)
                    | (Denied | Withdrawn | Expired | Revoked, Step::Reopen, ChecklistIssued | FeesAssessed | UnderReview)
                    | (UnderReview, Step::Decide(Ruling::Approved { .. }), Approved)
                    | (ChecklistIssued | FeesAssessed | AwaitingPayment | UnderReview, Step::Decide(Ruling::Denied { .. }), Denied)
                    | (UnderReview, Step::Decide(Ruling::MoreInfo { .. }), ChecklistIssued)
            );
            prop_assert!(is_drawn, "{before:?} {step:?} {after:?}");
        }
    }

    #[test]
    fn money_is_kept_only_for_the_agreed_bill_and_a_clerk_sees_only_what_is_paid(steps in steps()) {
        let (mut version, mut total, mut agreed) = (1, Cents(11_700), None);
        for (before, step, after) in walk(steps) {
            match step {
                Step::Reassess(amount) => (version, total) = (version + 1, amount),
                Step::Reopen => version += 1,
                Step::Consent(seen) => agreed = Some(seen),
                _ => {}
            }
            if after.paid() > before.paid() {
                let Step::Receive(amount, paid_for) = step else { panic!("{step:?} has made money") };
                prop_assert_eq!([Some(paid_for), agreed], [Some(version); 2]);
                prop_assert!(after.paid() - before.paid() <= amount);
            }
            prop_assert!(after.paid() <= total);
            prop_assert!(after.paid() == total || !matches!(after.status(), Status::UnderReview | Status::Approved));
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
            if after.status().is_finished() {
                prop_assert_eq!(after.missing(), []);
                continue;
            }
            let mut missing = after.missing().to_vec();
            missing.sort();
            prop_assert_eq!(&missing, &Vec::from_iter(&asked - &accepted));
            prop_assert!(missing.is_empty() || after.status() == Status::ChecklistIssued);
        }
    }

    #[test]
    fn the_decision_agrees_with_the_status(steps in steps()) {
        let mut is_asked = false;
        for (_, step, after) in walk(steps) {
            is_asked = matches!(step, Step::Decide(_)) || (is_asked && matches!(step, Step::File(_)));
            let expected = match after.status() {
                Status::Approved => Decision::Approved,
                Status::Denied | Status::Revoked => Decision::Denied,
                Status::ChecklistIssued if is_asked => Decision::MoreInfo,
                _ => Decision::Pending,
            };
            prop_assert_eq!(after.decision(), expected);
        }
    }

    #[test]
    fn no_case_is_ever_stuck(steps in steps()) {
        let everything = Step::File(["A", "B", "C"].map(|kind| (kind.into(), Screening::Unscreened)).into());
        for (_, _, case) in walk(steps) {
            let version = case.bill_version();
            let to_the_end = [everything.clone(), Step::Consent(version), Step::Receive(case.due(), version), ruling(Decision::Approved, Vec::new())];
            let end = to_the_end.iter().fold(case, |case, step| step.on(&case).unwrap_or(case));
            prop_assert!(end.status().is_finished(), "{end:?}");
        }
    }
}
