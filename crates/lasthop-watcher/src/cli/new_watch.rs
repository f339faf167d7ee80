//! `lasthop watch add`.

use anyhow::Result;
use clap::{ArgGroup, Args};
use lasthop_readings::When;
use lasthop_serve::process::{print, printable};
use lasthop_wire::events::Object;
use serde_json::{Value, json};

use super::handles::{Handles, warn_unless_served};
use crate::{
    model::{person::PersonId, request::WatchRequest},
    watching::{Advice, Made, NewWatch},
};

#[derive(Args)]
#[command(group(ArgGroup::new("target").required(true).args(["event", "tool", "resource", "task"])))]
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
    /// Tell when this resource changes
    #[arg(long, value_name = "URI")]
    resource: Option<String>,
    /// Tell when this task ends or needs input
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    /// For the event or the tool, such as '{"order": 42}'
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Object>(text))]
    arguments: Option<Object>,
    /// A few words that name the watch in each subject
    #[arg(long, value_name = "WORDS")]
    label: Option<String>,
    /// How often to call the tool or read the resource [default: 1m]
    #[arg(long, value_name = "TIME")]
    every: Option<String>,
    /// The part of the result or the event that matters, such as /status [default: all of it]
    #[arg(long)]
    pointer: Option<String>,
    /// Watch what this regular expression finds in the text: its first group, or else the match
    #[arg(long, value_name = "PATTERN")]
    pick: Option<String>,
    /// A field, a pointer, or a regular expression for lines, which is no change. May be repeated
    #[arg(long, value_name = "WHAT")]
    ignore: Option<Vec<String>>,
    /// The field that says which item of a list is which [default: an obvious one]
    #[arg(long, value_name = "FIELD")]
    key: Option<String>,
    /// Tell only when this comes to hold, such as '{"below": 50}'. It takes above, below, equals,
    /// contains, lacks, matches, added, succeeds and unchanged_for
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<When>(text))]
    when: Option<When>,
    /// End the watch at this value. May be repeated
    #[arg(long, value_name = "VALUE")]
    until: Option<Vec<String>>,
    /// End the watch with its first notice
    #[arg(long)]
    once: bool,
    /// Tell at this time of day, such as 08:00, or after this period, such as 1h, together with the
    /// person's other watches that have it
    #[arg(long, value_name = "TIME")]
    digest: Option<String>,
    /// Print the reading as JSON, and store nothing
    #[arg(long)]
    dry_run: bool,
}

impl Add {
    /// Only the id goes to standard output, so that a script can take it.
    pub async fn run(self, handles: &Handles) -> Result<()> {
        let how_to_sign_in =
            format!(" Run: lasthop login {} --person {}", self.source, self.person);
        let new = NewWatch::of(self.person.clone(), self.into_request())?;
        let served = warn_unless_served(&handles.service).await?;
        let Made { watch, reading, holds, advice } = handles.watches.create(new, served).await?;
        for advice in advice {
            let how = match advice {
                Advice::NoContact => " See `lasthop person set --help`.",
                Advice::NeedsSignIn => &how_to_sign_in,
                _ => "",
            };
            eprintln!("warning: {advice}{how}");
        }
        let Some(watch) = watch else { return print(json!({"reading": reading, "holds": holds})) };
        if let Some(reason) = &watch.reason {
            eprintln!("warning: the watch is {}: {}", watch.state, printable(reason));
        }
        let facts = [("reading", reading), ("holds", holds.map(Value::from))];
        for (name, value) in facts.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            eprintln!("{name}: {}", printable(&value.to_string()));
        }
        print(watch.id)
    }

    fn into_request(self) -> WatchRequest {
        let Self {
            source,
            event,
            tool,
            resource,
            task,
            arguments,
            label,
            every,
            pointer,
            pick,
            ignore,
            key,
            when,
            digest,
            ..
        } = self;
        let (until, once, dry_run) =
            (self.until.map(Value::from), Some(self.once), Some(self.dry_run));
        WatchRequest {
            source,
            event,
            tool,
            resource,
            task,
            arguments,
            label,
            every,
            pointer,
            pick,
            ignore,
            key,
            when,
            until,
            once,
            digest,
            dry_run,
        }
    }
}
