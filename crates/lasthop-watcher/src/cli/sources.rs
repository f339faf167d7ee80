use anyhow::Result;
use clap::Args;
use lasthop_serve::process::{print, printable};
use serde_json::json;

use super::handles::Handles;
use crate::{
    model::person::PersonId,
    store::people,
    watching::{Description, Patience},
};

#[derive(Args)]
pub struct Sources {
    /// Only this one
    name: Option<String>,
    /// As this person sees those that they have signed in to
    #[arg(long, value_name = "ID")]
    person: Option<PersonId>,
    /// With the schemas of arguments and results
    #[arg(long)]
    json: bool,
}

impl Sources {
    pub async fn run(self, handles: &Handles) -> Result<()> {
        let asked = match &self.name {
            Some(name) => vec![handles.sources.named(name)?],
            None => handles.sources.iter().collect(),
        };
        if let Some(person) = &self.person {
            people::require(&handles.database, person).await?;
        }
        let grants = &handles.watches.grants;
        let mut sources =
            grants.describe(asked, self.person.as_ref(), Patience::UntilStarted).await?;
        sources.extend(handles.sources.describe_unusable().filter(|_| self.name.is_none()));
        match &sources[..] {
            _ if self.json => print(json!({"sources": sources})),
            [] => print("The config has no [sources.NAME] table, and no server in `mcp_servers`."),
            _ => sources
                .iter()
                .flat_map(lines)
                .try_for_each(|line| print(printable(line.trim_end()))),
        }
    }
}

fn lines(source: &Description) -> Vec<String> {
    let Description { name, description, events, tools, resources, tasks, problem, needs_sign_in } =
        source;
    let mut lines = vec![format!("{name}  {}", description.as_deref().unwrap_or_default())];
    for (kind, offers) in [("event", events), ("tool ", tools)] {
        lines.extend(offers.iter().map(|offer| {
            let properties = offer.arguments["properties"].as_object().into_iter().flatten();
            let arguments = Vec::from_iter(properties.map(|(name, _)| name.as_str())).join(", ");
            let summary = offer.description.as_deref().and_then(|it| it.trim().lines().next());
            format!("  {kind}  {}({arguments})  {}", offer.name, summary.unwrap_or_default())
        }));
    }
    lines.extend(resources.iter().map(|it| {
        let summary = it.description.as_deref().and_then(|it| it.trim().lines().next());
        format!("  resource  {}  {}", it.name, summary.unwrap_or_default())
    }));
    lines.extend(tasks.then(|| "  tasks".to_owned()));
    if lines.len() == 1 {
        let nothing = "no event, no task, no resource, and no tool that is marked readOnlyHint or named in `tools`";
        lines.push(format!("  {}", problem.as_deref().unwrap_or(nothing)));
    }
    if *needs_sign_in {
        lines.push(format!(
            "  run `lasthop login {name} --person ID`, and give this command that --person"
        ));
    }
    lines
}
