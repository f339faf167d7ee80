//! `lasthop.toml`, and the files that it names.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use lasthop_channels::{Channels, ConfigFault, Senders};
use lasthop_db::Database;
use lasthop_profiles::Profile;
use lasthop_serve::{config::ConfigFile, embed, site::Site, tokens::Token};
use lasthop_wording::Text;

use super::{imports::Imports, places, settings::Settings, stamps::Stamps};
use crate::{
    ledger::Profiles,
    model::person::UNUSED_FOR,
    store::migrations::MIGRATIONS,
    watching::{SHORTEST_KEY, Unusable},
};

const SAMPLE_CONFIG: &str = include_str!("../../samples/lasthop.toml");

pub(crate) const LANGUAGES: &[(&str, &str)] =
    embed!["../../languages/": "en.ftl", "de.ftl", "es.ftl", "fr.ftl"];

pub struct Config {
    pub(crate) settings: Settings,
    pub(crate) profiles: Profiles,
    pub(crate) site: Site,
    pub(crate) unusable: Unusable,
    pub(crate) origins: Origins,
    file: ConfigFile,
}

/// What a config was made from, to tell when it has changed.
#[derive(Clone)]
pub(crate) struct Origins {
    pub path: PathBuf,
    pub own_files: Stamps,
    /// Other programs write these all the time, mostly for reasons of their own.
    pub imported_files: Stamps,
    pub imports: Imports,
}

impl Config {
    pub fn load(path: &Path) -> Result<Self> {
        Self::load_after(path, &Imports::default())
    }

    pub(crate) fn load_after(path: &Path, running: &Imports) -> Result<Self> {
        let stamps = Stamps::of([path.to_owned()]);
        Self::read(ConfigFile::read(path)?, stamps, running)
    }

    /// Each file is stamped before it is read, so that no change is missed.
    pub(crate) fn read(file: ConfigFile, mut own_files: Stamps, running: &Imports) -> Result<Self> {
        let mut settings: Settings = file.parse_with_secrets()?;
        let named = settings.profiles.iter().chain(settings.site.files());
        own_files.add(named.map(|path| file.folder().join(path)));
        settings.database = settings.database.relative_to(file.folder());
        if let Some(email) = &settings.email {
            email.check().map_err(|fault| file.fault(&fault.path(), &fault.message))?;
        }

        if settings.token_key.as_ref().is_some_and(|key| key.reveal().len() < SHORTEST_KEY) {
            let advice = format!("give at least {SHORTEST_KEY} random characters");
            return Err(file.fault(&["token_key"], advice));
        }

        // For that long a notice may wait for a contact, or show that its person is in use.
        if settings.retention.notices.0 < UNUSED_FOR {
            return Err(file.fault(&["retention", "notices"], "give at least 30d"));
        }

        let own_profiles = settings.profiles.as_ref().map(|folder| file.folder().join(folder));
        if let Some(folder) = own_profiles.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(
                file.fault(&["profiles"], format_args!("{} is not a folder", folder.display()))
            );
        }
        let name = settings.email.as_ref().map_or("Lasthop", |email| email.from.name());
        let site = settings.site.load(
            &file,
            &Text::ForAll(name.into()),
            &[lasthop_signin::LANGUAGES, LANGUAGES],
        )?;

        let folder = std::path::absolute(file.folder().join("."))?;
        let lists =
            Vec::from_iter(settings.mcp_servers.iter().map(|it| places::resolve(it, &folder)));
        let imported_files = Stamps::of(lists.clone());
        let imports = Imports::read(&lists, &settings.public_url(), running);
        let origins = Origins { path: file.path().to_owned(), own_files, imported_files, imports };
        let unusable = origins.imports.add_to(&mut settings.sources);

        let load = |name| Profile::load(name, own_profiles.as_deref(), site.wording.clone());
        let (mut by_source, mut by_name) = (BTreeMap::new(), BTreeMap::new());
        for (name, source) in &settings.sources {
            let fault =
                |key, message: String| file.fault(&["sources", name.as_str(), key], message);
            if let Some((key, advice)) = source.fault() {
                return Err(fault(key, advice.into()));
            }
            if !by_name.contains_key(&source.profile) {
                let profile = load(&source.profile);
                let profile = profile.map_err(|error| fault("profile", format!("{error:#}")))?;
                by_name.insert(&source.profile, Arc::new(profile));
            }
            by_source.insert(name.clone(), by_name[&source.profile].clone());
        }
        let [direct, own] = ["direct", "lasthop"].map(|name| {
            load(name).map_err(|error| file.fault(&["profiles"], format_args!("{error:#}")))
        });
        let signatures = settings
            .sources
            .iter()
            .filter_map(|(name, it)| Some((name.clone(), it.signature(&site.name)?)))
            .collect();
        let profiles = Profiles {
            by_source,
            direct: direct?,
            own: own?,
            sender: site.name.clone(),
            signatures,
        };
        Ok(Self { settings, profiles, site, unusable, origins, file })
    }

    pub(crate) fn channels(&self) -> Result<Channels> {
        let Settings { email, push, ntfy, sms, commands, network, .. } = &self.settings;
        Ok(Channels::new(lasthop_channels::Settings {
            email: email.as_ref(),
            push: push.as_ref(),
            ntfy: ntfy.as_ref(),
            sms: sms.as_ref(),
            commands,
            public_url: &self.settings.public_url().join("/"),
            network,
            folder: self.file.folder(),
        })?)
    }

    /// Separate from [`Self::load`], so that only the commands that send need to read the DKIM key.
    pub(crate) fn senders(&self) -> Result<Senders> {
        self.channels()?.open().map_err(|fault| self.locate(&fault))
    }

    /// Adds the file and the line of the setting at fault.
    pub(crate) fn locate(&self, fault: &ConfigFault) -> anyhow::Error {
        self.file.fault(&fault.path(), &fault.message)
    }

    /// What relative paths are relative to.
    pub(crate) fn folder(&self) -> Result<PathBuf> {
        Ok(std::path::absolute(self.file.folder().join("."))?)
    }

    pub(crate) async fn open_database(&self) -> Result<Database> {
        let url = &self.settings.database;
        Database::open(url, MIGRATIONS)
            .await
            .with_context(|| format!("database: cannot open {url}"))
    }
}

/// The sample config, with a newly generated `token_key`.
pub(crate) fn sample() -> String {
    let key = Token::generate("key");
    SAMPLE_CONFIG.replace(r#"token_key = """#, &format!(r#"token_key = "{}""#, key.reveal()))
}
