//! The case page, and what its forms have in common.

use std::sync::Arc;

use axum::{
    Form,
    extract::{FromRequest, FromRequestParts, Request, State},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use lasthop_serve::{
    problem::{Problem, Segment},
    public_url::escape,
};
use serde_json::{Value, json};

use super::bookings;
use crate::{
    cases::{
        closures::{self, Closures},
        lookup,
    },
    model::{
        action::Action, application::Application, error::Error, ids::ApplicationRef,
        principal::Principal,
    },
    web::{
        access::visitors::AtTheDesk,
        links::back_to,
        state::{DeskHandles, Web},
        visit::Visit,
    },
};

pub async fn show(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    _: AtTheDesk,
    Segment(id): Segment<ApplicationRef>,
) -> Result<Response, Problem> {
    let view = view(&handles, &visit, &id).await?;
    Ok(visit.page(StatusCode::OK, "desk/case.html", view))
}

async fn view(handles: &DeskHandles, visit: &Visit, id: &ApplicationRef) -> Result<Value, Error> {
    let application = lookup::named(&handles.database, id).await?;
    let (case, catalogue) = (&application.case, &handles.catalogue);
    let mut view = handles.views.whole(visit, &application).await?;
    view["parcel"] =
        json!(bookings::parcel(visit, &handles.database, application.in_hand().1).await?);
    view["kinds"] = catalogue
        .document_kinds()
        .map(|kind| json!([kind, catalogue.document_title(kind, visit.language())]))
        .collect();
    view["first_day"] = json!(visit.shared.clock.local(application.plan.starts_at()).date());
    view["currency"] = json!(case.currency().code());
    let now = visit.shared.clock.now();
    view["decisions"] = json!(application.open_decisions(now));
    let (database, town) = (&handles.database, &catalogue.town);
    let obstacles = closures::obstacles(database, &application, town, now).await?;
    view["obstacles"] = obstacles.iter().map(|it| bookings::booking(visit, it)).collect();
    let Closures { all, is_whole: is_closed, .. } =
        closures::on(database, &application, town).await?;
    view["offered"] = json!({
        "decision": !case.status().is_finished(),
        "cancel": application.may_cancel(!all.is_empty(), town, now).is_ok(),
        "fees": case.may_reassess().is_ok(),
        "strike": case.may_strike().is_ok() && !application.plan.claims.is_empty(),
        "revoke": application.may_revoke(town, now).is_ok(),
        "reopen": application.may_reopen(town, now).is_ok() && !application.is_erased(),
        "deposit": application.may_return_deposit(now).is_ok(),
        "transfer": handles.takes_transfers && !application.is_erased(),
        "documents": case.may_file().is_ok(),
        "consent": case.bill_to_agree().is_ok() && !is_closed,
        "cash": case.bill_to_pay().is_ok() && !is_closed,
        "slip": application.is_unclaimed(),
    });
    view["due_figure"] = case.currency().figure(case.due()).into();
    view["citizen_query"] = escape(&application.citizen).into();
    (view["citizen"], view["typed"]) = (application.citizen.into(), json!({}));
    Ok(view)
}

/// One of the case page's forms, as a clerk has sent it.
pub struct Submitted {
    pub handles: Arc<DeskHandles>,
    pub visit: Visit,
    pub clerk: Principal,
    pub id: ApplicationRef,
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
        let visit = Visit::new(&web.shared, &parts);
        let form = Form::from_request(Request::from_parts(parts, body), web).await;
        let Form(fields) = form.map_err(IntoResponse::into_response)?;
        let submitted =
            Self { handles: web.desk.clone(), visit, clerk, id, revision: None, fields };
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
        self.handles.decisions.act(&self.clerk, &self.id, self.revision, action).await
    }

    /// Leads back to the case page. If nothing was saved, the page says why, and the form still
    /// holds what was `typed`.
    pub async fn answer(
        &self,
        outcome: Result<Application, Error>,
        typed: Value,
        [if_wrong, if_refused]: [&str; 2],
    ) -> Result<Response, Problem> {
        let (status, message, reasons) = match outcome {
            Ok(Application { id, .. }) => {
                return Ok(back_to(&self.visit.shared, &format!("/desk/{id}")).into_response());
            }
            Err(Error::Invalid(it)) => {
                (StatusCode::UNPROCESSABLE_ENTITY, if_wrong, self.visit.reasons(&it))
            }
            Err(Error::Refused(it)) => (StatusCode::CONFLICT, if_refused, self.visit.reasons(&it)),
            Err(Error::Stale) => (StatusCode::CONFLICT, "desk-case.stale", Vec::new()),
            Err(error) => return Err(error.into()),
        };
        let mut view = view(&self.handles, &self.visit, &self.id).await?;
        (view["error"], view["reasons"]) = (message.into(), reasons.into());
        (view["typed"], view["seen_revision"]) = (typed, json!(self.revision));
        Ok(self.visit.page(status, "desk/case.html", view))
    }
}
