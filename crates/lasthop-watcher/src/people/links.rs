//! Signs the links to a person's own pages, and finds out what is behind one that comes back.
//!
//! A link's last part is its token. A token with a wrong signature gives `NoSuchPerson`.

use std::sync::Arc;

use lasthop_db::{Clock, Database};
use lasthop_serve::public_url::PublicUrl;

use crate::{
    model::{
        contact::Contact,
        error::{Error, Result},
        ids::{ContactId, MessageId},
        link::{Authority, Claims, Opened, Pass, SHORT_LINK_DIGITS},
        login::{LoginPass, TAKES_NO_SIGN_IN},
        person::Person,
        signer::{Purpose, Signer},
        source::SourceName,
    },
    store::{contacts, deliveries, links, people},
    watching::Source,
};

#[derive(Clone)]
pub struct Links {
    pub database: Arc<Database>,
    pub clock: Clock,
    pub signer: Signer,
    pub public_url: PublicUrl,
}

impl Links {
    pub fn signup_url(&self, person: &Person) -> String {
        let pass = Pass::new(person, Authority::Invitation, self.clock.now());
        self.public_url.join(&self.path_with(Purpose::Signup, &pass))
    }

    /// One that is not `proven` may pass through a model.
    pub fn login_path(&self, person: &Person, source: &SourceName, is_proven: bool) -> String {
        let (handle, made_at) = (person.handle.clone(), self.clock.now());
        let pass = LoginPass { handle, made_at, is_proven, source: source.clone() };
        self.signer.link(Purpose::Login, &pass.to_string())
    }

    pub fn login_url(&self, person: &Person, source: &Source, is_proven: bool) -> Result<String> {
        source.url().ok_or(Error::Invalid(TAKES_NO_SIGN_IN.into()))?;
        Ok(self.public_url.join(&self.login_path(person, &source.name, is_proven)))
    }

    pub async fn open_login(&self, token: &str) -> Result<(Person, LoginPass)> {
        let pass =
            LoginPass::parse(self.verify(Purpose::Login, token)?).ok_or(Error::NoSuchPerson)?;
        let person = people::with_handle(&self.database, &pass.handle).await?;
        Ok((person.ok_or(Error::NoSuchPerson)?, pass))
    }

    pub fn path_with(&self, purpose: Purpose, pass: &Pass) -> String {
        self.signer.link(purpose, &pass.to_string())
    }

    /// The link lasts only as long as the contact, which may turn out to be a stranger's.
    pub fn manage_path_by_contact(&self, contact: &ContactId) -> String {
        self.signer.link(Purpose::Manage, contact.as_str())
    }

    /// Signs what a verified token says for the manage page, so that both links end together.
    pub fn manage_path_like(&self, token: &str) -> Option<String> {
        let (signed, _) = token.rsplit_once('.')?;
        Some(self.signer.link(Purpose::Manage, signed))
    }

    /// For a sign-up link or a manage link.
    pub async fn open(&self, purpose: Purpose, token: &str) -> Result<Opened> {
        let claims = Claims::parse(self.verify(purpose, token)?);
        let id = links::resolve_alias(&self.database, claims.id).await?;
        match people::with_handle(&self.database, &id.as_str().into()).await? {
            Some(person) => Ok(claims.open(person, purpose, self.clock.now())),
            None => self.open_by_contact(id.into()).await,
        }
    }

    /// For a link to confirm or to unsubscribe. The contact may have been removed.
    pub async fn contact_in(&self, purpose: Purpose, token: &str) -> Result<ContactId> {
        Ok(links::resolve_alias(&self.database, self.verify(purpose, token)?).await?.into())
    }

    /// For a link to a notice. It ends with its contact, which may have been a stranger's.
    pub async fn message_in(&self, token: &str) -> Result<(Contact, MessageId)> {
        let signed = self.verify(Purpose::Notice, token)?;
        let (contact, message) = signed.split_once('-').ok_or(Error::NoSuchPerson)?;
        let contact = links::resolve_alias(&self.database, contact).await?.into();
        let contact = contacts::find(&self.database, &contact).await?.ok_or(Error::NoSuchPerson)?;
        Ok((contact, message.into()))
    }

    /// The path that a short link stands for. On other channels a message's id is no secret.
    pub async fn behind_short_link(&self, digits: &str) -> Result<String> {
        let is_whole =
            digits.len() == SHORT_LINK_DIGITS && digits.bytes().all(|it| it.is_ascii_hexdigit());
        let digits = is_whole.then(|| digits.to_ascii_lowercase()).ok_or(Error::NoSuchPerson)?;
        for (id, message) in deliveries::beginning_with(&self.database, &digits).await? {
            let contact = contacts::find(&self.database, &id).await?;
            if contact.is_some_and(|it| it.address.policy().is_short) {
                return Ok(self.signer.link(Purpose::Notice, &format!("{id}-{message}")));
            }
        }
        Err(Error::NoSuchPerson)
    }

    fn verify<'a>(&self, purpose: Purpose, token: &'a str) -> Result<&'a str> {
        self.signer.verify(purpose, token).ok_or(Error::NoSuchPerson)
    }

    async fn open_by_contact(&self, id: ContactId) -> Result<Opened> {
        let reader = &self.database;
        let Some((person, _)) = contacts::trace(reader, &id).await? else {
            return Ok(Opened::Erased);
        };
        let Some(person) = people::find(reader, &person).await? else { return Ok(Opened::Erased) };
        let contacts = contacts::of(reader, &person.id).await?;
        Ok(Opened::by_contact(person, &contacts, id))
    }
}
