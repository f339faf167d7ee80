//! The operator's page, which is in English, and `/metrics`.

use std::{collections::BTreeMap, sync::Arc};

use axum::{
    Form, Router,
    extract::{FromRef, RawQuery, State},
    http::StatusCode,
    response::Response,
    routing::get,
};
use lasthop_channels::Kind;
use lasthop_serve::{metrics::Scrape, pages::Pages, problem::Problem, public_url::PublicUrl};
use serde_json::json;
use tower_http::csrf::CsrfLayer;

use super::{
    keys::{MetricsKey, OperatorKey},
    state::Web,
};
use crate::{
    model::ids::NoticeId,
    operating::{Acted, Deliveries, DeliveryId, Monitor, Restorer, Selection, Stories},
};

const MOST_LISTED: u32 = 50;

/// What the page is made from.
#[derive(Clone)]
struct Dashboard {
    pages: Arc<Pages>,
    deliveries: Deliveries,
    stories: Stories,
    monitor: Monitor,
}

impl FromRef<Web> for Dashboard {
    fn from_ref(web: &Web) -> Self {
        Self {
            pages: FromRef::from_ref(web),
            deliveries: FromRef::from_ref(web),
            stories: FromRef::from_ref(web),
            monitor: FromRef::from_ref(web),
        }
    }
}

pub fn routes(web: &Web) -> anyhow::Result<Router<Web>> {
    // A browser sends its saved password along with another site's form, too.
    let same_origin = CsrfLayer::new().add_trusted_origin(PublicUrl::from_ref(web).origin())?;
    Ok(Router::new()
        .route("/operator", get(show).post(act))
        .route_layer(same_origin)
        .route("/metrics", get(metrics)))
}

async fn metrics(State(monitor): State<Monitor>, _: MetricsKey) -> Result<Scrape, Problem> {
    monitor.scrape().await.map_err(Problem::unavailable)
}

/// As a form sends them: `id` may repeat, and an empty one was left out.
struct Fields(Vec<(String, String)>);

impl Fields {
    fn all<T: std::str::FromStr>(&self, name: &str) -> Result<Vec<T>, Problem> {
        let given = self.0.iter().filter(|(key, value)| key == name && !value.trim().is_empty());
        let unreadable =
            |_| Problem::invalid(format_args!("{name}: it is not one of the form's values"));
        given.map(|(_, value)| value.trim().parse().map_err(unreadable)).collect()
    }

    fn one<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>, Problem> {
        Ok(self.all(name)?.pop())
    }

    fn selection(&self) -> Result<Selection, Problem> {
        let (state, channel, reason) =
            (self.one("state")?, self.one("channel")?, self.one("reason")?);
        Ok(Selection { state, channel, reason, ..Selection::default() })
    }
}

async fn show(
    State(dashboard): State<Dashboard>,
    _: OperatorKey,
    RawQuery(query): RawQuery,
) -> Result<Response, Problem> {
    let fields =
        url::form_urlencoded::parse(query.unwrap_or_default().as_bytes()).into_owned().collect();
    page(&dashboard, &Fields(fields), None).await
}

/// The search is posted too, so that no address gets into a proxy's log.
async fn act(
    State(dashboard): State<Dashboard>,
    State(restorer): State<Restorer>,
    _: OperatorKey,
    Form(fields): Form<Vec<(String, String)>>,
) -> Result<Response, Problem> {
    let fields = Fields(fields);
    if let Some(address) = fields.one::<String>("mend")? {
        restorer.restore(&address.into()).await?;
    }
    let (selection, ticked) = (fields.selection()?, fields.all::<DeliveryId>("id")?);
    let acting = match (fields.one("ticked")?, fields.one("all")?) {
        (Some(act), _) if !ticked.is_empty() => {
            dashboard.deliveries.act(Selection::default(), ticked, act)
        }
        (Some(_), _) => return page(&dashboard, &fields, Some(Acted::default())).await,
        (_, Some(act)) if selection.state.is_some() => {
            dashboard.deliveries.act(selection, Vec::new(), act)
        }
        _ => return page(&dashboard, &fields, None).await,
    };
    page(&dashboard, &fields, Some(acting.await.map_err(Problem::unavailable)?)).await
}

async fn page(
    dashboard: &Dashboard,
    fields: &Fields,
    acted: Option<Acted>,
) -> Result<Response, Problem> {
    let (selection, who) = (fields.selection()?, fields.one::<String>("who")?);
    let before = fields.one("before")?.map(NoticeId);
    let view = async {
        let (stories, listed) = match &who {
            Some(who) => (dashboard.stories.find(who, before).await?, Vec::new()),
            None => (Vec::new(), dashboard.deliveries.list(&selection, MOST_LISTED).await?),
        };
        let typed = dashboard.stories.suppressed(who.as_deref().unwrap_or_default()).await?;
        let reaches = stories.iter().flat_map(|story| &story.contacts).chain(&typed);
        let restorable: BTreeMap<_, _> =
            reaches.filter_map(|it| Some((it.restorable.as_ref()?, it))).collect();
        Ok::<_, lasthop_db::Error>(json!({
            "backlogs": dashboard.monitor.backlogs().await?,
            "sources": dashboard.monitor.health_of_sources().await?,
            "acted": acted.map(|acted| acted.to_string()),
            "is_restored": fields.0.iter().any(|(name, _)| name == "mend"),
            "restorable": restorable,
            "channels": Kind::ALL,
            "who": who,
            "stories": stories,
            "selection": selection,
            "listed": listed,
            "most": MOST_LISTED,
        }))
    };
    Ok(dashboard.pages.render(
        StatusCode::OK,
        "en",
        "operator.html",
        view.await.map_err(Problem::unavailable)?,
    ))
}
