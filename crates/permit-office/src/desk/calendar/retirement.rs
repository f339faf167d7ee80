//! Retiring a parcel, which then takes no new booking, and putting it back.

use std::collections::BTreeSet;

use super::handle::Calendar;
use crate::{
    intake::places,
    model::{booking::Holder, error::Result, ids::ParcelId},
    store::{
        bookings,
        counters::IMPORTS,
        locks::{REGISTER, WHOLE},
        parcels,
    },
};

impl Calendar {
    /// Gives the references of the applications that still hold it. They stand.
    pub async fn set_retired(&self, id: &ParcelId, is_retired: bool) -> Result<BTreeSet<String>> {
        let transaction = self.database.write().await?;
        REGISTER.take(&transaction, WHOLE).await?;
        let parcel = places::find(&transaction, id).await?;
        if parcel.retired != is_retired {
            parcels::set_retired(&transaction, &parcel.parcel_id, is_retired).await?;
            IMPORTS.next(&transaction).await?;
        }
        let upcoming =
            bookings::upcoming(&transaction, &parcel.parcel_id, self.cases.clock.now()).await?;
        transaction.commit().await?;
        let own = upcoming.into_iter().filter(|it| it.parcel_id == parcel.parcel_id);
        let references = own.filter_map(|it| match it.holder {
            Holder::Application { reference } => Some(reference),
            Holder::Closure { .. } => None,
        });
        Ok(references.collect())
    }
}
