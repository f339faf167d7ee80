//! Whose answers these are.

use std::{collections::HashMap, sync::Arc};

use axum::{
    extract::FromRequestParts,
    http::{Method, request::Parts},
    response::{IntoResponse, Response},
};
use lasthop_serve::problem::{Problem, Segment};

use crate::{
    model::{
        interview::{Answers, Question},
        principal::Citizen,
    },
    store::applications,
    web::{
        access::visitors::{AtTheDesk, SignedIn},
        links::back_to,
        state::{CitizenHandles, Web},
        visit::Visit,
    },
};

pub struct Applicant {
    pub handles: Arc<CitizenHandles>,
    pub visit: Visit,
    pub citizen: Citizen,
    pub answers: Answers,
    /// The one that the path names, if any.
    pub question: Option<Question>,
    /// Each question's page is below it.
    pub path: String,
}

impl FromRequestParts<Web> for Applicant {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Web) -> Result<Self, Response> {
        let named = Segment::<HashMap<String, String>>::from_request_parts(parts, web).await;
        let Segment(named) = named.map_err(IntoResponse::into_response)?;
        let unknown = || Problem::not_found("there is no such page").into_response();
        let (citizen, path) = match named.get("citizen") {
            Some(name) => {
                let AtTheDesk(clerk) = AtTheDesk::from_request_parts(parts, web).await?;
                let citizen = Citizen::at_the_counter(name).ok_or_else(unknown)?;
                (citizen.helped_by(clerk), format!("/desk/counter/{name}"))
            }
            None => (SignedIn::from_request_parts(parts, web).await?.0, "/apply".to_owned()),
        };
        let question =
            named.get("question").map(|it| it.parse()).transpose().map_err(|_| unknown())?;
        // Back, or a bookmark, must not file the next person under the last one's name.
        let is_second_tap = parts.method == Method::POST && question == Some(Question::Check);
        if citizen.is_helped() && !is_second_tap {
            let earlier = applications::recent(&web.citizen.database, &citizen).await;
            if !earlier.map_err(|cause| Problem::unavailable(cause).into_response())?.is_empty() {
                return Err(back_to(&web.shared, "/desk/counter").into_response());
            }
        }
        let answers = web.citizen.interviews.answers(&citizen).await;
        let answers = answers.map_err(|cause| Problem::unavailable(cause).into_response())?;
        let (handles, visit) = (web.citizen.clone(), Visit::new(&web.shared, parts));
        Ok(Self { handles, visit, citizen, answers, question, path })
    }
}

impl Applicant {
    pub fn questions(&self) -> Vec<Question> {
        self.answers.questions(&self.handles.catalogue, self.citizen.is_helped())
    }

    pub fn first_open(&self) -> Question {
        let now = self.visit.shared.clock.now();
        self.answers.first_open(&self.handles.catalogue, self.citizen.is_helped(), now)
    }

    /// The path's question, if all before it are answered.
    pub fn reachable_question(&self) -> Option<Question> {
        self.question.filter(|it| *it <= self.first_open() && self.questions().contains(it))
    }

    pub fn go_to(&self, question: Question) -> Response {
        back_to(&self.visit.shared, &format!("{}/{question}", self.path)).into_response()
    }
}
