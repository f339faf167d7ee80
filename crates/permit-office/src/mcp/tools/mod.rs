//! The tools. Each is its arguments' type, with the use case that it calls.

mod applications;
mod documents;
mod draft;
mod fees;
mod next;
mod pay;
mod search;
mod status;

use std::sync::{Arc, OnceLock};

use lasthop_serve::schemas;
use permit_rules::{Cents, Currency, Refusal};
use rmcp::{
    ErrorData,
    model::{CallToolRequestParams, CallToolResponse, CallToolResult, ToolAnnotations},
};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Number, Value, json};
pub use status::Standing;

use super::{
    Context, Server,
    host::{AskAgain, Host},
    unavailable,
};
use crate::{Office, applications::Application, error::Error, principals::Citizen};

macro_rules! tools {
    ($($tool:ty),+ $(,)?) => {
        pub fn describe_all() -> Vec<rmcp::model::Tool> {
            vec![$(describe::<$tool>()),+]
        }

        pub async fn call(
            server: &Server,
            request: CallToolRequestParams,
            context: &Context,
        ) -> Result<CallToolResponse, ErrorData> {
            match &*request.name {
                $(<$tool>::NAME => run::<$tool>(server, request, context).await,)+
                other => Err(ErrorData::invalid_params(format!("there is no tool {other}: see tools/list"), None)),
            }
        }
    };
}

tools![
    draft::ListPermitTypes,
    draft::SelectPermitType,
    search::SearchLocation,
    draft::CheckEligibility,
    draft::CommitLocation,
    documents::SubmitDocuments,
    fees::GetFeeSchedule,
    fees::AcknowledgeFees,
    pay::Pay,
    status::CheckStatus,
    status::NotifyMe,
    applications::ListApplications,
    applications::WithdrawApplication,
];

trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const DESCRIPTION: &str;
    const EFFECT: Effect;
    /// What follows a success. For a tool that works on an application, its state says instead.
    const NEXT: &str = "";

    type Output: Serialize + JsonSchema;

    async fn call(self, call: Call<'_>) -> Result<Self::Output, Stop>;

    /// Runs in place of `call` if the arguments do not fit the schema.
    async fn misfit(_: Call<'_>, refusal: Refusal) -> Result<Self::Output, Stop> {
        Err(refusal.into())
    }

    /// What a refusal says besides its `reasons`.
    fn refused(_: &Refusal) -> Value {
        json!({})
    }
}

#[derive(PartialEq, Eq)]
enum Effect {
    Reads,
    /// A repeat changes nothing more.
    Sets,
    Adds,
    /// Moves money, or ends the application. A repeat does neither again.
    Binds,
}

struct Call<'a> {
    office: &'a Office,
    citizen: Citizen,
    host: Host<'a>,
    /// The id of the application that the call is about, once that is known.
    about: &'a OnceLock<String>,
}

impl Call<'_> {
    async fn application(&self, id: Option<String>) -> Result<Application, Error> {
        let application = self.office.application(&self.citizen, id.as_deref()).await?;
        self.about.get_or_init(|| application.id.clone());
        Ok(application)
    }
}

/// Why a tool gives no output of its own.
enum Stop {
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

fn describe<T: Tool>() -> rmcp::model::Tool {
    // Clients check refusals against the schema too, so only these two can be required.
    let mut output = schemas::of_output::<T::Output>();
    output["properties"]["reasons"] = json!({
        "description": "Why the call was refused, and what to change. Empty on success.",
        "type": "array",
        "items": {"type": "string"},
    });
    for (field, description) in next::FIELDS {
        output["properties"][field] = json!({"description": description, "type": "string"});
    }
    output.insert("required".into(), json!(["reasons", "next"]));
    let annotations = ToolAnnotations::new()
        .read_only(T::EFFECT == Effect::Reads)
        .idempotent(T::EFFECT != Effect::Adds)
        .destructive(T::EFFECT == Effect::Binds)
        // Only money leaves the office.
        .open_world(T::EFFECT == Effect::Binds);
    rmcp::model::Tool::new(T::NAME, T::DESCRIPTION, schemas::of_input::<T>())
        .with_raw_output_schema(Arc::new(output))
        .with_annotations(annotations)
}

async fn run<T: Tool>(
    server: &Server,
    request: CallToolRequestParams,
    context: &Context,
) -> Result<CallToolResponse, ErrorData> {
    let caller = server.caller(context)?;
    let (office, about) = (&*server.office, OnceLock::new());
    let host = Host {
        office,
        context,
        codec: &server.request_states,
        request_state: request.request_state,
        responses: request.input_responses.unwrap_or_default(),
    };
    let outcome = async {
        let citizen = caller
            .into_citizen()
            .ok_or_else(|| Refusal::because("Only a citizen's token can use tools."))?;
        let call = Call { office, citizen, host, about: &about };
        let mut arguments = request.arguments.unwrap_or_default();
        arguments.values_mut().for_each(drop_zero_fraction);
        match serde_path_to_error::deserialize::<_, T>(arguments) {
            Ok(tool) => tool.call(call).await,
            Err(fault) => {
                let reason = format!("The arguments do not fit the tool's schema: {fault}.");
                T::misfit(call, Refusal::because(reason)).await
            }
        }
    };

    let (mut result, reasons) = match outcome.await {
        Ok(output) => (json!(output), Vec::new()),
        Err(Stop::Failed(error)) => {
            let refusal = error.into_refusal().map_err(|cause| unavailable(&cause))?;
            (T::refused(&refusal), refusal.reasons)
        }
        Err(Stop::AskAgain(AskAgain(questions))) => return Ok((*questions).into()),
    };
    if result["reasons"].is_null() {
        result["reasons"] = reasons.into();
    }
    let way_on = match about.get() {
        Some(id) => next::from(office, id).await.map_err(|cause| unavailable(&cause))?,
        None if result["reasons"] == json!([]) => vec![("next", T::NEXT.to_owned())],
        None => vec![("next", next::AFTER_A_REFUSAL.to_owned())],
    };
    for (field, text) in way_on {
        if result[field].is_null() {
            result[field] = text.into();
        }
    }
    Ok(CallToolResult::structured(result).into())
}

/// `200.0` is an integer to JSON Schema, and some hosts write every number so.
fn drop_zero_fraction(value: &mut Value) {
    if let Some(number) = value.as_f64().filter(|number| value.is_f64() && number.fract() == 0.0) {
        *value = (number as i64).into();
    }
}

/// The reasons of a refusal, for a tool that has more to say beside them.
fn reasons_of(error: Error) -> Result<Vec<String>, Stop> {
    Ok(error.into_refusal()?.reasons)
}

fn names(kinds: &[permit_rules::DocumentKind]) -> Vec<String> {
    kinds.iter().map(ToString::to_string).collect()
}

/// For the `_eur` fields, which are there only if the currency is the euro.
fn euros(Cents(cents): Cents, currency: Currency) -> Option<Number> {
    let fractional = Number::from_f64(cents as f64 / 100.0).filter(|_| cents % 100 != 0);
    (currency == Currency::EURO).then(|| fractional.unwrap_or_else(|| (cents / 100).into()))
}
