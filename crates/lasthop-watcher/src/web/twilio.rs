//! What Twilio posts, with a signature in place of a key.

use axum::{
    Router,
    extract::{FromRef, Path, State},
    http::{HeaderMap, Uri, header::CONTENT_TYPE},
    middleware,
    response::IntoResponse,
    routing::post,
};
use lasthop_channels::sms::{CALLBACK_PATH, Callback};
use lasthop_serve::{
    problem::{Problem, RawBody},
    rates::Rates,
};

use super::state::Web;
use crate::{
    model::ids::{AddressHash, MessageId},
    people::{Contacts, Suppressions},
};

pub fn routes(web: &Web) -> Router<Web> {
    Router::new()
        .route(&format!("/{CALLBACK_PATH}"), post(receive))
        .route(&format!("/{CALLBACK_PATH}/{{message}}"), post(receive))
        .route_layer(middleware::map_request_with_state(Rates::from_ref(web), Rates::by_address))
}

async fn receive(
    State(contacts): State<Contacts>,
    State(suppressions): State<Suppressions>,
    message: Option<Path<MessageId>>,
    uri: Uri,
    headers: HeaderMap,
    RawBody(body): RawBody,
) -> Result<impl IntoResponse, Problem> {
    let sms = contacts.channels.sms().map_err(Problem::not_found)?;
    let signature = headers.get("x-twilio-signature").and_then(|it| it.to_str().ok());
    let path = uri.path_and_query().map_or("", |it| it.as_str());
    let callback =
        signature.and_then(|it| sms.read_callback(path, &body, it)).ok_or_else(|| {
            Problem::unauthorized(
                "X-Twilio-Signature is not that of sms.token, for this URL under public_url",
            )
        })?;
    let handled = match (callback, message) {
        (Callback::Stop(from), _) => suppressions.unsubscribe(&AddressHash::of(&from.into())).await,
        (Callback::Start(from), _) => {
            suppressions.lift(&AddressHash::of(&from.into())).await.map(drop)
        }
        (Callback::Undelivered(outcome), Some(Path(id))) => {
            suppressions.report_undelivered(&id, &outcome).await
        }
        _ => Ok(()),
    };
    handled.map_err(Problem::unavailable)?;
    // Twilio would send any other body back to the person.
    Ok(([(CONTENT_TYPE, "text/xml")], "<Response/>"))
}
