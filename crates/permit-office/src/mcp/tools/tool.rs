//! What a tool is, and what it is given.

use std::sync::OnceLock;

use lasthop_wording::Language;
use permit_rules::{Audience, Phrase, Refusal};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::host::{AskAgain, Host};
use crate::{
    mcp::handles::ToolHandles,
    model::{
        application::Application,
        error::Error,
        ids::{ApplicationId, ApplicationRef},
        principal::Citizen,
    },
};

pub trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const DESCRIPTION: &str;
    const EFFECT: Effect;
    /// The result's `next` after a success. For a call about an application, its state decides.
    const NEXT: &str = "";

    type Output: Serialize + JsonSchema;

    async fn call(self, call: Call<'_>) -> Result<Self::Output, Stop>;

    /// Runs in place of `call` if the arguments do not fit the schema.
    async fn on_bad_arguments(_: Call<'_>, refusal: Refusal) -> Result<Self::Output, Stop> {
        Err(refusal.into())
    }

    /// What a refusal says besides its `reasons`.
    fn refused(_reasons: &[String]) -> Value {
        json!({})
    }
}

#[derive(PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// A repeat changes nothing more.
    Sets,
    Adds,
    /// Moves money, or ends the application. A repeat does neither again.
    Binds,
}

pub struct Call<'a> {
    pub handles: &'a ToolHandles,
    pub citizen: Citizen,
    pub host: Host<'a>,
    /// The citizen's. Only `next` and `message`, which are for the model, are always English.
    pub language: Language<'a>,
    /// The id of the application that the call is about, once that is known.
    pub about: &'a OnceLock<ApplicationId>,
}

impl Call<'_> {
    pub fn say(&self, phrase: Phrase) -> String {
        phrase.worded(self.language, Audience::Program)
    }

    pub async fn application(&self, id: Option<String>) -> Result<Application, Error> {
        let id = id.map(ApplicationRef::from);
        let application = self.handles.applications.current(&self.citizen, id.as_ref()).await?;
        self.about.get_or_init(|| application.id.clone());
        Ok(application)
    }
}

/// Why a tool gives no output of its own.
pub enum Stop {
    Failed(Error),
    AskAgain(AskAgain),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

impl From<AskAgain> for Stop {
    fn from(ask: AskAgain) -> Self {
        Self::AskAgain(ask)
    }
}
