//! A citizen's applications, a page at a time: those to come by their date, then the rest, newest first.

use std::num::NonZeroU32;

use jiff::Timestamp;
use lasthop_db::{Reader, Result, sql};

use crate::{applications::Application, principals::Citizen};

const PAGE: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    ByDate,
    UnfinishedFirst,
}

/// Gives the number of the next page too, if there is one.
pub async fn page(
    reader: &Reader,
    citizen: &Citizen,
    order: Order,
    page: NonZeroU32,
    now: Timestamp,
) -> Result<(Vec<Application>, Option<u32>)> {
    let mut listed = sql("SELECT applications.* FROM applications
         LEFT JOIN bookings ON application_id = applications.id AND (ends_at > $2 OR finished = 0)
         WHERE citizen = $1 ORDER BY finished * $3, starts_at IS NULL, starts_at, number DESC LIMIT $4 OFFSET $5")
        .bind(citizen.name())
        .bind(now)
        .bind(order == Order::UnfinishedFirst)
        .bind(PAGE as i64 + 1)
        .bind(i64::from(page.get() - 1) * PAGE as i64)
        .all(reader, Application::read)
        .await?;
    let next = page.get().checked_add(1).filter(|_| listed.len() > PAGE);
    listed.truncate(PAGE);
    Ok((listed, next))
}
