//! What `lasthop check` says of the key, and of the tokens that depend on it.

use jiff::Timestamp;
use lasthop_db::Reader;
use lasthop_serve::checkup::Checkup;

use super::{
    keys::Vault,
    stored::{self, HOW_TO_RECOVER},
};

impl Vault {
    pub async fn check(&self, reader: &Reader, now: Timestamp, checkup: &mut Checkup) {
        match (&self.current, &self.file) {
            (_, None) => checkup.ok("token_key", "it is set"),
            (Ok(_), Some(file)) => {
                let path = file.path();
                let detail = format!("the key is in {}, which no backup holds", path.display());
                checkup.ok("token_key", detail);
            }
            (Err(fault), Some(file)) if file.exists() => {
                let advice = "Run this as the service's user, put the file back, or set token_key.";
                return checkup.fail("token_key", fault, advice);
            }
            (Err(_), Some(file)) => {
                let detail = format!("there is no key in {} yet", file.path().display());
                let advice = "`lasthop serve` makes it if it can write there. Or set token_key.";
                checkup.warn("token_key", detail, advice);
            }
        }
        self.check_nodes(reader, now, checkup).await;
        match stored::unreadable(reader, self).await {
            Ok(None) => {}
            Ok(Some(fault)) => checkup.fail("tokens", fault, HOW_TO_RECOVER),
            Err(error) => checkup.fail("tokens", error, "Check again."),
        }
    }
}
