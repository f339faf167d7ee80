//! The real `lasthop serve`, with its defaults, set up through its API.

use std::{cell::RefCell, fs, net::SocketAddr, ops::Range, path::Path, time::Duration};

use anyhow::{Context, Result, bail};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::{
    http::{self, Connection},
    load::CONNECTIONS,
    process::{Process, output_of, spare_address},
    sample::{self, OPERATOR, SENDER},
    sinks::{Channel, Sink},
    source::EVENT,
    stage::Stage,
};

pub const DATABASE_FILE: &str = "lasthop.db";
const PERMIT_PROFILE: &str =
    include_str!("../../../crates/lasthop-profiles/profiles/permit/profile.toml");
const MOST_TRIES: usize = 20;

pub struct Settings {
    pub database: String,
    pub source_url: String,
    pub source_token: String,
    /// Unused if every contact is a browser.
    pub relay: SocketAddr,
    pub posts_receipts: bool,
    /// On each channel, in place of the default.
    pub connections: Option<usize>,
    /// That of the first node, in place of its own address.
    pub public_address: Option<SocketAddr>,
}

impl Settings {
    pub fn between(source_url: String, sink: &Sink) -> Self {
        Self {
            database: format!("sqlite://{DATABASE_FILE}"),
            source_url,
            source_token: "sample-token".into(),
            relay: sink.server.address,
            posts_receipts: false,
            connections: None,
            public_address: None,
        }
    }

    fn write(&self, folder: &Path, listen: SocketAddr) -> Result<()> {
        let Self { database, source_url, source_token, relay, .. } = self;
        let public = self.public_address.unwrap_or(listen);
        let mut config = format!(
            "listen = '{listen}'
             public_url = 'http://{public}'
             database = '{database}'
             network.allow = ['127.0.0.0/8']
             email.smtp_url = 'smtp://{relay}'
             email.from = 'Riverton Permits <{SENDER}>'
             push.contact = '{OPERATOR}'
             sources.office.url = '{source_url}'
             sources.office.token = '{source_token}'\n"
        );
        if let Some(connections) = self.connections {
            config += &format!("email.connections = {connections}\n");
            config += &format!("push.concurrency = {connections}\n");
        }
        if self.posts_receipts {
            config += "sources.office.profile = 'permit'";
        } else {
            // No key turns receipts off, so this is an operator's copy of the profile without them.
            let rules = PERMIT_PROFILE.lines().filter(|line| !line.starts_with("receipts ="));
            let profile = folder.join("profiles/permit-without-receipts");
            fs::create_dir_all(&profile)?;
            fs::write(profile.join("profile.toml"), Vec::from_iter(rules).join("\n"))?;
            config += "profiles = 'profiles'\nsources.office.profile = 'permit-without-receipts'";
        }
        Ok(fs::write(folder.join("lasthop.toml"), config)?)
    }
}

pub async fn start(stage: &Stage, settings: &Settings) -> Result<(Process, Api)> {
    let (folder, address) = (stage.folder()?, spare_address()?);
    settings.write(folder.path(), address)?;
    let [mut create_key, mut serve] =
        [(); 2].map(|()| stage.command(stage.binaries.join("lasthop"), folder.path()));
    let key = output_of(create_key.args(["key", "create", "race"]))?;
    serve.arg("serve");
    let process = Process::start(serve, folder, address, "/readyz").await?;
    Ok((process, Api { address, bearer: format!("Bearer {key}") }))
}

/// As the config that `lasthop init` writes shows it.
pub fn default_connections(stage: &Stage, channel: Channel) -> Result<usize> {
    let folder = stage.folder()?;
    output_of(stage.command(stage.binaries.join("lasthop"), folder.path()).args(["init", "."]))?;
    let config = fs::read_to_string(folder.path().join("lasthop.toml"))?;
    let (table, key) = match channel {
        Channel::Mail => ("[email]", "# connections = "),
        Channel::Push => ("[push]", "# concurrency = "),
    };
    let value = config.lines().skip_while(|it| *it != table).find_map(|it| it.strip_prefix(key));
    Ok(value.with_context(|| format!("the sample config has no `{key}` in {table}"))?.parse()?)
}

pub struct Api {
    address: SocketAddr,
    bearer: String,
}

impl Api {
    /// Gives each number a person, a contact at `sink`, and an active watch of their application.
    pub async fn enrol(&self, numbers: Range<usize>, sink: &Sink) -> Result<()> {
        let numbers = RefCell::new(numbers);
        let next = || numbers.borrow_mut().next();
        let enrol_some = async |_| {
            let mut connection = Connection::open(self.address).await?;
            while let Some(number) = next() {
                self.enrol_one(&mut connection, number, sink).await?;
            }
            Ok(())
        };
        try_join_all((0..CONNECTIONS).map(enrol_some)).await.map(drop)
    }

    async fn enrol_one(&self, over: &mut Connection, number: usize, sink: &Sink) -> Result<()> {
        let mut call = async |route: &str, body: &Value| {
            let request =
                http::json_request(self.address, route, &[("authorization", &self.bearer)], body);
            over.exchange(&request).await?.json().with_context(|| route.to_owned())
        };
        let person = sample::id("person", number);
        call(&format!("PUT /v1/people/{person}"), &json!({})).await?;
        call(&format!("POST /v1/people/{person}/contacts"), &sink.contact(number)).await?;
        let arguments = json!({"application_id": sample::id("app", number)});
        let wish =
            json!({"person": person, "source": "office", "event": EVENT, "arguments": arguments});
        let mut watch = Value::Null;
        for _ in 0..MOST_TRIES {
            watch = call("POST /v1/watches", &wish).await?;
            if watch["state"] == "active" && watch["mode"] == "webhook" {
                return Ok(());
            }
            sleep(Duration::from_millis(100)).await;
        }
        bail!("a watch has no webhook: {watch}")
    }
}
