//! What every result says about the next step, and the page on which the citizen can take that step
//! without the assistant.

use crate::{
    cases::{closures, money::is_being_confirmed},
    mcp::handles::ToolHandles,
    model::{
        amendment::ChangeState,
        ids::ApplicationId,
        next_step::{Circumstances, NextStep},
    },
    store::applications,
};

pub const AFTER_A_REFUSAL: &str =
    "Change what `reasons` names, asking the citizen if need be, and call again.";

pub const FIELDS: [(&str, &str); 4] = [
    ("next", "What to do next."),
    ("upload_url", "While documents are needed: where the citizen can upload files."),
    ("consent_url", "While the fees are not agreed: where the citizen can agree to them."),
    ("payment_url", "While the fees are not paid: where the citizen can pay them."),
];

/// Gives those of [`FIELDS`] that apply, with their values.
pub async fn for_application(
    handles: &ToolHandles,
    id: &ApplicationId,
) -> lasthop_db::Result<Vec<(&'static str, String)>> {
    let ToolHandles { database, cases, tickets, .. } = handles;
    let application = &applications::existing(database, id).await?;
    let circumstances = Circumstances {
        is_place_closed: closures::is_closed(database, application, &cases.catalogue.town).await?,
        is_payment_being_confirmed: is_being_confirmed(database, application).await?,
    };
    let step = NextStep::of(application, circumstances, cases.clock.now());
    let change = application.amendment.as_ref().map(|it| it.state(&application.case));
    let about_the_change = match change {
        _ if application.case.is_changing() => {
            "The permit stands as it was until the change is approved and paid. "
        }
        Some(ChangeState::Denied | ChangeState::Lapsed | ChangeState::Withdrawn) => {
            "The change was not made: the permit stands as it was, and anything paid for the change is refunded. "
        }
        Some(ChangeState::DatesCancelled) => {
            "The town has cancelled the dates in what_changes, and has taken their fees off. The others stand. "
        }
        _ => "",
    };
    let next = format!("{about_the_change}{}", instruction(step, tickets.handoff().is_some()));
    let page = page(step).map(|(field, path)| (field, cases.status_url(application) + path));
    Ok([("next", next)].into_iter().chain(page).collect())
}

fn instruction(step: NextStep, has_watcher: bool) -> &'static str {
    match step {
        NextStep::AwaitPaymentConfirmation => {
            "A payment is being confirmed, so the citizen must not pay again. Call check_status later."
        }
        NextStep::ClaimRefund => {
            "The town closed this place at that time. If the citizen could not use it, they can ask the office for their money back."
        }
        NextStep::TooLate => {
            "The date has passed with no decision, so no permit can be given. The citizen can withdraw, or wait for the office to close it."
        }
        NextStep::PlaceClosed => {
            "The town has closed this place at that time. Tell the citizen to pay nothing. They can wait to hear from the office, or withdraw and get everything back."
        }
        NextStep::SendOn => {
            "The citizen has uploaded everything. Once they say that it is complete, call submit_documents with an empty `filed`. They can also send it on at the upload_url."
        }
        NextStep::AnswerClerk => {
            "Relay the clerk's question in `detail`, and call submit_documents with the citizen's `answer`. They can also answer at the upload_url."
        }
        NextStep::FileDocuments => {
            "Call submit_documents with what is still needed. For a photo or a PDF, give the citizen the upload_url."
        }
        NextStep::AgreeToFees => {
            "Relay the fees from get_fee_schedule, then call acknowledge_fees. The citizen can also agree at the consent_url."
        }
        NextStep::Pay => {
            "Call pay, with the citizen's method_token if they have one. Otherwise give them the payment_url."
        }
        NextStep::AwaitDecision if has_watcher => {
            "A clerk decides later, so do not keep checking. Give the citizen the reference, and offer notify_me."
        }
        NextStep::AwaitDecision => {
            "A clerk decides later, so do not keep checking. Give the citizen the reference and the status_url."
        }
        NextStep::CollectPermit => {
            "Tell the citizen the outcome and any conditions, and give them the permit_url of check_status."
        }
        NextStep::Nothing => {
            "Tell the citizen the outcome. Nothing is left to do for this application."
        }
    }
}

/// The result's field for the page, and the page's path below the status page.
fn page(step: NextStep) -> Option<(&'static str, &'static str)> {
    match step {
        NextStep::SendOn | NextStep::AnswerClerk | NextStep::FileDocuments => {
            Some(("upload_url", "/documents"))
        }
        NextStep::AgreeToFees => Some(("consent_url", "")),
        NextStep::Pay => Some(("payment_url", "/pay")),
        _ => None,
    }
}
