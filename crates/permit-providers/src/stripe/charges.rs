//! Taking money: by a method token, or on Stripe's Checkout page.

use super::{
    api::{Api, Fault},
    objects::{Object, Session},
};
use crate::{
    answers::Answer,
    provider::{Attempt, CHECKOUT},
};

/// An attempt is sent only in its first minutes. This also allows for a clock that is off.
pub const SEARCHED_SECONDS: i64 = 3600;

pub async fn charge(api: &Api, attempt: Attempt<'_>, purpose: &str) -> Answer {
    let form = [
        ("amount", &*attempt.amount.0.to_string()),
        ("currency", &attempt.currency.code().to_lowercase()),
        ("description", purpose),
        ("payment_method", attempt.method),
        ("allowed_payment_method_types[0]", "card"),
        ("confirm", "true"),
        ("error_on_requires_action", "true"),
        ("metadata[permit_office_key]", attempt.key),
        ("metadata[permit_office_application]", attempt.application_id),
        ("metadata[permit_office_bill]", &attempt.bill_version.to_string()),
    ];
    match api.post::<Object>("/v1/payment_intents", attempt.key, &form).await {
        Ok(intent) => intent.intent_answer(),
        Err(Fault::Refused { code }) if code == "authentication_required" => {
            Answer::NeedsConfirmation
        }
        Err(Fault::Refused { .. }) => Answer::Declined,
        Err(_) => Answer::Unknown,
    }
}

pub async fn open_checkout(
    api: &Api,
    attempt: Attempt<'_>,
    purpose: &str,
    status_url: &str,
) -> Answer {
    let form = [
        ("mode", "payment"),
        ("line_items[0][quantity]", "1"),
        ("line_items[0][price_data][currency]", &attempt.currency.code().to_lowercase()),
        ("line_items[0][price_data][unit_amount]", &attempt.amount.0.to_string()),
        ("line_items[0][price_data][product_data][name]", purpose),
        ("success_url", &format!("{status_url}/paid")),
        ("cancel_url", &format!("{status_url}/pay")),
        ("metadata[permit_office_key]", attempt.key),
        ("payment_intent_data[description]", purpose),
        ("payment_intent_data[metadata][permit_office_key]", attempt.key),
        ("payment_intent_data[metadata][permit_office_application]", attempt.application_id),
        ("payment_intent_data[metadata][permit_office_bill]", &attempt.bill_version.to_string()),
    ];
    match api.post::<Session>("/v1/checkout/sessions", attempt.key, &form).await {
        Ok(session) => session.answer(),
        Err(Fault::Refused { .. }) => Answer::Declined,
        Err(_) => Answer::Unknown,
    }
}

/// The citizen may have paid there a moment ago, so only a look afterwards says what holds.
pub async fn close_checkout(api: &Api, attempt: Attempt<'_>) -> Answer {
    // Nobody has been given the page of a session whose id we never stored.
    let Some(id) = attempt.checkout_id else { return Answer::Closed };
    let path = format!("/v1/checkout/sessions/{id}/expire");
    let _ = api.post::<Object>(&path, "", &[]).await;
    look_up(api, attempt).await
}

pub async fn look_up(api: &Api, attempt: Attempt<'_>) -> Answer {
    let found = match (attempt.checkout_id, attempt.charge_id) {
        (Some(id), _) => {
            let path = format!("/v1/checkout/sessions/{id}");
            api.get(&path, &[("expand[0]", "payment_intent")]).await.map(Session::answer)
        }
        _ if attempt.method == CHECKOUT => Ok(Answer::NeverHeardOf),
        (_, Some(id)) => {
            api.get(&format!("/v1/payment_intents/{id}"), &[]).await.map(Object::intent_answer)
        }
        // Not Stripe's search, which lags behind.
        (None, None) => {
            let [from, to] = [-1, 1]
                .map(|side| (attempt.created_at.as_second() + side * SEARCHED_SECONDS).to_string());
            let around = [("created[gte]", &*from), ("created[lte]", &*to)];
            let found = api.find("/v1/payment_intents", &around, attempt.key).await;
            found.map(|intent| intent.map_or(Answer::NeverHeardOf, Object::intent_answer))
        }
    };
    match found {
        Ok(answer) => answer,
        // Such as one that was made with a test key.
        Err(fault) if fault.is_missing() => Answer::NeverHeardOf,
        Err(_) => Answer::Unknown,
    }
}
