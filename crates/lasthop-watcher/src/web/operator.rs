//! The operator's page, which is in English, and `/metrics`.

use std::collections::BTreeMap;

use axum::{
    Form, Router,
    extract::{RawQuery, State},
    http::StatusCode,
    response::Response,
    routing::get,
};
use lasthop_serve::{metrics::Scrape, problem::Problem};
use serde_json::json;
use tower_http::csrf::CsrfLayer;

use super::{
    keys::{MetricsKey, OperatorKey},
    state::Web,
};
use crate::operating::{Acted, DeliveryId, Selection};

const MOST_LISTED: u32 = 50;

pub fn routes(web: &Web) -> anyhow::Result<Router<Web>> {
    // A browser sends its saved password along with another site's form, too.
    let same_origin = CsrfLayer::new().add_trusted_origin(web.services.public_url.origin())?;
    Ok(Router::new()
        .route("/operator", get(show).post(act))
        .route_layer(same_origin)
        .route("/metrics", get(metrics)))
}

async fn metrics(State(web): State<Web>, _: MetricsKey) -> Result<Scrape, Problem> {
    web.services.monitor.scrape().await.map_err(Problem::unavailable)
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
    State(web): State<Web>,
    _: OperatorKey,
    RawQuery(query): RawQuery,
) -> Result<Response, Problem> {
    let fields =
        url::form_urlencoded::parse(query.unwrap_or_default().as_bytes()).into_owned().collect();
    page(&web, &Fields(fields), None).await
}

/// The search is posted too, so that no address gets into a proxy's log.
async fn act(
    State(web): State<Web>,
    _: OperatorKey,
    Form(fields): Form<Vec<(String, String)>>,
) -> Result<Response, Problem> {
    let fields = Fields(fields);
    if let Some(address) = fields.one::<String>("mend")? {
        web.services.restorer.restore(&address.into()).await?;
    }
    let (selection, ticked) = (fields.selection()?, fields.all::<DeliveryId>("id")?);
    let acting = match (fields.one("ticked")?, fields.one("all")?) {
        (Some(act), _) if !ticked.is_empty() => {
            web.services.deliveries.act(Selection::default(), ticked, act)
        }
        (Some(_), _) => return page(&web, &fields, Some(Acted::default())).await,
        (_, Some(act)) if selection.state.is_some() => {
            web.services.deliveries.act(selection, Vec::new(), act)
        }
        _ => return page(&web, &fields, None).await,
    };
    page(&web, &fields, Some(acting.await.map_err(Problem::unavailable)?)).await
}

async fn page(web: &Web, fields: &Fields, acted: Option<Acted>) -> Result<Response, Problem> {
    let (services, selection, who) =
        (&web.services, fields.selection()?, fields.one::<String>("who")?);
    let view = async {
        let (stories, listed) = match &who {
            Some(who) => (services.stories.find(who).await?, Vec::new()),
            None => (Vec::new(), services.deliveries.list(&selection, MOST_LISTED).await?),
        };
        let typed = services.stories.suppressed(who.as_deref().unwrap_or_default()).await?;
        let reaches = stories.iter().flat_map(|story| &story.contacts).chain(&typed);
        let restorable: BTreeMap<_, _> =
            reaches.filter_map(|it| Some((it.restorable.as_ref()?, it))).collect();
        Ok::<_, lasthop_db::Error>(json!({
            "backlogs": services.monitor.backlogs().await?,
            "sources": services.monitor.health_of_sources().await?,
            "acted": acted.map(|acted| acted.to_string()),
            "is_mended": fields.0.iter().any(|(name, _)| name == "mend"),
            "mendable": restorable,
            "who": who,
            "stories": stories,
            "selection": selection,
            "listed": listed,
            "most": MOST_LISTED,
        }))
    };
    Ok(web.pages.render(
        StatusCode::OK,
        "en",
        "operator.html",
        view.await.map_err(Problem::unavailable)?,
    ))
}
