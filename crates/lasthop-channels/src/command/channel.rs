//! Commands as a channel.

use std::{num::NonZeroU16, path::Path, sync::Arc};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{config::CommandsConfig, running::Runner};
use crate::channel::{
    Attempt, Channel, ConfigFault, Finding, KeyId, Keyring, Label, Limits, Policy, Shared, hint_of,
};

const AT_ONCE_OF_ONE_NAME: NonZeroU16 = NonZeroU16::new(4).unwrap();
const LONGEST_TO: usize = 2048;

pub struct Command(Arc<Runner>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommandAddress {
    pub name: String,
    pub to: Option<String>,
}

impl Command {
    /// Whether the command has a `{to}`.
    pub fn takes_to(&self, name: &str) -> bool {
        self.0.named(name).is_ok_and(|it| it.run.has("{to}"))
    }

    pub(crate) fn new(commands: &CommandsConfig, folder: &Path) -> Self {
        let folder = std::path::absolute(folder.join(".")).unwrap_or(folder.to_owned());
        Self(Arc::new(Runner { commands: commands.clone(), folder }))
    }
}

impl CommandAddress {
    fn to(&self) -> &str {
        self.to.as_deref().unwrap_or_default()
    }
}

impl Channel for Command {
    const NAME: &'static str = "command";
    const TABLE: &'static str = "commands.NAME";
    const POLICY: Policy = Policy::SHARED;

    type Address = CommandAddress;
    type Text = Shared;
    type Sender = Arc<Runner>;

    fn parse(_: &str) -> Option<CommandAddress> {
        None
    }

    fn as_typed(_: &CommandAddress) -> Option<String> {
        None
    }

    fn canonical(address: &CommandAddress) -> String {
        format!("command {}\n{}", address.name, address.to())
    }

    fn recipient(address: &CommandAddress) -> String {
        Self::canonical(address)
    }

    /// `to` may be a URL with a token in it.
    fn masked(address: &CommandAddress) -> String {
        format!("the command {}", address.name)
    }

    fn label(address: &CommandAddress) -> Label {
        Label::Text(
            address
                .to
                .iter()
                .fold(address.name.clone(), |name, to| format!("{name} {}", hint_of(to))),
        )
    }

    fn service(address: &CommandAddress) -> Option<String> {
        Some(address.name.clone())
    }

    fn limits(&self) -> Limits {
        Limits::at_once(AT_ONCE_OF_ONE_NAME)
    }

    async fn vet(&self, address: &CommandAddress) -> Result<(), String> {
        self.0.named(&address.name).map_err(|why| format!("command.name: {why}"))?;
        let to = address.to();
        if to.starts_with('-') || to.len() > LONGEST_TO || to.contains(char::is_control) {
            return Err(format!(
                "command.to: give one line of at most {LONGEST_TO} bytes that does not begin with -"
            ));
        }
        Ok(())
    }

    fn open(&self) -> Result<Arc<Runner>, ConfigFault> {
        Ok(self.0.clone())
    }

    async fn send<K: Keyring>(
        runner: &Arc<Runner>,
        address: &CommandAddress,
        text: Shared,
        _: Option<KeyId>,
        _: &K,
        _: Timestamp,
    ) -> Result<Attempt, K::Error> {
        Ok(runner.run(&address.name, address.to(), &text).await.into())
    }

    async fn check(&self, runner: &Arc<Runner>, _: Timestamp) -> Vec<Finding> {
        let look_for = |(name, config)| {
            let found = which::which(runner.program_of(config));
            let found = (found.map(|path| format!("{name} runs {}", path.display())))
                .map_err(|_| format!("the program of {name} is missing, or may not be run"));
            Finding::of("command", found, "Give its whole path in `run`.")
        };
        runner.commands.iter().map(look_for).collect()
    }

    fn check_settings(&self) -> Vec<Finding> {
        Vec::new()
    }

    fn warnings_at_start(&self) -> Vec<String> {
        Vec::new()
    }
}
