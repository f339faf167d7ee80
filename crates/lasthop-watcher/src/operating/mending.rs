//! Why a contact gets nothing, and what an operator can do about that.

use lasthop_channels::email::EmailAddress;
use lasthop_db::{Reader, sql};
use serde::Serialize;

use crate::{
    contacts::{self, Address, Contact, ContactState, confirming},
    error::Result,
    suppressions::{self, Suppressed},
    watcher::Watcher,
};

#[derive(Serialize)]
pub struct Reach {
    pub to: String,
    pub state: ContactState,
    /// Why it is not active.
    pub cause: Option<String>,
    /// The identity that [`Watcher::mend`] takes, if that would help.
    #[serde(skip)]
    pub mend: Option<String>,
}

impl Reach {
    pub async fn of(reader: &Reader, contact: &Contact) -> lasthop_db::Result<Self> {
        if let Some(suppressed) = Self::if_suppressed(reader, &contact.address).await? {
            return Ok(suppressed);
        }
        let (cause, is_mendable) = match contact.state {
            ContactState::Active => (None, false),
            _ if contact.awaits_approval => {
                (Some("it waits for another of their contacts to approve it".to_owned()), false)
            }
            _ => confirmation(reader, contact).await.map(|(cause, it)| (Some(cause), it))?,
        };
        let mend = is_mendable.then(|| contact.address.identity());
        Ok(Self { to: contact.address.masked(), state: contact.state, cause, mend })
    }

    /// A suppression outlasts its person, so it is looked up by itself too.
    pub async fn of_typed(reader: &Reader, text: &str) -> lasthop_db::Result<Option<Self>> {
        match text.trim().parse::<EmailAddress>() {
            Ok(address) => Self::if_suppressed(reader, &Address::Email(address)).await,
            Err(_) => Ok(None),
        }
    }

    async fn if_suppressed(reader: &Reader, address: &Address) -> lasthop_db::Result<Option<Self>> {
        let identity = address.identity();
        let found = suppressions::find(reader, &identity).await?;
        // Only the browser itself can make a new subscription.
        let mend = matches!(address, Address::Email(_)).then_some(identity);
        Ok(found.map(|Suppressed { state, reason }| Self {
            to: address.masked(),
            state,
            cause: reason,
            mend,
        }))
    }

    pub fn in_words(&self) -> String {
        let Self { to, state, cause, .. } = self;
        cause.iter().fold(format!("{to} is {state}"), |words, cause| format!("{words} ({cause})"))
    }
}

/// What became of the contact's confirmation mail, and whether it can be sent again.
async fn confirmation(reader: &Reader, contact: &Contact) -> lasthop_db::Result<(String, bool)> {
    let request = confirming::request_to(reader, contact).await?;
    let delivery = sql("SELECT state, reason FROM deliveries WHERE notice_id = $1")
        .bind(request.map(|notice| notice.id))
        .optional(reader, |row| {
            Ok((row.get::<String>("state")?, row.optional::<String>("reason")?))
        })
        .await?;
    let Some((state, reason)) = delivery else {
        return Ok(("it has had no confirmation mail".into(), true));
    };
    let cause = match (&*state, reason) {
        ("sent", _) => "its confirmation mail was sent, and has not been answered".into(),
        (_, Some(reason)) => format!("its confirmation mail is {state}: {reason}"),
        (_, None) => format!("its confirmation mail is {state}"),
    };
    Ok((cause, matches!(&*state, "failed" | "cancelled")))
}

impl Watcher {
    /// Lifts the address's suppression, and sends it what it has missed: the notices that stand,
    /// or its confirmation mail. Says whether there was anything to mend.
    pub async fn mend(&self, identity: &str) -> Result<bool> {
        let mut is_mended = self.lift_suppression(identity).await?;
        let transaction = self.database.write().await?;
        for contact in contacts::with_identity(&transaction, identity).await? {
            if Reach::of(&transaction, &contact).await?.mend.is_some() {
                self.resend_confirmation(&transaction, &contact).await?;
                self.ask_to_confirm(&transaction, &contact, None).await?;
                is_mended = true;
            }
        }
        transaction.commit().await?;
        Ok(is_mended)
    }
}
