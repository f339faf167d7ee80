//! From a citizen's wish to pay to the provider's answer.

use jiff::SignedDuration;
use lasthop_serve::tokens::random_id;
use permit_providers::{Answer, CHECKOUT};
use permit_rules::phrase;

use super::{answers, handle::Payments, providers::check_method, sandbox};
use crate::{
    cases::{closures, locking, money},
    model::{
        application::Application,
        attempt::{self, Current, Outcome, Request, Shown},
        error::{Error, Result, refuse},
        ids::ApplicationId,
        payment::{PaymentState, Provider},
        principal::Citizen,
        settling::SettlingJob,
    },
    store::{
        applications,
        payments::{self, NewPayment},
        restores, settling,
    },
};

const FIRST_LOOK_AFTER: SignedDuration = SignedDuration::from_secs(10);

impl Payments {
    /// Safe to repeat, also at the same moment: once the bill is paid, it says so and takes nothing.
    pub async fn pay(
        &self,
        citizen: &Citizen,
        id: &ApplicationId,
        method_token: &str,
    ) -> Result<Outcome> {
        check_method(self.settings.provider, method_token)?;
        self.attempt(citizen, id, method_token, Shown::default()).await
    }

    /// For someone who has no token. The sandbox has no page, so it is paid at once.
    pub async fn check_out(
        &self,
        citizen: &Citizen,
        id: &ApplicationId,
        shown: Shown,
    ) -> Result<Outcome> {
        match self.settings.provider {
            Provider::Sandbox => self.attempt(citizen, id, sandbox::OK, shown).await,
            Provider::Stripe => self.attempt(citizen, id, CHECKOUT, shown).await,
            Provider::Transfer | Provider::Cash => refuse(phrase!("refusal.transfers-only")),
        }
    }

    /// How things stand, with no new attempt.
    pub async fn outcome_without_token(&self, application: Application) -> Result<Outcome> {
        let application = self.settle_now(application).await?;
        if attempt::is_paid_up(&application) {
            return Ok(Outcome::Paid);
        }
        if money::is_being_confirmed(&self.database, &application).await? {
            return Ok(Outcome::Unknown);
        }
        application.case.bill_to_pay()?;
        Ok(Outcome::NotAttempted)
    }

    /// Asks about the unresolved attempt, so that money which was taken shows at once.
    pub async fn settle_now(&self, application: Application) -> Result<Application> {
        let Some(payment) = payments::unresolved(&self.database, &application.id).await? else {
            return Ok(application);
        };
        answers::settle(self, &payment).await?;
        Ok(applications::existing(&self.database, &application.id).await?)
    }

    async fn attempt(
        &self,
        citizen: &Citizen,
        id: &ApplicationId,
        method: &str,
        shown: Shown,
    ) -> Result<Outcome> {
        while let Some(current) = self.start(citizen, id, method, shown).await? {
            let answer = self.ask(&current).await?;
            let state = answers::record(self, &current.payment, &answer).await?;
            if let Some(outcome) = current.outcome(answer, state) {
                return Ok(outcome);
            }
        }
        Ok(Outcome::Paid)
    }

    /// The attempt to put to the provider, or `None` if the bill is paid.
    async fn start(
        &self,
        citizen: &Citizen,
        id: &ApplicationId,
        method: &str,
        shown: Shown,
    ) -> Result<Option<Current>> {
        let (transaction, now) = (self.database.write().await?, self.cases.clock.now());
        let application = locking::owned(&transaction, citizen, id).await?;
        // Writers are committed in batches, so a payment that we read here may not be durable yet.
        // Every `Ok` therefore commits first, even if this call has written nothing.
        if attempt::is_paid_up(&application) {
            transaction.commit().await?;
            return Ok(None);
        }
        if self.stripe().is_some() && restores::unsettled_since(&transaction).await?.is_some() {
            return refuse(phrase!("refusal.payments-paused"));
        }
        let version = application.case.bill_to_pay()?.version;
        closures::refuse_money_if_closed(&transaction, &application, &self.cases.catalogue.town)
            .await?;
        if shown.differs_from(version, application.case.due()) {
            return Err(Error::Stale);
        }
        if let Some(payment) = payments::unresolved(&transaction, &application.id).await? {
            transaction.commit().await?;
            return Ok(Some(Current::new(application, payment, method, false)));
        }

        let (provider, yesterday) = (self.settings.provider, now - SignedDuration::from_hours(24));
        let failures = payments::failures_since(&transaction, citizen, yesterday).await?;
        attempt::check_new(&application.case, provider, failures)?;
        let new = NewPayment {
            key: random_id("pay").into(),
            application: &application,
            amount: application.case.due(),
            provider,
            method,
            state: PaymentState::Unresolved,
            pretend: self.settings.is_pretend(),
        };
        let payment = payments::add(&transaction, new, now).await?;
        let job = SettlingJob::Attempt(payment.key.clone());
        settling::schedule(&transaction, &job, now + FIRST_LOOK_AFTER).await?;
        transaction.commit().await?;
        Ok(Some(Current::new(application, payment, method, true)))
    }

    async fn ask(&self, current: &Current) -> lasthop_db::Result<Answer> {
        let payment = &current.payment;
        match current.request() {
            Request::Send => self.send(current).await,
            Request::CloseCheckout => self.providers.close_checkout(payment).await,
            Request::LookUp => self.providers.look_up(payment).await,
            Request::LookUpOrSend => {
                let may_send = attempt::may_send_again(payment, self.cases.clock.now());
                match self.providers.look_up(payment).await? {
                    Answer::NeverHeardOf if may_send => self.send(current).await,
                    answer => Ok(answer),
                }
            }
        }
    }

    async fn send(
        &self,
        Current { application, payment, .. }: &Current,
    ) -> lasthop_db::Result<Answer> {
        let purpose = format!("{} {}", application.permit, application.reference);
        self.providers.send(payment, &purpose, &self.cases.status_url(application)).await
    }
}
