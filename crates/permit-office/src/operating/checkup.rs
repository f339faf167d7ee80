//! `permit-office check`: tries all that the office depends on, and changes no application.

use std::{collections::BTreeSet, time::Duration};

use anyhow::{Result, ensure};
use lasthop_db::Database;
use lasthop_net::trusted_client;
use lasthop_serve::{
    checkup::{Checkup, Exposure},
    public_url::PublicUrl,
    site::Site,
};
use lasthop_wire::headers::{WEBHOOK_ID, WEBHOOK_SIGNATURE, WEBHOOK_TIMESTAMP};
use lasthop_wording::Text;
use permit_providers::{Stripe, check_iban};
use permit_rules::Catalogue;

use crate::{
    identity::{Clerks, Issuers},
    model::{principal::Role, rule_columns},
    payments::PaymentsConfig,
    store::{parcel_columns, parcels, restores, tokens},
};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);

/// What there is to check once the config has loaded and the database is open.
pub struct Checks<'a> {
    pub database: &'a Database,
    pub catalogue: &'a Catalogue,
    pub stripe: Option<&'a Stripe>,
    pub payments: &'a PaymentsConfig,
    pub issuers: &'a Issuers,
    pub clerks: &'a Clerks,
    pub site: &'a Site,
    pub exposure: Exposure<'a>,
    /// The watcher's URL, and this office's name in the watcher's config.
    pub watcher: Option<(&'a PublicUrl, &'a str)>,
}

impl Checks<'_> {
    pub async fn run(&self, checkup: &mut Checkup) {
        let contents = self.check_contents(checkup).await;
        checkup.need("database", contents, "Check again.");
        self.check_partners(checkup).await;
        self.check_settings(checkup);
    }

    async fn check_contents(&self, checkup: &mut Checkup) -> Result<()> {
        match parcels::count(self.database).await? {
            0 => checkup.warn(
                "register",
                "it is empty, so nobody can apply",
                "Run `permit-office parcels import FILE`.",
            ),
            count => checkup.ok("register", format_args!("{count} parcels")),
        }
        self.check_rule_columns(checkup).await?;
        if restores::unsettled_since(self.database).await?.is_some() {
            let advice =
                "Keep `permit-office serve` running, and see that it reaches the payment provider.";
            checkup.warn(
                "restore",
                "it is not settled yet, so payments, refunds and expiry wait",
                advice,
            );
        }
        let tokens = tokens::all(self.database).await?;
        let is_held = |role: Role| tokens.iter().any(|token| token.role == role.to_string());
        if self.clerks.list().await?.is_empty() && self.issuers.of(Role::Clerk).is_none() {
            let advice = "Run `permit-office clerk invite NAME`, or add [sign_in.clerks].";
            checkup.warn("clerks", "nobody can open the desk", advice);
        }
        if !is_held(Role::Watcher) && self.watcher.is_some() {
            let advice = "Run `permit-office token create lasthop --role watcher`, and give that to the watcher.";
            checkup.warn("handoff", "no watcher has a token, so nobody can be told", advice);
        }
        Ok(())
    }

    /// An empty register has its own warning.
    async fn check_rule_columns(&self, checkup: &mut Checkup) -> Result<()> {
        if parcels::any(self.database).await? {
            let columns = parcel_columns::all(self.database).await?;
            for unknown in rule_columns::unknown(self.catalogue, &columns) {
                checkup.fail("rules", unknown.fault, &unknown.advice);
            }
        }
        Ok(())
    }

    async fn check_partners(&self, checkup: &mut Checkup) {
        if let Some(stripe) = self.stripe {
            let advice = "Give a key that may read and write PaymentIntents, Checkout Sessions and refunds, and read disputes.";
            checkup.note(
                "payments.stripe",
                stripe.check_connection().await.map(|()| "it takes the secret_key"),
                advice,
            );
        }
        for (role, subject) in
            [(Role::Citizen, "sign_in.citizens"), (Role::Clerk, "sign_in.clerks")]
        {
            if let Some(issuer) = self.issuers.of(role) {
                let found =
                    issuer.check_connection().await.map(|()| "the provider has published its keys");
                checkup.note(subject, found, "Give the issuer exactly as its own metadata has it.");
            }
        }
        let watcher = self.watcher.map(|(url, _)| ("handoff.watcher_url", url));
        for (subject, url) in [("public_url", self.exposure.public_url)].into_iter().chain(watcher)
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
        if let Some((watcher_url, source)) = self.watcher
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
        let Self { exposure, payments, .. } = self;
        checkup.exposure(exposure);
        checkup.statements(self.site, exposure);
        let members = &self.clerks.members;
        if exposure.is_public()
            && members.are_open_to(Role::Citizen)
            && !members.accounts.has_passkeys()
        {
            let advice = "Give the office a host name, and https.";
            checkup.warn(
                "public_url",
                "browsers make no passkeys for it, so people have only codes",
                advice,
            );
        }
        let tags = BTreeSet::from_iter(self.catalogue.texts().flat_map(Text::tags));
        for tag in tags.into_iter().filter(|tag| self.site.wording.find(tag).is_none()) {
            let advice = "Correct the tag, or add that language's file to site.languages.";
            checkup.warn("catalogue", format_args!("the site has no language `{tag}`"), advice);
        }
        if let Some(fault) = payments.refusal_to_serve(exposure.public_url) {
            let advice =
                "`serve` refuses to start. Set up real payments, or set payments.trial = true.";
            checkup.fail("payments.provider", fault, advice);
        } else if let Some(fault) = payments.pretend_in_public().filter(|_| exposure.is_public()) {
            checkup.warn("payments.provider", fault, "Use a live Stripe key, or \"transfer\".");
        }
        if let Some(account) = &payments.transfer {
            let found = check_iban(&account.iban).map(|()| "its check digits fit");
            checkup.note(
                "payments.transfer.iban",
                found,
                "Give the town's own. Citizens are asked to pay there.",
            );
        }
    }
}

async fn is_ready(url: &PublicUrl) -> Result<()> {
    let request = trusted_client().build()?.get(url.join("/readyz")).timeout(REQUEST_TIMEOUT);
    let status = request.send().await?.status();
    ensure!(status.is_success(), "{} answers {status}", url.join("/readyz"));
    Ok(())
}

/// A watcher refuses an unsigned webhook either way, but with 404 only if it has no such source.
async fn is_unknown_to(watcher: &PublicUrl, source: &str) -> Result<bool> {
    let request = trusted_client().build()?.post(watcher.join(&format!("/hooks/{source}")));
    let names = [WEBHOOK_ID, WEBHOOK_SIGNATURE, WEBHOOK_TIMESTAMP];
    let request = names.into_iter().fold(request, |request, name| request.header(name, "check"));
    Ok(request.timeout(REQUEST_TIMEOUT).send().await?.status() == reqwest::StatusCode::NOT_FOUND)
}
