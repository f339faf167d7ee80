//! The demo's folder: two ordinary configs with their databases, and `demo.json`, which remembers
//! the ports and tokens so that what a newcomer has set up in their assistant keeps working.

use std::{
    fs,
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use lasthop_db::Clock;
use lasthop_serve::{config::write_new, http};
use permit_office::{Admin, ImportReport, Register, Role, SAMPLE_CATALOGUE};
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;

pub const CITIZEN: &str = "sample-citizen";
const MEMORY: &str = "demo.json";
const USUAL_PORTS: Ends<u16> = Ends { office: 8460, watcher: 8470, inbox: 8480, smtp: 2525 };

#[derive(Serialize, Deserialize)]
pub struct Town {
    #[serde(skip)]
    pub folder: PathBuf,
    ports: Ends<u16>,
    pub citizen_token: String,
    pub clerk_token: String,
    pub api_key: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Ends<T> {
    pub office: T,
    pub watcher: T,
    pub inbox: T,
    pub smtp: T,
}

impl<T> Ends<T> {
    async fn try_map<U>(&self, convert: impl AsyncFn(&T) -> Result<U>) -> Result<Ends<U>> {
        Ok(Ends {
            office: convert(&self.office).await?,
            watcher: convert(&self.watcher).await?,
            inbox: convert(&self.inbox).await?,
            smtp: convert(&self.smtp).await?,
        })
    }
}

async fn listen(port: u16) -> Result<TcpListener> {
    http::listen(SocketAddr::from((Ipv4Addr::LOCALHOST, port))).await
}

impl Town {
    /// A new folder takes the usual ports if it wants them and they are free, and else any.
    pub async fn open(folder: &Path, wants_usual_ports: bool) -> Result<(Self, Ends<TcpListener>)> {
        let folder = std::path::absolute(folder)?;
        let memory = folder.join(MEMORY);
        if memory.exists() {
            let read = || anyhow::Ok(serde_json::from_slice::<Self>(&fs::read(&memory)?)?);
            let town = Self {
                folder,
                ..read().with_context(|| format!("cannot read {}", memory.display()))?
            };
            let listeners = town.ports.try_map(async |&port| listen(port).await).await;
            return Ok((town, listeners.context("is the demo running already?")?));
        }
        let usual_or_any =
            async |&port: &u16| match listen(if wants_usual_ports { port } else { 0 }).await {
                Ok(listener) => Ok(listener),
                Err(_taken) => listen(0).await,
            };
        let listeners = USUAL_PORTS.try_map(usual_or_any).await?;
        let ports = listeners.try_map(async |listener| Ok(listener.local_addr()?.port())).await?;
        Ok((Self::found(folder, ports).await?, listeners))
    }

    async fn found(folder: PathBuf, ports: Ends<u16>) -> Result<Self> {
        let office_toml = format!(
            include_str!("office.toml.in"),
            port = ports.office,
            watcher_port = ports.watcher
        );
        write_new(&folder, &[("office.toml", &office_toml), ("catalogue.toml", SAMPLE_CATALOGUE)])?;
        let office = open_office(&folder).await?;
        let token = async |name, role| {
            anyhow::Ok(office.create_token(name, role).await?.reveal().to_owned())
        };
        let (citizen_token, clerk_token) =
            (token(CITIZEN, Role::Citizen).await?, token("sample-clerk", Role::Clerk).await?);

        let watcher_toml = format!(
            include_str!("lasthop.toml.in"),
            port = ports.watcher,
            smtp_port = ports.smtp,
            office_port = ports.office,
            token = token("lasthop", Role::Watcher).await?,
        );
        office.close().await;
        write_new(&folder, &[("lasthop.toml", &watcher_toml)])?;

        let mut town = Self { folder, ports, citizen_token, clerk_token, api_key: String::new() };
        town.api_key =
            lasthop_watcher::create_key(&town.watcher_config()?, "demo").await?.reveal().to_owned();
        write_new(&town.folder, &[(MEMORY, &serde_json::to_string_pretty(&town)?)])?;
        Ok(town)
    }

    pub async fn import(&self, register: &Register) -> Result<ImportReport> {
        let office = open_office(&self.folder).await?;
        let report = office.import_parcels(register).await;
        office.close().await;
        report
    }

    pub fn office_config(&self) -> Result<permit_office::Config> {
        let mut config = permit_office::Config::load(&self.folder.join("office.toml"))?;
        config.sample_sign_ins = vec![
            (Role::Citizen, self.citizen_token.clone()),
            (Role::Clerk, self.clerk_token.clone()),
        ];
        Ok(config)
    }

    pub fn watcher_config(&self) -> Result<lasthop_watcher::Config> {
        lasthop_watcher::Config::load(&self.folder.join("lasthop.toml"))
    }

    pub fn office_url(&self) -> String {
        format!("http://127.0.0.1:{}", self.ports.office)
    }

    pub fn watcher_url(&self) -> String {
        format!("http://127.0.0.1:{}", self.ports.watcher)
    }

    pub fn inbox_url(&self) -> String {
        format!("http://127.0.0.1:{}", self.ports.inbox)
    }
}

async fn open_office(folder: &Path) -> Result<Admin> {
    Admin::open(permit_office::Config::load(&folder.join("office.toml"))?, Clock::default()).await
}
