//! The queue, and the decisions that are still unseen.

use axum::{extract::Query, http::StatusCode, response::Response};
use lasthop_serve::problem::Problem;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use strum::VariantNames;
use url::form_urlencoded;

use crate::{
    desk::Page,
    model::{
        application::Application,
        queue::{Cursor, Filter},
        stage::Stage,
        told::Told,
    },
    store::{bookings, discrepancies, refunds},
    web::{access::visitors::AtTheDesk, views, visit::Visit},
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
    let (web, now) = (&visit.web, visit.web.clock.now());
    let filter = Filter {
        search: &asked.q,
        stage: chosen(&asked.stage)?,
        permit_type: given(&asked.permit_type),
        due_before: given(&asked.overdue).map(|_| now),
        told: None,
    };
    let page = web.queue.page(&filter, asked.after()?).await;
    let mut view = listing(&visit, &asked, page.map_err(Problem::unavailable)?);
    let workload = web.queue.workload(now).await;
    view["workload"] = json!(workload.map_err(Problem::unavailable)?);
    view["stages"] = json!(Stage::VARIANTS);
    view["permit_types"] =
        web.catalogue.permit_types.iter().map(|it| json!([it.id, it.title])).collect();
    let is_front_page = asked.filters().is_empty() && asked.after.is_empty();
    if is_front_page {
        let owed = refunds::owed(&web.database).await.map_err(Problem::unavailable)?;
        view["owed"] = owed
            .iter()
            .map(|it| json!([it.id, it.reference, it.currency.show(it.amount_minor)]))
            .collect();
        let clashes = bookings::double_bookings(&web.database, now).await;
        view["clashes"] = clashes.map_err(Problem::unavailable)?.len().into();
        let unexplained = discrepancies::all(&web.database).await;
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
    let (web, chosen) = (&visit.web, chosen::<Told>(&asked.told)?);
    let told =
        Vec::from_iter(Told::UNSEEN.into_iter().filter(|&it| chosen.is_none_or(|one| one == it)));
    let filter = Filter { search: &asked.q, told: Some(&told), ..Filter::default() };
    let page = web.queue.page(&filter, asked.after()?).await;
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
