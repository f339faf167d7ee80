//! The `Channel` trait. No method has a default, so a new channel compiles only once it defines them
//! all.

use jiff::Timestamp;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    findings::{ConfigFault, Finding},
    keys::{KeyId, Keyring},
    message::Text,
    outcome::Attempt,
    policy::{Label, Limits, Policy},
};

/// A way to reach a person. `Self` holds the channel's settings, and is built without reading a file.
pub(crate) trait Channel {
    /// Lower-case letters. It appears in stored addresses, lanes, the API and metrics.
    const NAME: &'static str;
    /// The table in the config that turns it on.
    const TABLE: &'static str = Self::NAME;
    const POLICY: Policy;

    /// Deserializing checks its form.
    type Address: Clone + PartialEq + Serialize + DeserializeOwned;
    /// One of the forms in `message`.
    type Text: Text;
    /// What sending takes. It may need files that only the service's user can read.
    type Sender;

    /// From what a person typed. `None` if that is not an address of this channel.
    fn parse(typed: &str) -> Option<Self::Address>;

    /// The reverse of `parse`. `None` if people never type or read these addresses.
    fn as_typed(address: &Self::Address) -> Option<String>;

    /// The same for two spellings of one address. A hash of the result is stored, so the result
    /// must never change.
    fn canonical(address: &Self::Address) -> String;

    /// The same for different addresses that most likely reach one recipient.
    fn recipient(address: &Self::Address) -> String;

    /// Enough for an operator to tell the address from the person's others.
    fn masked(address: &Self::Address) -> String;

    fn label(address: &Self::Address) -> Label;

    /// The service that carries messages to the address, or `None` if the channel has only one.
    /// Each service gets a lane of its own, which `lanes` names.
    fn service(address: &Self::Address) -> Option<String>;

    /// For each of the channel's lanes.
    fn limits(&self) -> Limits;

    /// Whether we may send there. The error names the field at fault, for whoever gave the address.
    async fn vet(&self, address: &Self::Address) -> Result<(), String>;

    fn open(&self) -> Result<Self::Sender, ConfigFault>;

    /// `key` is the signing key on record for the address. Only the keyring can make this fail.
    async fn send<K: Keyring>(
        sender: &Self::Sender,
        to: &Self::Address,
        text: Self::Text,
        key: Option<KeyId>,
        keyring: &K,
        now: Timestamp,
    ) -> Result<Attempt, K::Error>;

    /// Tries the services that the channel depends on, and sends nothing.
    async fn check(&self, sender: &Self::Sender, now: Timestamp) -> Vec<Finding>;

    /// Settings that are valid, but unfit for real use.
    fn check_settings(&self) -> Vec<Finding>;

    /// Settings that make sending fail, which the service logs when it starts.
    fn warnings_at_start(&self) -> Vec<String>;
}
