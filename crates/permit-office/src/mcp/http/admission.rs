//! Bounds what one caller has under way at `/mcp`: how many requests, and how many large bodies.

use std::{num::NonZeroU32, sync::Arc, time::Duration};

use axum::{
    Extension,
    body::{Body, HttpBody},
    extract::{Request, State},
    http::StatusCode,
    middleware::Next,
    response::Response,
};
use futures_util::StreamExt;
use lasthop_serve::{http::hold_until_sent, problem::Problem, shares::Shares};
use lasthop_wire::headers::SESSION_ID;
use serde::Deserialize;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::bodies::BodySize;
use crate::model::principal::{Principal, Role};

const LARGEST_BODY: usize = 4 << 20;
const MOST_VALUES: usize = 10_000;
/// A body that weighs more takes turns with the other large ones.
const LARGE: usize = 128 << 10;
const LARGE_PER_CALLER: usize = 2;
const LARGE_IN_ALL: usize = 8;
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub struct Admission {
    requests_at_once: NonZeroU32,
    requests: Shares,
    large_by_caller: Shares,
    large_in_all: Arc<Semaphore>,
}

/// Marks an `initialize`.
#[derive(Clone)]
pub struct OpensSession;

/// A large body's permits: one of its caller's, and one of the office's.
type Turn = [OwnedSemaphorePermit; 2];

pub async fn admit(
    State(admission): State<Arc<Admission>>,
    Extension(caller): Extension<Principal>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let permit = admission.permit_for(&caller)?;
    let (mut parts, body) = request.into_parts();
    let (bytes, turn) = admission.read(&caller, body).await?;
    if !parts.headers.contains_key(SESSION_ID) && is_initialize(&bytes) {
        // The session would keep the large body for as long as it lasts.
        if turn.is_some() {
            return Err(too_large("initialize is too large: send less in its params"));
        }
        parts.extensions.insert(OpensSession);
    }
    // The handler keeps the request's parts, and may outlast the connection.
    let turn = Arc::new(turn);
    parts.extensions.insert(turn.clone());
    let response = next.run(Request::from_parts(parts, bytes.into())).await;
    Ok(hold_until_sent(response, (permit, turn)))
}

impl Admission {
    pub fn new(requests_at_once: NonZeroU32) -> Arc<Self> {
        Arc::new(Self {
            requests_at_once,
            requests: Shares::new(requests_at_once.get() as usize),
            large_by_caller: Shares::new(LARGE_PER_CALLER),
            large_in_all: Arc::new(Semaphore::new(LARGE_IN_ALL)),
        })
    }

    /// A watcher holds streams for everyone, so it needs no permit.
    fn permit_for(&self, caller: &Principal) -> Result<Option<OwnedSemaphorePermit>, Problem> {
        if caller.role == Role::Watcher {
            return Ok(None);
        }
        self.requests.of(&caller.to_string()).try_acquire_owned().map(Some).map_err(|_| {
            let most = self.requests_at_once;
            let detail = format!(
                "each caller may have {most} requests and streams under way: let one end first"
            );
            Problem::new(StatusCode::TOO_MANY_REQUESTS, detail)
        })
    }

    async fn read(
        &self,
        caller: &Principal,
        body: Body,
    ) -> Result<(Vec<u8>, Option<Turn>), Problem> {
        let declared = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
        let (mut chunks, mut size) = (body.into_data_stream(), BodySize::default());
        let (mut bytes, mut turn) = (Vec::new(), None);
        loop {
            if turn.is_none() && size.weight().max(declared) > LARGE {
                turn = Some(self.wait_for_turn(caller).await?);
            }
            let Some(chunk) = chunks.next().await else { break };
            let chunk = chunk.map_err(|error| {
                Problem::new(StatusCode::BAD_REQUEST, format!("the body broke off: {error}"))
            })?;
            size.add(&chunk);
            if size.bytes > LARGEST_BODY {
                return Err(too_large(format!("the body is over {} MiB", LARGEST_BODY >> 20)));
            }
            bytes.extend_from_slice(&chunk);
        }
        if size.values > MOST_VALUES {
            return Err(too_large(format!("the body has more than {MOST_VALUES} keys and values")));
        }
        Ok((bytes, turn))
    }

    async fn wait_for_turn(&self, caller: &Principal) -> Result<Turn, Problem> {
        let waiting = async {
            let own = self.large_by_caller.of(&caller.to_string()).acquire_owned().await.ok()?;
            Some([own, self.large_in_all.clone().acquire_owned().await.ok()?])
        };
        tokio::time::timeout(LONGEST_WAIT, waiting).await.ok().flatten().ok_or_else(|| {
            let detail = "too many large requests are under way: send them one at a time";
            Problem::new(StatusCode::TOO_MANY_REQUESTS, detail)
        })
    }
}

fn too_large(detail: impl std::fmt::Display) -> Problem {
    Problem::new(StatusCode::PAYLOAD_TOO_LARGE, detail)
}

/// JSON that names its method twice may be an `initialize` too.
fn is_initialize(body: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Call {
        method: Option<String>,
    }
    serde_json::from_slice(body).map_or_else(
        |error| error.is_data(),
        |Call { method }| method.as_deref() == Some("initialize"),
    )
}
