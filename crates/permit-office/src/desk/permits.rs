//! What an approval produces: the permit as a PDF, and the answer to whoever checks it.

use std::sync::Arc;

use anyhow::{Context, Result};
use lasthop_db::Database;
use permit_pdf::Fonts;

use super::permit_text;
use crate::{
    cases::Cases,
    model::{
        application::Application,
        ids::PermitCode,
        permit::{self, Validity},
    },
    store::permits,
};

#[derive(Clone)]
pub struct Permits {
    database: Arc<Database>,
    cases: Cases,
    fonts: Fonts,
}

impl Permits {
    pub fn new(database: Arc<Database>, cases: Cases, fonts: Fonts) -> Self {
        Self { database, cases, fonts }
    }

    /// `None` if the application has no permit.
    pub async fn pdf(&self, application: &Application) -> Result<Option<Vec<u8>>> {
        if !permit::is_issued(application) {
            return Ok(None);
        }
        let approved_at =
            permit::approved_at(&permits::changes(&self.database, application).await?)
                .with_context(|| {
                    format!("{} has no approval in its history", application.reference)
                })?;
        let (town, public_url) = (&self.cases.catalogue.town, &self.cases.public_url);
        let content = permit_text::content(application, approved_at, town, public_url);
        let fonts = self.fonts.clone();
        tokio::task::spawn_blocking(move || permit_pdf::render(&content, &fonts)).await?.map(Some)
    }

    /// By the code that is printed on the permit.
    pub async fn check(
        &self,
        code: &PermitCode,
    ) -> lasthop_db::Result<Option<(Application, Validity)>> {
        let found = permits::application(&self.database, code).await?;
        Ok(found.and_then(|application| {
            let (town, now) = (&self.cases.catalogue.town, self.cases.clock.now());
            let validity = Validity::of(&application, town, now)?;
            Some((application, validity))
        }))
    }
}
