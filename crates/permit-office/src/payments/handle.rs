//! The handle for all that involves a provider.

use std::sync::Arc;

use lasthop_db::{Database, Result};
use permit_providers::Stripe;
use permit_rules::Cents;

use super::{providers::Providers, settings::PaymentsConfig};
use crate::{
    cases::Cases,
    model::{application::Application, payment::PaymentState},
    store::payments,
};

#[derive(Clone)]
pub struct Payments {
    pub(super) database: Arc<Database>,
    pub(super) cases: Cases,
    pub(super) settings: Arc<PaymentsConfig>,
    pub(super) providers: Arc<Providers>,
}

impl Payments {
    pub fn new(
        database: Arc<Database>,
        cases: Cases,
        settings: PaymentsConfig,
    ) -> anyhow::Result<Self> {
        let providers = Arc::new(Providers::new(&settings, database.clone())?);
        Ok(Self { database, cases, settings: Arc::new(settings), providers })
    }

    pub fn settings(&self) -> &PaymentsConfig {
        &self.settings
    }

    pub fn stripe(&self) -> Option<&Stripe> {
        self.providers.stripe.as_ref()
    }

    /// Whether no real money moves for the application. In a live office, what is still due is real.
    pub async fn is_pretend(&self, application: &Application) -> Result<bool> {
        if self.settings.is_pretend() || application.case.due() > Cents::ZERO {
            return Ok(self.settings.is_pretend());
        }
        let mut taken = payments::of(&self.database, &application.id).await?;
        taken.retain(|it| it.state == PaymentState::Succeeded);
        Ok(!taken.is_empty() && taken.iter().all(|it| it.pretend))
    }
}
