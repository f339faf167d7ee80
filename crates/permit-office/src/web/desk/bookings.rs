//! Parcels and their bookings, as the desk's templates see them.

use lasthop_db::Reader;
use lasthop_serve::public_url::escape;
use serde_json::{Value, json};

use super::outline::Outline;
use crate::{
    model::{
        booking::{Booking, Holder},
        ids::ParcelId,
        parcel::Drawing,
    },
    store::parcels,
    web::visit::Visit,
};

/// A parcel's id comes from the town's register, and may hold any character.
pub fn parcel_path(id: &ParcelId) -> String {
    format!("/desk/parcels/{}", escape(id.as_str()).replace('+', "%20"))
}

pub async fn parcel(
    visit: &Visit,
    reader: &Reader,
    id: &ParcelId,
) -> lasthop_db::Result<Option<Value>> {
    let view = |Drawing { name, area_m2, usable_m2, retired, lon, lat, geometry }| {
        json!({
            "id": id,
            "path": parcel_path(id),
            "name": name,
            "area": visit.area(area_m2),
            "usable": usable_m2.map(|usable_m2| visit.area(usable_m2)),
            "is_retired": retired,
            "position": lat.zip(lon).map(|(lat, lon)| format!("{lat:.5}, {lon:.5}")),
            "outline": Outline::of(&geometry),
        })
    };
    Ok(parcels::drawing(reader, id).await?.map(view))
}

pub fn booking(
    visit: &Visit,
    Booking { id, parcel_id, place, period, area, holder, .. }: &Booking,
) -> Value {
    let mut view = match holder {
        Holder::Application { reference } => json!({"reference": reference}),
        Holder::Closure { reason, closed_by } => {
            json!({"reference": null, "reason": reason, "by": visit.actor(closed_by)})
        }
    };
    (view["id"], view["place"]) = (json!(id), json!(place));
    view["area"] = json!(area.map(|area| area.written(visit.language())));
    view["path"] = parcel_path(parcel_id).into();
    view["from"] = visit.date_and_time(period.starts_at).into();
    view["until"] = visit.date_and_time(period.ends_at).into();
    view
}
