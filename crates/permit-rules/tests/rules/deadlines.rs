//! What time does to a case, and what each ending does with the money.

use jiff::{SignedDuration, Timestamp};
use permit_rules::{Case, Catalogue, Cents, Decision, Plan, Ruling, Status};

use crate::{CATALOGUE, fees::open, now, read};

/// A fair for 117, of which 100 is never refunded, with a deposit of 50.
struct Fair {
    catalogue: Catalogue,
    plan: Plan,
    case: Case,
}

impl Fair {
    fn paid(more_of_the_type: &str) -> Self {
        let fees = "amount = 100, refundable = false }, { description = 'Deposit', amount = 50, deposit = true }";
        let text = CATALOGUE.replace("amount = 100 }", fees);
        let catalogue = read(&text.replace("fees = [", &format!("{more_of_the_type}\nfees = [")));
        let plan = Plan::read(&catalogue.town, ["2027-06-12"; 2], 100, [0, 0]).unwrap();
        let case = open(&catalogue, "fair", &plan, 5000);
        Self { catalogue, plan, case }.then(|case| case.consent(1).unwrap().receive(case.due(), 1))
    }

    fn then(self, step: impl FnOnce(&Case) -> Case) -> Self {
        let terms = self.catalogue.terms("fair");
        Self { case: terms.timed(step(&self.case), &self.case, &self.plan, now()), ..self }
    }

    fn ruling(&self, decision: Decision) -> Ruling {
        Ruling::new(
            decision,
            "why",
            (&Vec::from_iter((decision == Decision::MoreInfo).then(|| "A".into())), None),
            &self.catalogue,
            now(),
        )
        .unwrap()
    }

    fn decided(self, decision: Decision) -> Self {
        let ruling = self.ruling(decision);
        self.then(|case| case.decide(ruling).unwrap())
    }

    fn lapsed(&self) -> Case {
        let (terms, at) = (self.catalogue.terms("fair"), self.case.lapses_at().unwrap());
        assert_eq!(self.case.lapse(&terms, at - SignedDuration::from_secs(1)), None);
        self.case.lapse(&terms, at).unwrap()
    }

    fn day(&self, time: Option<Timestamp>) -> String {
        self.catalogue.town.local(time.unwrap()).date().to_string()
    }
}

#[test]
fn a_clerk_who_is_late_changes_nothing() {
    let fair = Fair::paid("days_to_decide = 10");
    assert_eq!(fair.day(fair.case.decide_by()), "2027-03-11");
    assert_eq!(fair.case.lapse(&fair.catalogue.terms("fair"), Timestamp::MAX), None);
    let slow = Fair::paid("days_to_decide = 200");
    assert_eq!(slow.case.decide_by(), Some(slow.plan.starts_at()));
}

#[test]
fn an_unanswered_request_ends_as_the_catalogue_says() {
    for (setting, status, paid) in [
        ("expire", Status::Expired, 10_000),
        ("deny", Status::Denied, 10_000),
        ("review", Status::UnderReview, 16_700),
    ] {
        let fair =
            Fair::paid(&format!("when_unanswered = '{setting}'")).decided(Decision::MoreInfo);
        assert_eq!(fair.day(fair.case.lapses_at()), "2027-03-15");
        assert_eq!((fair.lapsed().status(), fair.lapsed().paid()), (status, Cents(paid)));
        assert_eq!(fair.lapsed().missing(), []);
        assert!(fair.lapsed().is_news_since(&fair.case));
    }
}

#[test]
fn a_deposit_comes_back_whole_whatever_the_terms_for_the_fees() {
    let mean = "refunds = { denied = 0, withdrawn = 0, revoked = 0 }";
    assert_eq!(Fair::paid(mean).decided(Decision::Denied).case.paid(), Cents(11_700));
    let approved = Fair::paid(mean).decided(Decision::Approved);
    assert_eq!(approved.case.withdraw().unwrap().paid(), Cents(11_700));
    assert_eq!(approved.day(approved.case.lapses_at()), "2027-06-27");
    assert_eq!(
        (approved.lapsed().status(), approved.lapsed().paid()),
        (Status::Approved, Cents(11_700))
    );
}

#[test]
fn a_clerk_keeps_part_of_a_deposit_once_and_with_a_reason() {
    let approved = Fair::paid("").decided(Decision::Approved);
    assert!(approved.case.return_deposit(Cents(2000), " ").is_err());
    assert!(approved.case.return_deposit(Cents(5001), "Ruts").is_err());
    let settled = approved.then(|case| case.return_deposit(Cents(2000), "Ruts").unwrap()).case;
    assert_eq!((settled.paid(), settled.lapses_at()), (Cents(13_700), None));
    assert!(settled.return_deposit(Cents::ZERO, "").is_err());
}

#[test]
fn a_revoked_case_that_is_reopened_owes_what_was_refunded() {
    let approved = Fair::paid("").decided(Decision::Approved);
    let denial = approved.ruling(Decision::Denied);
    let too_late = approved.case.revoke(denial.clone(), Some(Cents::ZERO)).unwrap();
    assert_eq!((too_late.paid(), too_late.deposit_held()), (Cents(15_000), Cents(5000)));
    let revoked = approved.then(|case| case.revoke(denial, None).unwrap());
    assert_eq!((revoked.case.paid(), revoked.case.lapses_at()), (Cents(10_000), None));
    let reopened = revoked.then(|case| case.reopen("The appeal is upheld.").unwrap());
    assert_eq!((reopened.case.status(), reopened.case.due()), (Status::FeesAssessed, Cents(6700)));
    assert!(reopened.case.consent(1).is_err());
    assert_eq!(reopened.day(reopened.case.pay_by()), "2027-03-08");
}
