//! Bodies that hold something for as long as they last.

use std::{
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use axum::{
    Error,
    body::{Body, Bytes},
    response::Response,
};
use hyper::body::{Body as HttpBody, Frame, SizeHint};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::PollSemaphore;

type Polled = Poll<Option<Result<Frame<Bytes>, Error>>>;

/// Keeps `guard` until the response's body has ended, or its client has gone.
pub fn hold_until_sent(response: Response, guard: impl Send + Unpin + 'static) -> Response {
    response.map(|body| Body::new(Holding { body, _guard: guard }))
}

struct Holding<T> {
    body: Body,
    _guard: T,
}

impl<T: Unpin> HttpBody for Holding<T> {
    type Data = Bytes;
    type Error = Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Polled {
        Pin::new(&mut self.body).poll_frame(context)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

/// Reading `body` waits for one of `turns`. Until then, its bytes stay with the sender.
pub fn read_in_turn(body: Body, turns: Arc<Semaphore>) -> Body {
    Body::new(InTurn { body, turns: PollSemaphore::new(turns), turn: None })
}

struct InTurn {
    body: Body,
    turns: PollSemaphore,
    turn: Option<OwnedSemaphorePermit>,
}

impl HttpBody for InTurn {
    type Data = Bytes;
    type Error = Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Polled {
        if self.turn.is_none() {
            self.turn = ready!(self.turns.poll_acquire(context));
        }
        Pin::new(&mut self.body).poll_frame(context)
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
