//! `lasthop why`.

use anyhow::{Result, ensure};
use clap::Args;
use lasthop_serve::process::{print, printable};
use serde_json::json;

use super::{deliveries::line, handles::Handles};
use crate::{
    model::ids::NoticeId,
    operating::{Reach, Story},
};

#[derive(Args)]
pub struct Why {
    /// A person's id or email address, the id of a watch or an event, or a value such as a reference
    wanted: String,
    /// List the notices that came before the one with this id
    #[arg(long, value_name = "ID")]
    before: Option<i64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Why {
    pub async fn run(self, handles: &Handles) -> Result<()> {
        let stories = handles.stories.find(&self.wanted, self.before.map(NoticeId)).await?;
        let address = handles.stories.suppressed(&self.wanted).await?;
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

fn lines(Story { person, answer, contacts, watches, notices, older, .. }: &Story) -> Vec<String> {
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
    lines.extend(older.map(|id| format!("  For older notices, add: --before {id}")));
    lines
}

fn contact_line(reach: &Reach) -> String {
    let advice =
        if reach.restorable.is_some() { ". To mend that: lasthop unsuppress ADDRESS" } else { "" };
    format!("{}{advice}", reach.in_words())
}
