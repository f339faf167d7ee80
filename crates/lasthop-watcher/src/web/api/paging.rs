//! The query that asks for one page of notices, and that page.

use axum::{
    extract::{FromRequestParts, Query},
    http::{StatusCode, request::Parts},
};
use lasthop_serve::problem::Problem;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    model::{ids::NoticeId, paging::Paging},
    people,
    store::listings::Listing,
    web::replies::Notice,
};

const HIGHEST_LIMIT: u32 = 100;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PageQuery {
    /// Only notices with a lower id. Give the `older` of the page that you have.
    #[param(nullable = false)]
    before: Option<i64>,
    /// How many at most, of the newest.
    #[param(nullable = false, minimum = 1, maximum = 100, default = 100)]
    limit: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct Notices {
    /// The oldest comes first.
    #[schema(max_items = 100)]
    notices: Vec<Notice>,
    /// The `before` that gives the page of older notices, if there are any.
    #[schema(value_type = Option<i64>, required)]
    older: Option<NoticeId>,
}

impl<S: Send + Sync> FromRequestParts<S> for PageQuery {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let unreadable = |detail: String| Problem::new(StatusCode::BAD_REQUEST, detail);
        let Query(query) =
            Query::<Self>::try_from_uri(&parts.uri).map_err(|it| unreadable(it.body_text()))?;
        if query.limit.is_some_and(|limit| !(1..=HIGHEST_LIMIT).contains(&limit)) {
            return Err(unreadable(format!("limit: expected a number from 1 to {HIGHEST_LIMIT}")));
        }
        Ok(query)
    }
}

impl From<PageQuery> for Paging {
    fn from(PageQuery { before, limit }: PageQuery) -> Self {
        Self::new(before.map(NoticeId), limit.unwrap_or(HIGHEST_LIMIT))
    }
}

impl Notices {
    pub fn of(Listing { notices, older }: Listing, reader: &people::Notices) -> Self {
        Self { notices: notices.into_iter().map(|it| Notice::of(it, reader)).collect(), older }
    }
}
