//! Opens the database, and makes each use case's handle from the config.

use std::sync::Arc;

use anyhow::{Context, Result};
use lasthop_db::{Clock, Database, DatabaseUrl};
use lasthop_serve::{metrics::Counters, rates::Rates, site::Site};
use lasthop_signin::{AccountRations, Accounts, Authority};
use permit_pdf::Fonts;

use super::config::{Config, Settings};
use crate::{
    cases::Cases,
    cli,
    desk::{Calendar, Decisions, Letters, Permits, Queue},
    feed::{self, Callbacks, Events, Listeners, Receipts, Subscriptions, Tickets, WebhookSender},
    identity::{
        Authenticator, Clerks, Connections, Issuers, Members, Sessions, Tokens, UsedRequestStates,
    },
    intake::{
        Applications, Changes, Documents, Drafts, Interviews, Languages, Slips, places::Places,
    },
    mcp,
    model::principal::Role,
    operating::{citizens::Citizens, import, metrics::Metrics, restores},
    payments::{Bookkeeping, Payments},
    store::migrations::MIGRATIONS,
    web::{self, CaseViews, FilesInFlight},
};

/// The resources and handles that exist once in a process. Only `app` sees them all.
pub struct Parts {
    pub settings: Settings,
    pub site: Site,
    pub sample_sign_ins: Vec<(Role, String)>,
    pub database: Arc<Database>,
    pub clock: Clock,
    pub cases: Cases,
    pub fonts: Fonts,
    pub issuers: Issuers,
    pub authority: Authority,
    pub members: Members,
    pub payments: Payments,
    pub places: Places,
    pub queue: Queue,
    pub webhook_attempts: Counters,
}

/// Opens the database, and finishes the work that a restore or an upgrade has left.
pub async fn open_database(url: &DatabaseUrl, clock: &Clock) -> Result<Arc<Database>> {
    let opened = Database::open(url, MIGRATIONS).await;
    let database = opened.with_context(|| format!("database: cannot open {url}"))?;
    restores::skip_lost_numbers(&database, clock).await?;
    let searched = import::find_overlaps_after_upgrade(&database).await;
    searched.context("database: cannot survey the register")?;
    Ok(Arc::new(database))
}

pub async fn open(config: Config, clock: Clock) -> Result<Parts> {
    let Config { settings, catalogue, site, fonts, sample_sign_ins } = config;
    let (database, catalogue) =
        (open_database(&settings.database, &clock).await?, Arc::new(catalogue));
    let public_url = settings.public_url.clone();
    let cases = Cases { catalogue: catalogue.clone(), public_url, clock: clock.clone() };
    let issuers = Issuers::new(&settings.sign_in, &settings.public_url, &clock)?;
    let Settings { public_url, network, limits, .. } = &settings;
    let rations = AccountRations {
        per_network: limits.accounts_per_address_per_day,
        in_all: limits.accounts_per_day,
    };
    let accounts = Accounts::new(database.clone(), clock.clone(), public_url, &site.name, rations);
    Ok(Parts {
        payments: Payments::new(database.clone(), cases.clone(), settings.payments.clone())?,
        authority: Authority::new(
            database.clone(),
            clock.clone(),
            public_url.clone(),
            network.clone(),
        ),
        members: Members { database: database.clone(), accounts, issuers: issuers.clone() },
        issuers,
        fonts,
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
    let Parts { database, cases, payments, settings, .. } = parts;
    let views =
        CaseViews::new(database.clone(), cases.catalogue.clone(), payments.clone(), tickets(parts));
    // Uploads and downloads share one limit.
    let in_flight = Arc::new(FilesInFlight::new(settings.limits.uploads_at_once.get() as usize));
    Ok(web::Web {
        shared: Arc::new(shared(parts)?),
        sign_in: Arc::new(web::SignInHandles {
            tokens: tokens(parts),
            languages: languages(parts),
            connections: Connections {
                database: database.clone(),
                clock: parts.clock.clone(),
                authority: parts.authority.clone(),
            },
        }),
        citizen: Arc::new(citizen_handles(parts, views.clone(), in_flight.clone())),
        desk: Arc::new(desk_handles(parts, views)),
        files: Arc::new(web::FileHandles {
            database: database.clone(),
            catalogue: cases.catalogue.clone(),
            permits: permits(parts),
            citizens: citizens(parts),
            in_flight,
        }),
        api: Arc::new(api_handles(parts)),
    })
}

fn shared(parts: &Parts) -> Result<web::Shared> {
    let Settings { public_url, handoff, payments, limits, .. } = &parts.settings;
    Ok(web::Shared {
        pages: web::pages(parts.site.clone(), public_url, handoff.as_ref(), payments)?,
        public_url: public_url.clone(),
        clock: web::TownClock::new(parts.clock.clone(), parts.cases.catalogue.clone()),
        rates: Rates::new(limits.requests_per_second),
        sign_in: web::SignIn {
            authenticator: authenticator(parts),
            issuers: parts.issuers.clone(),
            members: parts.members.clone(),
            sessions: sessions(parts),
            samples: parts.sample_sign_ins.clone(),
        },
    })
}

fn citizen_handles(
    parts: &Parts,
    views: CaseViews,
    in_flight: Arc<FilesInFlight>,
) -> web::CitizenHandles {
    let Parts { database, clock, cases, .. } = parts;
    web::CitizenHandles {
        database: database.clone(),
        catalogue: cases.catalogue.clone(),
        views,
        applications: Applications::new(database.clone(), cases.clone()),
        changes: Changes::new(database.clone(), cases.clone()),
        documents: documents(parts),
        payments: parts.payments.clone(),
        tickets: tickets(parts),
        receipts: Receipts::new(database.clone(), clock.clone()),
        interviews: Interviews::new(database.clone(), cases.clone()),
        places: parts.places.clone(),
        slips: Slips::new(database.clone(), cases.clone()),
        in_flight,
    }
}

fn desk_handles(parts: &Parts, views: CaseViews) -> web::DeskHandles {
    let Parts { database, cases, .. } = parts;
    web::DeskHandles {
        database: database.clone(),
        catalogue: cases.catalogue.clone(),
        views,
        queue: parts.queue.clone(),
        decisions: Decisions::new(database.clone(), cases.clone()),
        letters: Letters::new(database.clone(), cases.clone()),
        bookkeeping: Bookkeeping::new(database.clone(), cases.clone()),
        places: parts.places.clone(),
        calendar: Calendar::new(database.clone(), cases.clone()),
        applications: Applications::new(database.clone(), cases.clone()),
        slips: Slips::new(database.clone(), cases.clone()),
        languages: languages(parts),
        clerks: clerks(parts),
        citizens: citizens(parts),
        takes_transfers: parts.settings.payments.transfer.is_some(),
    }
}

fn api_handles(parts: &Parts) -> web::ApiHandles {
    let Parts { database, clock, cases, .. } = parts;
    web::ApiHandles {
        changes: Changes::new(database.clone(), cases.clone()),
        cases: cases.clone(),
        decisions: Decisions::new(database.clone(), cases.clone()),
        bookkeeping: Bookkeeping::new(database.clone(), cases.clone()),
        payments: parts.payments.clone(),
        tickets: tickets(parts),
        receipts: Receipts::new(database.clone(), clock.clone()),
        metrics: Metrics {
            database: database.clone(),
            clock: clock.clone(),
            queue: parts.queue.clone(),
            webhook_attempts: parts.webhook_attempts.clone(),
        },
        providers: parts.settings.sign_in.clone(),
    }
}

pub async fn mcp_server(parts: &Parts, subscriptions: Subscriptions) -> Result<mcp::Server> {
    let Parts { database, clock, cases, .. } = parts;
    let listeners = Listeners::new(database.clone());
    let tools = mcp::ToolHandles {
        database: database.clone(),
        cases: cases.clone(),
        languages: languages(parts),
        drafts: Drafts::new(database.clone(), cases.clone()),
        places: parts.places.clone(),
        documents: documents(parts),
        applications: Applications::new(database.clone(), cases.clone()),
        changes: Changes::new(database.clone(), cases.clone()),
        payments: parts.payments.clone(),
        tickets: tickets(parts),
        used_states: UsedRequestStates::new(database.clone()),
    };
    let resources = mcp::ResourceHandles {
        database: database.clone(),
        cases: cases.clone(),
        tickets: tickets(parts),
        languages: languages(parts),
        listeners: listeners.clone(),
    };
    let events = mcp::EventHandles {
        events: Events::new(database.clone(), clock.clone(), listeners),
        subscriptions,
        authenticator: authenticator(parts),
    };
    mcp::Server::new(mcp::Handles { tools, resources, events }).await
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
        changes: Changes::new(database.clone(), cases.clone()),
        permits: permits(parts),
        payments: parts.payments.clone(),
        bookkeeping: Bookkeeping::new(database.clone(), cases.clone()),
        tokens: tokens(parts),
        clerks: clerks(parts),
        citizens: citizens(parts),
    }
}

/// Separate from [`open`], so that a clerk's command sets up no webhook client.
pub fn webhooks(parts: &Parts) -> Result<(Subscriptions, WebhookSender)> {
    let Parts { settings, database, clock, webhook_attempts, .. } = parts;
    let callbacks = Callbacks::new(&settings.network, settings.handoff.as_ref())?;
    let (retries, attempts) = (settings.webhooks.clone(), webhook_attempts.clone());
    Ok((
        Subscriptions::new(database.clone(), clock.clone(), callbacks.clone()),
        WebhookSender::new(database.clone(), callbacks, retries, attempts),
    ))
}

pub fn sessions(parts: &Parts) -> Sessions {
    Sessions::new(parts.database.clone(), parts.clock.clone())
}

fn tokens(parts: &Parts) -> Tokens {
    Tokens::new(parts.database.clone(), parts.clock.clone())
}

fn authenticator(parts: &Parts) -> Authenticator {
    Authenticator::new(tokens(parts), parts.issuers.clone(), parts.authority.clone())
}

fn documents(Parts { database, cases, settings, .. }: &Parts) -> Documents {
    Documents::new(database.clone(), cases.clone(), settings.limits.stored_mib_per_citizen)
}

pub fn tickets(Parts { database, clock, settings, .. }: &Parts) -> Tickets {
    let Settings { public_url, handoff, .. } = settings;
    Tickets::new(database.clone(), clock.clone(), public_url.clone(), handoff.clone())
}

fn permits(Parts { database, cases, fonts, .. }: &Parts) -> Permits {
    Permits::new(database.clone(), cases.clone(), fonts.clone())
}

pub fn clerks(Parts { members, clock, settings, .. }: &Parts) -> Clerks {
    Clerks {
        members: members.clone(),
        clock: clock.clone(),
        public_url: settings.public_url.clone(),
    }
}

fn citizens(Parts { database, cases, payments, .. }: &Parts) -> Citizens {
    Citizens { database: database.clone(), cases: cases.clone(), payments: payments.clone() }
}

fn languages(Parts { database, cases, .. }: &Parts) -> Languages {
    Languages::new(database.clone(), cases.catalogue.clone())
}
