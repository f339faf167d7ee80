//! From a citizen's wish to pay to the provider's last word.

use jiff::SignedDuration;
use lasthop_db::{Work, sql};
use permit_rules::{Cents, Status};

use super::{
    CHECKOUT, Payment, PaymentState, Provider, Settling,
    ledger::{Entry, Note},
    providers::Answer,
    stripe::smallest_charge,
};
use crate::{
    Office,
    applications::Application,
    closures,
    error::{Error, Result, refuse},
    principals::{Citizen, Principal},
    restores,
};

/// Far shorter than a provider remembers a key, so sending it again can never charge anew.
const SENT_AGAIN_WITHIN: SignedDuration = SignedDuration::from_mins(15);
/// By then no request can still be on its way.
const LOST_AFTER: SignedDuration = SignedDuration::from_mins(20);
const FIRST_LOOK_AFTER: SignedDuration = SignedDuration::from_secs(10);
/// So that nobody can try out stolen cards here.
const MOST_ATTEMPTS_A_DAY: u32 = 20;

#[derive(PartialEq, Eq)]
pub enum Outcome {
    Paid,
    Declined,
    NeedsConfirmation,
    Unknown,
    /// The provider's page.
    GoTo(String),
}

/// What the button said, where the citizen has pressed one.
#[derive(Clone, Copy, Default)]
pub struct Shown {
    pub bill_version: Option<u32>,
    pub amount: Option<Cents>,
}

impl Office {
    /// Safe to repeat, also at the same moment: once the bill is paid, it says so and takes nothing.
    pub(crate) async fn pay(
        &self,
        citizen: &Citizen,
        id: &str,
        method_token: &str,
    ) -> Result<Outcome> {
        self.settings.payments.provider.check_method(method_token)?;
        self.attempt(citizen, id, method_token, Shown::default()).await
    }

    /// For someone who has no token. The sandbox has no page, so it is paid at once.
    pub(crate) async fn check_out(
        &self,
        citizen: &Citizen,
        id: &str,
        shown: Shown,
    ) -> Result<Outcome> {
        match self.settings.payments.provider {
            Provider::Sandbox => self.attempt(citizen, id, "sandbox_ok", shown).await,
            Provider::Stripe => self.attempt(citizen, id, CHECKOUT, shown).await,
            Provider::Transfer => refuse("This office takes bank transfers only."),
        }
    }

    async fn attempt(
        &self,
        citizen: &Citizen,
        id: &str,
        method: &str,
        shown: Shown,
    ) -> Result<Outcome> {
        loop {
            let Some((application, payment, is_new)) =
                self.start(citizen, id, method, shown).await?
            else {
                return Ok(Outcome::Paid);
            };
            let is_asked_for = payment.method == method && payment.is_wanted(&application);
            let answer = match payment.method.as_str() {
                _ if is_new => self.send(&payment, &application).await?,
                CHECKOUT if !is_asked_for => self.close_checkout(&payment).await,
                _ if is_asked_for => self.ask_again(&payment, &application).await?,
                _ => self.providers.look_up(&payment).await?,
            };
            let state = self.record(&payment, &answer).await?;
            match answer {
                Answer::Open { url, .. } if is_asked_for && state == PaymentState::Unresolved => {
                    return Ok(Outcome::GoTo(url));
                }
                _ if state == PaymentState::Unresolved => return Ok(Outcome::Unknown),
                Answer::NeedsConfirmation if is_asked_for => return Ok(Outcome::NeedsConfirmation),
                Answer::Declined if is_asked_for => return Ok(Outcome::Declined),
                // Someone else has closed it meanwhile, for a method of their own.
                _ if is_new && state != PaymentState::Succeeded => return Ok(Outcome::Unknown),
                // It has paid the bill, or an earlier attempt is out of the way.
                _ => {}
            }
        }
    }

    /// The attempt to put to the provider and whether it is new, or `None` if the bill is paid.
    async fn start(
        &self,
        citizen: &Citizen,
        id: &str,
        method: &str,
        shown: Shown,
    ) -> Result<Option<(Application, Payment, bool)>> {
        let (transaction, now) = (self.database.write().await?, self.clock.now());
        let application = Application::owned(&transaction, citizen, id).await?;
        // Each way out commits, since what we read may be another caller's, in this same batch.
        if application.is_paid_up() {
            return Ok(transaction.commit().await.map(|()| None)?);
        }
        if self.providers.stripe.is_some()
            && restores::unsettled_since(&transaction).await?.is_some()
        {
            return refuse(
                "The office is checking its payments after an outage. Nothing was charged now. Try again in a few minutes.",
            );
        }
        let version = application.case.bill_to_pay()?.version;
        closures::refuse_money_if_closed(&transaction, &application).await?;
        if shown.bill_version.is_some_and(|shown| shown != version)
            || shown.amount.is_some_and(|shown| shown != application.case.due())
        {
            return Err(Error::Stale);
        }
        if let Some(payment) = Payment::unresolved(&transaction, &application.id).await? {
            return Ok(transaction.commit().await.map(|()| Some((application, payment, false)))?);
        }
        let lately: u32 = sql("SELECT COUNT(*) AS attempts FROM payments JOIN applications ON id = application_id
             WHERE citizen = $1 AND payments.state IN ('declined', 'cancelled') AND created_at > $2")
            .bind(citizen.name())
            .bind(now - SignedDuration::from_hours(24))
            .one(&transaction, |row| row.get("attempts"))
            .await?;
        if lately >= MOST_ATTEMPTS_A_DAY {
            return refuse(
                "Too many payments have failed today. Try again tomorrow, or contact the office.",
            );
        }
        let (by, due) = ((self.settings.payments.provider, method), application.case.due());
        let currency = application.case.currency();
        if by.0 == Provider::Stripe && due < smallest_charge(currency) {
            let least = currency.show(smallest_charge(currency));
            return refuse(format!(
                "Less than {least} cannot be paid online. Pay it by bank transfer, or contact the office."
            ));
        }
        let payment =
            self.add_payment(&transaction, &application, due, by, PaymentState::Unresolved).await?;
        Settling::QUEUE.add(&transaction, "payments", &payment.key, now + FIRST_LOOK_AFTER).await?;
        transaction.commit().await?;
        Ok(Some((application, payment, true)))
    }

    async fn send(&self, payment: &Payment, application: &Application) -> Result<Answer> {
        let purpose = format!("{} {}", application.permit, application.reference);
        Ok(match &self.providers.stripe {
            Some(stripe) if payment.method == CHECKOUT => {
                stripe.open_checkout(payment, &purpose, &self.status_url(application)).await
            }
            _ => self.providers.charge(payment, &purpose).await?,
        })
    }

    async fn ask_again(&self, payment: &Payment, application: &Application) -> Result<Answer> {
        let is_recent = self.clock.now() < payment.created_at + SENT_AGAIN_WITHIN;
        match self.providers.look_up(payment).await? {
            Answer::NeverHeardOf if is_recent => self.send(payment, application).await,
            answer => Ok(answer),
        }
    }

    async fn close_checkout(&self, checkout: &Payment) -> Answer {
        match &self.providers.stripe {
            Some(stripe) => stripe.close_checkout(checkout).await,
            None => Answer::Unknown,
        }
    }

    /// Finds out what has become of an attempt, and closes its page if that is out of date. It
    /// never charges. `None` if the provider cannot say.
    pub(super) async fn settle(&self, payment: &Payment) -> Result<Option<PaymentState>> {
        let application = Application::existing(&self.database, &payment.application_id).await?;
        let answer = match self.providers.look_up(payment).await? {
            Answer::Open { .. } if !payment.is_wanted(&application) => {
                self.close_checkout(payment).await
            }
            answer => answer,
        };
        let state = self.record(payment, &answer).await?;
        Ok((answer != Answer::Unknown).then_some(state))
    }

    /// So that money which was taken shows at once.
    pub(crate) async fn settle_now(&self, application: Application) -> Result<Application> {
        let Some(payment) = Payment::unresolved(&self.database, &application.id).await? else {
            return Ok(application);
        };
        self.settle(&payment).await?;
        Ok(Application::existing(&self.database, &application.id).await?)
    }

    /// Gives the attempt's state. Money counts whenever it turns up, even for an attempt given up.
    async fn record(&self, payment: &Payment, answer: &Answer) -> Result<PaymentState> {
        let transaction = self.database.write().await?;
        let stored = Payment::find(&transaction, &payment.key).await?;
        let stored = stored.expect("no payment is ever deleted");
        let (mut checkout_id, mut charge_id) =
            (stored.checkout_id.as_ref(), stored.charge_id.as_ref());
        let state = match (answer, stored.state) {
            (_, PaymentState::Reversed) => PaymentState::Reversed,
            (Answer::Taken { charge_id: id }, _) => {
                charge_id = Some(id);
                PaymentState::Succeeded
            }
            (Answer::UnderWay { charge_id: id }, state) => {
                charge_id = Some(id);
                state
            }
            (Answer::Open { checkout_id: id, .. }, state) => {
                checkout_id = Some(id);
                state
            }
            (Answer::Declined | Answer::NeedsConfirmation, PaymentState::Unresolved) => {
                PaymentState::Declined
            }
            // Unless its page has been given out since we asked.
            (Answer::Closed, PaymentState::Unresolved)
                if stored.checkout_id == payment.checkout_id =>
            {
                PaymentState::Cancelled
            }
            (Answer::NeverHeardOf, PaymentState::Unresolved)
                if self.clock.now() > stored.created_at + LOST_AFTER =>
            {
                PaymentState::Cancelled
            }
            (_, state) => state,
        };
        sql("UPDATE payments SET state = $1, checkout_id = $2, charge_id = $3, unclear = $4 WHERE idempotency_key = $5")
            .bind(state.to_string())
            .bind(checkout_id)
            .bind(charge_id)
            .bind(*answer == Answer::Unknown && checkout_id.is_some())
            .bind(&stored.key)
            .run(&transaction)
            .await?;
        if state == PaymentState::Succeeded && stored.state != state {
            let provider = Principal::provider(stored.provider);
            self.book(&transaction, &stored, &provider, Note::default()).await?;
        } else if stored.state != state {
            let (subject, state, amount) = (&stored.key, &state.to_string(), stored.amount_minor.0);
            self.enter(&transaction, &stored, Entry { subject, state, amount, ..Entry::default() })
                .await?;
        }
        Ok(transaction.commit().await.map(|()| state)?)
    }
}

impl Application {
    /// It has been paid for, and has not ended in a way that gives money back.
    pub fn is_paid_up(&self) -> bool {
        match self.case.status() {
            Status::Approved => true,
            status => !status.is_finished() && self.case.is_paid() && self.case.bill().is_ok(),
        }
    }
}
