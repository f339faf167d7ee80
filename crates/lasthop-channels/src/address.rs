//! An address of any channel. The type is opaque, so callers cannot depend on which channels exist.

use std::{collections::BTreeMap, fmt, str::FromStr};

use serde::{Deserialize, Serialize, Serializer};

use crate::{
    channel::{Channel, Label, Policy},
    lanes,
    list::*,
};

/// Stored as JSON whose one key is the channel's name: `{"email": "ada@example.org"}`.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Address(pub(crate) Any);

macro_rules! addresses {
    ($($name:ident: $C:ident($To:ty)),+) => {
        #[derive(Clone, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub(crate) enum Any {
            $($C($To),)+
        }

        $(impl From<$To> for Address {
            fn from(address: $To) -> Self {
                Self(Any::$C(address))
            }
        })+

        const KINDS: &[Kind] = &[$(Kind($C::NAME)),+];
        const POLICIES: &[Policy] = &[$($C::POLICY),+];
        const PARSERS: &[fn(&str) -> Option<Address>] =
            &[$(|typed| $C::parse(typed).map(Address::from)),+];
    };
}
with_channels!(addresses);

macro_rules! match_channel {
    ($address:tt, $Asked:ident, $to:tt, $answer:tt, $($name:ident: $C:ident($To:ty)),+) => {
        match &$address.0 {
            $(Any::$C($to) => {
                type $Asked = $C;
                $answer
            })+
        }
    };
}

/// Evaluates `$answer` with `$C` as the address's channel, and `$to` as that channel's address.
macro_rules! ask {
    ($address:tt, |$C:ident, $to:tt| $answer:expr) => {
        with_channels!(match_channel, $address, $C, $to, $answer)
    };
}

impl Address {
    /// Parses what a person typed, with the first channel that accepts the text.
    pub fn parse(typed: &str) -> Option<Self> {
        PARSERS.iter().find_map(|parse| parse(typed))
    }

    pub fn kind(&self) -> Kind {
        ask!(self, |C, _| Kind(C::NAME))
    }

    pub fn policy(&self) -> Policy {
        ask!(self, |C, _| C::POLICY)
    }

    /// In full, as its owner writes it. `None` for an address that people never read.
    pub fn as_typed(&self) -> Option<String> {
        ask!(self, |C, to| C::as_typed(to))
    }

    /// The same for two spellings of one address. The result is as private as the address.
    pub fn canonical(&self) -> String {
        ask!(self, |C, to| C::canonical(to))
    }

    /// The same for addresses that most likely reach one recipient. The result is as private as the
    /// address.
    pub fn recipient(&self) -> String {
        ask!(self, |C, to| C::recipient(to))
    }

    /// Enough for an operator to tell the address from the person's other addresses.
    pub fn masked(&self) -> String {
        ask!(self, |C, to| C::masked(to))
    }

    pub fn label(&self) -> Label {
        ask!(self, |C, to| C::label(to))
    }

    /// The relay and each push service have a lane of their own, so a slow service stalls no other.
    pub fn lane(&self) -> String {
        ask!(self, |C, to| lanes::name(C::NAME, C::service(to)))
    }
}

impl From<PushSubscription> for Address {
    fn from(subscription: PushSubscription) -> Self {
        Box::new(subscription).into()
    }
}

/// For returned mail, which may quote the address that it was sent to.
impl TryFrom<Address> for EmailAddress {
    type Error = Kind;

    fn try_from(address: Address) -> Result<Self, Kind> {
        match address.0 {
            Any::Email(address) => Ok(address),
            _ => Err(address.kind()),
        }
    }
}

/// For the page that shows how to subscribe.
impl TryFrom<Address> for Topic {
    type Error = Kind;

    fn try_from(address: Address) -> Result<Self, Kind> {
        match address.0 {
            Any::Ntfy(topic) => Ok(topic),
            _ => Err(address.kind()),
        }
    }
}

/// A channel's name, to show, to count by or to select by. To decide something, use [`Policy`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Kind(&'static str);

impl Kind {
    pub const ALL: &[Self] = KINDS;

    pub fn name(self) -> &'static str {
        self.0
    }

    pub fn policy(self) -> Policy {
        POLICIES[KINDS.iter().position(|&kind| kind == self).expect("every channel is listed")]
    }

    /// How the JSON of this channel's addresses begins, masked or not.
    pub fn json_prefix(self) -> String {
        format!("{{\"{self}\"")
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.0)
    }
}

impl FromStr for Kind {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.iter().copied().find(|kind| kind.0 == name).ok_or("there is no such channel")
    }
}

/// What may be shown of an address. It is all that is stored of a contact that has been removed.
#[derive(Deserialize)]
#[serde(try_from = "BTreeMap<String, String>")]
pub struct Masked {
    kind: Kind,
    text: String,
}

impl Masked {
    pub fn of(address: &Address) -> Self {
        Self { kind: address.kind(), text: address.masked() }
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn into_text(self) -> String {
        self.text
    }
}

impl Serialize for Masked {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(self.kind, &self.text)])
    }
}

impl TryFrom<BTreeMap<String, String>> for Masked {
    type Error = &'static str;

    fn try_from(mut stored: BTreeMap<String, String>) -> Result<Self, Self::Error> {
        let (name, text) = stored.pop_first().ok_or("expected the name of a channel")?;
        Ok(Self { kind: name.parse()?, text })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EMAIL: &str = r#"{"email":"Ada+x@example.org"}"#;
    const PUSH: &str = r#"{"push":{"endpoint":"https://push.example.org/1","keys":{"p256dh":"BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4","auth":"BTBZMqHH6r4Tts7J_aSIgg"}}}"#;

    #[test]
    fn an_address_of_each_channel_is_stored_under_the_channels_name_masked_or_not() {
        let samples: [_; KINDS.len()] = [
            (EMAIL, r#"{"email":"A•••@example.org"}"#),
            (PUSH, r#"{"push":"a browser at https://push.example.org"}"#),
            (r#"{"ntfy":{"topic":"sample-topic"}}"#, r#"{"ntfy":"an ntfy topic, •••ic"}"#),
            (r#"{"sms":"+4915112345678"}"#, r#"{"sms":"+49•••78"}"#),
            (r#"{"command":{"name":"chat","to":"secret"}}"#, r#"{"command":"the command chat"}"#),
            (
                r#"{"webhook":{"url":"https://a.example/x","secret":"whsec_c2FtcGxlIHNhbXBsZSBzYW1wbGUgc2Ft"}}"#,
                r#"{"webhook":"a webhook at https://a.example"}"#,
            ),
        ];
        for ((stored, masked), kind) in samples.into_iter().zip(Kind::ALL) {
            let address: Address = serde_json::from_str(stored).unwrap();
            assert_eq!(address.kind(), *kind);
            assert_eq!(serde_json::to_string(&address).unwrap(), stored);
            assert_eq!(serde_json::to_string(&Masked::of(&address)).unwrap(), masked);
            assert_eq!(serde_json::from_str::<Masked>(masked).unwrap().kind(), *kind);
            assert!([stored, masked].iter().all(|json| json.starts_with(&kind.json_prefix())));
            assert_eq!(lanes::channel_of(&address.lane()), kind.name());
            assert_eq!(kind.policy().can_bounce, address.policy().can_bounce);
        }
    }

    #[test]
    fn each_channel_has_a_name_of_its_own_that_cannot_pass_for_a_service() {
        for (place, kind) in Kind::ALL.iter().enumerate() {
            assert!(kind.name().bytes().all(|byte| byte.is_ascii_lowercase()), "{kind}");
            assert!(!Kind::ALL[..place].contains(kind), "{kind}");
        }
    }
}
