//! The draft: choosing a permit, trying places for it, and committing to one.

use permit_rules::{Plan, Refusal, Statement};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    tool::{Call, Effect, Stop, Tool},
    values::names,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListPermitTypes {
    /// The citizen's language, such as de.
    #[expect(dead_code, reason = "the registry has read it")]
    language: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct PermitTypes {
    permit_types: Vec<PermitType>,
    /// The time in the town.
    now: String,
}

#[derive(Serialize, JsonSchema)]
struct PermitType {
    id: String,
    title: String,
    description: String,
    documents: Vec<String>,
    /// Needed too if the event has more attendees, or the place more area, than this.
    documents_above: Vec<DocumentAbove>,
    /// The optional arguments of select_permit_type that this permit requires.
    must_state: Vec<String>,
    /// Whether it takes setup_days and takedown_days.
    has_setup_days: bool,
}

#[derive(Serialize, JsonSchema)]
struct DocumentAbove {
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    attendees: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    area_m2: Option<i64>,
}

impl Tool for ListPermitTypes {
    const NAME: &str = "list_permit_types";
    const DESCRIPTION: &str =
        "List the permits that this town issues, with the documents each one needs. Start here.";
    const EFFECT: Effect = Effect::Reads;
    const NEXT: &str =
        "Ask the citizen which permit, when and for how many people, then call select_permit_type.";
    type Output = PermitTypes;

    async fn call(self, Call { handles, language, .. }: Call<'_>) -> Result<PermitTypes, Stop> {
        let permit_types = handles.cases.catalogue.permit_types.iter().map(|permit| PermitType {
            id: permit.id.clone(),
            title: permit.title.of(language).to_owned(),
            description: permit.description.of(language).to_owned(),
            documents: names(&permit.documents),
            documents_above: Vec::from_iter(permit.documents_above.iter().map(|it| {
                DocumentAbove {
                    kind: it.kind.to_string(),
                    attendees: it.attendees,
                    area_m2: it.area_m2,
                }
            })),
            must_state: permit.must_state.iter().map(ToString::to_string).collect(),
            has_setup_days: permit.has_setup_days(),
        });
        Ok(PermitTypes {
            permit_types: permit_types.collect(),
            now: handles.cases.catalogue.town.rfc3339(handles.cases.clock.now()),
        })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SelectPermitType {
    /// An id from list_permit_types.
    permit_type: String,
    /// Such as 2027-06-12 14:00, in the town's time, or 2027-06-12 for the whole day.
    starts_at: String,
    ends_at: String,
    /// How many people are expected.
    attendees: i64,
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

#[derive(Serialize, JsonSchema)]
pub struct Selection {
    selected: bool,
    /// The times as the office understood them.
    starts_at: String,
    ends_at: String,
}

impl Tool for SelectPermitType {
    const NAME: &str = "select_permit_type";
    const DESCRIPTION: &str = "Start a draft, or replace it: the permit type, the times and the number of people. \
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
        let plan = Plan::read(town, [&self.starts_at, &self.ends_at], self.attendees, working_days);
        let Self { holder, purpose, postal_address, .. } = self;
        let statement = Statement { holder, purpose, postal_address };
        let plan = handles.drafts.save(&citizen, &self.permit_type, plan, statement).await?;
        Ok(Selection {
            selected: true,
            starts_at: town.rfc3339(plan.starts_at),
            ends_at: town.rfc3339(plan.ends_at),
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
}

impl Tool for CheckEligibility {
    const NAME: &str = "check_eligibility";
    const DESCRIPTION: &str = "Check whether the draft could take place on a parcel. Try as many as you like. \
        Next, once the citizen has chosen: commit_location.";
    const EFFECT: Effect = Effect::Reads;
    const NEXT: &str = "If the citizen chooses this place, call commit_location.";
    type Output = Eligibility;

    async fn call(self, Call { handles, citizen, .. }: Call<'_>) -> Result<Eligibility, Stop> {
        handles.drafts.check_eligibility(&citizen, &self.parcel_id.into()).await?;
        Ok(Eligibility { eligible: true })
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
