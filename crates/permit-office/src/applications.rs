//! Applications: finding one, and the single path by which one changes.

use jiff::Timestamp;
use lasthop_db::{Reader, Row, Transaction, sql};
use lasthop_serve::tokens::random_id;
use permit_rules::{Case, Cents, Plan, Refusal, Statement, Status};

use crate::{
    Office, calendar, closures,
    desk::queue,
    drafts::Eligible,
    error::{Error, Result, refuse},
    events,
    history::{self, Change, Consent},
    lapses, listeners,
    office::Counter,
    payments,
    principals::{Citizen, Principal},
    reports::Report,
};

pub const NUMBERS: Counter = Counter("applications");
/// Above every revision that a restore may have lost.
pub const LEAST_REVISION: Counter = Counter("least_revision");
const MOST_LISTED: u32 = 20;

#[derive(Clone, Debug)]
pub struct Application {
    pub id: String,
    pub number: i64,
    pub reference: String,
    /// Opens the permit's public validity page.
    pub code: String,
    /// Empty once it is erased.
    pub citizen: String,
    pub statement: Statement,
    pub permit_type: String,
    pub parcel_id: String,
    /// The permit type's title and the parcel's name, as they were when the citizen applied.
    pub permit: String,
    pub place: String,
    pub plan: Plan,
    pub case: Case,
    pub revision: i64,
    pub opened_at: Timestamp,
}

impl Application {
    pub fn read(row: &Row) -> lasthop_db::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            number: row.get("number")?,
            reference: row.get("reference")?,
            code: row.get("code")?,
            citizen: row.get("citizen")?,
            statement: row.json("statement")?,
            permit_type: row.get("permit_type")?,
            parcel_id: row.get("parcel_id")?,
            permit: row.get("permit")?,
            place: row.get("place")?,
            plan: row.json("plan")?,
            case: row.json("state")?,
            revision: row.get("revision")?,
            opened_at: row.get("opened_at")?,
        })
    }

    /// Anyone's application, by id or by reference.
    pub async fn find(reader: &Reader, id: &str) -> lasthop_db::Result<Option<Self>> {
        sql("SELECT * FROM applications WHERE id = $1 OR reference = $1")
            .keyed()
            .bind(id.trim())
            .optional(reader, Self::read)
            .await
    }

    /// For a clerk.
    pub async fn named(reader: &Reader, id: &str) -> Result<Self> {
        Self::find(reader, id).await?.ok_or(Error::NotFound)
    }

    /// For an id that a row refers to.
    pub async fn existing(reader: &Reader, id: &str) -> lasthop_db::Result<Self> {
        let query = sql("SELECT * FROM applications WHERE id = $1").keyed();
        query.bind(id).one(reader, Self::read).await
    }

    /// Another citizen's application looks just like one that does not exist.
    pub async fn owned(reader: &Reader, citizen: &Citizen, id: &str) -> Result<Self> {
        let found = Self::find(reader, id)
            .await?
            .filter(|application| application.citizen == citizen.name());
        Ok(found
            .ok_or_else(|| Refusal::because("You have no application with that application_id."))?)
    }

    /// The citizen's applications, unfinished ones first and the newest first.
    pub async fn recent(reader: &Reader, citizen: &Citizen) -> lasthop_db::Result<Vec<Self>> {
        sql("SELECT * FROM applications WHERE citizen = $1 ORDER BY finished, number DESC LIMIT $2")
            .bind(citizen.name())
            .bind(MOST_LISTED)
            .all(reader, Self::read)
            .await
    }

    pub fn new_code() -> String {
        random_id("permit")
    }

    pub fn is_erased(&self) -> bool {
        self.citizen.is_empty()
    }

    pub fn path(&self) -> String {
        format!("/applications/{}", self.id)
    }
}

impl Office {
    /// With no id: the citizen's one unfinished application, or else their latest.
    pub(crate) async fn application(
        &self,
        citizen: &Citizen,
        id: Option<&str>,
    ) -> Result<Application> {
        if let Some(id) = id.filter(|id| !id.is_empty()) {
            return Application::owned(&self.database, citizen, id).await;
        }
        let mut recent = Application::recent(&self.database, citizen).await?;
        let unfinished: Vec<_> = recent
            .iter()
            .filter(|application| !application.case.status().is_finished())
            .map(|Application { id, reference, place, case, .. }| {
                format!("{id} ({reference}, {place}, {})", case.status())
            })
            .collect();
        if unfinished.len() > 1 {
            return refuse(format!(
                "Several are unfinished, so give an application_id: {}.",
                unfinished.join("; ")
            ));
        }
        if recent.is_empty() {
            return refuse(
                "You have no application yet. Start with select_permit_type, then commit_location.",
            );
        }
        Ok(recent.swap_remove(0))
    }

    pub(crate) fn status_url(&self, application: &Application) -> String {
        self.settings.public_url.join(&application.path())
    }

    /// Records the citizen's own yes to the bill that they were shown.
    pub(crate) async fn consent(
        &self,
        citizen: &Citizen,
        id: &str,
        bill_version: u32,
        how: Consent,
    ) -> Result<Application> {
        let transaction = self.database.write().await?;
        let application = Application::owned(&transaction, citizen, id).await?;
        let case = application.case.consent(bill_version)?;
        closures::refuse_money_if_closed(&transaction, &application).await?;
        let change = Change::FeesAgreed { bill_version, amount_minor: case.due(), how };
        let application =
            self.advance(&transaction, application, case, citizen.principal(), change).await?;
        transaction.commit().await?;
        Ok(application)
    }

    /// Gives what is refunded too. `shown` is the status and the refund that the citizen has seen.
    pub(crate) async fn withdraw(
        &self,
        citizen: &Citizen,
        id: &str,
        shown: Option<(Status, Cents)>,
    ) -> Result<(Application, Cents)> {
        let transaction = self.database.write().await?;
        let application = Application::owned(&transaction, citizen, id).await?;
        let case =
            closures::ending(&transaction, &application, self.as_withdrawn(&application)?).await?;
        let missing = payments::missing(&transaction, &application).await?;
        let refund = application.case.paid() - missing - case.paid();
        if shown.is_some_and(|shown| shown != (application.case.status(), refund)) {
            return Err(Error::Stale);
        }
        let application = self
            .advance(&transaction, application, case, citizen.principal(), Change::Withdrawn)
            .await?;
        Ok(transaction.commit().await.map(|()| (application, refund))?)
    }

    pub(crate) fn as_withdrawn(&self, application: &Application) -> Result<Case, Refusal> {
        if application.case.status() == Status::Approved && self.has_begun(application) {
            return Err(Refusal::because(
                "The permit has begun, so it can no longer be withdrawn.",
            ));
        }
        application.case.withdraw()
    }

    pub(crate) async fn open_application(
        &self,
        transaction: &Transaction,
        citizen: &Citizen,
        eligible: Eligible<'_>,
    ) -> Result<Application> {
        let (number, now) = (NUMBERS.next(transaction).await?, self.clock.now());
        let Eligible { permit, draft, parcel, case } = eligible;
        let application = sql("INSERT INTO applications (id, number, reference, citizen, permit_type, permit, parcel_id,
                 place, plan, statement, state, code, opened_at, finished, revision)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, 0, 1) RETURNING *")
            .bind(random_id("app"))
            .bind(number)
            .bind(self.catalogue.town.reference(number, now))
            .bind(citizen.name())
            .bind(&permit.id)
            .bind(&permit.title)
            .bind(parcel.parcel_id)
            .bind(parcel.name)
            .bind_json(&draft.plan)
            .bind_json(&draft.statement)
            .bind_json(&case)
            .bind(Application::new_code())
            .bind(now)
            .one(transaction, Application::read)
            .await?;
        self.hold(transaction, &application).await?;
        lapses::schedule(transaction, &application).await?;
        history::append(transaction, &application, citizen.principal(), &Change::Opened, now)
            .await?;
        queue::track(transaction, &application).await?;
        Ok(application)
    }

    /// Stores a transition. Its deadline, its history entry, its event, its refund and the freeing
    /// of its place are part of the same transaction, so no caller can forget them.
    pub(crate) async fn advance(
        &self,
        transaction: &Transaction,
        application: Application,
        case: Case,
        actor: &Principal,
        change: Change,
    ) -> lasthop_db::Result<Application> {
        let (before, now) = (application.case.clone(), self.clock.now());
        let terms = self.catalogue.terms(&application.permit_type);
        let case = closures::ending(transaction, &application, case).await?;
        let case = self.offset(transaction, &application, case, &change).await?;
        let case = case.timed(&before, &application.plan, &terms, now);
        let read_revision = application.revision;
        let revision = LEAST_REVISION.latest(transaction).await?.max(read_revision + 1);
        let after = Application { case, revision, ..application };
        // Writers take turns, so the revision can differ only if a caller read outside its turn.
        sql("UPDATE applications SET state = $1, finished = $2, closed_at = $3, citizen = $4, statement = $5, code = $6,
                 changed = $7, revision = $8 WHERE id = $9 AND revision = $10 RETURNING id")
            .bind_json(&after.case)
            .bind(after.case.status().is_finished())
            .bind(after.closed_at(now))
            .bind(&after.citizen)
            .bind_json(&after.statement)
            .bind(&after.code)
            .bind(listeners::CHANGES.next(transaction).await?)
            .bind(after.revision)
            .bind(&after.id)
            .bind(read_revision)
            .one(transaction, |_| Ok(()))
            .await?;
        history::append(transaction, &after, actor, &change, now).await?;

        if before.status().holds_the_place() && !after.case.status().holds_the_place() {
            calendar::free(transaction, &after).await?;
        }
        if after.case.lapses_at() != before.lapses_at() {
            lapses::schedule(transaction, &after).await?;
        }
        if change.concerns_the_books(&before, &after.case) {
            self.balance(transaction, &before, &after).await?;
        }
        if before.status() == Status::AwaitingPayment {
            payments::recheck(transaction, &after.id, now).await?;
        }
        let closure_lifted =
            matches!(change, Change::ClosureLifted) && after.case.pay_by().is_some();
        if after.case.is_news_since(&before) || closure_lifted {
            events::publish(transaction, &Report { closure_lifted, ..self.report(&after) }, now)
                .await?;
        }
        queue::track(transaction, &after).await?;
        Ok(after)
    }
}
