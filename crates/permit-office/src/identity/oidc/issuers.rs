//! The identity provider of each role that has one.

use std::sync::Arc;

use anyhow::Result;
use lasthop_db::Clock;
use lasthop_net::trusted_client;
use lasthop_serve::public_url::PublicUrl;

use super::issuer::Issuer;
use crate::{
    identity::config::{IssuerConfig, SignInConfig},
    model::principal::Role,
};

#[derive(Clone)]
pub struct Issuers {
    citizens: Option<Arc<Issuer>>,
    clerks: Option<Arc<Issuer>>,
}

impl Issuers {
    pub fn new(config: &SignInConfig, public_url: &PublicUrl, clock: &Clock) -> Result<Self> {
        let issuer = |config: &Option<IssuerConfig>, role| {
            let Some(config) = config.clone() else { return anyhow::Ok(None) };
            let http = trusted_client().build()?;
            Ok(Some(Arc::new(Issuer::new(config, role, public_url, http, clock.clone()))))
        };
        Ok(Self {
            citizens: issuer(&config.citizens, Role::Citizen)?,
            clerks: issuer(&config.clerks, Role::Clerk)?,
        })
    }

    pub fn of(&self, role: Role) -> Option<&Issuer> {
        match role {
            Role::Citizen => self.citizens.as_deref(),
            Role::Clerk => self.clerks.as_deref(),
            Role::Watcher | Role::Metrics | Role::Provider => None,
        }
    }
}
