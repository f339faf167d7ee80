//! Where messages end: a mail relay or a push service that only notes whose message came when.

mod push;
mod smtp;

use std::{
    cell::{Cell, RefCell},
    collections::{HashMap, HashSet},
    fmt,
    rc::Rc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use memchr::memmem;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{load::Taken, sample, server::Server, stage::Stage};

/// How long nothing must arrive for the rest to count as lost. It outlasts lasthop's leases.
pub const LOST_AFTER: Duration = Duration::from_secs(15);
const LOOK_EVERY: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Channel {
    Mail,
    Push,
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Mail { "mail" } else { "push" })
    }
}

pub struct Sink {
    pub channel: Channel,
    pub server: Server,
    tally: Rc<Tally>,
}

#[derive(Default)]
struct Tally {
    first_arrivals: RefCell<HashMap<usize, Instant>>,
    repeats: Cell<usize>,
    /// Of every run, so that a late repeat cannot pass for the next run's message.
    ids: RefCell<HashSet<Vec<u8>>>,
    push_keys: RefCell<HashSet<Vec<u8>>>,
    delay: Cell<Duration>,
}

impl Tally {
    /// `recipient` is an address or a path. Not every peer gives an `id`. It ends when the sink
    /// may answer.
    async fn take(&self, recipient: &[u8], id: Option<&[u8]>) {
        if let Some(number) = number_in(recipient) {
            let mut arrivals = self.first_arrivals.borrow_mut();
            let has_new_id = id.is_none_or(|id| self.ids.borrow_mut().insert(id.to_vec()));
            if has_new_id && !arrivals.contains_key(&number) {
                arrivals.insert(number, Instant::now());
            } else {
                self.repeats.update(|repeats| repeats + 1);
            }
        }
        if !self.delay.get().is_zero() {
            sleep(self.delay.get()).await;
        }
    }
}

fn number_in(recipient: &[u8]) -> Option<usize> {
    let start = memmem::rfind(recipient, sample::BEFORE_NUMBER.as_bytes())?;
    let rest = &recipient[start + sample::BEFORE_NUMBER.len()..];
    str::from_utf8(rest.split(|byte| !byte.is_ascii_digit()).next()?).ok()?.parse().ok()
}

impl Sink {
    pub fn start(stage: &Stage, channel: Channel) -> Result<Self> {
        let (tally, tls) = (Rc::<Tally>::default(), stage.tls.clone());
        let shared = tally.clone();
        let server = match channel {
            Channel::Mail => {
                Server::start(move |stream| smtp::converse(stream, None, shared.clone()))
            }
            Channel::Push => {
                Server::start(move |stream| push::converse(tls.accept(stream), shared.clone()))
            }
        };
        Ok(Self { channel, server: server?, tally })
    }

    /// A relay that requires STARTTLS, and counts only mails with a DKIM signature.
    pub fn start_strict_relay(stage: &Stage) -> Result<Self> {
        let (tally, tls) = (Rc::<Tally>::default(), stage.tls.clone());
        let shared = tally.clone();
        let converse = move |stream| smtp::converse(stream, Some(tls.clone()), shared.clone());
        Ok(Self { channel: Channel::Mail, server: Server::start(converse)?, tally })
    }

    /// For lasthop's API.
    pub fn contact(&self, number: usize) -> Value {
        match self.channel {
            Channel::Mail => json!({"email": sample::email(number), "confirmed": true}),
            Channel::Push => {
                json!({"push": sample::push_subscription(self.server.address, number)})
            }
        }
    }

    pub fn answer_after(&self, delay: Duration) {
        self.tally.delay.set(delay);
    }

    pub fn forget(&self) {
        self.tally.first_arrivals.borrow_mut().clear();
        self.tally.repeats.set(0);
    }

    pub fn repeats(&self) -> usize {
        self.tally.repeats.get()
    }

    pub fn arrived(&self) -> usize {
        self.tally.first_arrivals.borrow().len()
    }

    /// From the earliest.
    pub fn arrival_times(&self) -> Vec<Instant> {
        let mut times = Vec::from_iter(self.tally.first_arrivals.borrow().values().copied());
        times.sort();
        times
    }

    pub fn last_arrival(&self) -> Result<Instant> {
        self.arrival_times().pop().context("nothing has arrived")
    }

    /// For each that has arrived, the milliseconds since its request was sent.
    pub fn latencies(&self, taken: &[Taken]) -> Vec<f64> {
        let arrivals = self.tally.first_arrivals.borrow();
        let latency = |it: &Taken| Some(*arrivals.get(&it.number)? - it.sent_at);
        taken.iter().filter_map(latency).map(crate::report::milliseconds).collect()
    }

    /// Waits for their messages while any keep coming, and gives how many of them have arrived.
    pub async fn wait_for(&self, taken: &[Taken], patience: Duration) -> usize {
        let has_arrived = |it: &&Taken| self.tally.first_arrivals.borrow().contains_key(&it.number);
        let mut awaited = taken.iter().peekable();
        let (mut arrived, mut news_at) = (self.arrived(), Instant::now());
        loop {
            while awaited.next_if(has_arrived).is_some() {}
            if self.arrived() > arrived {
                (arrived, news_at) = (self.arrived(), Instant::now());
            }
            if awaited.peek().is_none() || news_at.elapsed() > patience {
                return taken.iter().filter(has_arrived).count();
            }
            sleep(LOOK_EVERY).await;
        }
    }
}
