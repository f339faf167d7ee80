//! Makes each use case's handle from the parts that it needs, layer by layer.

use lasthop_channels::Senders;
use lasthop_signin::Authority;

use super::parts::{Lasting, Parts};
use crate::{
    cli, mcp,
    operating::{Deliveries, Monitor, Restorer, ServiceProbe, Stories, TestMail},
    people::{Connections, Contacts, Links, Logins, Notices, People, Suppressions, Tickets},
    watching::{Checks, FanOuts, Heartbeat, Intake, SignIns, Watches, Webhooks},
    web,
    workers::{followups::Followups, outbox::Outbox, receipts::Receipts},
};

pub fn watches(parts: &Parts) -> Watches {
    Watches {
        database: parts.database.clone(),
        clock: parts.clock.clone(),
        sources: parts.sources.clone(),
        vault: parts.vault.clone(),
        ledger: parts.ledger.clone(),
        grants: parts.grants(),
        most_per_person: parts.settings.limits.watches_per_person,
    }
}

fn sign_ins(parts: &Parts) -> SignIns {
    SignIns {
        database: parts.database.clone(),
        clock: parts.clock.clone(),
        sources: parts.sources.clone(),
        vault: parts.vault.clone(),
    }
}

pub fn checks(parts: &Parts) -> Checks {
    Checks {
        database: parts.database.clone(),
        clock: parts.clock.clone(),
        sources: parts.sources.clone(),
        vault: parts.vault.clone(),
        reporter: parts.reporter.clone(),
        grants: parts.grants(),
        next_reporters: parts.reporters.subscribe(),
    }
}

pub fn webhooks(parts: &Parts) -> Webhooks {
    Webhooks::start(Intake {
        database: parts.database.clone(),
        clock: parts.clock.clone(),
        sources: parts.sources.clone(),
        vault: parts.vault.clone(),
        signer: parts.ledger.signer.clone(),
        reporter: parts.reporter.clone(),
    })
}

pub fn fan_outs(parts: &Parts) -> FanOuts {
    FanOuts { database: parts.database.clone(), reporter: parts.reporter.clone() }
}

pub fn heartbeat(parts: &Parts) -> Heartbeat {
    Heartbeat {
        place: Heartbeat::place_of(parts.settings.listen),
        database: parts.database.clone(),
        clock: parts.clock.clone(),
        sources: parts.sources.clone(),
        vault: parts.vault.clone(),
    }
}

pub fn people(parts: &Parts) -> People {
    People {
        database: parts.database.clone(),
        clock: parts.clock.clone(),
        ledger: parts.ledger.clone(),
    }
}

pub fn contacts(parts: &Parts) -> Contacts {
    Contacts {
        database: parts.database.clone(),
        clock: parts.clock.clone(),
        ledger: parts.ledger.clone(),
        channels: parts.channels.clone(),
        wording: parts.site.wording.clone(),
        most_per_person: parts.settings.limits.contacts_per_person,
    }
}

pub fn notices(parts: &Parts) -> Notices {
    Notices { database: parts.database.clone(), ledger: parts.ledger.clone() }
}

fn suppressions(parts: &Parts) -> Suppressions {
    Suppressions { database: parts.database.clone(), ledger: parts.ledger.clone() }
}

pub fn links(parts: &Parts) -> Links {
    Links {
        database: parts.database.clone(),
        clock: parts.clock.clone(),
        signer: parts.ledger.signer.clone(),
        public_url: parts.public_url.clone(),
    }
}

pub fn outbox(parts: &Parts, senders: Senders) -> Outbox {
    Outbox {
        database: parts.database.clone(),
        ledger: parts.ledger.clone(),
        senders,
        push_keys: parts.push_keys.clone(),
        public_url: parts.public_url.clone(),
        retry: parts.settings.deliveries.retry.clone(),
        metrics: parts.metrics.clone(),
    }
}

pub fn receipts(parts: &Parts) -> Receipts {
    Receipts {
        database: parts.database.clone(),
        ledger: parts.ledger.clone(),
        sources: parts.sources.clone(),
        http: parts.http.clone(),
        host: parts.settings.receipts.clone(),
        retry: parts.settings.deliveries.retry.clone(),
    }
}

pub fn followups(parts: &Parts) -> Followups {
    Followups {
        database: parts.database.clone(),
        ledger: parts.ledger.clone(),
        people: people(parts),
        contacts: contacts(parts),
    }
}

fn deliveries(parts: &Parts) -> Deliveries {
    Deliveries { database: parts.database.clone(), ledger: parts.ledger.clone() }
}

fn stories(parts: &Parts) -> Stories {
    Stories { database: parts.database.clone(), profiles: parts.ledger.profiles.clone() }
}

pub fn restorer(parts: &Parts) -> Restorer {
    Restorer {
        database: parts.database.clone(),
        suppressions: suppressions(parts),
        contacts: contacts(parts),
    }
}

pub fn test_mail(parts: &Parts) -> TestMail {
    TestMail {
        database: parts.database.clone(),
        clock: parts.clock.clone(),
        profiles: parts.ledger.profiles.clone(),
        public_url: parts.public_url.clone(),
    }
}

pub fn service_probe(parts: &Parts) -> ServiceProbe {
    ServiceProbe {
        http: parts.http.clone(),
        listen: parts.settings.listen,
        public_url: parts.public_url.clone(),
        push_keys: parts.push_keys.clone(),
    }
}

pub fn authority(parts: &Parts) -> Authority {
    Authority::new(
        parts.database.clone(),
        parts.clock.clone(),
        parts.public_url.clone(),
        parts.settings.network.clone(),
    )
}

pub fn web_handles(parts: &Parts) -> web::Services {
    let Parts {
        settings, ledger, sources, lasting: Lasting { database, clock, metrics, .. }, ..
    } = parts;
    web::Services {
        database: database.clone(),
        clock: clock.clone(),
        public_url: parts.public_url.clone(),
        requests_per_second: settings.limits.requests_per_second,
        site: parts.site.clone(),
        profiles: ledger.profiles.clone(),
        sources: sources.clone(),
        push_keys: parts.push_keys.clone(),
        people: people(parts),
        contacts: contacts(parts),
        links: links(parts),
        logins: Logins {
            database: database.clone(),
            clock: clock.clone(),
            ledger: ledger.clone(),
            sign_ins: sign_ins(parts),
            public_url: parts.public_url.clone(),
            name: parts.site.name.clone(),
        },
        connections: Connections {
            database: database.clone(),
            clock: clock.clone(),
            ledger: ledger.clone(),
            authority: authority(parts),
        },
        tickets: Tickets {
            database: database.clone(),
            clock: clock.clone(),
            sources: sources.clone(),
            watches: watches(parts),
        },
        notices: notices(parts),
        suppressions: suppressions(parts),
        watches: watches(parts),
        sign_ins: sign_ins(parts),
        webhooks: webhooks(parts),
        deliveries: deliveries(parts),
        stories: stories(parts),
        restorer: restorer(parts),
        monitor: Monitor {
            database: database.clone(),
            clock: clock.clone(),
            sources: sources.clone(),
            metrics: metrics.clone(),
        },
    }
}

pub fn mcp_handles(parts: &Parts) -> mcp::Handles {
    mcp::Handles {
        database: parts.database.clone(),
        sources: parts.sources.clone(),
        watches: watches(parts),
        people: people(parts),
        links: links(parts),
        notices: notices(parts),
        service: service_probe(parts),
    }
}

pub fn cli_handles(parts: &Parts) -> cli::Handles {
    cli::Handles {
        database: parts.database.clone(),
        clock: parts.clock.clone(),
        sources: parts.sources.clone(),
        watches: watches(parts),
        sign_ins: sign_ins(parts),
        people: people(parts),
        contacts: contacts(parts),
        links: links(parts),
        deliveries: deliveries(parts),
        stories: stories(parts),
        notices: notices(parts),
        service: service_probe(parts),
    }
}
