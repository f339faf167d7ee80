//! Records what a provider says of an attempt.

use lasthop_db::Result;
use permit_providers::Answer;

use super::{arrivals, handle::Payments};
use crate::{
    model::{
        attempt,
        ledger::{Entry, Note},
        payment::{Payment, PaymentState},
        principal::Principal,
    },
    store::{self, applications, ledger, locks::APPLICATION},
};

/// Finds out what has become of an attempt, and closes its page if that is out of date. It never
/// charges. `None` if the provider cannot say.
pub async fn settle(payments: &Payments, payment: &Payment) -> Result<Option<PaymentState>> {
    let application = applications::existing(&payments.database, &payment.application_id).await?;
    let answer = match payments.providers.look_up(payment).await? {
        Answer::Open { .. } if !payment.is_wanted(&application.case) => {
            payments.providers.close_checkout(payment).await?
        }
        answer => answer,
    };
    let state = record(payments, payment, &answer).await?;
    Ok((answer != Answer::Unknown).then_some(state))
}

/// Gives the attempt's new state. `asked` is the attempt as it was put to the provider.
pub async fn record(payments: &Payments, asked: &Payment, answer: &Answer) -> Result<PaymentState> {
    let (transaction, now) = (payments.database.write().await?, payments.cases.clock.now());
    APPLICATION.take(&transaction, [&asked.application_id]).await?;
    let stored = store::payments::existing(&transaction, &asked.key).await?;
    let payment = attempt::answered(&stored, asked, answer, now);
    store::payments::update(&transaction, &payment).await?;
    match payment.state {
        state if state == stored.state => {}
        PaymentState::Succeeded => {
            let provider = Principal::provider(payment.provider);
            arrivals::book(&payments.cases, &transaction, &payment, &provider, Note::default())
                .await?;
        }
        state => {
            ledger::add(&transaction, &payment, Entry::attempt_ended(&payment, state), now).await?
        }
    }
    transaction.commit().await.map(|()| payment.state)
}
