//! The price of a change to a permit that is in use, on the day on which the change comes to count.

use jiff::Timestamp;
use lasthop_db::{Reader, Result};
use permit_rules::{Case, Catalogue};

use crate::{model::application::Application, store::parcels};

/// `next` is the step that the application is about to take.
pub async fn as_of_today(
    reader: &Reader,
    application: &Application,
    next: Case,
    catalogue: &Catalogue,
    now: Timestamp,
) -> Result<Case> {
    if now < application.plan.starts_at() || next.with_change_made().is_none() {
        return Ok(next);
    }
    let (wanted, parcel_id) = application.in_hand();
    let from = parcels::find(reader, &application.parcel_id).await?;
    let to = parcels::find(reader, parcel_id).await?;
    let (Ok(permit), Some(from), Some(to)) =
        (catalogue.permit_type(&application.permit_type), from, to)
    else {
        return Ok(next);
    };
    let settings = [(&application.plan, &from), (wanted, &to)];
    let settings = settings.map(|(plan, parcel)| parcel.setting(plan));
    Ok(permit.priced_as_of(next, settings, &catalogue.town, now))
}
