//! A person signs in to a source by OAuth.
//!
//! Every step is tied to one browser by its cookie. Otherwise someone could take the first steps
//! themselves, and send the authorization server's URL to a victim.

use std::sync::Arc;

use lasthop_db::{Clock, Database};
use lasthop_mcp_client::{
    Error as ClientError, Introduction, LoginError, PendingLogin, client_document,
};
use lasthop_net::is_private_host;
use lasthop_serve::{
    public_url::PublicUrl,
    tokens::{Token, sha256_hex},
};
use serde_json::{Value, json};
use url::Url;

use super::codes::Asking;
use crate::{
    ledger::Ledger,
    model::{
        error::{Error, Result, invalid},
        login::{RATION_LASTS, STEP_LASTS, TAKES_NO_SIGN_IN},
        notice::NoticeKind,
        person::PersonId,
        source::SourceName,
    },
    store::{self, locking, logins::LoginRow},
    watching::{LoginConfig, Secret, SignIns, Source},
};

const CALLBACK_PATH: &str = "/login/callback";
const DOCUMENT_PATH: &str = "/login/client.json";
const SIGN_INS_AN_HOUR: usize = 20;

#[derive(Clone)]
pub struct Logins {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub ledger: Ledger,
    pub sign_ins: SignIns,
    pub public_url: PublicUrl,
    /// What the authorization server calls us.
    pub name: String,
}

/// Who is signing in, where, and in which browser.
#[derive(Clone, Copy)]
pub struct Login<'a> {
    pub person: &'a PersonId,
    pub source: &'a Source,
    pub browser: &'a Token,
}

/// How a browser's return from the authorization server went.
pub enum Returned {
    SignedIn(PersonId, SourceName),
    Failed(PersonId, LoginError),
    /// This browser has begun no such sign-in, or too long ago.
    Unknown,
}

impl Logins {
    pub fn client_document(&self) -> Value {
        let [document, callback] =
            [DOCUMENT_PATH, CALLBACK_PATH].map(|it| self.public_url.join(it));
        client_document(&self.name, &document, &callback)
    }

    /// Whether the person has signed in to a source in this browser.
    pub async fn knows(&self, person: &PersonId, browser: &Token) -> Result<bool> {
        let grants = store::grants::of_person(&self.database, person).await?;
        Ok(grants.iter().any(|grant| grant.browser == Some(browser.hash())))
    }

    pub async fn send_code(&self, login: Login<'_>) -> Result<()> {
        let (transaction, now) = (self.database.write().await?, self.clock.now());
        let Some(code) = login.asking().new_code(&transaction, now).await? else { return Ok(()) };
        let data = json!({"kind": NoticeKind::Code, "code": code, "sign_in_to": login.source.name});
        self.ledger.add_asked_for(&transaction, NoticeKind::Code, login.person, Some(data)).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn is_right_code(&self, login: Login<'_>, typed: &str) -> Result<bool> {
        let transaction = self.database.write().await?;
        let is_right = login.asking().is_right(&transaction, typed, self.clock.now()).await?;
        Ok(transaction.commit().await.map(|()| is_right)?)
    }

    /// For a browser that is known to be the person's. Gives the URL to send it to.
    pub async fn begin(&self, login: Login<'_>) -> Result<Result<Url, LoginError>> {
        let since = self.clock.now() - RATION_LASTS;
        let begun = store::logins::of_person(&self.database, login.person, since).await?;
        if begun.iter().filter(|it| it.state.is_some()).count() >= SIGN_INS_AN_HOUR {
            return Err(Error::TooMany("there have been too many sign-ins this hour"));
        }
        let Some(url) = login.source.url() else { return invalid(TAKES_NO_SIGN_IN) };
        let (pending, url) = match self.introduce_us(login.source, url).await {
            Ok(begun) => begun,
            Err(error) => return Ok(Err(error)),
        };
        let mut row = LoginRow {
            state: Some(sha256_hex(pending.state())),
            ..login.asking().row(self.clock.now())
        };
        row.sealed = Some(self.sign_ins.vault.seal(&json!(pending).to_string().into(), &row.id)?);
        let transaction = self.database.write().await?;
        locking::person(&transaction, login.person).await?.ok_or(Error::NoSuchPerson)?;
        store::logins::insert(&transaction, &row).await?;
        transaction.commit().await?;
        Ok(Ok(url))
    }

    /// `answer` is the server's code, or else its error.
    pub async fn finish(
        &self,
        browser: &Token,
        state: &str,
        answer: Result<&str, &str>,
        issuer: Option<&str>,
    ) -> Result<Returned> {
        let row = store::logins::with_state(&self.database, &sha256_hex(state)).await?;
        let is_open = |it: &LoginRow| {
            it.browser == browser.hash() && self.clock.now() < it.created_at + STEP_LASTS
        };
        let Some(row) = row.filter(is_open) else { return Ok(Returned::Unknown) };
        let code = match answer {
            Ok(code) => code,
            Err(error) => {
                return Ok(Returned::Failed(row.person_id, LoginError::Failed(error.into())));
            }
        };
        let transaction = self.database.write().await?;
        let is_first = store::logins::spend(&transaction, &row.id).await?;
        transaction.commit().await?;
        let text = row.sealed.as_ref().and_then(|it| self.sign_ins.vault.unseal(it, &row.id));
        let pending =
            text.and_then(|text| serde_json::from_str::<PendingLogin>(text.reveal()).ok());
        let source = self.sign_ins.sources.named(row.source.as_str())?;
        let Some(pending) = pending.filter(|it| is_first && Some(it.source_url()) == source.url())
        else {
            return self.repeat(row).await;
        };
        match pending.finish(code, issuer).await {
            Ok(authorization) => {
                let secret = Secret::OAuth(Box::new(authorization));
                self.sign_ins
                    .sign_in(&row.person_id, row.source.as_str(), &secret, Some(browser))
                    .await?;
                Ok(Returned::SignedIn(row.person_id, row.source))
            }
            Err(error) => Ok(Returned::Failed(row.person_id, error)),
        }
    }

    /// The page has been loaded again.
    async fn repeat(&self, row: LoginRow) -> Result<Returned> {
        let grants = store::grants::of_person(&self.database, &row.person_id).await?;
        let mut newer = grants.iter().filter(|it| it.created_at >= row.created_at);
        Ok(match newer.any(|it| it.source == row.source && !it.has_ended()) {
            true => Returned::SignedIn(row.person_id, row.source),
            false => Returned::Unknown,
        })
    }

    async fn introduce_us(
        &self,
        source: &Source,
        url: &Url,
    ) -> Result<(PendingLogin, Url), LoginError> {
        let challenge = match source.live.client.peer().tasks().await {
            Err(ClientError::WantsSignIn(challenge)) => Some(challenge),
            Err(error) if error.is_unreachable() => return Err(LoginError::Failed(error.brief())),
            _ => None,
        };
        let ours = self.public_url.url();
        let is_public = ours.scheme() == "https" && !is_private_host(ours).await;
        let document_url = is_public.then(|| self.public_url.join(DOCUMENT_PATH));
        let LoginConfig { client_id, client_secret, scope } =
            source.config.login.clone().unwrap_or_default();
        let we = Introduction {
            name: &self.name,
            redirect_url: &self.public_url.join(CALLBACK_PATH).parse().expect("it is below a URL"),
            is_on_loopback: self.public_url.is_loopback(),
            registered: client_id.as_deref().map(|id| (id, client_secret.as_deref())),
            document_url: document_url.as_deref(),
            scope: scope.as_deref(),
        };
        PendingLogin::begin(url, challenge.as_deref(), &we).await
    }
}

impl Login<'_> {
    fn asking(&self) -> Asking<'_> {
        Asking { person: self.person, purpose: &self.source.name, browser: self.browser }
    }
}
