//! `permit-office check`: tries all that the office depends on, and changes no application.

use std::{path::Path, sync::Arc, time::Duration};

use anyhow::{Result, ensure};
use lasthop_db::{Clock, sql};
use lasthop_net::trusted_client;
use lasthop_serve::{
    checkup::{Checkup, Exposure},
    public_url::PublicUrl,
};
use lasthop_wire::headers::{WEBHOOK_ID, WEBHOOK_SIGNATURE, WEBHOOK_TIMESTAMP};

use crate::{Config, Office, Role, config::Handoff, payments::iban, restores, web};

const TIME_TO_ANSWER: Duration = Duration::from_secs(5);

pub async fn check(path: &Path, checkup: &mut Checkup) -> Option<()> {
    let advice = "Mend that line. `permit-office init DIR` writes files that show every key.";
    let config = checkup.need("config", Config::load(path), advice)?;
    let types = config.catalogue.permit_types.len();
    checkup
        .ok("config", format_args!("{}, and a catalogue of {types} permit types", path.display()));
    checkup.warn_if_new(&config.settings.database);
    let advice = "Run this as the service's user, and see that the folder or the server is there.";
    let office =
        Arc::new(checkup.need("database", Office::open(config, Clock::default()).await, advice)?);

    checkup.database(&office.database, &office.settings.database).await;
    let pages = web::routes(office.clone()).map(|_| "the pages and languages load");
    checkup.note("templates", pages, "See to public_url and [site].");
    let contents = office.check_contents(checkup).await;
    checkup.need("database", contents, "Check again.");
    office.check_partners(checkup).await;
    office.check_settings(checkup);
    office.close().await;
    Some(())
}

impl Office {
    async fn check_contents(&self, checkup: &mut Checkup) -> Result<()> {
        let counted = sql("SELECT COUNT(*) AS parcels FROM parcels");
        match counted.one(&self.database, |row| row.get::<i64>("parcels")).await? {
            0 => checkup.warn(
                "register",
                "it is empty, so nobody can apply",
                "Run `permit-office parcels import FILE`.",
            ),
            count => checkup.ok("register", format_args!("{count} parcels")),
        }
        self.check_rule_columns(checkup).await?;
        if restores::unsettled_since(&self.database).await?.is_some() {
            let advice =
                "Keep `permit-office serve` running, and see that it reaches the payment provider.";
            checkup.warn(
                "restore",
                "it is not settled yet, so payments, refunds and expiry wait",
                advice,
            );
        }
        let tokens = self.tokens().await?;
        let is_held = |role: Role| tokens.iter().any(|token| token.role == role.to_string());
        if !is_held(Role::Clerk) && self.issuers.of(Role::Clerk).is_none() {
            let advice =
                "Run `permit-office token create NAME --role clerk`, or add [sign_in.clerks].";
            checkup.warn("clerks", "nobody can open the desk", advice);
        }
        if !is_held(Role::Watcher) && self.settings.handoff.is_some() {
            let advice = "Run `permit-office token create lasthop --role watcher`, and give that to the watcher.";
            checkup.warn("handoff", "no watcher has a token, so nobody can be told", advice);
        }
        Ok(())
    }

    async fn check_partners(&self, checkup: &mut Checkup) {
        if let Some(stripe) = &self.providers.stripe {
            let advice = "Give a key that may read and write PaymentIntents, Checkout Sessions and refunds, and read disputes.";
            checkup.note(
                "payments.stripe",
                stripe.rehearse().await.map(|()| "it takes the secret_key"),
                advice,
            );
        }
        for (role, subject) in
            [(Role::Citizen, "sign_in.citizens"), (Role::Clerk, "sign_in.clerks")]
        {
            if let Some(issuer) = self.issuers.of(role) {
                let found = issuer.rehearse().await.map(|()| "the provider has published its keys");
                checkup.note(subject, found, "Give the issuer exactly as its own metadata has it.");
            }
        }
        let watcher =
            self.settings.handoff.as_ref().map(|it| ("handoff.watcher_url", &it.watcher_url));
        for (subject, url) in [("public_url", &self.settings.public_url)].into_iter().chain(watcher)
        {
            match is_ready(url).await {
                Ok(()) => checkup.ok(subject, format_args!("{} is ready", url.url())),
                Err(fault) => checkup.warn(
                    subject,
                    fault,
                    "Start that service, or see to the URL and its proxy.",
                ),
            }
        }
        if let Some(Handoff { watcher_url, source }) = &self.settings.handoff
            && is_unknown_to(watcher_url, source).await.is_ok_and(|is_unknown| is_unknown)
        {
            let advice = "Give the NAME of this office's [sources.NAME] in the watcher's config.";
            checkup.fail(
                "handoff.source",
                format_args!("the watcher has no source `{source}`"),
                advice,
            );
        }
    }

    fn check_settings(&self, checkup: &mut Checkup) {
        let settings = &self.settings;
        let exposure = Exposure {
            listen: settings.listen,
            public_url: &settings.public_url,
            proxies: &settings.trusted_proxies,
            lifts_the_guard: settings.network.allows_any(),
        };
        checkup.exposure(&exposure);
        let payments = &settings.payments;
        if let Some(fault) = payments.refusal_to_serve(&settings.public_url) {
            let advice =
                "`serve` refuses to start. Set up real payments, or set payments.trial = true.";
            checkup.fail("payments.provider", fault, advice);
        } else if let Some(fault) = payments.pretend_in_public().filter(|_| exposure.is_public()) {
            checkup.warn("payments.provider", fault, "Use a live Stripe key, or \"transfer\".");
        }
        if let Some(account) = &payments.transfer {
            let found = iban::check(&account.iban).map(|()| "its check digits fit");
            checkup.note(
                "payments.transfer.iban",
                found,
                "Give the town's own. Citizens are asked to pay there.",
            );
        }
    }
}

async fn is_ready(url: &PublicUrl) -> Result<()> {
    let request = trusted_client().build()?.get(url.join("/readyz")).timeout(TIME_TO_ANSWER);
    let status = request.send().await?.status();
    ensure!(status.is_success(), "{} answers {status}", url.join("/readyz"));
    Ok(())
}

/// A watcher refuses an unsigned webhook either way, but with 404 only if it has no such source.
async fn is_unknown_to(watcher: &PublicUrl, source: &str) -> Result<bool> {
    let request = trusted_client().build()?.post(watcher.join(&format!("/hooks/{source}")));
    let names = [WEBHOOK_ID, WEBHOOK_SIGNATURE, WEBHOOK_TIMESTAMP];
    let request = names.into_iter().fold(request, |request, name| request.header(name, "check"));
    Ok(request.timeout(TIME_TO_ANSWER).send().await?.status() == reqwest::StatusCode::NOT_FOUND)
}
