//! The `approved_despite` table: the closures and holds in spite of which a clerk has approved an
//! application.

use lasthop_db::{Reader, Result, Transaction, sql};

use crate::model::ids::{ApplicationId, BookingId};

pub async fn insert(
    transaction: &Transaction,
    application: &ApplicationId,
    obstacle: &BookingId,
) -> Result<()> {
    sql("INSERT INTO approved_despite (application_id, booking_id) VALUES ($1, $2) ON CONFLICT DO NOTHING")
        .bind(application)
        .bind(obstacle)
        .execute(transaction)
        .await
}

/// The bookings in spite of which this application was approved.
pub async fn obstacles(reader: &Reader, application: &ApplicationId) -> Result<Vec<BookingId>> {
    let query = sql("SELECT booking_id FROM approved_despite WHERE application_id = $1");
    query.bind(application).all(reader).await
}

/// The holds of the applications that were approved in spite of this booking.
pub async fn holds(reader: &Reader, obstacle: &BookingId) -> Result<Vec<BookingId>> {
    let query = sql("SELECT application_id FROM approved_despite WHERE booking_id = $1");
    query.bind(obstacle).all(reader).await
}
