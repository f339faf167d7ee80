//! Where an application stands, as the world outside is told.

use std::collections::BTreeMap;

use lasthop_serve::public_url::PublicUrl;
use lasthop_wire::events::Object;
use lasthop_wording::Language;
use permit_rules::{Area, Catalogue, Decision, DocumentKind, Period, Plan, Ruling, Status, Town};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use strum::VariantNames;

use crate::model::{amendment::ChangeState, application::Application, ids::ApplicationId, permit};

/// Both the result of `check_status` and the data of `permit.decision`, so the two cannot disagree.
/// It leaves the office, so it holds nothing about the citizen.
#[derive(Serialize, JsonSchema)]
#[schemars(description = "Where an application stands.")]
pub struct Report {
    #[schemars(with = "String")]
    pub application_id: ApplicationId,
    /// What the citizen quotes to the office.
    pub reference: String,
    /// Rises with every change to the application.
    pub revision: i64,
    #[schemars(with = "String", extend("enum" = Decision::VARIANTS))]
    pub decision: Decision,
    #[schemars(with = "String", extend("enum" = Status::VARIANTS))]
    pub status: Status,
    /// The clerk's reasons or conditions.
    pub detail: Option<String>,
    pub permit: String,
    pub place: String,
    /// Of the first occasion.
    pub starts_at: String,
    pub ends_at: String,
    /// These three only where there are several occasions: when the last one ends, the series in
    /// words, and each of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_ends_at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dates: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    pub occasions: Vec<Occasion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area_m2: Option<f64>,
    /// What is still to pay, in the currency's minor unit.
    pub due_minor: i64,
    pub currency: &'static str,
    /// The same in words, once it is time to agree and pay.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<String>,
    /// Where a change of plan stands. Until it is `made`, the other fields are the old permit's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<ChangeState>,
    /// What that change is, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub what_changes: Option<String>,
    /// The clerk's, for a change that was denied or for dates that were cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change_reason: Option<String>,
    /// A clerk has approved the open change, which counts once it is complete and paid.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub change_approved: bool,
    /// The application's page, where the citizen signs in.
    pub status_url: String,
    /// The kinds of document that are still missing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub needs: Vec<DocumentKind>,
    /// The same kinds, in words for the citizen.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs_titles: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub respond_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub appeal_by: Option<String>,
    /// How to appeal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub appeal: Option<String>,
    /// Until when the place is held. The application expires then, unless it is complete and paid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pay_by: Option<String>,
    /// By when the office means to decide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decide_by: Option<String>,
    /// A clerk has just taken it up again.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub reopened: bool,
    /// The town could not give the place, and refunds all that was paid.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub cancelled: bool,
    /// Only in an event: the place is open again, so the hold can be paid for.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub closure_lifted: bool,
    /// The permit as a PDF, for the citizen once they have signed in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permit_url: Option<String>,
    /// The receipt for a bill that is paid, for the citizen once they have signed in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt_url: Option<String>,
    /// Only in an event: by language, the fields that read otherwise there.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(default)]
    pub translations: BTreeMap<String, Object>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Occasion {
    starts_at: String,
    ends_at: String,
}

impl Occasion {
    /// Empty if the plan has only one.
    pub fn all_of(plan: &Plan, town: &Town) -> Vec<Self> {
        let each = |it: Period| Self {
            starts_at: town.rfc3339(it.starts_at),
            ends_at: town.rfc3339(it.ends_at),
        };
        plan.occasions().filter(|_| plan.is_repeated()).map(each).collect()
    }
}

/// The fields that depend on the reader's language.
#[derive(Serialize)]
struct Words {
    permit: String,
    needs_titles: Vec<String>,
    appeal: Option<String>,
    detail: Option<String>,
    dates: Option<String>,
    due: Option<String>,
    what_changes: Option<String>,
}

impl Words {
    fn of(application: &Application, catalogue: &Catalogue, language: Language) -> Self {
        let (case, town) = (&application.case, &catalogue.town);
        let appeal = case.ruling().and_then(Ruling::appeal);
        let (amendment, due) = (application.amendment.as_ref(), case.currency().of(case.due()));
        let detail = case.detail().or_else(|| case.permit()?.detail());
        let is_to_pay = matches!(case.status(), Status::FeesAssessed | Status::AwaitingPayment);
        Self {
            dates: application.plan.series(town).map(|it| it.for_a_person(language)),
            due: is_to_pay.then(|| due.written(language)),
            what_changes: amendment.map(|it| it.difference.worded(town, language).join("; ")),
            permit: application.title(catalogue, language).to_owned(),
            needs_titles: case
                .missing()
                .iter()
                .map(|it| catalogue.document_title(it, language))
                .collect(),
            appeal: appeal.map(|appeal| town.appeal.translate(appeal, language).to_owned()),
            detail: detail.map(|detail| Ruling::translate_detail(detail, town, language)),
        }
    }
}

/// The office does not know in which language a watcher will tell the citizen.
pub fn translations(application: &Application, catalogue: &Catalogue) -> BTreeMap<String, Object> {
    let town = &catalogue.town;
    let usual = json!(Words::of(application, catalogue, town.language()));
    let others = town.wording.languages().filter(|it| it.tag != town.language().tag);
    let differences = |language: Language| {
        let Value::Object(fields) = json!(Words::of(application, catalogue, language)) else {
            return None;
        };
        let fields = Object::from_iter(fields.into_iter().filter(|(name, it)| usual[name] != *it));
        (!fields.is_empty()).then(|| (language.tag.to_owned(), fields))
    };
    others.filter_map(differences).collect()
}

impl Report {
    pub fn of(
        application: &Application,
        catalogue: &Catalogue,
        public_url: &PublicUrl,
        language: Language,
    ) -> Self {
        let Words { permit, needs_titles, appeal, detail, dates, due, what_changes } =
            Words::of(application, catalogue, language);
        let (case, local) = (&application.case, |time| catalogue.town.rfc3339(time));
        let (plan, shown) = (&application.plan, case.as_it_stands());
        let page = |path| application.status_url(public_url) + path;
        Self {
            application_id: application.id.clone(),
            reference: application.reference.clone(),
            revision: application.revision,
            decision: shown.decision(),
            status: shown.status(),
            detail,
            permit,
            place: application.place.clone(),
            starts_at: local(plan.first().starts_at),
            ends_at: local(plan.first().ends_at),
            last_ends_at: plan.is_repeated().then(|| local(plan.ends_at())),
            dates,
            occasions: Occasion::all_of(plan, &catalogue.town),
            area_m2: plan.area.map(Area::m2),
            due_minor: case.due().0,
            currency: case.currency().code(),
            due,
            change: application.amendment.as_ref().map(|it| it.state(case)),
            what_changes,
            change_reason: application.amendment.as_ref().and_then(|it| it.reason.clone()),
            change_approved: case.is_change_approved(),
            status_url: application.status_url(public_url),
            needs: case.missing().to_vec(),
            needs_titles,
            respond_by: case.ruling().and_then(Ruling::respond_by).map(local),
            appeal_by: case.ruling().and_then(Ruling::appeal_by).map(local),
            appeal,
            pay_by: case.pay_by().map(local),
            decide_by: case.decide_by().map(local),
            reopened: case.is_just_reopened(),
            cancelled: case.is_cancelled(),
            closure_lifted: false,
            translations: BTreeMap::new(),
            permit_url: permit::is_issued(application).then(|| page("/permit.pdf")),
            receipt_url: application.paid_bill().map(|_| page("/receipt")),
        }
    }
}
