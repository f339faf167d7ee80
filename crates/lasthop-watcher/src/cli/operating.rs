//! The commands that match the operator's page.

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use lasthop_serve::process::{print, printable};
use serde_json::json;

use crate::{
    operating::{Act, Acted, DeliveryId, Listed, Reach, Selection, Story},
    watcher::Watcher,
};

#[derive(Args)]
pub struct Why {
    /// A person's id or email address, the id of a watch or an event, or a value such as a reference
    wanted: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
pub struct Deliveries {
    #[command(subcommand)]
    command: Command,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// List them, the newest first
    List {
        #[command(flatten)]
        selection: Selection,
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: u32,
    },
    /// Send them now, or again if they failed or were cancelled
    Retry(Choice),
    /// Cancel those that are queued
    Cancel(Choice),
}

#[derive(Args)]
struct Choice {
    /// From `deliveries list` or `why`. Without any, all that have the --state and fit the rest
    #[arg(value_name = "ID", required_unless_present = "state")]
    ids: Vec<DeliveryId>,
    #[command(flatten)]
    selection: Selection,
}

impl Why {
    pub async fn run(self, watcher: &Watcher) -> Result<()> {
        let stories = watcher.stories(&self.wanted).await?;
        let address = Reach::of_typed(&watcher.database, &self.wanted).await?;
        if self.json {
            return print(json!({"people": stories, "suppressed": address}));
        }
        if let (Some(address), []) = (&address, &stories[..]) {
            return print(printable(&format!(
                "Nobody has this address now. {}",
                contact_line(address)
            )));
        }
        ensure!(
            !stories.is_empty(),
            "nothing here mentions that: they never signed up, or have been erased. Until there is news, a reference may be unknown, so try the id that the watch was made with"
        );
        stories.iter().flat_map(lines).try_for_each(|line| print(printable(&line)))
    }
}

fn lines(Story { person, answer, contacts, watches, notices, .. }: &Story) -> Vec<String> {
    let mut lines = vec![format!("{person}: {answer}")];
    lines.extend(contacts.iter().map(|it| format!("  contact  {}", contact_line(it))));
    lines.extend(watches.iter().map(|it| {
        let (topic, reason) = (&it.topic, it.reason.as_deref().unwrap_or_default());
        format!(
            "  watch    {}  {} {}  {}  {reason}",
            it.id,
            topic.source,
            topic.target.name(),
            it.state
        )
    }));
    for notice in notices {
        lines.push(format!(
            "  notice   {:.0}  {}  {}",
            notice.created_at, notice.event_id, notice.subject
        ));
        lines.extend(notice.deliveries.iter().map(|delivery| format!("    {}", line(delivery))));
    }
    lines
}

fn contact_line(reach: &Reach) -> String {
    let advice =
        if reach.mend.is_some() { ". To mend that: lasthop unsuppress ADDRESS" } else { "" };
    format!("{}{advice}", reach.in_words())
}

fn line(Listed { id, to, state, due_at, sent_at, reason, .. }: &Listed) -> String {
    let (at, reason) = (sent_at.unwrap_or(*due_at), reason.as_deref().unwrap_or_default());
    format!("{id}  {at:.0}  {state:9}  {to}  {reason}")
}

impl Deliveries {
    pub async fn run(self, watcher: &Watcher) -> Result<()> {
        let (act, Choice { ids, selection }) = match self.command {
            Command::Retry(choice) => (Act::Retry, choice),
            Command::Cancel(choice) => (Act::Cancel, choice),
            Command::List { selection, limit } => {
                let listed = selection.page(&watcher.database, None, limit).await?;
                if self.json {
                    return print(json!({"deliveries": listed}));
                }
                let with_person = |it| printable(&format!("{}  ({})", line(it), it.person));
                return listed.iter().map(with_person).try_for_each(print);
            }
        };
        let acted: Acted = watcher.act_on_deliveries(selection, ids, act).await?;
        if self.json { print(json!(acted)) } else { print(acted) }
    }
}
