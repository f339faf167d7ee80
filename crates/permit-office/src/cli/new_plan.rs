//! `permit-office change`.

use clap::Args;
use permit_rules::Revision;

use super::handles::Handles;
use crate::model::{
    application::Application,
    error::Result,
    ids::{ApplicationRef, ParcelId},
    principal::Principal,
    proposal::ChangeRequest,
};

#[derive(Args)]
pub struct NewPlan {
    /// The application's id or reference
    id: ApplicationRef,
    /// A date, or a date and time such as 2027-06-12T14:00
    #[arg(long, value_name = "WHEN")]
    starts_at: Option<String>,
    #[arg(long, value_name = "WHEN")]
    ends_at: Option<String>,
    /// For a series: the date that moves to those times, or `all` for those hours and that day of the week
    #[arg(long, value_name = "DATE")]
    occasion: Option<String>,
    /// A date of the series to give up. May be repeated
    #[arg(long, value_name = "DATE")]
    leave_out: Vec<String>,
    /// Another parcel
    #[arg(long, value_name = "ID")]
    parcel_id: Option<ParcelId>,
    #[arg(long, value_name = "NUMBER")]
    attendees: Option<i64>,
    #[arg(long, value_name = "NUMBER")]
    area_m2: Option<f64>,
}

impl NewPlan {
    pub async fn make(self, handles: &Handles, clerk: &Principal) -> Result<Application> {
        let Self { id, starts_at, ends_at, occasion, leave_out, parcel_id, attendees, area_m2 } =
            self;
        let revision = Revision { starts_at, ends_at, occasion, leave_out, attendees, area_m2 };
        handles.changes.make(clerk, &id, &ChangeRequest { revision, parcel_id }, None).await
    }
}
