//! Each question's page.

use axum::{http::StatusCode, response::Response};
use jiff::{ToSpan, civil::Date};
use lasthop_serve::problem::Problem;
use permit_rules::{PermitType, Refusal};
use serde_json::{Value, json};

use super::applicant::Applicant;
use crate::{
    model::{
        availability::dates_to_leave_out, draft::Eligible, error::Error, interview::Question,
        place_search::Search,
    },
    web::{citizen::front, problems::explained, views},
};

const A_MONDAY: Date = Date::constant(2024, 1, 1);
const MOST_PLACES: usize = 20;

pub async fn page(
    applicant: &Applicant,
    question: Question,
    searched: &str,
    status: StatusCode,
    refusal: Option<Refusal>,
) -> Result<Response, Problem> {
    let Applicant { handles, visit, citizen, answers, path, .. } = applicant;
    let questions = applicant.questions();
    let position = questions.iter().position(|it| *it == question).unwrap_or_default();
    let typed = question.fields().iter().map(|&field| (field, answers.get(field)));
    let is_required = |permit: &PermitType| {
        permit.must_state.iter().any(|&particular| question.fields().contains(&particular.into()))
    };
    let mut view = json!({
        "path": path,
        "question": question.to_string(),
        "back": position.checked_sub(1).map(|before| questions[before].to_string()),
        "is_at_the_counter": citizen.is_helped(),
        "typed": Value::from_iter(typed),
        "is_required": answers.permit(&handles.catalogue).is_ok_and(is_required),
        "permits": front::permits(visit, &handles.catalogue),
        "town_language": handles.catalogue.town.language().tag,
        "today": visit.shared.clock.local(visit.shared.clock.now()).date(),
        "reasons": refusal.as_ref().map(|it| visit.reasons(it)).unwrap_or_default(),
        "to_leave_out": refusal.as_ref().map(dates_to_leave_out).unwrap_or_default(),
        "ticked": Vec::from_iter(question.fields().iter().flat_map(|field| answers.list(field))),
    });
    let template = match question {
        Question::Place => {
            (view["q"], view["places"]) = (searched.into(), places(applicant, searched).await?);
            view["most"] = MOST_PLACES.into();
            "apply/place.html"
        }
        Question::Check => {
            match summary(applicant).await {
                Ok(summary) => view["summary"] = summary,
                Err(error) => view["reasons"] = explained(visit, error)?.1.into(),
            }
            "apply/check.html"
        }
        Question::Dates => {
            view["may_repeat"] =
                answers.permit(&handles.catalogue).is_ok_and(PermitType::may_repeat).into();
            let names = A_MONDAY
                .series(1.day())
                .take(7)
                .map(|day| visit.language().formats.weekday(day)[0].clone());
            view["weekdays"] = names.collect();
            "apply/question.html"
        }
        Question::Claims => {
            let claims =
                answers.permit(&handles.catalogue).map(PermitType::claims).unwrap_or_default();
            let titled = |id| json!([id, handles.catalogue.claim_title(id, visit.language())]);
            view["claims"] = claims.into_iter().map(titled).collect();
            "apply/question.html"
        }
        _ => "apply/question.html",
    };
    view["error"] = (view["reasons"] != json!([])).into();
    Ok(visit.page(status, template, view))
}

async fn places(
    Applicant { handles, visit, answers, .. }: &Applicant,
    searched: &str,
) -> Result<Value, Error> {
    let draft = answers.with_every_date().draft(&handles.catalogue, visit.shared.clock.now())?;
    let found = handles.places.search(Some(draft), &Search::by_name(searched, MOST_PLACES)).await?;
    Ok(found.iter().map(|it| views::place(visit, it)).collect())
}

async fn summary(
    Applicant { handles, visit, citizen, answers, .. }: &Applicant,
) -> Result<Value, Error> {
    let Eligible { permit, draft, parcel, case } =
        handles.interviews.offer(citizen, answers).await?;
    let (language, plan, catalogue) = (visit.language(), &draft.plan, &handles.catalogue);
    let documents = case.checklist().iter().map(|kind| catalogue.document_title(kind, language));
    Ok(json!({
        "shown": answers.fingerprint(),
        "language": catalogue.town.wording.find(answers.get("language")).map(|it| it.name()),
        "permit": permit.title.of(language),
        "starts": visit.date_and_time(plan.starts_at()),
        "ends": visit.date_and_time(plan.first().ends_at),
        "series": plan.series(&handles.catalogue.town).map(|it| it.for_a_person(visit.language())),
        "dates": Value::from_iter(plan.occasions().filter(|_| plan.is_repeated()).map(|it| visit.period(it))),
        "area": plan.area.map(|area| area.written(language)),
        "claims": (!permit.claims().is_empty()).then(|| Value::from_iter(plan.claims.iter().map(|id| catalogue.claim_title(id, language)))),
        "attendees": plan.attendees,
        "setup": permit.has_setup_days().then_some([plan.setup_days, plan.takedown_days]),
        "statement": draft.statement,
        "place": parcel.name,
        "bill": views::bill(visit, case.quote()),
        "documents": Value::from_iter(documents),
        "pay_by": case.pay_by().map(|time| visit.date_and_time(time)),
        "pretend": handles.payments.settings().is_pretend(),
    }))
}
