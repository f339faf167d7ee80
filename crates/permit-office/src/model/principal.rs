//! Who is calling: a name and a role.

use std::fmt;

use lasthop_db::{Column, FromRow};
use permit_rules::Refusal;

use crate::model::payment::Provider;

const LONGEST_NAME: usize = 100;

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
pub struct Citizen(Principal);

impl Principal {
    pub fn new(name: &str, role: Role) -> Result<Self, Refusal> {
        let name = name.trim();
        if name.contains('@') {
            return Err(Refusal::because(
                "The office keeps no email addresses. Choose a name without an @.",
            ));
        }
        if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control)
        {
            return Err(Refusal::because(format!(
                "A name is one line of 1 to {LONGEST_NAME} characters."
            )));
        }
        Ok(Self { name: name.to_owned(), role })
    }

    pub fn provider(provider: Provider) -> Self {
        Self { name: provider.to_string(), role: Role::Provider }
    }

    /// The actor of changes that no person made, such as a lapse.
    pub fn office() -> Self {
        Self { name: "the office".into(), role: Role::Clerk }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn into_citizen(self) -> Option<Citizen> {
        (self.role == Role::Citizen).then_some(Citizen(self))
    }
}

impl fmt::Display for Principal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.role, self.name)
    }
}

impl Citizen {
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn principal(&self) -> &Principal {
        &self.0
    }
}
