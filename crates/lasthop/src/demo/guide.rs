//! What a newcomer needs to do it all again from their own assistant.

use anyhow::Result;
use lasthop_serve::process;
use serde_json::json;

use super::folder::{CITIZEN, Town};

pub fn print(town: &Town) -> Result<()> {
    let (program, config) = (std::env::current_exe()?, town.folder.join("office.toml"));
    let (program, config) = (program.to_string_lossy(), config.to_string_lossy());
    let server = json!({"command": program, "args": ["office", "--config", config, "stdio", "--citizen", CITIZEN]});
    let arguments = json!({"application_id": "REFERENCE"});
    let watch = json!({"person": CITIZEN, "source": "office", "event": "permit.decision", "arguments": arguments});

    process::print(format_args!(
        include_str!("guide.txt"),
        inbox = town.inbox_url(),
        office = town.office_url(),
        watcher = town.watcher_url(),
        token = town.citizen_token,
        key = town.api_key,
        stdio = json!({"mcpServers": {"permit-office": server}}),
        watch = watch,
        office_command = shlex::try_join([&*program, "office", "--config", &*config])?,
        folder = town.folder.display(),
    ))
}
