use anyhow::Result;
use clap::Args;
use lasthop_serve::process::{print, printable};
use serde_json::json;

use super::handles::Handles;
use crate::watching::{Description, describe};

#[derive(Args)]
pub struct Sources {
    /// With the schemas of arguments and results
    #[arg(long)]
    json: bool,
}

impl Sources {
    pub async fn run(self, handles: &Handles) -> Result<()> {
        let sources = describe(handles.sources.iter().collect(), handles.clock.now()).await;
        match &sources[..] {
            _ if self.json => print(json!({"sources": sources})),
            [] => print("The config has no [sources.NAME] table."),
            _ => sources
                .iter()
                .flat_map(lines)
                .try_for_each(|line| print(printable(line.trim_end()))),
        }
    }
}

fn lines(source: &Description) -> Vec<String> {
    let Description { name, description, events, tools, tasks, problem } = source;
    let mut lines = vec![format!("{name}  {}", description.as_deref().unwrap_or_default())];
    for (kind, offers) in [("event", events), ("tool ", tools)] {
        lines.extend(offers.iter().map(|offer| {
            let properties = offer.arguments["properties"].as_object().into_iter().flatten();
            let arguments = Vec::from_iter(properties.map(|(name, _)| name.as_str())).join(", ");
            let summary = offer.description.as_deref().and_then(|it| it.trim().lines().next());
            format!("  {kind}  {}({arguments})  {}", offer.name, summary.unwrap_or_default())
        }));
    }
    lines.extend(tasks.then(|| "  tasks".to_owned()));
    if lines.len() == 1 {
        let nothing =
            "no event, no task, and no tool that is marked readOnlyHint or named in `tools`";
        lines.push(format!("  {}", problem.as_deref().unwrap_or(nothing)));
    }
    lines
}
