//! The queue, and the decisions that are still unseen.

use std::sync::Arc;

use axum::{
    extract::{Query, State},
    http::StatusCode,
    response::Response,
};
use lasthop_serve::problem::Problem;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use strum::VariantNames;
use url::form_urlencoded;

use crate::{
    desk::Page,
    model::{
        application::Application,
        notice_status::NoticeStatus,
        queue::{Cursor, Filter},
        stage::Stage,
    },
    store::{bookings, discrepancies, refunds},
    web::{access::visitors::AtTheDesk, state::DeskHandles, views, visit::Visit},
};

/// The filters as the form sends them: an unset filter is an empty text.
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

    /// The query string for the first page with the same filters.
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
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    _: AtTheDesk,
    Query(asked): Query<Asked>,
) -> Result<Response, Problem> {
    let now = visit.shared.clock.now();
    let filter = Filter {
        search: &asked.q,
        stage: chosen(&asked.stage)?,
        permit_type: given(&asked.permit_type),
        due_before: given(&asked.overdue).map(|_| now),
        told: None,
    };
    let page = handles.queue.page(&filter, asked.after()?).await;
    let mut view = listing(&handles, &visit, &asked, page.map_err(Problem::unavailable)?);
    let workload = handles.queue.workload(now).await;
    view["workload"] = json!(workload.map_err(Problem::unavailable)?);
    view["stages"] = json!(Stage::VARIANTS);
    view["permit_types"] = handles
        .catalogue
        .permit_types
        .iter()
        .map(|it| json!([it.id, it.title.of(visit.language())]))
        .collect();
    let is_front_page = asked.filters().is_empty() && asked.after.is_empty();
    if is_front_page {
        let owed = refunds::owed(&handles.database).await.map_err(Problem::unavailable)?;
        view["owed"] = owed
            .iter()
            .map(|it| json!([it.id, it.reference, visit.amount(it.currency.of(it.amount_minor))]))
            .collect();
        let clashes = bookings::clashes(&handles.database, now).await;
        view["clashes"] = clashes.map_err(Problem::unavailable)?.len().into();
        let unexplained = discrepancies::all(&handles.database).await;
        view["discrepancies"] = unexplained
            .map_err(Problem::unavailable)?
            .iter()
            .map(|it| views::discrepancy(&visit, it))
            .collect();
    }
    Ok(visit.page(StatusCode::OK, "desk/queue.html", view))
}

pub async fn unseen(
    State(handles): State<Arc<DeskHandles>>,
    visit: Visit,
    _: AtTheDesk,
    Query(asked): Query<Asked>,
) -> Result<Response, Problem> {
    let chosen = chosen::<NoticeStatus>(&asked.told)?;
    let told = Vec::from_iter(
        NoticeStatus::UNSEEN.into_iter().filter(|&it| chosen.is_none_or(|one| one == it)),
    );
    let filter = Filter { search: &asked.q, told: Some(&told), ..Filter::default() };
    let page = handles.queue.page(&filter, asked.after()?).await;
    let mut view = listing(&handles, &visit, &asked, page.map_err(Problem::unavailable)?);
    view["reasons"] = json!(NoticeStatus::UNSEEN);
    Ok(visit.page(StatusCode::OK, "desk/unseen.html", view))
}

fn listing(handles: &DeskHandles, visit: &Visit, asked: &Asked, page: Page) -> Value {
    let row = |(application, told): &(Application, Option<NoticeStatus>)| {
        let mut row = views::headline(visit, &handles.catalogue, application);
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
