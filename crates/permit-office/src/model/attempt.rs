//! The decisions in an attempt to pay: what to ask the provider, and what its answer means.

use jiff::{SignedDuration, Timestamp};
use permit_providers::{Answer, CHECKOUT, Stripe};
use permit_rules::{Case, Cents, Refusal, Status, refusal};

use crate::model::{
    application::Application,
    payment::{Payment, PaymentState, Provider},
};

/// Far shorter than a provider remembers a key, so sending an attempt again can never charge anew.
const SENT_AGAIN_WITHIN: SignedDuration = SignedDuration::from_mins(15);
/// By then no request can still be on its way.
const LOST_AFTER: SignedDuration = SignedDuration::from_mins(20);
/// So that nobody can try out stolen cards here.
const MOST_FAILURES_A_DAY: u32 = 20;

#[derive(PartialEq, Eq)]
pub enum Outcome {
    Paid,
    Declined,
    NeedsConfirmation,
    Unknown,
    /// The bill is still due, and no method was given.
    NotAttempted,
    /// The provider's page.
    GoTo(String),
}

/// What the button said, where the citizen has pressed one.
#[derive(Clone, Copy, Default)]
pub struct Shown {
    pub bill_version: Option<u32>,
    pub amount: Option<Cents>,
}

impl Shown {
    pub fn differs_from(self, bill_version: u32, due: Cents) -> bool {
        self.bill_version.is_some_and(|shown| shown != bill_version)
            || self.amount.is_some_and(|shown| shown != due)
    }
}

/// It has been paid for, and has not ended in a way that gives money back.
pub fn is_paid_up(Application { case, .. }: &Application) -> bool {
    match case.status() {
        Status::Approved => true,
        status => !status.is_finished() && case.is_paid() && case.bill().is_ok(),
    }
}

pub fn check_new(case: &Case, provider: Provider, failures_today: u32) -> Result<(), Refusal> {
    if failures_today >= MOST_FAILURES_A_DAY {
        return Err(refusal!("refusal.too-many-failures"));
    }
    let smallest = Stripe::smallest_charge(case.currency());
    if provider == Provider::Stripe && case.due() < smallest {
        let least = case.currency().of(smallest);
        return Err(refusal!("refusal.too-small-to-pay", least));
    }
    Ok(())
}

pub fn may_send_again(payment: &Payment, now: Timestamp) -> bool {
    now < payment.created_at + SENT_AGAIN_WITHIN
}

/// The application's one unresolved attempt, as a call to pay has found or made it.
pub struct Current {
    pub application: Application,
    pub payment: Payment,
    /// This call has stored it.
    pub is_new: bool,
    /// It has this call's method, and is for what is due.
    is_asked_for: bool,
}

/// What to ask the provider.
pub enum Request {
    Send,
    CloseCheckout,
    /// Look it up, and send it again if it never arrived.
    LookUpOrSend,
    LookUp,
}

impl Current {
    pub fn new(application: Application, payment: Payment, method: &str, is_new: bool) -> Self {
        let is_asked_for = payment.method == method && payment.is_wanted(&application.case);
        Self { application, payment, is_new, is_asked_for }
    }

    pub fn request(&self) -> Request {
        match self.payment.method.as_str() {
            _ if self.is_new => Request::Send,
            CHECKOUT if !self.is_asked_for => Request::CloseCheckout,
            _ if self.is_asked_for => Request::LookUpOrSend,
            _ => Request::LookUp,
        }
    }

    /// `state` is the attempt's once `answer` is recorded. `None` means to start over: the attempt has
    /// paid the bill, or it was an earlier one and is out of the way.
    pub fn outcome(&self, answer: Answer, state: PaymentState) -> Option<Outcome> {
        let is_unresolved = state == PaymentState::Unresolved;
        match answer {
            Answer::Open { url, .. } if self.is_asked_for && is_unresolved => {
                Some(Outcome::GoTo(url))
            }
            _ if is_unresolved => Some(Outcome::Unknown),
            Answer::NeedsConfirmation if self.is_asked_for => Some(Outcome::NeedsConfirmation),
            Answer::Declined if self.is_asked_for => Some(Outcome::Declined),
            // Someone else has closed it meanwhile, for a method of their own.
            _ if self.is_new && state != PaymentState::Succeeded => Some(Outcome::Unknown),
            _ => None,
        }
    }
}

/// The `stored` attempt as the provider's answer leaves it. `asked` is the attempt as it was when the
/// provider was asked. Money counts whenever it turns up, even for an attempt that was given up.
pub fn answered(stored: &Payment, asked: &Payment, answer: &Answer, now: Timestamp) -> Payment {
    let mut payment = stored.clone();
    match (answer, stored.state) {
        (_, PaymentState::Reversed) => {}
        (Answer::Taken { charge_id }, _) => {
            payment.charge_id = Some(charge_id.clone());
            payment.state = PaymentState::Succeeded;
        }
        (Answer::UnderWay { charge_id }, _) => payment.charge_id = Some(charge_id.clone()),
        (Answer::Open { checkout_id, .. }, _) => payment.checkout_id = Some(checkout_id.clone()),
        (Answer::Declined | Answer::NeedsConfirmation, PaymentState::Unresolved) => {
            payment.state = PaymentState::Declined;
        }
        // Unless its page has been given out since we asked.
        (Answer::Closed, PaymentState::Unresolved) if stored.checkout_id == asked.checkout_id => {
            payment.state = PaymentState::Cancelled;
        }
        (Answer::NeverHeardOf, PaymentState::Unresolved)
            if now > stored.created_at + LOST_AFTER =>
        {
            payment.state = PaymentState::Cancelled;
        }
        _ => {}
    }
    payment.is_unclear = *answer == Answer::Unknown && payment.checkout_id.is_some();
    payment
}

#[cfg(test)]
mod tests {
    use super::*;
    use PaymentState::*;

    fn state_after(state: PaymentState, answer: &Answer, minutes: i64) -> PaymentState {
        let payment = Payment::sample("pay_1", Provider::Stripe, state, 500);
        let now = payment.created_at + SignedDuration::from_mins(minutes);
        answered(&payment, &payment, answer, now).state
    }

    #[test]
    fn money_counts_whenever_it_turns_up_unless_a_clerk_has_reversed_it() {
        let taken = Answer::Taken { charge_id: "pi_1".into() };
        for state in [Unresolved, Declined, Cancelled] {
            assert_eq!(state_after(state, &taken, 0), Succeeded);
        }
        assert_eq!(state_after(Reversed, &taken, 0), Reversed);
        assert_eq!(state_after(Succeeded, &Answer::Declined, 0), Succeeded);
    }

    #[test]
    fn an_attempt_is_given_up_only_when_no_request_can_be_on_its_way() {
        assert_eq!(state_after(Unresolved, &Answer::NeverHeardOf, 20), Unresolved);
        assert_eq!(state_after(Unresolved, &Answer::NeverHeardOf, 21), Cancelled);
        assert_eq!(state_after(Unresolved, &Answer::Unknown, 21), Unresolved);
    }

    #[test]
    fn a_page_that_was_given_out_meanwhile_stays_open() {
        let asked = Payment::sample("pay_1", Provider::Stripe, Unresolved, 500);
        let stored = Payment { checkout_id: Some("cs_1".into()), ..asked.clone() };
        assert_eq!(answered(&stored, &asked, &Answer::Closed, asked.created_at).state, Unresolved);
        assert_eq!(answered(&stored, &stored, &Answer::Closed, asked.created_at).state, Cancelled);
    }
}
