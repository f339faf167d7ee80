//! The queue, and the decisions that are still unseen.

use axum::{extract::Query, http::StatusCode, response::Response};
use lasthop_serve::problem::Problem;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use strum::VariantNames;
use url::form_urlencoded;

use crate::{
    applications::Application,
    calendar,
    desk::{Cursor, Filter, Stage, Told, queue::Page},
    payments::{discrepancies, refunds},
    web::{Visit, sign_in::AtTheDesk, views},
};

/// As a form sends it: a filter that is not set is empty.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Asked {
    q: String,
    stage: String,
    permit_type: String,
    overdue: String,
    told: String,
    after: String,
}

impl Asked {
    fn after(&self) -> Result<Option<Cursor>, Problem> {
        given(&self.after).map(str::parse).transpose().map_err(Problem::invalid)
    }

    /// The query that asks for the same again, from the start.
    fn filters(&self) -> String {
        let Self { q, stage, permit_type, overdue, told, after: _ } = self;
        let filters = [
            ("q", q),
            ("stage", stage),
            ("permit_type", permit_type),
            ("overdue", overdue),
            ("told", told),
        ];
        let set = filters.into_iter().filter(|(_, value)| !value.is_empty());
        form_urlencoded::Serializer::new(String::new()).extend_pairs(set).finish()
    }
}

fn given(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

fn chosen<T: DeserializeOwned>(text: &str) -> Result<Option<T>, Problem> {
    serde_json::from_value(json!(given(text))).map_err(Problem::invalid)
}

pub async fn queue(
    visit: Visit,
    _: AtTheDesk,
    Query(asked): Query<Asked>,
) -> Result<Response, Problem> {
    let (office, now) = (&visit.web.office, visit.web.office.clock.now());
    let filter = Filter {
        search: &asked.q,
        stage: chosen(&asked.stage)?,
        permit_type: given(&asked.permit_type),
        due_before: given(&asked.overdue).map(|_| now),
        told: None,
    };
    let page = office.queue.page(&office.database, &filter, asked.after()?).await;
    let mut view = listing(&visit, &asked, page.map_err(Problem::unavailable)?);
    let workload = office.queue.workload(&office.database, now).await;
    view["workload"] = json!(workload.map_err(Problem::unavailable)?);
    view["stages"] = json!(Stage::VARIANTS);
    view["permit_types"] =
        office.catalogue.permit_types.iter().map(|it| json!([it.id, it.title])).collect();
    let is_front_page = asked.filters().is_empty() && asked.after.is_empty();
    if is_front_page {
        view["owed"] = json!(refunds::owed(&office.database).await.map_err(Problem::unavailable)?);
        let clashes = calendar::double_bookings(&office.database, now).await;
        view["clashes"] = clashes.map_err(Problem::unavailable)?.len().into();
        let unexplained = discrepancies::all(&office.database).await;
        view["discrepancies"] =
            unexplained.map_err(Problem::unavailable)?.iter().map(views::discrepancy).collect();
    }
    Ok(visit.page(StatusCode::OK, "desk/queue.html", view))
}

pub async fn unseen(
    visit: Visit,
    _: AtTheDesk,
    Query(asked): Query<Asked>,
) -> Result<Response, Problem> {
    let (office, chosen) = (&visit.web.office, chosen::<Told>(&asked.told)?);
    let told =
        Vec::from_iter(Told::UNSEEN.into_iter().filter(|&it| chosen.is_none_or(|one| one == it)));
    let filter = Filter { search: &asked.q, told: Some(&told), ..Filter::default() };
    let page = office.queue.page(&office.database, &filter, asked.after()?).await;
    let mut view = listing(&visit, &asked, page.map_err(Problem::unavailable)?);
    view["reasons"] = json!(Told::UNSEEN);
    Ok(visit.page(StatusCode::OK, "desk/unseen.html", view))
}

fn listing(visit: &Visit, asked: &Asked, page: Page) -> Value {
    let row = |(application, told): &(Application, Option<Told>)| {
        let mut row = views::headline(visit, application);
        (row["told"], row["citizen"]) = (json!(told), json!(application.citizen));
        row
    };
    json!({
        "asked": asked,
        "filters": asked.filters(),
        "applications": Value::from_iter(page.listed.iter().map(row)),
        "next": page.next.map(|cursor| cursor.to_string()),
    })
}
