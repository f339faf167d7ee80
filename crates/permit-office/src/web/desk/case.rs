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

use super::bookings;
use crate::{
    cases::{closures, lookup},
    model::{action::Action, application::Application, error::Error, principal::Principal},
    web::{
        access::visitors::AtTheDesk,
        state::{Web, back_to},
        views,
        visit::Visit,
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
    let web = &visit.web;
    let application = lookup::named(&web.database, id).await?;
    let (case, catalogue) = (&application.case, &web.catalogue);
    let mut view = views::whole(visit, &application).await?;
    view["parcel"] = json!(bookings::parcel(&web.database, &application.parcel_id).await?);
    view["kinds"] = catalogue
        .document_kinds()
        .map(|kind| json!([kind, catalogue.document_title(kind)]))
        .collect();
    view["first_day"] = json!(web.cases.local(application.plan.starts_at).date());
    view["currency"] = json!(case.currency().code());
    let (is_under_review, now) = (case.status() == Status::UnderReview, web.clock.now());
    let decisions = [
        ("APPROVED", is_under_review && now < application.plan.ends_at),
        ("DENIED", true),
        ("MORE_INFO", is_under_review && now < application.plan.starts_at),
    ];
    view["decisions"] =
        decisions.iter().filter(|(_, is_open)| *is_open).map(|(name, _)| *name).collect();
    let obstacles = closures::obstacles(&web.database, &application, now).await?;
    view["obstacles"] = obstacles.iter().map(|it| bookings::booking(visit, it)).collect();
    let (is_closed, town) =
        (closures::is_closed(&web.database, &application).await?, &catalogue.town);
    view["offered"] = json!({
        "decision": !case.status().is_finished(),
        "cancel": application.may_cancel(is_closed, town, now).is_ok(),
        "fees": case.may_reassess().is_ok(),
        "revoke": application.may_revoke(town, now).is_ok(),
        "reopen": application.may_reopen(town, now).is_ok(),
        "deposit": application.may_return_deposit(now).is_ok(),
        "transfer": web.payments.settings().transfer.is_some() && !application.is_erased(),
    });
    (view["citizen"], view["typed"]) = (application.citizen.into(), json!({}));
    Ok(view)
}

/// One of the case page's forms, as a clerk has sent it.
pub struct Submitted {
    pub visit: Visit,
    pub clerk: Principal,
    pub id: String,
    /// The application's revision when the form was shown.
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
        self.visit.web.decisions.act(&self.clerk, &self.id, self.revision, action).await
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
