//! The pages on which a person signs in to a source. `model::login` says what each link proves.

use axum::{
    Form, Json,
    extract::{FromRef, FromRequestParts, Query, State},
    http::{HeaderMap, StatusCode, request::Parts},
    response::{IntoResponse, Redirect, Response},
};
use lasthop_channels::Label;
use lasthop_mcp_client::LoginError;
use lasthop_serve::{
    pages::let_forms_lead_anywhere,
    problem::{Problem, Segment},
    tokens::Token,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    browser::{browser_of, with_cookie},
    visit::Visit,
};
use crate::{
    model::{
        error::{Error, Result},
        login::{LoginPass, Standing},
        person::Person,
    },
    people::{Login, Logins, Returned},
    store::{contacts, grants, people},
    watching::Source,
    web::state::Web,
};

/// Someone who has a link that is still open.
pub struct LoginVisitor {
    visit: Visit,
    logins: Logins,
    person: Person,
    pass: LoginPass,
    path: String,
    browser: Token,
    needs_code: bool,
}

#[derive(Default, Deserialize)]
pub struct Typed {
    code: Option<String>,
}

#[derive(Deserialize)]
pub struct Answer {
    #[serde(default)]
    state: String,
    code: Option<String>,
    iss: Option<String>,
    error: Option<String>,
    error_description: Option<String>,
}

impl FromRequestParts<Web> for LoginVisitor {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let Ok(visit) = Visit::from_request_parts(parts, web).await;
        let logins = Logins::from_ref(web);
        let opening = async {
            let Segment(token) = Segment::<String>::from_request_parts(parts, web).await?;
            let (person, pass) = visit.links.open_login(&token).await?;
            let grant = grants::of_owner(&logins.database, &person.handle, &pass.source).await;
            let standing = pass.standing(grant.map_err(Error::from)?.as_ref(), logins.clock.now());
            Ok::<_, Problem>((token, person, pass, standing))
        };
        let (token, person, pass, standing) = opening.await.map_err(IntoResponse::into_response)?;
        let has_source = logins.sign_ins.sources.get(pass.source.as_str()).is_some();
        match standing {
            Standing::Open if has_source => {}
            Standing::Done => return Err(signed_in(&visit, Some(&person), pass.source.as_str())),
            _ => return Err(visit.say(StatusCode::GONE, Some(&person), "login-expired")),
        }
        let browser = browser_of(&parts.headers, &logins.public_url);
        let is_known = logins.knows(&person.id, &browser).await;
        let is_known = is_known.map_err(|error| Problem::from(error).into_response())?;
        Ok(Self {
            needs_code: !pass.is_proven && !is_known,
            path: visit.link(&format!("/login/{token}")),
            visit,
            logins,
            person,
            pass,
            browser,
        })
    }
}

impl LoginVisitor {
    fn source(&self) -> Result<&Source> {
        self.logins.sign_ins.sources.named(self.pass.source.as_str())
    }

    async fn page(&self, status: StatusCode, mut view: Value) -> Result<Response, Problem> {
        let active = contacts::active_of(&self.logins.database, &self.person.id).await;
        let active = active.map_err(Error::from)?;
        view["can_get_code"] = active.iter().any(|it| it.address.policy().is_private).into();
        let labels = active.into_iter().map(|it| match it.address.label() {
            Label::Text(text) => json!({"text": text}),
            Label::Message { inline, .. } => json!({"message": inline}),
        });
        view["contacts"] = labels.collect();
        view["source"] = json!(self.pass.source);
        view["host"] = json!(self.source()?.url().and_then(|url| url.host_str()));
        (view["path"], view["needs_code"]) = (json!(self.path), json!(self.needs_code));
        let page = self.visit.page(status, Some(&self.person), "login.html", view);
        Ok(self.with_cookie(let_forms_lead_anywhere(page, None)))
    }

    fn with_cookie(&self, response: impl IntoResponse) -> Response {
        with_cookie(&self.browser, &self.logins.public_url, response)
    }
}

pub async fn show(visitor: LoginVisitor, Query(asked): Query<Typed>) -> Result<Response, Problem> {
    visitor.page(StatusCode::OK, json!({"wants_code": asked.code.is_some()})).await
}

pub async fn go_on(visitor: LoginVisitor, Form(typed): Form<Typed>) -> Result<Response, Problem> {
    let LoginVisitor { logins, person, needs_code, browser, .. } = &visitor;
    let login = Login { person: &person.id, source: visitor.source()?, browser };
    match typed.code {
        _ if !needs_code => {}
        Some(code) if logins.is_right_code(login, &code).await? => {}
        Some(_) => {
            let view = json!({"wants_code": true, "error": "login.wrong-code"});
            return visitor.page(StatusCode::UNPROCESSABLE_ENTITY, view).await;
        }
        None => {
            return match logins.send_code(login).await {
                Ok(()) => Ok(visitor.with_cookie(Redirect::to(&format!("{}?code", visitor.path)))),
                Err(Error::TooMany(_)) => {
                    let view = json!({"wants_code": true, "error": "login.too-many"});
                    visitor.page(StatusCode::TOO_MANY_REQUESTS, view).await
                }
                Err(error) => Err(error.into()),
            };
        }
    }
    Ok(match logins.begin(login).await? {
        Ok(url) => visitor.with_cookie(Redirect::to(url.as_str())),
        Err(error) => failed(&visitor.visit, Some(person), &error),
    })
}

pub async fn callback(
    State(logins): State<Logins>,
    visit: Visit,
    headers: HeaderMap,
    Query(Answer { state, code, iss, error, error_description }): Query<Answer>,
) -> Result<Response, Problem> {
    let refusal = Vec::from_iter(error.into_iter().chain(error_description)).join(": ");
    let (browser, answer) =
        (browser_of(&headers, &logins.public_url), code.as_deref().ok_or(&*refusal));
    let find = async |id| people::find(&logins.database, &id).await.map_err(Error::from);
    Ok(match logins.finish(&browser, &state, answer, iss.as_deref()).await? {
        Returned::SignedIn(id, source) => {
            signed_in(&visit, find(id).await?.as_ref(), source.as_str())
        }
        Returned::Failed(id, error) => failed(&visit, find(id).await?.as_ref(), &error),
        Returned::Unknown => visit.say(StatusCode::FORBIDDEN, None, "login-unknown"),
    })
}

pub async fn client_document(State(logins): State<Logins>) -> Json<Value> {
    Json(logins.client_document())
}

fn signed_in(visit: &Visit, person: Option<&Person>, source: &str) -> Response {
    visit.page(StatusCode::OK, person, "login.html", json!({"source": source, "is_done": true}))
}

fn failed(visit: &Visit, person: Option<&Person>, error: &LoginError) -> Response {
    let view = json!({"message": "login-failed", "detail": error.to_string()});
    visit.page(StatusCode::UNPROCESSABLE_ENTITY, person, "message.html", view)
}
