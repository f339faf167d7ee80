//! The real `lasthop serve`, with its defaults.

use std::{fs, net::SocketAddr, path::Path};

use anyhow::{Context, Result};
use rcgen::{KeyPair, PKCS_RSA_SHA256};
use tokio::task::spawn_blocking;

use super::api::Api;
use crate::{
    process::{Process, output_of, spare_address},
    sample::{OPERATOR, SENDER},
    sinks::{Channel, Sink},
    stage::{Build, Stage},
};

pub const DATABASE_FILE: &str = "lasthop.db";
const PERMIT_PROFILE: &str =
    include_str!("../../../crates/lasthop-profiles/profiles/permit/profile.toml");

#[derive(Clone, Copy)]
pub enum Profile {
    Default,
    Permit,
    /// No key turns receipts off, so this is an operator's copy of the profile without them.
    PermitWithoutReceipts,
}

pub struct Settings {
    pub build: Build,
    pub database: String,
    pub source_url: String,
    pub source_token: String,
    /// Unused if every contact is a browser.
    pub relay: SocketAddr,
    /// With STARTTLS, and DKIM by a 2048-bit key.
    pub secures_mail: bool,
    pub profile: Profile,
    /// On each channel, in place of the default.
    pub connections: Option<usize>,
    /// That of the first node, in place of its own address.
    pub public_address: Option<SocketAddr>,
}

impl Settings {
    pub fn between(source_url: String, sink: &Sink) -> Self {
        Self {
            build: Build::Current,
            database: format!("sqlite://{DATABASE_FILE}"),
            source_url,
            source_token: "sample-token".into(),
            relay: sink.server.address,
            secures_mail: false,
            profile: Profile::PermitWithoutReceipts,
            connections: None,
            public_address: None,
        }
    }

    fn write(&self, folder: &Path, listen: SocketAddr) -> Result<()> {
        let Self { database, source_url, source_token, relay, .. } = self;
        let public = self.public_address.unwrap_or(listen);
        let tls = if self.secures_mail { "?tls=required" } else { "" };
        let mut config = format!(
            "listen = '{listen}'
             public_url = 'http://{public}'
             database = '{database}'
             network.allow = ['127.0.0.0/8']
             email.smtp_url = 'smtp://{relay}{tls}'
             email.from = 'Riverton Permits <{SENDER}>'
             push.contact = '{OPERATOR}'
             sources.office.url = '{source_url}'
             sources.office.token = '{source_token}'\n"
        );
        if let Some(connections) = self.connections {
            config += &format!("email.connections = {connections}\n");
            config += &format!("push.concurrency = {connections}\n");
        }
        if self.secures_mail {
            let key = KeyPair::generate_for(&PKCS_RSA_SHA256)?;
            fs::write(folder.join("dkim.pem"), key.serialize_pem())?;
            config += "email.dkim = { selector = 'sample', key_file = 'dkim.pem' }\n";
        }
        config += match self.profile {
            Profile::Default => "sources.office.profile = 'default'",
            Profile::Permit => "sources.office.profile = 'permit'",
            Profile::PermitWithoutReceipts => {
                let rules = PERMIT_PROFILE.lines().filter(|line| !line.starts_with("receipts ="));
                let profile = folder.join("profiles/permit-without-receipts");
                fs::create_dir_all(&profile)?;
                fs::write(profile.join("profile.toml"), Vec::from_iter(rules).join("\n"))?;
                "profiles = 'profiles'\nsources.office.profile = 'permit-without-receipts'"
            }
        };
        Ok(fs::write(folder.join("lasthop.toml"), config)?)
    }
}

pub async fn start(stage: &Stage, settings: &Settings) -> Result<(Process, Api)> {
    let (folder, address) = (stage.folder()?, spare_address()?);
    settings.write(folder.path(), address)?;
    let [mut create_key, mut serve] =
        [(); 2].map(|()| stage.command(stage.binary(settings.build, "lasthop"), folder.path()));
    // The way to the database may lead through a proxy that accepts on this thread.
    let key =
        spawn_blocking(move || output_of(create_key.args(["key", "create", "race"]))).await??;
    serve.arg("serve");
    let process = Process::start(serve, folder, address, "/readyz").await?;
    Ok((process, Api::new(address, &key)))
}

/// As the config that `lasthop init` writes shows it.
pub fn default_connections(stage: &Stage, channel: Channel) -> Result<usize> {
    let folder = stage.folder()?;
    let mut init = stage.command(stage.binary(Build::Current, "lasthop"), folder.path());
    output_of(init.args(["init", "."]))?;
    let config = fs::read_to_string(folder.path().join("lasthop.toml"))?;
    let (table, key) = match channel {
        Channel::Mail => ("[email]", "# connections = "),
        Channel::Push => ("[push]", "# concurrency = "),
    };
    let value = config.lines().skip_while(|it| *it != table).find_map(|it| it.strip_prefix(key));
    Ok(value.with_context(|| format!("the sample config has no `{key}` in {table}"))?.parse()?)
}
