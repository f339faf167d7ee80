//! `lasthop login` and `lasthop logout`.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Args;
use lasthop_serve::process::print;

use super::handles::{Handles, show_in_browser};
use crate::{
    model::{login::STEP_LASTS, person::PersonId},
    store::{grants, people},
    watching::Served,
};

const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

#[derive(Args)]
pub struct Account {
    /// A name from `lasthop sources`
    source: String,
    #[arg(long, value_name = "ID")]
    person: PersonId,
}

impl Account {
    /// Only the link goes to standard output.
    pub async fn log_in(self, handles: &Handles) -> Result<()> {
        let Handles { database, clock, .. } = handles;
        let (source, began) = (handles.sources.named(&self.source)?, clock.now());
        let person = people::require(database, &self.person).await?;
        let url = handles.links.login_url(&person, source, true)?;
        ensure!(
            handles.service.look().await? != Served::Nowhere,
            "no `lasthop serve` is running with this config, and the sign-in comes back to it: start it first"
        );
        eprintln!("Open this link to sign in to {}:", source.name);
        print(&url)?;
        show_in_browser(&url);
        // The link may be opened at its last moment.
        while clock.now() < began + STEP_LASTS * 2 {
            let grant = grants::of_owner(database, &person.handle, &source.name).await?;
            if grant.is_some_and(|it| it.created_at.as_millisecond() >= began.as_millisecond()) {
                eprintln!(
                    "Signed in. All of {}'s watches at {} use this account.",
                    person.id, source.name
                );
                return Ok(());
            }
            tokio::time::sleep(BETWEEN_LOOKS).await;
        }
        bail!("the link has ended, and nobody has signed in")
    }

    pub async fn log_out(self, handles: &Handles) -> Result<()> {
        let grants = grants::of_person(&handles.database, &self.person).await?;
        let is_signed_in = grants.iter().any(|grant| grant.source.as_str() == self.source);
        ensure!(is_signed_in, "{} is not signed in to a source of that name", self.person);
        Ok(handles.sign_ins.sign_out(&self.person, &self.source).await?)
    }
}
