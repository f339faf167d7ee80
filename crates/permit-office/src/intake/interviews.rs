//! Keeps the answers that someone gives on the pages, and opens their application as a draft's.

use std::sync::Arc;

use lasthop_db::Database;

use super::drafts;
use crate::{
    cases::{Cases, locking},
    model::{
        application::Application,
        draft::Eligible,
        error::{Error, Result},
        interview::{Answers, Question},
        principal::Citizen,
    },
    store::{applications, interviews, languages},
};

#[derive(Clone)]
pub struct Interviews {
    database: Arc<Database>,
    cases: Cases,
}

impl Interviews {
    pub fn new(database: Arc<Database>, cases: Cases) -> Self {
        Self { database, cases }
    }

    pub async fn answers(&self, citizen: &Citizen) -> lasthop_db::Result<Answers> {
        Ok(interviews::of(&self.database, citizen).await?.unwrap_or_default())
    }

    /// `answers` has a new one to `question`. A refused answer is not stored.
    pub async fn save(
        &self,
        citizen: &Citizen,
        answers: &Answers,
        question: Question,
    ) -> Result<()> {
        let now = self.cases.clock.now();
        answers.check(question, &self.cases.catalogue, now)?;
        if question == Question::Place {
            self.offer(citizen, answers).await?;
        }
        let transaction = self.database.write().await?;
        locking::principal(&transaction, citizen.principal()).await?;
        interviews::put(&transaction, citizen, answers, now).await?;
        Ok(transaction.commit().await?)
    }

    /// What [`Self::finish`] would open now.
    pub async fn offer(&self, citizen: &Citizen, answers: &Answers) -> Result<Eligible<'_>> {
        let draft = answers.draft(&self.cases.catalogue, self.cases.clock.now())?;
        drafts::eligible(&self.database, &self.cases, citizen, draft, &answers.parcel_id()).await
    }

    /// `shown` is the fingerprint of the answers that were checked. A second tap finds no answers,
    /// and gets the application that the first has opened.
    pub async fn finish(
        &self,
        citizen: &Citizen,
        shown: &str,
        language: &str,
    ) -> Result<Application> {
        let transaction = locking::begin_for_land(&self.database).await?;
        locking::principal(&transaction, citizen.principal()).await?;
        let Some(answers) = interviews::of(&transaction, citizen).await? else {
            let latest = applications::recent(&transaction, citizen).await?.into_iter().next();
            transaction.commit().await?;
            return latest.ok_or(Error::Stale);
        };
        if answers.fingerprint() != shown {
            return Err(Error::Stale);
        }
        let draft = answers.draft(&self.cases.catalogue, self.cases.clock.now())?;
        let language = if citizen.is_helped() { answers.get("language") } else { language };
        languages::set(&transaction, citizen, language).await?;
        interviews::remove(&transaction, citizen).await?;
        let parcel_id = answers.parcel_id();
        let application =
            drafts::open(&transaction, &self.cases, citizen, draft, &parcel_id).await?;
        Ok(transaction.commit().await.map(|()| application)?)
    }
}
