//! Sends prepared requests over kept-alive connections.

use std::{
    cell::{Cell, RefCell},
    net::SocketAddr,
    time::{Duration, Instant},
};

use anyhow::Result;
use futures_util::future::{join_all, try_join_all};
use tokio::time::sleep_until;

use crate::http::{Connection, Message, Request};

pub const CONNECTIONS: usize = 32;

/// A request, and the number of the person whom it concerns.
pub struct Event {
    pub number: usize,
    pub request: Request,
}

/// An event that its program has acknowledged.
pub struct Taken {
    pub number: usize,
    pub sent_at: Instant,
    pub answered_at: Instant,
}

pub struct Load(Vec<Connection>);

impl Load {
    /// Each node gets as many connections as one alone would.
    pub async fn connect(nodes: &[SocketAddr]) -> Result<Self> {
        let nodes = nodes.iter().copied().cycle().take(CONNECTIONS * nodes.len());
        Ok(Self(try_join_all(nodes.map(Connection::open)).await?))
    }

    pub async fn burst(self, events: &[Event]) -> Vec<Taken> {
        self.burst_judged_by(events, Message::is_success).await
    }

    /// Each connection sends the next event when it has its answer, until it breaks.
    pub async fn burst_judged_by(
        self,
        events: &[Event],
        is_acknowledgement: impl Fn(&Message) -> bool,
    ) -> Vec<Taken> {
        let (next, taken) = (Cell::new(0), RefCell::new(Vec::with_capacity(events.len())));
        let send = async |mut connection: Connection| {
            while let Some(Event { number, request }) = events.get(next.replace(next.get() + 1)) {
                let sent_at = Instant::now();
                let Ok(answer) = connection.exchange(request).await else { return };
                if is_acknowledgement(&answer) {
                    let (number, answered_at) = (*number, Instant::now());
                    taken.borrow_mut().push(Taken { number, sent_at, answered_at });
                }
            }
        };
        join_all(self.0.into_iter().map(send)).await;
        taken.into_inner()
    }
}

/// An open loop: no event waits for the answer to an earlier one.
pub async fn pace(to: SocketAddr, events: &[Event], every: Duration) -> Result<Vec<Taken>> {
    let (idle, began) = (RefCell::new(Vec::new()), Instant::now());
    let send = async |(turn, event): (u32, &Event)| {
        sleep_until((began + every * turn).into()).await;
        let kept = idle.borrow_mut().pop();
        let mut connection = match kept {
            Some(connection) => connection,
            None => Connection::open(to).await?,
        };
        let taken = send_one(&mut connection, event).await;
        idle.borrow_mut().push(connection);
        taken
    };
    try_join_all((0..).zip(events).map(send)).await
}

pub async fn send_one(connection: &mut Connection, event: &Event) -> Result<Taken> {
    let sent_at = Instant::now();
    let answer = connection.exchange(&event.request).await?;
    anyhow::ensure!(answer.is_success(), "an event was answered with {}", answer.path_or_status);
    Ok(Taken { number: event.number, sent_at, answered_at: Instant::now() })
}
