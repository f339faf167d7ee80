//! A source can make tickets, and a sign-up link can go astray. So a person's contacts hear of each
//! contact that is added on the pages.

use lasthop_channels::Label;
use lasthop_db::{Result, Transaction};
use lasthop_wording::{Variables, Wording};
use serde_json::json;

use crate::{
    ledger::Ledger,
    model::{contact::Contact, delivery::Missed, notice::NoticeKind, person::Person},
    store::contacts,
};

/// Tells the person's other contacts of the `new` one, or asks them to approve it.
pub async fn announce(
    transaction: &Transaction,
    ledger: &Ledger,
    wording: &Wording,
    person: &Person,
    new: &Contact,
) -> Result<()> {
    let mut others = contacts::active_of(transaction, &new.person).await?;
    others.retain(|other| other.id != new.id);
    if others.is_empty() {
        return Ok(());
    }
    let name = match new.address.label() {
        Label::Text(masked) => Some(masked),
        Label::Message { inline, .. } => {
            wording.choose(person.locale.as_deref()).text(inline, &Variables::new())
        }
    };
    let kind = if new.awaits_approval { NoticeKind::Approval } else { NoticeKind::Addition };
    let data = Some(json!({"kind": kind, "contact": name}));
    let notice = ledger.add_own(transaction, kind, &new.person, new.id.as_str(), data).await?;
    for other in &others {
        ledger.queue(transaction, &notice, other, Missed::Leave).await?;
    }
    Ok(())
}
