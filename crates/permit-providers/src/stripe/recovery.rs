//! What the office has moved through Stripe since a given time, by Stripe's books.

use jiff::Timestamp;
use permit_rules::Cents;

use super::{
    api::Api,
    charges::SEARCHED_SECONDS,
    objects::{Listed, Object},
};
use crate::{
    answers::Answer,
    books::{Books, Charge, Repayment},
};

pub async fn books_since(api: &Api, since: Timestamp, followed: &[String]) -> Option<Books> {
    let from = (since.as_second() - SEARCHED_SECONDS).to_string();
    let recent = ("created[gte]", &*from);
    let open = api.list("/v1/checkout/sessions", &[recent, ("status", "open")], None).await;
    for Listed { object: session, .. } in open.ok()? {
        if session.key().is_some() && !followed.contains(&session.id) {
            let path = format!("/v1/checkout/sessions/{}/expire", session.id);
            api.post::<Object>(&path, "", &[]).await.ok()?;
        }
    }
    let intents = api.list("/v1/payment_intents", &[recent], None).await.ok()?;
    let refunds = api.list("/v1/refunds", &[recent], None).await.ok()?;
    Some(Books {
        charges: intents.into_iter().rev().filter_map(Listed::into_charge).collect(),
        repayments: refunds.into_iter().rev().filter_map(Listed::into_repayment).collect(),
    })
}

/// Each gives `None` for what is not ours, or has moved no money.
impl Listed {
    fn into_charge(self) -> Option<Charge> {
        let metadata = self.object.metadata.clone()?;
        let (id, is_taken) = match self.object.intent_answer() {
            Answer::Taken { charge_id } => (charge_id, true),
            Answer::UnderWay { charge_id } => (charge_id, false),
            _ => return None,
        };
        Some(Charge {
            id,
            key: metadata.permit_office_key?,
            application_id: metadata.permit_office_application?,
            bill_version: metadata.permit_office_bill?.parse().ok()?,
            purpose: self.description.unwrap_or_default(),
            amount: Cents(self.amount?),
            currency: self.currency?.to_uppercase().parse().ok()?,
            is_taken,
            created_at: Timestamp::from_second(self.created?).ok()?,
        })
    }

    fn into_repayment(self) -> Option<Repayment> {
        Some(Repayment {
            key: self.object.key().filter(|_| !self.object.has_failed())?.to_owned(),
            charge_id: self.payment_intent?,
            amount: Cents(self.amount?),
            created_at: Timestamp::from_second(self.created?).ok()?,
        })
    }
}
