use anyhow::Result;
use clap::Subcommand;
use lasthop_readings::one_line;
use lasthop_serve::process::{print, printable};
use lasthop_wire::events::canonical;
use serde_json::json;

use super::{
    handles::{Handles, warn_unless_served},
    new_watch::Add,
};
use crate::{
    model::{
        ids::WatchId,
        person::PersonId,
        watch::{StoppedBy, Watch},
    },
    store::people,
    watching::watches_of,
};

const LONGEST_LISTED_VALUE: usize = 60;

#[derive(Subcommand)]
pub enum Command {
    /// Watch an event, a tool or a task, and print the watch's id
    Add(Box<Add>),
    /// Show a person's watches
    List {
        #[arg(long, value_name = "ID")]
        person: PersonId,
        #[arg(long)]
        json: bool,
    },
    /// Tell nothing of a watch until it is resumed
    Pause { id: WatchId },
    /// Let a paused watch go on, and tell what has changed meanwhile
    Resume { id: WatchId },
    /// Stop a watch
    Cancel { id: WatchId },
}

impl Command {
    pub async fn run(self, handles: &Handles) -> Result<()> {
        match self {
            Self::Add(add) => add.run(handles).await,
            Self::List { person, json } => {
                people::require(&handles.database, &person).await?;
                warn_unless_served(&handles.service).await?;
                let watches = watches_of(&handles.database, &person).await?;
                if json {
                    return print(json!({"watches": watches}));
                }
                watches.iter().try_for_each(|watch| print(printable(&line(watch))))
            }
            Self::Pause { id } => Ok(handles.watches.pause(&id).await.map(drop)?),
            Self::Resume { id } => {
                let served = warn_unless_served(&handles.service).await?;
                Ok(handles.watches.unpause(&id, served).await.map(drop)?)
            }
            Self::Cancel { id } => Ok(handles.watches.stop(&id, StoppedBy::Program).await?),
        }
    }
}

fn line(watch: &Watch) -> String {
    let Watch { id, state, way, topic, terms, .. } = watch;
    let (way, polled) = (way.map_or("-".into(), |way| way.to_string()), topic.target.polled());
    let when = polled.map_or(&terms.when, |polled| &polled.when);
    let parts = [
        Some(format!(
            "{id}  {state:7}  {way:7}  {} {}",
            topic.source,
            topic.target.resource().unwrap_or(topic.target.name())
        )),
        (!topic.arguments.is_empty()).then(|| canonical(&topic.arguments)),
        polled.map(|polled| format!("every {:#}", polled.every.0)),
        polled.map(|it| it.pointer.clone()).or(terms.pointer.clone()).filter(|it| !it.is_empty()),
        when.as_ref().map(|when| format!("when {}", json!(when))),
        terms.digest.map(|digest| format!("digest {}", String::from(digest))),
        terms.label.as_ref().map(|label| format!(" [{label}]")),
        watch.last_value.as_ref().map(|it| format!(" = {}", one_line(it, LONGEST_LISTED_VALUE))),
        watch.reason.as_deref().or(watch.ended_because()).map(|why| format!(" ({why})")),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" ")
}
