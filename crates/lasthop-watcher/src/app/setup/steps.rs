//! The steps, in their order.

use std::{
    path::{Path, PathBuf, absolute},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use jiff::tz::TimeZone;
use lasthop_channels::email::EmailAddress;
use lasthop_db::Clock;
use lasthop_serve::process::{print, printable};
use tokio::time::{sleep, timeout};

use super::{
    assistant::Entry, config_file::Draft, files, flags::Setup, mail_account::ask_for_smtp_url,
    other_channels, program, questions::Questions, user_service::UserService,
};
use crate::{
    app::{
        imports::Imports,
        parts::{self, Parts},
        places::{self, Places},
        wiring,
    },
    cli::show_in_browser,
    model::person::Preferences,
    store::{contacts, people},
    watching::Served,
};

const START_TIMEOUT: Duration = Duration::from_secs(30);
const BROWSER_TIMEOUT: Duration = Duration::from_mins(10);
const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

struct Run {
    flags: Setup,
    questions: Questions,
    places: Places,
    draft: Draft,
}

impl Setup {
    pub async fn run(self, config: Option<PathBuf>) -> Result<()> {
        let places = Places::find()?;
        let draft = Draft::open(absolute(config.unwrap_or(places.config()))?)?;
        let questions = Questions { takes_usual_answers: self.yes };
        let mut run = Run { flags: self, questions, places, draft };

        run.flags.listen.into_iter().for_each(|address| run.draft.listen_on(address));
        run.choose_servers()?;
        let email = run.choose_how_to_reach().await?;
        run.save_config()?;
        let parts = parts::open(run.draft.config()?, Clock::default()).await?;
        let outcome = run.finish(&parts, email).await;
        parts.close().await;
        outcome
    }
}

impl Run {
    fn choose_servers(&mut self) -> Result<()> {
        let (settings, home) = (self.draft.config()?.settings, self.places.home.clone());
        let folder = self.draft.path.parent().unwrap_or(&home);
        let mut known =
            Vec::from_iter(settings.mcp_servers.iter().map(|it| places::resolve(it, folder)));
        let mut files = Vec::new();
        for file in &self.flags.servers {
            ensure!(file.is_file(), "--servers: there is no file {}", file.display());
            files.push(("The file", absolute(file)?));
        }
        if files.is_empty() && !self.flags.no_servers {
            files.extend(self.places.assistants().into_iter().filter(|(_, file)| file.is_file()));
            if files.is_empty() && settings.sources.is_empty() {
                print(
                    "No assistant's MCP servers were found. You can name some in the config later.",
                )?;
            }
        }
        for (assistant, file) in files {
            if known.contains(&file) {
                continue;
            }
            let found = Imports::read(
                std::slice::from_ref(&file),
                &settings.public_url(),
                &Imports::default(),
            );
            let names = Vec::from_iter(found.sources.keys().map(|name| name.as_str())).join(", ");
            let names = if names.is_empty() { "none yet" } else { &names };
            print(format_args!("{assistant} ({}) has these servers: {names}", file.display()))?;
            for (name, why) in &found.unusable {
                print(printable(&format!("  {name} cannot be used: {why}")))?;
            }
            if !self.flags.servers.is_empty()
                || self.questions.confirm("Let Lasthop watch them?", true)?
            {
                self.draft.add_servers(&file, &home);
                known.push(file);
            }
        }
        Ok(())
    }

    /// Gives an address only once a test mail to it has gone out.
    async fn choose_how_to_reach(&mut self) -> Result<Option<EmailAddress>> {
        let question = match self.draft.is_new() {
            true => "Your email address, or nothing to be told on your phone or in a browser:",
            false => "Your email address, or nothing to leave it as it is:",
        };
        let email = match &self.flags.email {
            None if !self.flags.browser && self.flags.others.is_empty() => {
                self.questions.ask(question, |answer| {
                    (!answer.is_empty()).then(|| answer.parse::<EmailAddress>()).transpose()
                })?
            }
            email => email.clone(),
        };
        ensure!(
            email.is_some() || !self.draft.is_new() || self.flags.from.is_none(),
            "--from goes with --email"
        );
        other_channels::choose(&mut self.flags, &mut self.draft, self.questions, email.is_some())?;
        self.flags.browser |=
            email.is_none() && self.flags.others.is_empty() && self.draft.is_new();
        if self.flags.browser || self.draft.is_new() {
            self.draft.turn_on("push");
        }
        let Some(email) = email else { return Ok(None) };
        let sender = String::from(self.flags.from.clone().unwrap_or(email.clone()));
        let mut smtp_url = self.flags.smtp_url.clone();
        let mut must_ask = smtp_url.is_none() && !self.draft.has("email");
        if self.flags.from.is_some() || !self.draft.has("email") {
            self.draft.put("email", "from", &format!("Lasthop <{sender}>"));
        }
        loop {
            if must_ask {
                ensure!(!self.flags.yes, "--email needs --smtp-url, the mail account to send from");
                smtp_url = Some(ask_for_smtp_url(self.questions, &sender)?);
            }
            smtp_url.iter().for_each(|url| self.draft.put("email", "smtp_url", url));
            match self.send_test_mail(&email).await {
                Ok(()) => break,
                Err(error) if self.flags.yes || self.flags.smtp_url.is_some() => {
                    return Err(error.context("the test mail failed, so the config is not written"));
                }
                Err(error) => print(format_args!("The test mail failed: {error:#}"))?,
            }
            must_ask = true;
        }
        print(format_args!("A test mail is on its way to {}.", String::from(email.clone())))?;
        Ok(Some(email))
    }

    async fn send_test_mail(&self, to: &EmailAddress) -> Result<()> {
        let config = self.draft.config()?;
        let (senders, parts) = (config.senders()?, parts::open(config, Clock::default()).await?);
        let outcome = wiring::test_mail(&parts).send(&senders, to, "setup").await;
        parts.close().await;
        outcome
    }

    fn save_config(&self) -> Result<()> {
        let path = self.draft.path.display();
        if !self.draft.has_changed() {
            return print(format_args!("The config {path} stays as it is."));
        }
        let may_write = self.draft.is_new()
            || self.questions.confirm(&format!("Put these answers in {path}?"), true)?;
        ensure!(may_write, "nothing has been changed");
        self.draft.save()?;
        print(format_args!("The config is {path}."))
    }

    async fn finish(&self, parts: &Parts, email: Option<EmailAddress>) -> Result<()> {
        let id = &self.flags.person;
        let has_zone =
            people::find(&parts.database, id).await?.is_some_and(|it| it.zone().is_some());
        let zone = TimeZone::try_system().ok().and_then(|it| it.iana_name().map(str::to_owned));
        let time_zone = zone.filter(|_| !has_zone).map(Some);
        wiring::people(parts).put(id, Preferences { time_zone, ..Preferences::default() }).await?;
        if let Some(email) = email {
            wiring::contacts(parts).add(id, email.into(), true).await?;
        }

        self.flags.others.add(&wiring::contacts(parts), id).await?;

        let program = program::lasting_path(&self.places)?;
        let is_served = self.start_service(parts, &program).await?;
        self.tell_assistants(&Entry::new(&program, &self.draft.path, id))?;
        if self.flags.browser {
            self.add_browser(parts, is_served).await?;
        }
        if !self.flags.others.is_empty() {
            wiring::notices(parts).send_test(id).await?;
            print("A test message is on its way.")?;
        }
        print(
            "Now ask your assistant: \"Tell me when …\". `lasthop sources` shows what can be watched.",
        )
    }

    /// Says whether the watcher is running.
    async fn start_service(&self, parts: &Parts, program: &Path) -> Result<bool> {
        let is_running = async || {
            wiring::service_probe(parts).look().await.is_ok_and(|it| it != Served::Nowhere)
        };
        let (service, file) =
            (UserService::new(program, &self.draft.path), UserService::file(&self.places));
        let (old, new) = (files::read(&file)?, service.text());
        let question = match &old {
            Some(old) if *old != new => format!("Replace the service in {}?", file.display()),
            _ => "Run Lasthop in the background whenever you are logged in?".to_owned(),
        };
        if self.flags.no_service
            || !(self.flags.service || self.questions.confirm(&question, true)?)
        {
            let is_running = is_running().await;
            if !is_running {
                print("Nothing is watched until you run `lasthop serve`.")?;
            }
            return Ok(is_running);
        }
        files::replace(&file, new)?;
        for name in self.draft.config()?.origins.imports.variables {
            let how = UserService::how_to_set(&name, &self.places);
            print(format_args!(
                "A server needs ${name}, which a service does not get from your shell. {how}"
            ))?;
        }
        let mut log = service.how_to_read_the_log();
        match UserService::start(&file) {
            Ok(()) => print(format_args!("The service is {}.", file.display()))?,
            Err(_) if is_running().await => return Ok(true),
            Err(error) => {
                let (id, why) = (service.start_by_itself()?, printable(&format!("{error:#}")));
                log = service.log().display().to_string();
                print(format_args!(
                    "The service cannot be started ({why}). Lasthop runs as process {id} instead. After a restart of this computer, run `lasthop serve`."
                ))?;
            }
        }
        let starting = async {
            while !is_running().await {
                sleep(BETWEEN_LOOKS).await;
            }
        };
        timeout(START_TIMEOUT, starting)
            .await
            .ok()
            .with_context(|| format!("the watcher does not start: see {log}"))?;
        print(format_args!("Lasthop is running. For its log, see {log}"))?;
        Ok(true)
    }

    fn tell_assistants(&self, entry: &Entry) -> Result<()> {
        let mut files = Vec::from_iter(self.flags.add_to.iter().map(|file| (None, file.clone())));
        if files.is_empty() && !self.flags.no_add {
            let found = self.places.assistants().into_iter().filter(|(_, file)| file.is_file());
            files.extend(found.map(|(name, file)| (Some(name), file)));
        }
        let mut is_known = false;
        for (assistant, file) in files {
            let path = file.display();
            match (entry.added_to(&file), assistant) {
                (Ok(None), _) => print(format_args!("Lasthop is in {path} already."))?,
                (Ok(Some(_)), Some(name))
                    if !self
                        .questions
                        .confirm(&format!("Add Lasthop to {name}, in {path}?"), false)? =>
                {
                    continue;
                }
                (Ok(Some(_)), _) => {
                    // The assistant may have written it while the question stood.
                    entry.added_to(&file)?.map(|text| files::replace(&file, text)).transpose()?;
                    print(format_args!("Lasthop is added to {path}. Restart that assistant."))?;
                }
                (Err(error), Some(_)) => {
                    print(format_args!("{error:#}, so Lasthop is not added there."))?;
                    continue;
                }
                (Err(error), None) => return Err(error),
            }
            is_known = true;
        }
        if !is_known {
            print(format_args!("Add this to your assistant's MCP settings:\n{}", entry.printed()))?;
        }
        Ok(())
    }

    async fn add_browser(&self, parts: &Parts, is_served: bool) -> Result<()> {
        let (database, id) = (&parts.database, &self.flags.person);
        let url = wiring::links(parts).signup_url(&people::require(database, id).await?);
        print(format_args!("Open this page, and allow notifications there:\n{url}"))?;
        if !is_served || self.flags.yes {
            return Ok(());
        }
        show_in_browser(&url);
        let allowing = async {
            while !contacts::active_of(database, id)
                .await?
                .iter()
                .any(|it| it.address.policy().lives_in_browser)
            {
                sleep(BETWEEN_LOOKS).await;
            }
            anyhow::Ok(())
        };
        match timeout(BROWSER_TIMEOUT, allowing).await {
            Ok(allowed) => allowed?,
            Err(_) => bail!(
                "no browser was added. All else is set up, and the page stays open for a week"
            ),
        }
        wiring::notices(parts).send_test(id).await?;
        print("A test message is on its way to that browser.")
    }
}
