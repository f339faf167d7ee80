//! Lists the tools, and runs one: its arguments in, and its result with `reasons` and `next` out.

use std::sync::{Arc, OnceLock};

use lasthop_serve::{pages::wishes, schemas};
use lasthop_wording::Language;
use permit_rules::{Audience, refusal};
use rmcp::{
    ErrorData,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, RequestStateCodec, ToolAnnotations,
    },
};
use serde_json::{Value, json};

use super::{
    applications, catalogue, change, documents, draft, fees,
    host::{AskAgain, Host},
    next, pay, search, status,
    tool::{Call, Effect, Stop, Tool},
};
use crate::{
    mcp::{
        context::{Context, http_request},
        handles::ToolHandles,
        outages::unavailable,
    },
    model::principal::Principal,
};

macro_rules! tools {
    ($($tool:ty),+ $(,)?) => {
        pub fn describe_all() -> Vec<rmcp::model::Tool> {
            vec![$(describe::<$tool>()),+]
        }

        pub async fn call(
            handles: &ToolHandles,
            codec: &RequestStateCodec,
            caller: Principal,
            request: CallToolRequestParams,
            context: &Context,
        ) -> Result<CallToolResponse, ErrorData> {
            match &*request.name {
                $(<$tool>::NAME => run::<$tool>(handles, codec, caller, request, context).await,)+
                other => Err(ErrorData::invalid_params(format!("there is no tool {other}: see tools/list"), None)),
            }
        }
    };
}

tools![
    catalogue::ListPermitTypes,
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
    change::ChangeApplication,
    applications::WithdrawApplication,
];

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
    handles: &ToolHandles,
    codec: &RequestStateCodec,
    caller: Principal,
    request: CallToolRequestParams,
    context: &Context,
) -> Result<CallToolResponse, ErrorData> {
    let about = OnceLock::new();
    let host = Host {
        clock: &handles.cases.clock,
        used_states: &handles.used_states,
        context,
        codec,
        request_state: request.request_state,
        responses: request.input_responses.unwrap_or_default(),
    };
    let asked = request.arguments.as_ref().and_then(|it| it.get("language")?.as_str());
    let wished = wished_language(handles, &caller, asked, context).await;
    let wished = wished.map_err(|cause| unavailable(&cause))?;
    let language = wished.unwrap_or(handles.cases.catalogue.town.language());
    let outcome = async {
        let citizen = caller.into_citizen().ok_or_else(|| refusal!("refusal.citizens-only"))?;
        let call = Call { handles, citizen, host, language, about: &about };
        let mut arguments = request.arguments.unwrap_or_default();
        arguments.values_mut().for_each(drop_zero_fraction);
        match serde_path_to_error::deserialize::<_, T>(arguments) {
            Ok(tool) => tool.call(call).await,
            Err(fault) => {
                let refusal = refusal!("refusal.bad-arguments", fault = fault.to_string());
                T::on_bad_arguments(call, refusal).await
            }
        }
    };

    let (mut result, reasons) = match outcome.await {
        Ok(output) => (json!(output), Vec::new()),
        Err(Stop::Failed(error)) => {
            let refusal = error.into_refusal().map_err(|cause| unavailable(&cause))?;
            let reasons = refusal.worded(language, Audience::Program);
            (T::refused(&reasons), reasons)
        }
        Err(Stop::AskAgain(AskAgain(questions))) => return Ok((*questions).into()),
    };
    if result["reasons"].is_null() {
        result["reasons"] = reasons.into();
    }
    let next_step = match about.get() {
        Some(id) => {
            next::for_application(handles, id).await.map_err(|cause| unavailable(&cause))?
        }
        None if result["reasons"] == json!([]) => vec![("next", T::NEXT.to_owned())],
        None => vec![("next", next::AFTER_A_REFUSAL.to_owned())],
    };
    for (field, text) in next_step {
        if result[field].is_null() {
            result[field] = text.into();
        }
    }
    Ok(CallToolResult::structured(result).into())
}

/// The one that the call asks for, or else the citizen's last choice, or else their client's.
async fn wished_language<'a>(
    handles: &'a ToolHandles,
    caller: &Principal,
    asked: Option<&str>,
    context: &Context,
) -> lasthop_db::Result<Option<Language<'a>>> {
    let find = |tag: &str| handles.cases.catalogue.town.wording.find(tag);
    let of_the_client = || wishes(&http_request(context)?.headers).find_map(find);
    Ok(match asked.and_then(find) {
        None => handles.languages.of(caller.name()).await?.or_else(of_the_client),
        asked => asked,
    })
}

/// `200.0` is an integer to JSON Schema, and some hosts write every number so.
fn drop_zero_fraction(value: &mut Value) {
    if let Some(number) = value.as_f64().filter(|number| value.is_f64() && number.fract() == 0.0) {
        *value = (number as i64).into();
    }
}
