//! The draft: choosing a permit, trying places for it, and committing to one.

use permit_rules::{Plan, Refusal, Repeats, Statement};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    tool::{Call, Effect, Stop, Tool},
    values::{FeeLine, names},
};
use crate::model::{draft::whole_plan, report::Occasion};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SelectPermitType {
    /// An id from list_permit_types.
    permit_type: String,
    /// Such as 2027-06-12 14:00, in the town's time, or 2027-06-12 for the whole day. With
    /// repeat_until, this and ends_at are the first occasion.
    starts_at: String,
    ends_at: String,
    /// How many people are expected. A shared permit may do without.
    attendees: Option<i64>,
    /// The square metres that will be used, where must_state names it.
    area_m2: Option<f64>,
    /// The ids of the permit's claims that the citizen says hold for them.
    claims: Option<Vec<String>>,
    /// Repeats the first occasion weekly at the same hours, up to and including this date.
    repeat_until: Option<String>,
    /// With repeat_until: the days to repeat on, such as ["tuesday", "saturday"].
    weekdays: Option<Vec<Weekday>>,
    /// Dates of the series to do without, such as those that are taken.
    leave_out: Option<Vec<String>>,
    /// Whole days before the event on which the place is needed for setting up.
    setup_days: Option<i64>,
    /// The same after it, for taking down.
    takedown_days: Option<i64>,
    /// The person or group in whose name the permit is to be issued.
    holder: Option<String>,
    /// What the event is for.
    purpose: Option<String>,
    /// Where the office can send a letter. Never an email address.
    postal_address: Option<String>,
    /// The citizen's language, such as de. Bills, refusals and letters are then in it.
    language: Option<String>,
}

/// A name, or 1 for Monday to 7 for Sunday.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
enum Weekday {
    Name(String),
    Number(u8),
}

#[derive(Serialize, JsonSchema)]
pub struct Selection {
    selected: bool,
    /// The times as the office understood them.
    starts_at: String,
    ends_at: String,
    /// Each of them, if there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    occasions: Vec<Occasion>,
}

impl Tool for SelectPermitType {
    const NAME: &str = "select_permit_type";
    const DESCRIPTION: &str = "Start a draft, or replace it: the permit type, the times with any repeats, the area and the number of people. \
        It commits the citizen to nothing. Next: search_location.";
    const EFFECT: Effect = Effect::Sets;
    const NEXT: &str = "Call search_location to find a place.";
    type Output = Selection;

    async fn call(
        self,
        Call { handles, citizen, language, .. }: Call<'_>,
    ) -> Result<Selection, Stop> {
        let town = &handles.cases.catalogue.town;
        if self.language.is_some() || language.tag != town.language().tag {
            handles.languages.choose(&citizen, language).await?;
        }
        let working_days = [self.setup_days, self.takedown_days].map(Option::unwrap_or_default);
        let first =
            Plan::read(town, [&self.starts_at, &self.ends_at], self.attendees, working_days);
        let weekdays = self.weekdays.into_iter().flatten().map(|day| match day {
            Weekday::Name(name) => name,
            Weekday::Number(number) => number.to_string(),
        });
        let repeats = Repeats {
            until: self.repeat_until.unwrap_or_default(),
            weekdays: weekdays.collect(),
            leave_out: self.leave_out.unwrap_or_default(),
        };
        let plan = whole_plan(first, &repeats, self.area_m2, self.claims.unwrap_or_default(), town);
        let Self { holder, purpose, postal_address, .. } = self;
        let statement = Statement { holder, purpose, postal_address };
        let plan = handles.drafts.save(&citizen, &self.permit_type, plan, statement).await?;
        Ok(Selection {
            selected: true,
            starts_at: town.rfc3339(plan.first().starts_at),
            ends_at: town.rfc3339(plan.first().ends_at),
            occasions: Occasion::all_of(&plan, town),
        })
    }

    async fn on_bad_arguments(call: Call<'_>, refusal: Refusal) -> Result<Selection, Stop> {
        call.handles.drafts.discard(&call.citizen).await?;
        Err(refusal.into())
    }

    fn refused(_: &[String]) -> Value {
        json!({"selected": false})
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckEligibility {
    parcel_id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Eligibility {
    eligible: bool,
    /// What the bill will come to, with any deposit, in the currency's minor unit.
    quote_minor: i64,
    currency: &'static str,
    /// The same in words.
    total: String,
    /// The bill's lines.
    quote: Vec<FeeLine>,
    /// The kinds of document that will be needed.
    checklist: Vec<String>,
}

impl Tool for CheckEligibility {
    const NAME: &str = "check_eligibility";
    const DESCRIPTION: &str = "Check whether the draft could take place on a parcel, and what it would cost there. Try as many as you like. \
        Next, once the citizen has chosen: commit_location.";
    const EFFECT: Effect = Effect::Reads;
    const NEXT: &str =
        "Tell the citizen the quote. If they choose this place, call commit_location.";
    type Output = Eligibility;

    async fn call(
        self,
        Call { handles, citizen, language, .. }: Call<'_>,
    ) -> Result<Eligibility, Stop> {
        let case = handles.drafts.offer(&citizen, &self.parcel_id.into()).await?.case;
        let bill = case.quote();
        Ok(Eligibility {
            eligible: true,
            quote_minor: bill.total().0,
            currency: bill.currency.code(),
            total: bill.currency.of(bill.total()).written(language),
            quote: FeeLine::all_of(bill, language),
            checklist: names(case.checklist()),
        })
    }

    fn refused(_: &[String]) -> Value {
        json!({"eligible": false})
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CommitLocation {
    parcel_id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Commitment {
    committed: bool,
    application_id: String,
    reference: String,
    status: String,
    /// The kinds of document to file.
    checklist: Vec<String>,
    /// The place is held until then. Tell the citizen that it must be paid for by that time.
    pay_by: Option<String>,
}

impl Tool for CommitLocation {
    const NAME: &str = "commit_location";
    const DESCRIPTION: &str = "Turn the draft into an application that holds this parcel. Call it only when the citizen has \
        chosen the place. Next: submit_documents with what the checklist names.";
    const EFFECT: Effect = Effect::Sets;
    type Output = Commitment;

    async fn call(
        self,
        Call { handles, citizen, about, .. }: Call<'_>,
    ) -> Result<Commitment, Stop> {
        let application = handles.drafts.commit(&citizen, &self.parcel_id.into()).await?;
        about.get_or_init(|| application.id.clone());
        Ok(Commitment {
            committed: true,
            status: application.case.status().to_string(),
            checklist: names(application.case.checklist()),
            pay_by: application
                .case
                .pay_by()
                .map(|time| handles.cases.catalogue.town.rfc3339(time)),
            application_id: application.id.to_string(),
            reference: application.reference,
        })
    }

    fn refused(_: &[String]) -> Value {
        json!({"committed": false})
    }
}
