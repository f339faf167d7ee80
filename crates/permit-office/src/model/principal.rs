//! Who is calling: a name and a role.

use std::fmt;

use lasthop_db::{Column, FromRow};
use lasthop_serve::tokens::random_letters;
use permit_rules::{Refusal, phrase, refusal};

const LONGEST_NAME: usize = 100;
const OFFICE: &str = "the office";
const COMMAND_LINE: &str = "command line";
/// The names that we make up have one of these, and then so many letters.
const ACCOUNT: &str = "account-";
const COUNTER: &str = "counter-";
const LETTERS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Column, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    /// Applies, and sees their own applications.
    Citizen,
    /// Decides.
    Clerk,
    /// Subscribes to any application's decisions, redeems tickets and posts receipts.
    Watcher,
    /// Only reads /metrics.
    Metrics,
    /// Appears in an application's history, and has no token.
    Provider,
}

/// Two tokens with the same name and role are the same principal.
#[derive(Clone, Debug, FromRow)]
pub struct Principal {
    name: String,
    pub role: Role,
}

/// A principal who may apply.
#[derive(Clone, Debug)]
pub struct Citizen {
    own: Principal,
    /// The clerk who acts on their behalf.
    helper: Option<Principal>,
}

impl Principal {
    pub fn new(name: &str, role: Role) -> Result<Self, Refusal> {
        let name = name.trim();
        if name.contains('@') {
            return Err(refusal!("refusal.name-is-an-address"));
        }
        if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control)
        {
            return Err(refusal!("refusal.name-length", most = LONGEST_NAME));
        }
        Ok(Self { name: name.to_owned(), role })
    }

    /// Reads what [`fmt::Display`] writes, which is the subject of an account or a connection.
    pub fn of_subject(subject: &str) -> Option<Self> {
        let (role, name) = subject.split_once(':')?;
        Self::new(name, role.parse().ok()?).ok()
    }

    pub fn new_clerk(name: &str) -> Result<Self, Refusal> {
        let is_reserved = [OFFICE, COMMAND_LINE].contains(&name.trim());
        Refusal::if_any(is_reserved.then(|| phrase!("refusal.name-reserved")))?;
        Self::new(name, Role::Clerk)
    }

    /// A citizen who has yet to make their account.
    pub fn newcomer() -> Self {
        Self { name: format!("{ACCOUNT}{}", random_letters(LETTERS)), role: Role::Citizen }
    }

    pub fn command_line() -> Self {
        Self { name: COMMAND_LINE.into(), role: Role::Clerk }
    }

    pub fn provider(provider: impl fmt::Display) -> Self {
        Self { name: provider.to_string(), role: Role::Provider }
    }

    /// The actor of changes that no person made, such as a lapse.
    pub fn office() -> Self {
        Self { name: OFFICE.into(), role: Role::Clerk }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn into_citizen(self) -> Option<Citizen> {
        (self.role == Role::Citizen).then_some(Citizen { own: self, helper: None })
    }
}

impl fmt::Display for Principal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.role, self.name)
    }
}

impl Citizen {
    pub fn named(name: &str) -> Result<Self, Refusal> {
        Ok(Self { own: Principal::new(name, Role::Citizen)?, helper: None })
    }

    /// A name for someone who has come to the counter, and has no account.
    pub fn new_name_at_the_counter() -> String {
        format!("{COUNTER}{}", random_letters(LETTERS))
    }

    /// `None` unless the name is such a one.
    pub fn at_the_counter(name: &str) -> Option<Self> {
        let letters = name.strip_prefix(COUNTER).filter(|letters| letters.len() == LETTERS)?;
        let is_ours = letters.bytes().all(|it| it.is_ascii_digit() || it.is_ascii_uppercase());
        Self::named(name).ok().filter(|_| is_ours)
    }

    pub fn helped_by(self, clerk: Principal) -> Self {
        Self { helper: Some(clerk), ..self }
    }

    pub fn is_helped(&self) -> bool {
        self.helper.is_some()
    }

    pub fn name(&self) -> &str {
        &self.own.name
    }

    pub fn principal(&self) -> &Principal {
        &self.own
    }

    /// Whom the history names.
    pub fn actor(&self) -> &Principal {
        self.helper.as_ref().unwrap_or(&self.own)
    }
}
