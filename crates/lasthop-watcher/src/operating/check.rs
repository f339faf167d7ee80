//! `lasthop check`: tries all that the watcher depends on, and sends nothing to anyone.

use lasthop_channels::{Channels, Finding, Grade, Kind, Senders};
use lasthop_db::{Clock, Database, DatabaseUrl};
use lasthop_serve::checkup::{Checkup, Exposure};

use super::{
    service_probe::ServiceProbe,
    source_check::{check_callback, check_offers},
};
use crate::{
    ledger::Profiles,
    model::signer::Signer,
    store::{
        bounces,
        monitoring::{self, MisconfiguredDeliveries},
        paid_messages,
    },
    watching::{Served, Sources, Vault},
};

pub struct Inspector<'a> {
    pub database: &'a Database,
    pub database_url: &'a DatabaseUrl,
    pub clock: &'a Clock,
    pub signer: &'a Signer,
    pub profiles: &'a Profiles,
    pub channels: &'a Channels,
    pub sources: &'a Sources,
    pub vault: &'a Vault,
    pub probe: ServiceProbe,
    pub exposure: Exposure<'a>,
}

impl Inspector<'_> {
    /// `senders` is `None` if the files that sending needs could not be read.
    pub async fn run(&self, senders: Option<&Senders>, checkup: &mut Checkup) {
        let Self { clock, signer, profiles, .. } = self;
        checkup.database(self.database, self.database_url).await;
        check_templates(profiles, checkup);
        if let Some(senders) = senders {
            senders.check(clock.now()).await.for_each(|finding| note(checkup, finding));
            if self.channels.need_piped_bounces() {
                self.check_piped_bounces(checkup).await;
            }
        }
        for &channel in Kind::ALL {
            self.check_held_deliveries(channel, checkup).await;
            self.check_ration(channel, checkup).await;
        }
        let is_served = self.probe.look().await.is_ok_and(|it| it != Served::Nowhere);
        if !is_served {
            let advice = "Start `lasthop serve`, and check again to have the callbacks tried.";
            checkup.warn("service", "it is not running, so nothing is sent", advice);
        }
        for source in self.sources.iter() {
            let may_post = check_offers(source, clock.now(), checkup).await;
            if may_post && is_served {
                check_callback(self.database, signer, source, checkup).await;
            }
        }
        for (name, why) in self.sources.unusable.iter() {
            checkup.warn(
                &format!("mcp_servers {name}"),
                why,
                "It cannot be watched until that is mended.",
            );
        }
        checkup.exposure(&self.exposure);
        self.channels.check_settings().for_each(|finding| note(checkup, finding));
        self.vault.check(self.database, clock.now(), checkup).await;
    }

    async fn check_piped_bounces(&self, checkup: &mut Checkup) {
        if bounces::any(self.database).await.is_ok_and(|it| it) {
            return checkup.ok("bounces", "they come by `lasthop bounce`");
        }
        checkup.warn(
            "bounces",
            "there is no mailbox to fetch them from, and none has been piped in, so a dead address may pass for told",
            "Add [email.imap], or have the mail server pipe them to `lasthop bounce`.",
        );
    }

    async fn check_ration(&self, channel: Kind, checkup: &mut Checkup) {
        let Some(ration) = self.channels.ration(channel) else { return };
        let spent = paid_messages::spent(self.database, channel, None, self.clock.now()).await;
        if spent.is_ok_and(|it| it.refusal(ration, true).is_some()) {
            let advice = "Unless someone is abusing it, raise codes_per_day or per_day.";
            checkup.warn(
                channel.name(),
                "the day's ration has no room for a code, so nobody can sign up",
                advice,
            );
        }
    }

    /// Many faults show only once a real message is sent, which a check never does.
    async fn check_held_deliveries(&self, channel: Kind, checkup: &mut Checkup) {
        let subject = &format!("{channel} deliveries");
        let advice = "Mend that, and they go by themselves, or at once with `lasthop deliveries retry`. \
            `lasthop deliveries list --state queued` gives every reason. Cancel those that can never go.";
        match monitoring::misconfigured(self.database, channel).await {
            Ok(None) => {}
            Ok(Some(MisconfiguredDeliveries { held, reason })) => {
                let detail =
                    format!("{held} held until our set-up is mended, most because {reason}");
                checkup.fail(subject, detail, advice);
            }
            Err(fault) => checkup.fail(subject, fault, "Check again."),
        }
    }
}

fn check_templates(profiles: &Profiles, checkup: &mut Checkup) {
    let of_sources = profiles.by_source.values().map(|profile| &**profile);
    let mut all = of_sources.chain([&profiles.direct, &profiles.own]);
    let outcome = all.try_for_each(|profile| profile.check_templates());
    let outcome = outcome.map(|()| "each message renders, in each language");
    checkup.note("templates", outcome, "Mend that template in your folder of profiles.");
}

fn note(checkup: &mut Checkup, Finding { subject, detail, grade }: Finding) {
    match grade {
        Grade::Ok => checkup.ok(subject, detail),
        Grade::Warning { advice } => checkup.warn(subject, detail, advice),
        Grade::Failed { advice } => checkup.fail(subject, detail, advice),
    }
}
