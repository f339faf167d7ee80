//! What every result says about the way on, and the page on which the citizen can take that step
//! without the assistant.

use permit_rules::{Decision, Status};

use crate::{Office, applications::Application, closures, payments::is_being_confirmed};

pub const AFTER_A_REFUSAL: &str =
    "Change what `reasons` names, asking the citizen if need be, and call again.";

pub const FIELDS: [(&str, &str); 4] = [
    ("next", "What to do next."),
    ("upload_url", "While documents are needed: where the citizen can upload files."),
    ("consent_url", "While the fees are not agreed: where the citizen can agree to them."),
    ("payment_url", "While the fees are not paid: where the citizen can pay them."),
];

pub async fn from(office: &Office, id: &str) -> lasthop_db::Result<Vec<(&'static str, String)>> {
    let application = &Application::existing(&office.database, id).await?;
    let is_closed = !closures::on(&office.database, application).await?.is_empty();
    let is_over = application.plan.ends_at <= office.clock.now();
    let (next, page) = match application.case.status() {
        _ if is_being_confirmed(&office.database, application).await? => (
            "A payment is being confirmed, so the citizen must not pay again. Call check_status later.",
            None,
        ),
        Status::Approved if is_closed && is_over => (
            "The town closed this place at that time. If the citizen could not use it, they can ask the office for their money back.",
            None,
        ),
        Status::UnderReview if is_over => (
            "The date has passed with no decision, so no permit can be given. The citizen can withdraw, or wait for the office to close it.",
            None,
        ),
        _ if is_closed && application.case.decision() != Decision::MoreInfo => (
            "The town has closed this place at that time. Tell the citizen to pay nothing. They can wait to hear from the office, or withdraw and get everything back.",
            None,
        ),
        _ if application.case.is_complete() => (
            "The citizen has uploaded everything. Once they say that it is complete, call submit_documents with an empty `filed`. They can also send it on at the upload_url.",
            Some(("upload_url", "/documents")),
        ),
        Status::ChecklistIssued if application.case.missing().is_empty() => (
            "Relay the clerk's question in `detail`, and call submit_documents with the citizen's `answer`. They can also answer at the upload_url.",
            Some(("upload_url", "/documents")),
        ),
        Status::ChecklistIssued => (
            "Call submit_documents with what is still needed. For a photo or a PDF, give the citizen the upload_url.",
            Some(("upload_url", "/documents")),
        ),
        Status::FeesAssessed => (
            "Relay the fees from get_fee_schedule, then call acknowledge_fees. The citizen can also agree at the consent_url.",
            Some(("consent_url", "")),
        ),
        Status::AwaitingPayment => (
            "Call pay if the citizen has a method_token. Otherwise give them the payment_url.",
            Some(("payment_url", "/pay")),
        ),
        Status::UnderReview if office.settings.handoff.is_some() => (
            "A clerk decides later, so do not keep checking. Give the citizen the reference, and offer notify_me.",
            None,
        ),
        Status::UnderReview => (
            "A clerk decides later, so do not keep checking. Give the citizen the reference and the status_url.",
            None,
        ),
        Status::Approved => (
            "Tell the citizen the outcome and any conditions, and give them the permit_url of check_status.",
            None,
        ),
        _ => ("Tell the citizen the outcome. Nothing is left to do for this application.", None),
    };
    let page = page.map(|(field, path)| (field, office.status_url(application) + path));
    Ok([("next", next.to_owned())].into_iter().chain(page).collect())
}
