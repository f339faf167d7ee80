//! Opens the database, and makes each use case's handle from the config.

use std::sync::Arc;

use anyhow::{Context, Result};
use lasthop_db::{Clock, Database, DatabaseUrl};
use lasthop_serve::{metrics::Counters, rates::Rates, site::Site};

use super::config::{Config, Settings};
use crate::{
    cases::Cases,
    cli,
    desk::{Calendar, Decisions, Letters, Permits, Queue},
    feed::{
        self, Answers, Callbacks, Events, Listeners, Receipts, Subscriptions, Tickets,
        WebhookSender,
    },
    identity::{Authenticator, Issuers, Sessions, Tokens},
    intake::{Applications, Documents, Drafts, places::Places},
    mcp,
    model::principal::Role,
    operating::{import, metrics::Metrics, restores},
    payments::{Bookkeeping, Payments},
    store::migrations::MIGRATIONS,
    web::{self, FilesInFlight},
};

/// The resources and handles that a process has only one of. No layer but this one sees them all.
pub struct Parts {
    pub settings: Settings,
    pub site: Site,
    pub sample_sign_ins: Vec<(Role, String)>,
    pub database: Arc<Database>,
    pub clock: Clock,
    pub cases: Cases,
    pub issuers: Issuers,
    pub payments: Payments,
    pub places: Places,
    pub queue: Queue,
    pub webhook_attempts: Counters,
}

/// It also does what a restore or an upgrade has left to do.
pub async fn open_database(url: &DatabaseUrl, clock: &Clock) -> Result<Arc<Database>> {
    let opened = Database::open(url, MIGRATIONS).await;
    let database = opened.with_context(|| format!("database: cannot open {url}"))?;
    restores::skip_lost_numbers(&database, clock).await?;
    let surveyed = import::survey_after_upgrade(&database).await;
    surveyed.context("database: cannot survey the register")?;
    Ok(Arc::new(database))
}

pub async fn open(config: Config, clock: Clock) -> Result<Parts> {
    let Config { settings, catalogue, site, sample_sign_ins } = config;
    let (database, catalogue) =
        (open_database(&settings.database, &clock).await?, Arc::new(catalogue));
    let public_url = settings.public_url.clone();
    let cases = Cases { catalogue: catalogue.clone(), public_url, clock: clock.clone() };
    Ok(Parts {
        payments: Payments::new(database.clone(), cases.clone(), settings.payments.clone())?,
        issuers: Issuers::new(&settings.sign_in, &settings.public_url, &clock)?,
        places: Places::new(database.clone(), catalogue),
        queue: Queue::new(database.clone()),
        webhook_attempts: feed::webhook_attempts(),
        settings,
        site,
        sample_sign_ins,
        database,
        clock,
        cases,
    })
}

pub fn web_handles(parts: &Parts) -> Result<web::Web> {
    let Parts { settings, database, clock, cases, .. } = parts;
    let Settings { public_url, handoff, limits, .. } = settings;
    Ok(Arc::new(web::Handles {
        database: database.clone(),
        clock: clock.clone(),
        catalogue: cases.catalogue.clone(),
        public_url: public_url.clone(),
        pages: web::pages(parts.site.clone(), public_url, handoff.as_ref(), &settings.payments)?,
        rates: Rates::new(limits.requests_per_second),
        files: FilesInFlight::new(limits.uploads_at_once.get() as usize),
        sign_in: settings.sign_in.clone(),
        sample_sign_ins: parts.sample_sign_ins.clone(),
        authenticator: authenticator(parts),
        issuers: parts.issuers.clone(),
        sessions: Sessions::new(database.clone(), clock.clone()),
        tokens: tokens(parts),
        cases: cases.clone(),
        applications: Applications::new(database.clone(), cases.clone()),
        documents: documents(parts),
        places: parts.places.clone(),
        payments: parts.payments.clone(),
        tickets: tickets(parts),
        receipts: Receipts::new(database.clone(), clock.clone()),
        bookkeeping: Bookkeeping::new(database.clone(), cases.clone()),
        calendar: Calendar::new(database.clone(), cases.clone()),
        decisions: Decisions::new(database.clone(), cases.clone()),
        letters: Letters::new(database.clone(), cases.clone()),
        permits: permits(parts),
        queue: parts.queue.clone(),
        metrics: Metrics {
            database: database.clone(),
            clock: clock.clone(),
            queue: parts.queue.clone(),
            webhook_attempts: parts.webhook_attempts.clone(),
        },
    }))
}

pub async fn mcp_server(parts: &Parts, subscriptions: Subscriptions) -> Result<mcp::Server> {
    let Parts { database, clock, cases, .. } = parts;
    let listeners = Listeners::new(database.clone());
    let handles = mcp::Handles {
        database: database.clone(),
        cases: cases.clone(),
        authenticator: authenticator(parts),
        drafts: Drafts::new(database.clone(), cases.clone()),
        places: parts.places.clone(),
        documents: documents(parts),
        applications: Applications::new(database.clone(), cases.clone()),
        payments: parts.payments.clone(),
        events: Events::new(database.clone(), clock.clone(), listeners.clone()),
        subscriptions,
        listeners,
        tickets: tickets(parts),
        answers: Answers::new(database.clone()),
    };
    mcp::Server::new(handles).await
}

pub fn cli_handles(parts: &Parts) -> cli::Handles {
    let Parts { database, clock, cases, .. } = parts;
    cli::Handles {
        database: database.clone(),
        clock: clock.clone(),
        catalogue: cases.catalogue.clone(),
        cases: cases.clone(),
        decisions: Decisions::new(database.clone(), cases.clone()),
        calendar: Calendar::new(database.clone(), cases.clone()),
        permits: permits(parts),
        payments: parts.payments.clone(),
        bookkeeping: Bookkeeping::new(database.clone(), cases.clone()),
        tokens: tokens(parts),
    }
}

/// Apart from [`open`], so that a clerk's command sets up no HTTP client.
pub fn webhooks(parts: &Parts) -> Result<(Subscriptions, WebhookSender)> {
    let Parts { settings, database, clock, webhook_attempts, .. } = parts;
    let callbacks = Callbacks::new(&settings.network, settings.handoff.as_ref())?;
    let (retries, attempts) = (settings.webhooks.clone(), webhook_attempts.clone());
    Ok((
        Subscriptions::new(database.clone(), clock.clone(), callbacks.clone()),
        WebhookSender::new(database.clone(), callbacks, retries, attempts),
    ))
}

fn tokens(parts: &Parts) -> Tokens {
    Tokens::new(parts.database.clone(), parts.clock.clone())
}

fn authenticator(parts: &Parts) -> Authenticator {
    Authenticator::new(tokens(parts), parts.issuers.clone())
}

fn documents(Parts { database, cases, settings, .. }: &Parts) -> Documents {
    Documents::new(database.clone(), cases.clone(), settings.limits.stored_mib_per_citizen)
}

fn tickets(Parts { database, clock, settings, .. }: &Parts) -> Tickets {
    let Settings { public_url, handoff, .. } = settings;
    Tickets::new(database.clone(), clock.clone(), public_url.clone(), handoff.clone())
}

fn permits(Parts { database, cases, site, .. }: &Parts) -> Permits {
    Permits::new(database.clone(), cases.clone(), site.wording.clone())
}
