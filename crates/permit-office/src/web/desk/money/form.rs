//! What the money forms read from a submission.

use jiff::civil::Date;
use permit_rules::{Cents, refusal};

use crate::{
    cases::lookup,
    model::{application::Application, error::Error},
    web::desk::case::Submitted,
};

pub async fn amount_in(form: &Submitted, figure: &str) -> Result<Cents, Error> {
    current(form).await?.case.currency().read(figure).map_err(Error::Invalid)
}

pub async fn current(form: &Submitted) -> Result<Application, Error> {
    lookup::named(&form.handles.database, &form.id).await
}

pub fn value_date(form: &Submitted) -> Result<Option<Date>, Error> {
    let typed = form.text("value_date");
    let day = Some(typed.trim()).filter(|day| !day.is_empty()).map(str::parse).transpose();
    day.map_err(|_| Error::Invalid(refusal!("refusal.unreadable-date")))
}
