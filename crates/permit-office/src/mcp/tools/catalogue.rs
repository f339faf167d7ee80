//! The tool that shows what the town permits, on what terms and at what price.

use std::collections::BTreeMap;

use jiff::Timestamp;
use lasthop_wording::Language;
use permit_rules::{Catalogue, LineKind, Price};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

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
    /// An ISO 4217 code. Each `_minor` amount is in its minor unit, such as cents.
    currency: &'static str,
    /// The time in the town.
    now: String,
}

#[derive(Serialize, JsonSchema)]
struct PermitType {
    id: String,
    title: String,
    description: String,
    documents: Vec<String>,
    /// Needed too if the event has more attendees, or more area, than this.
    documents_above: Vec<DocumentAbove>,
    /// In words for the citizen, for each kind of document that this permit may need.
    document_titles: BTreeMap<String, String>,
    /// The optional arguments of select_permit_type that this permit requires.
    must_state: Vec<String>,
    /// Whether it takes setup_days and takedown_days.
    has_setup_days: bool,
    /// It takes only its area_m2, and not the whole parcel.
    shared: bool,
    /// What it takes if no area_m2 is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    usual_area_m2: Option<f64>,
    /// Its limits. Those on `area_m2` are for the parcel, and those on `used_m2` for the applicant's area.
    rules: Map<String, Value>,
    /// In the order of the bill. For the total at one place, call check_eligibility.
    fees: Vec<Fee>,
    /// What the citizen may claim, which changes the fees.
    claims: Vec<Claim>,
}

#[derive(Serialize, JsonSchema)]
struct DocumentAbove {
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    attendees: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    area_m2: Option<i64>,
}

#[derive(Serialize, JsonSchema)]
struct Fee {
    description: String,
    /// Its price and its conditions, in words for the citizen.
    terms: String,
    /// Today's price for each `per`.
    #[serde(skip_serializing_if = "Option::is_none")]
    amount_minor: Option<i64>,
    /// Of the fees above it.
    #[serde(skip_serializing_if = "Option::is_none")]
    percent: Option<f64>,
    per: &'static str,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(default)]
    only_on: BTreeMap<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    only_if: Option<String>,
    refundable: bool,
    deposit: bool,
}

#[derive(Serialize, JsonSchema)]
struct Claim {
    id: String,
    title: String,
    /// The proof that is then needed.
    documents: Vec<String>,
}

impl Tool for ListPermitTypes {
    const NAME: &str = "list_permit_types";
    const DESCRIPTION: &str = "List the permits that this town issues, with the rules, fees and documents of each. Start here.";
    const EFFECT: Effect = Effect::Reads;
    const NEXT: &str = "Ask the citizen which permit, when, for how many people and what it must_state, then call select_permit_type.";
    type Output = PermitTypes;

    async fn call(self, Call { handles, language, .. }: Call<'_>) -> Result<PermitTypes, Stop> {
        let (catalogue, now) = (&handles.cases.catalogue, handles.cases.clock.now());
        let all =
            catalogue.permit_types.iter().map(|it| PermitType::of(it, catalogue, language, now));
        Ok(PermitTypes {
            permit_types: all.collect(),
            currency: catalogue.town.currency.code(),
            now: catalogue.town.rfc3339(now),
        })
    }
}

impl PermitType {
    fn of(
        permit: &permit_rules::PermitType,
        catalogue: &Catalogue,
        language: Language,
        now: Timestamp,
    ) -> Self {
        let claims =
            Vec::from_iter(permit.claims().into_iter().map(|id| (id, &catalogue.claims[id])));
        let above = permit.documents_above.iter();
        let kinds = permit.documents.iter().chain(above.clone().map(|it| &it.kind));
        let kinds = kinds.chain(claims.iter().flat_map(|(_, claim)| &claim.documents));
        let must_state = permit.must_state.iter().map(ToString::to_string);
        Self {
            id: permit.id.clone(),
            title: permit.title.of(language).to_owned(),
            description: permit.description.of(language).to_owned(),
            documents: names(&permit.documents),
            documents_above: above
                .map(|it| DocumentAbove {
                    kind: it.kind.to_string(),
                    attendees: it.attendees,
                    area_m2: it.area_m2,
                })
                .collect(),
            document_titles: kinds
                .map(|it| (it.to_string(), catalogue.document_title(it, language)))
                .collect(),
            must_state: must_state
                .chain(
                    (permit.needs_area() && permit.usual_area_m2.is_none())
                        .then(|| "area_m2".into()),
                )
                .collect(),
            has_setup_days: permit.has_setup_days(),
            shared: permit.shared,
            usual_area_m2: permit.usual_area_m2,
            rules: permit.rules(),
            fees: permit.prices(catalogue, language, now).into_iter().map(Fee::from).collect(),
            claims: Vec::from_iter(claims.into_iter().map(|(id, claim)| Claim {
                id: id.to_owned(),
                title: claim.title.of(language).to_owned(),
                documents: names(&claim.documents),
            })),
        }
    }
}

impl From<Price> for Fee {
    fn from(
        Price { description, kind, terms, amount, percent, per, only_on, only_if }: Price,
    ) -> Self {
        let (terms, amount_minor) = (terms.join(". "), amount.map(i64::from));
        let (refundable, deposit) = (kind != LineKind::Kept, kind == LineKind::Deposit);
        Self {
            description,
            terms,
            amount_minor,
            percent,
            per,
            only_on,
            only_if,
            refundable,
            deposit,
        }
    }
}
