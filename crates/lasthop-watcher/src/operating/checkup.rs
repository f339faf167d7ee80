//! `lasthop check`: tries all that the watcher depends on, and sends nothing to anyone.

use std::path::Path;

use lasthop_channels::{email::Mailer, is_sample_domain};
use lasthop_db::{Clock, sql};
use lasthop_serve::checkup::{Checkup, Exposure};

use super::metrics::CHANNELS;
use crate::{
    Config,
    sources::{Description, Source, describe},
    watcher::Watcher,
    watches::Served,
    ways::Way,
};

pub async fn check(path: &Path, checkup: &mut Checkup) -> Option<()> {
    let advice = "Mend that line. `lasthop init DIR` writes a config that shows every key.";
    let config = checkup.need("config", Config::load(path), advice)?;
    checkup.ok("config", path.display());
    let mailer =
        checkup.need("email", config.mailer(), "Give a file that the service's user can read.");
    checkup.warn_if_new(&config.settings.database);
    let advice = "Run this as the service's user, and see that the folder or the server is there.";
    let watcher =
        checkup.need("database", Watcher::open(config, Clock::default()).await, advice)?;

    checkup.database(&watcher.database, &watcher.settings.database).await;
    watcher.check_templates(checkup);
    if let Some(mailer) = mailer {
        watcher.check_mail(&mailer, checkup).await;
    }
    watcher.check_held_deliveries(checkup).await;
    let is_served = watcher.look_for_service().await.is_ok_and(|it| it != Served::Nowhere);
    if !is_served {
        let advice = "Start `lasthop serve`, and check again to have the callbacks tried.";
        checkup.warn("service", "it is not running, so nothing is sent", advice);
    }
    for source in watcher.sources.values() {
        watcher.check_source(source, is_served, checkup).await;
    }
    watcher.check_settings(checkup);
    watcher.check_token_key(checkup).await;
    watcher.close().await;
    Some(())
}

impl Watcher {
    fn check_templates(&self, checkup: &mut Checkup) {
        let of_sources = self.sources.values().map(|source| &source.profile);
        let mut profiles = of_sources.chain([&self.direct_profile, &self.own_profile]);
        let outcome = profiles.try_for_each(|profile| profile.rehearse());
        let outcome = outcome.map(|()| "each message renders, in each language");
        checkup.note("templates", outcome, "Mend that template in your folder of profiles.");
    }

    async fn check_mail(&self, mailer: &Mailer, checkup: &mut Checkup) {
        let (email, now) = (&self.settings.email, self.clock.now());
        let advice = "See to the host, port, TLS and login in email.smtp_url, and that the relay takes mail from email.from. \
            A private authority goes in email.ca_file.";
        let tried = mailer.rehearse(now).await;
        if tried == Ok(false) && !email.has_a_local_relay() {
            let advice = "Use smtps://, or add ?tls=required to email.smtp_url.";
            checkup.warn("smtp", "mails and the login cross the network unencrypted", advice);
        }
        let how = |is_encrypted| if is_encrypted { "over TLS" } else { "without TLS" };
        checkup.note(
            "smtp",
            tried.map(|it| format!("the relay takes us and our sender, {}; only `lasthop send-test` shows that it relays", how(it))),
            advice,
        );

        let has_been_piped = sql("SELECT digest FROM bounces LIMIT 1").exists(&self.database).await;
        match mailer.mailbox() {
            Some(mailbox) => {
                let read = mailbox.read(None, now).await.map(|_| "the mailbox can be read");
                checkup.note("bounces", read, "See to the host, login and folder in email.imap.url.");
            }
            None if has_been_piped.is_ok_and(|it| it) => checkup.ok("bounces", "they come by `lasthop bounce`"),
            None => checkup.warn(
                "bounces",
                "there is no mailbox to fetch them from, and none has been piped in, so a dead address may pass for told",
                "Add [email.imap], or have the mail server pipe them to `lasthop bounce`.",
            ),
        }
    }

    /// Many faults show only once a real message is sent, which a check never does.
    async fn check_held_deliveries(&self, checkup: &mut Checkup) {
        for channel in CHANNELS {
            let subject = &format!("{channel} deliveries");
            let commonest = sql("SELECT reason, CAST(SUM(COUNT(*)) OVER () AS BIGINT) AS held
                 FROM deliveries JOIN contacts ON id = contact_id
                 WHERE state = 'queued' AND misconfigured = 1 AND address LIKE $1
                 GROUP BY reason ORDER BY COUNT(*) DESC, reason LIMIT 1")
            .bind(channel.address_pattern())
            .optional(&self.database, |row| {
                let (held, reason): (i64, String) = (row.get("held")?, row.get("reason")?);
                Ok(format!("{held} held until our set-up is mended, most because {reason}"))
            });
            let advice = "Mend that, and they go by themselves, or at once with `lasthop deliveries retry`. \
                `lasthop deliveries list --state queued` gives every reason. Cancel those that can never go.";
            match commonest.await {
                Ok(None) => {}
                Ok(Some(detail)) => checkup.fail(subject, detail, advice),
                Err(fault) => checkup.fail(subject, fault, "Check again."),
            }
        }
    }

    async fn check_source(&self, source: &Source, is_served: bool, checkup: &mut Checkup) {
        let subject = &format!("sources.{}", source.name);
        let Description { events, tools, tasks, problem, .. } =
            describe(vec![source], self.clock.now()).await.remove(0);
        if let Some(problem) = problem {
            return checkup.fail(
                subject,
                problem,
                "See that it is running, and to its url or command, and its token.",
            );
        }
        if events.is_empty() && tools.is_empty() && !tasks {
            let advice = "Name a tool that is safe to poll in its `tools`.";
            return checkup.fail(subject, "it has no event, no task and no read-only tool", advice);
        }
        let names = Vec::from_iter(events.iter().map(|event| &*event.name)).join(", ");
        checkup.ok(
            subject,
            format_args!("it offers the events [{names}] and {} tools to poll", tools.len()),
        );
        if !is_served
            || events.is_empty()
            || source.config.is_a_command()
            || !source.config.modes.contains(&Way::Webhook)
        {
            return;
        }

        let (subject, url) = (&format!("{subject} callback"), &source.callback_url);
        let advice = "It must reach public_url, by https at a public address or else by its own network.allow, and its token \
            must be allowed to subscribe. If it cannot, take \"webhook\" out of its `modes`.";
        match self.probe_callback(source).await {
            Ok(Some(tried)) => {
                checkup.note(subject, tried.map(|()| format!("the source reaches {url}")), advice)
            }
            Ok(None) => {
                let detail = "not tried: it has no event by webhook whose arguments are known";
                checkup.warn(subject, detail, "Check again once there is a watch.");
            }
            Err(fault) => checkup.fail(subject, fault, "Check again."),
        }
    }

    fn check_settings(&self, checkup: &mut Checkup) {
        let settings = &self.settings;
        checkup.exposure(&Exposure {
            listen: settings.listen,
            public_url: &settings.public_url,
            proxies: &settings.trusted_proxies,
            lifts_the_guard: settings.network.allows_any(),
        });
        if is_sample_domain(settings.email.from.domain()) {
            checkup.warn(
                "email.from",
                "it is still the sample",
                "Give an address in a domain of yours.",
            );
        }
        if settings.push.contact.is_local() {
            checkup.warn(
                "push.contact",
                "Apple refuses one at localhost",
                "Give a mailto: address of yours.",
            );
        }
        if settings.push.contact.is_a_sample() {
            let detail = "it is still the sample, so no push service can warn you of a fault";
            checkup.warn("push.contact", detail, "Give a mailto: address of yours.");
        }
    }
}
