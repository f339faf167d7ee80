//! Shows a question, and takes its answer.

use std::collections::BTreeMap;

use axum::{
    Form, Router,
    extract::Query,
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::get,
};
use lasthop_serve::problem::Problem;
use serde::Deserialize;

use super::{applicant::Applicant, views};
use crate::{
    model::{error::Error, interview::Question, principal::Citizen},
    web::{access::visitors::AtTheDesk, links::back_to, state::Web, visit::Visit},
};

pub fn routes() -> Router<Web> {
    let someone_new = async |visit: Visit, _: AtTheDesk| {
        back_to(&visit.shared, &format!("/desk/counter/{}", Citizen::new_name_at_the_counter()))
    };
    Router::new()
        .route("/apply", get(begin))
        .route("/apply/{question}", get(ask).post(answer))
        .route("/desk/counter", get(someone_new))
        .route("/desk/counter/{citizen}", get(begin))
        .route("/desk/counter/{citizen}/{question}", get(ask).post(answer))
}

/// Someone who comes back goes on where they stopped.
async fn begin(applicant: Applicant) -> Response {
    applicant.go_to(applicant.first_open())
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Searched {
    q: String,
}

async fn ask(
    applicant: Applicant,
    Query(Searched { q }): Query<Searched>,
) -> Result<Response, Problem> {
    let Some(question) = applicant.reachable_question() else { return Ok(begin(applicant).await) };
    let Applicant { handles, visit, answers, .. } = &applicant;
    // An answer may have stopped fitting, since an earlier one has changed or time has passed.
    let fault = answers.check(question, &handles.catalogue, visit.shared.clock.now()).err();
    views::page(&applicant, question, &q, StatusCode::OK, fault.filter(|_| answers.has(question)))
        .await
}

async fn answer(
    mut applicant: Applicant,
    Form(mut form): Form<BTreeMap<String, String>>,
) -> Result<Response, Problem> {
    if applicant.question == Some(Question::Check) {
        return finish(applicant, &form.remove("shown").unwrap_or_default()).await;
    }
    let Some(question) = applicant.reachable_question() else { return Ok(begin(applicant).await) };
    let searched = form.remove("q").unwrap_or_default();
    applicant.answers.set(question, form);
    let Applicant { handles, citizen, answers, .. } = &applicant;
    match handles.interviews.save(citizen, answers, question).await {
        Ok(()) => Ok(begin(applicant).await),
        Err(error) => {
            let refusal = error.into_refusal().map_err(Problem::unavailable)?;
            views::page(
                &applicant,
                question,
                &searched,
                StatusCode::UNPROCESSABLE_ENTITY,
                Some(refusal),
            )
            .await
        }
    }
}

async fn finish(applicant: Applicant, shown: &str) -> Result<Response, Problem> {
    let Applicant { handles, visit, citizen, .. } = &applicant;
    match handles.interviews.finish(citizen, shown, &visit.language).await {
        Ok(application) => {
            let documents = format!("{}/documents", visit.path_of(&application));
            Ok(back_to(&visit.shared, &documents).into_response())
        }
        Err(Error::Database(cause)) => Err(Problem::unavailable(cause)),
        Err(_) if applicant.first_open() != Question::Check => Ok(begin(applicant).await),
        Err(error) => {
            let refusal = error.into_refusal().map_err(Problem::unavailable)?;
            views::page(&applicant, Question::Check, "", StatusCode::CONFLICT, Some(refusal)).await
        }
    }
}
