//! `catalogue.toml`: what a town permits, and on what terms.

mod eligibility;
mod misfit;
mod offers;
mod permit_type;
mod rulings;

use std::collections::BTreeMap;

use lasthop_wording::{Language, Text};
use serde::Deserialize;

use crate::{
    documents::DocumentKind,
    refusal::Refusal,
    town::{Terms, Town},
    words::Value,
};

pub use offers::Setting;
pub use permit_type::PermitType;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalogue {
    pub town: Town,
    documents: BTreeMap<DocumentKind, Document>,
    #[serde(default)]
    pub claims: BTreeMap<String, Claim>,
    pub permit_types: Vec<PermitType>,
}

/// Something that an applicant may claim, and that a fee depends on.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    pub title: Text,
    /// The proof that is then asked for.
    #[serde(default)]
    pub documents: Vec<DocumentKind>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    title: Text,
    screening: Option<Text>,
    #[serde(default)]
    needs_file: bool,
}

/// Something that is wrong between the catalogue's keys.
#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    pub key: Vec<String>,
    pub message: String,
}

impl Catalogue {
    pub fn check(&self) -> Result<(), Fault> {
        let unknown = |kind: &&DocumentKind| !self.documents.contains_key(kind);
        for (id, claim) in &self.claims {
            if let Some(kind) = claim.documents.iter().find(unknown) {
                let key = ["claims", id, "documents"].map(String::from).into();
                return Err(Fault {
                    key,
                    message: format!("there is no [documents.{kind}] table"),
                });
            }
        }
        for (position, permit) in self.permit_types.iter().enumerate() {
            let fault = |key: &str, message: String| {
                let path = format!("permit_types.{position}.{key}");
                Err(Fault { key: path.split('.').map(String::from).collect(), message })
            };
            if self.permit_types[..position]
                .iter()
                .any(|earlier| earlier.id.eq_ignore_ascii_case(&permit.id))
            {
                return fault(
                    "id",
                    format!("`{}` is the id of an earlier permit type too", permit.id),
                );
            }
            for (at, fee) in permit.fees.iter().enumerate() {
                if let Some(id) = fee.only_if.as_ref().filter(|id| !self.claims.contains_key(*id)) {
                    return fault(
                        &format!("fees.{at}.only_if"),
                        format!("there is no [claims.{id}] table"),
                    );
                }
            }
            for (key, kind) in [
                ("documents", permit.documents.iter().find(unknown)),
                ("documents_above", permit.documents_above.iter().map(|it| &it.kind).find(unknown)),
            ] {
                if let Some(kind) = kind {
                    return fault(key, format!("there is no [documents.{kind}] table"));
                }
            }
            if let Some((key, advice)) = permit.fault(self.town.currency) {
                return fault(&key, advice);
            }
        }
        Ok(())
    }

    /// Falls back on the town's time limits if the type sets none, or has left the catalogue.
    pub fn terms(&self, permit_type: &str) -> Terms<'_> {
        let (town, permit) = (&self.town, self.permit_type(permit_type).ok());
        Terms {
            town,
            days_to_decide: permit.and_then(|it| it.days_to_decide).unwrap_or(town.days_to_decide),
            when_unanswered: permit
                .and_then(|it| it.when_unanswered)
                .unwrap_or(town.when_unanswered),
        }
    }

    pub fn document_kinds(&self) -> impl Iterator<Item = &DocumentKind> {
        self.documents.keys()
    }

    pub fn permit_type(&self, id: &str) -> Result<&PermitType, Refusal> {
        self.permit_types
            .iter()
            .find(|permit| permit.id.eq_ignore_ascii_case(id.trim()))
            .ok_or_else(|| {
                let ids = Value::from_iter(self.permit_types.iter().map(|permit| &permit.id));
                refusal!("refusal.no-such-permit", ids)
            })
    }

    pub fn check_kinds<'a>(
        &self,
        kinds: impl IntoIterator<Item = &'a DocumentKind>,
    ) -> Result<(), Refusal> {
        let known = || Value::from_iter(self.documents.keys().map(|kind| self.named(kind)));
        let unknown = kinds.into_iter().filter(|kind| !self.documents.contains_key(kind));
        Refusal::if_any(
            unknown.map(|kind| {
                phrase!("refusal.no-such-kind", kind = kind.to_string(), known = known())
            }),
        )
    }

    /// Falls back on the kind's name, because an old application may name a kind that has left the
    /// catalogue.
    pub fn document_title(&self, kind: &DocumentKind, language: Language) -> String {
        let title = self.documents.get(kind).map(|document| document.title.of(language));
        title.map_or_else(|| kind.to_string(), str::to_owned)
    }

    /// Falls back on the claim's name, as [`Self::document_title`] does.
    pub fn claim_title<'a>(&'a self, id: &'a str, language: Language) -> &'a str {
        self.claims.get(id).map_or(id, |claim| claim.title.of(language))
    }

    /// A kind of document as a reason names it.
    pub fn named(&self, kind: &DocumentKind) -> Value {
        match self.documents.get(kind) {
            Some(document) => Value::Titled(kind.to_string(), document.title.clone()),
            None => kind.to_string().into(),
        }
    }

    /// `stored` is the title that the type had when someone applied.
    pub fn permit_title<'a>(&'a self, id: &str, stored: &'a str, language: Language) -> &'a str {
        let permit = self.permit_types.iter().find(|permit| permit.id == id);
        permit.map_or(stored, |permit| permit.title.translate(stored, language))
    }

    /// Every text that can be given by language.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        let of_documents =
            self.documents.values().flat_map(|it| [&it.title].into_iter().chain(&it.screening));
        let of_permits = self.permit_types.iter().flat_map(PermitType::texts);
        let of_claims = self.claims.values().map(|claim| &claim.title);
        [&self.town.name, &self.town.appeal]
            .into_iter()
            .chain(of_documents)
            .chain(of_claims)
            .chain(of_permits)
    }

    /// Whether a document of this kind must be a file, and cannot be a typed text.
    pub fn needs_file(&self, kind: &DocumentKind) -> bool {
        self.documents.get(kind).is_some_and(|document| document.needs_file)
    }

    /// The yes-or-no question that a document of this kind is screened with, if any.
    pub fn screening_question(&self, kind: &DocumentKind, language: Language) -> Option<&str> {
        Some(self.documents.get(kind)?.screening.as_ref()?.of(language))
    }
}
