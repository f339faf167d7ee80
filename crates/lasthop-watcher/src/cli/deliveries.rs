//! `lasthop deliveries`.

use anyhow::Result;
use clap::{
    Args, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use jiff::Timestamp;
use lasthop_channels::Kind;
use lasthop_serve::process::{print, printable};
use serde_json::json;
use strum::VariantNames;

use super::handles::Handles;
use crate::{
    model::delivery::DeliveryState,
    operating::{Act, Acted, DeliveryId, Listed, Selection},
};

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
        selection: Filters,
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
    selection: Filters,
}

#[derive(Args)]
struct Filters {
    #[arg(long, value_parser = PossibleValuesParser::new(DeliveryState::VARIANTS).try_map(|name| name.parse::<DeliveryState>()))]
    state: Option<DeliveryState>,
    #[arg(long, value_parser = PossibleValuesParser::new(Kind::ALL.iter().map(|kind| kind.name())).try_map(|name| name.parse::<Kind>()))]
    channel: Option<Kind>,
    #[arg(long, value_name = "ID")]
    person: Option<String>,
    /// Only those whose reason has these words
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Only those that have fallen due since then, such as 2027-06-12T08:00Z
    #[arg(long, value_name = "TIME")]
    since: Option<Timestamp>,
}

impl From<Filters> for Selection {
    fn from(Filters { state, channel, person, reason, since }: Filters) -> Self {
        Self { state, channel, person, reason, since, only: None }
    }
}

pub fn line(Listed { id, to, state, due_at, sent_at, reason, .. }: &Listed) -> String {
    let (at, reason) = (sent_at.unwrap_or(*due_at), reason.as_deref().unwrap_or_default());
    format!("{id}  {at:.0}  {state:9}  {to}  {reason}")
}

impl Deliveries {
    pub async fn run(self, handles: &Handles) -> Result<()> {
        let (act, Choice { ids, selection }) = match self.command {
            Command::Retry(choice) => (Act::Retry, choice),
            Command::Cancel(choice) => (Act::Cancel, choice),
            Command::List { selection, limit } => {
                let listed = handles.deliveries.list(&selection.into(), limit).await?;
                if self.json {
                    return print(json!({"deliveries": listed}));
                }
                let with_person = |it| printable(&format!("{}  ({})", line(it), it.person));
                return listed.iter().map(with_person).try_for_each(print);
            }
        };
        let acted: Acted = handles.deliveries.act(selection.into(), ids, act).await?;
        if self.json { print(json!(acted)) } else { print(acted) }
    }
}
