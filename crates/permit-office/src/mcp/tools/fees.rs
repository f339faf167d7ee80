//! The bill: show it, and get the citizen's own yes.

use permit_rules::{Audience, Bill, Cents, LineKind, Refunds, phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value, json};

use super::{
    host::Agreement,
    tool::{Call, Effect, Stop, Tool},
    values::{FeeLine, euros},
};
use crate::{
    cases::closures,
    model::{application::Application, history::Consent},
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetFeeSchedule {
    /// Needed only if the citizen has several unfinished applications.
    application_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct FeeSchedule {
    lines: Vec<FeeLine>,
    /// An ISO 4217 code. Each `_minor` amount is in its minor unit, such as cents.
    currency: &'static str,
    /// The whole bill, with any deposit.
    amount_minor: i64,
    /// The same in words, with its currency.
    total: String,
    fees_minor: i64,
    deposit_minor: i64,
    /// What is still to pay.
    due_minor: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    total_eur: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    due_eur: Option<Number>,
    refund_terms: String,
    /// True if this office's payments move no real money.
    sandbox: bool,
}

impl Tool for GetFeeSchedule {
    const NAME: &str = "get_fee_schedule";
    const DESCRIPTION: &str = "Show the application's fees, line by line, once its documents are complete. Relay them \
        to the citizen. Next: acknowledge_fees.";
    const EFFECT: Effect = Effect::Reads;
    type Output = FeeSchedule;

    async fn call(self, call: Call<'_>) -> Result<FeeSchedule, Stop> {
        let application = call.application(self.application_id).await?;
        let bill = application.case.bill()?;
        let (currency, due) = (bill.currency, application.case.due());
        Ok(FeeSchedule {
            lines: FeeLine::all_of(bill, call.language),
            currency: currency.code(),
            amount_minor: bill.total().0,
            total: currency.of(bill.total()).written(call.language),
            fees_minor: (bill.total() - bill.deposit()).0,
            deposit_minor: bill.deposit().0,
            due_minor: due.0,
            total_eur: euros(bill.total(), currency),
            due_eur: euros(due, currency),
            refund_terms: refund_terms(&call, bill),
            sandbox: call.handles.payments.settings().is_pretend(),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AcknowledgeFees {
    /// Needed only if the citizen has several unfinished applications.
    application_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Acknowledgement {
    /// AwaitingPayment once the citizen has agreed.
    status: String,
    message: String,
    /// What came of asking: accepted, declined, cancelled or unavailable.
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<&'static str>,
    reasons: Vec<String>,
}

impl Tool for AcknowledgeFees {
    const NAME: &str = "acknowledge_fees";
    const DESCRIPTION: &str = "Ask the citizen directly whether they agree to the fees. You cannot agree for them. \
        Next, if the status is AwaitingPayment: pay.";
    const EFFECT: Effect = Effect::Sets;
    type Output = Acknowledgement;

    async fn call(self, call: Call<'_>) -> Result<Acknowledgement, Stop> {
        let application = call.application(self.application_id).await?;
        let not_given = |message: String, outcome, next| Acknowledgement {
            status: application.case.status().to_string(),
            reasons: vec![message.clone()],
            message,
            outcome,
            next,
        };
        let bill = match application.case.bill_to_agree() {
            Ok(bill) => bill,
            Err(refusal) => {
                return Ok(not_given(
                    refusal.worded(call.language, Audience::Program).join(" "),
                    None,
                    None,
                ));
            }
        };
        closures::refuse_money_if_closed(
            &call.handles.database,
            &application,
            &call.handles.cases.catalogue.town,
        )
        .await?;
        let subject =
            format!("consent {} {} {}", application.id, application.revision, bill.version);

        let (outcome, message) = match call
            .host
            .agree(
                &subject,
                &question(&call, &application, bill),
                &call.say(phrase!("consent.agree")),
            )
            .await?
        {
            Agreement::Accepted => {
                let agreed = call
                    .handles
                    .applications
                    .consent(&call.citizen, &application.id, bill.version, Consent::Elicitation)
                    .await?;
                return Ok(Acknowledgement {
                    status: agreed.case.status().to_string(),
                    message: "The citizen agreed to the fees. Call pay next.".into(),
                    outcome: Some("accepted"),
                    next: None,
                    reasons: Vec::new(),
                });
            }
            Agreement::Declined => ("declined", phrase!("refusal.fees-declined")),
            Agreement::Cancelled => ("cancelled", phrase!("refusal.question-cancelled")),
            Agreement::Unavailable => ("unavailable", phrase!("refusal.cannot-ask-consent")),
        };
        let next = "Give the citizen the consent_url, where they can read the bill and agree. Once they have, call pay.";
        Ok(not_given(call.say(message), Some(outcome), Some(next)))
    }

    fn refused(reasons: &[String]) -> Value {
        json!({"message": reasons.join(" ")})
    }
}

fn question(call: &Call, application: &Application, bill: &Bill) -> String {
    let (Application { place, reference, case, .. }, language) = (application, call.language);
    let permit = application.title(&call.handles.cases.catalogue, language);
    let [total, paid, due] = [bill.total(), case.paid(), case.due()].map(|it| bill.currency.of(it));
    let mut lines = vec![call.say(phrase!("consent.heading", permit, place, reference))];
    if let Some(amendment) = &application.amendment {
        lines.extend(amendment.difference.worded(&call.handles.cases.catalogue.town, language));
    }
    for line in &bill.lines {
        let amount = bill.currency.of(line.amount).written(language);
        lines.push(format!("{}: {amount}", line.worded(bill.currency, language)));
    }
    lines.extend(bill.reason.iter().map(|reason| call.say(phrase!("consent.reissued", reason))));
    lines.push(refund_terms(call, bill));
    if call.handles.payments.settings().is_pretend() {
        lines.push(call.say(phrase!("consent.sandbox")));
    }
    lines.push(call.say(match case.paid() {
        Cents::ZERO => phrase!("consent.question", total),
        _ => phrase!("consent.question-more", total, paid, due),
    }));
    lines.join("\n")
}

fn refund_terms(call: &Call, bill: &Bill) -> String {
    let Refunds { denied, withdrawn, withdrawn_after_approval: late, revoked } = bill.refunds;
    let kept = bill.lines.iter().filter(|line| line.kind == LineKind::Kept);
    let kept = Vec::from_iter(kept.map(|line| line.described(call.language)));
    let terms = [
        Some(phrase!("consent.refunds", denied, withdrawn, late, revoked)),
        (!kept.is_empty()).then(|| phrase!("consent.kept", lines = kept.join("; "))),
        (bill.deposit() > Cents::ZERO).then(|| phrase!("consent.deposit")),
    ];
    Vec::from_iter(terms.into_iter().flatten().map(|term| call.say(term))).join(" ")
}
