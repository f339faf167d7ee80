use anyhow::Result;
use clap::{ArgGroup, Args, Subcommand};
use lasthop_serve::process::{print, printable};
use lasthop_wire::events::{Object, canonical};
use serde_json::json;

use super::handles::{Handles, warn_unless_served};
use crate::{
    model::{
        ids::WatchId,
        person::PersonId,
        topic::{Target, TopicRequest},
        watch::{StoppedBy, Watch},
    },
    store::{contacts, people, watches},
    watching::NewWatch,
};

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
    /// Stop a watch
    Cancel { id: WatchId },
}

#[derive(Args)]
#[command(group(ArgGroup::new("target").required(true).args(["event", "tool", "task"])))]
pub struct Add {
    /// A name from `lasthop sources`
    source: String,
    #[arg(long, value_name = "ID")]
    person: PersonId,
    /// Tell each time that this event happens
    #[arg(long, value_name = "NAME")]
    event: Option<String>,
    /// Tell when the result of this read-only tool changes
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// Tell when this task ends or needs input
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    /// For the event or the tool, such as '{"order": 42}'
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Object>(text))]
    arguments: Option<Object>,
    /// How often to call the tool [default: 1m]
    #[arg(long, value_name = "TIME")]
    every: Option<String>,
    /// The part of the tool's result that matters, such as /status [default: all of it]
    #[arg(long)]
    pointer: Option<String>,
    /// End the watch at this value. May be repeated
    #[arg(long, value_name = "VALUE")]
    until: Vec<String>,
}

impl Command {
    pub async fn run(self, handles: &Handles) -> Result<()> {
        match self {
            Self::Add(add) => add.run(handles).await,
            Self::List { person, json } => {
                people::require(&handles.database, &person).await?;
                warn_unless_served(&handles.service).await?;
                let watches = watches::of_person(&handles.database, &person).await?;
                if json {
                    return print(json!({"watches": watches}));
                }
                watches.iter().try_for_each(|watch| print(printable(&line(watch))))
            }
            Self::Cancel { id } => Ok(handles.watches.stop(&id, StoppedBy::Program).await?),
        }
    }
}

impl Add {
    async fn run(self, handles: &Handles) -> Result<()> {
        let Self { source, person, event, tool, task, arguments, every, pointer, until } = self;
        let until = (!until.is_empty()).then(|| json!(until));
        let topic = TopicRequest { source, event, tool, task, arguments, every, pointer, until }
            .into_topic()?;
        let served = warn_unless_served(&handles.service).await?;
        let watch = handles.watches.create(NewWatch::of(person, topic), served).await?;
        if let Some(reason) = &watch.reason {
            eprintln!("warning: the watch is {}: {}", watch.state, printable(reason));
        }
        if contacts::active_of(&handles.database, &watch.person).await?.is_empty() {
            eprintln!("warning: this person has no contact yet: see `lasthop person set --help`");
        }
        print(watch.id)
    }
}

fn line(Watch { id, state, way, topic, reason, .. }: &Watch) -> String {
    let way = way.map_or("-".into(), |way| way.to_string());
    let mut line = format!("{id}  {state:7}  {way:7}  {} {}", topic.source, topic.target.name());
    if !topic.arguments.is_empty() {
        line += &format!(" {}", canonical(&topic.arguments));
    }
    if let Target::Tool(polled) = &topic.target {
        line += format!(" every {:#} {}", polled.every.0, polled.pointer).trim_end();
    }
    reason.iter().fold(line, |line, reason| format!("{line}  ({reason})"))
}
