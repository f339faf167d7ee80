//! The case page, and the way back to it from one of its forms.

use axum::{
    Form,
    extract::{FromRequest, FromRequestParts, Request},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::{Problem, Segment};
use permit_rules::Status;
use serde_json::{Value, json};

use super::{clashes, parcels};
use crate::{
    applications::Application,
    closures,
    decisions::Action,
    error::Error,
    principals::Principal,
    web::{
        Visit, Web,
        sign_in::{AtTheDesk, back_to},
        views,
    },
};

pub async fn show(
    visit: Visit,
    _: AtTheDesk,
    Segment(id): Segment<String>,
) -> Result<Response, Problem> {
    let view = view(&visit, &id).await?;
    Ok(visit.page(StatusCode::OK, "desk/case.html", view))
}

async fn view(visit: &Visit, id: &str) -> Result<Value, Error> {
    let office = &visit.web.office;
    let application = Application::named(&office.database, id).await?;
    let (case, catalogue) = (&application.case, &office.catalogue);
    let mut view = views::whole(visit, &application).await?;
    view["parcel"] = json!(parcels::view(&office.database, &application.parcel_id).await?);
    view["kinds"] = catalogue
        .document_kinds()
        .map(|kind| json!([kind, catalogue.document_title(kind)]))
        .collect();
    view["first_day"] = json!(office.local(application.plan.starts_at).date());
    view["currency"] = json!(case.currency().code());
    let (is_under_review, now) = (case.status() == Status::UnderReview, office.clock.now());
    let decisions = [
        ("APPROVED", is_under_review && now < application.plan.ends_at),
        ("DENIED", true),
        ("MORE_INFO", is_under_review && now < application.plan.starts_at),
    ];
    view["decisions"] =
        decisions.iter().filter(|(_, is_open)| *is_open).map(|(name, _)| *name).collect();
    let obstacles = closures::obstacles(&office.database, &application, now).await?;
    view["obstacles"] = obstacles.iter().map(|it| clashes::booking(visit, it)).collect();
    view["offered"] = json!({
        "decision": !case.status().is_finished(),
        "cancel": office.may_cancel(&office.database, &application).await?.is_ok(),
        "fees": case.may_reassess().is_ok(),
        "revoke": office.may_revoke(&application).is_ok(),
        "reopen": office.may_reopen(&application).is_ok(),
        "deposit": office.may_return_deposit(&application).is_ok(),
        "transfer": office.settings.payments.transfer.is_some() && !application.is_erased(),
    });
    (view["citizen"], view["typed"]) = (application.citizen.into(), json!({}));
    Ok(view)
}

/// One of the case page's forms, as a clerk has sent it.
pub struct Submitted {
    pub visit: Visit,
    pub clerk: Principal,
    pub id: String,
    /// The application's, when the form was shown.
    pub revision: Option<i64>,
    /// Pairs, because a name can come several times.
    pub fields: Vec<(String, String)>,
}

impl FromRequest<Web> for Submitted {
    type Rejection = Response;

    async fn from_request(request: Request, web: &Web) -> Result<Self, Response> {
        let (mut parts, body) = request.into_parts();
        let AtTheDesk(clerk) = AtTheDesk::from_request_parts(&mut parts, web).await?;
        let segment = Segment::from_request_parts(&mut parts, web).await;
        let Segment(id) = segment.map_err(IntoResponse::into_response)?;
        let visit = Visit::new(web, &parts.headers);
        let form = Form::from_request(Request::from_parts(parts, body), web).await;
        let Form(fields) = form.map_err(IntoResponse::into_response)?;
        let submitted = Self { visit, clerk, id, revision: None, fields };
        let revision = submitted.all("revision").next().map(str::parse).transpose();
        let revision = revision.map_err(|error| Problem::invalid(error).into_response())?;
        Ok(Self { revision, ..submitted })
    }
}

impl Submitted {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn text(&self, name: &str) -> String {
        self.all(name).next().unwrap_or_default().replace("\r\n", "\n")
    }

    pub async fn act(&self, action: Action) -> Result<Application, Error> {
        self.visit.web.office.act(&self.clerk, &self.id, self.revision, action).await
    }

    /// Back to the case. If nothing was saved, it says why, and its form still holds what was `typed`.
    pub async fn answer(
        &self,
        outcome: Result<Application, Error>,
        typed: Value,
        [if_wrong, if_refused]: [&str; 2],
    ) -> Result<Response, Problem> {
        let (status, message, reasons) = match outcome {
            Ok(Application { id, .. }) => {
                return Ok(back_to(&self.visit.web, &format!("/desk/{id}")).into_response());
            }
            Err(Error::Invalid(it)) => (StatusCode::UNPROCESSABLE_ENTITY, if_wrong, it.reasons),
            Err(Error::Refused(it)) => (StatusCode::CONFLICT, if_refused, it.reasons),
            Err(Error::Stale) => (StatusCode::CONFLICT, "desk-case.stale", Vec::new()),
            Err(error) => return Err(error.into()),
        };
        let mut view = view(&self.visit, &self.id).await?;
        (view["error"], view["reasons"]) = (message.into(), reasons.into());
        (view["typed"], view["seen_revision"]) = (typed, json!(self.revision));
        Ok(self.visit.page(status, "desk/case.html", view))
    }
}
