//! Lets a command find out whether `lasthop serve` is running.

use std::net::SocketAddr;

use lasthop_serve::public_url::PublicUrl;

use crate::{
    model::error::Result,
    watching::{Served, look_for_service},
    workers::push_keys::PushKeys,
};

#[derive(Clone)]
pub struct ServiceProbe {
    pub http: reqwest::Client,
    pub listen: SocketAddr,
    pub public_url: PublicUrl,
    pub push_keys: PushKeys,
}

impl ServiceProbe {
    /// A service on our database has our push key.
    pub async fn look(&self) -> Result<Served> {
        let our_key = self.push_keys.public_key().await?;
        Ok(look_for_service(&self.http, self.listen, &self.public_url, &our_key).await)
    }
}
