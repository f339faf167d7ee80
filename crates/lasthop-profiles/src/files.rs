//! Puts a profile together from three layers: the default profile's files, then the built-in files
//! under the profile's name, then the operator's files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lasthop_serve::{config::ConfigFile, embed};
use lasthop_wording::Wording;
use minijinja::{Environment, syntax::SyntaxConfig};

use crate::rules::Rules;

const BUILT_IN: &[(&str, &str)] = embed!["../profiles/":
    "default/profile.toml", "default/mail.txt", "default/mail.html",
    "direct/profile.toml", "lasthop/profile.toml", "permit/profile.toml",
];

pub struct Files<'a> {
    name: &'a str,
    /// The operator's folder for this profile, if there is one.
    own_folder: Option<PathBuf>,
}

impl<'a> Files<'a> {
    pub fn find(name: &'a str, own_profiles: Option<&Path>) -> Result<Self> {
        let own_folder = own_profiles.map(|folder| folder.join(name)).filter(|own| own.is_dir());
        ensure!(
            own_folder.is_some() || built_in(name, "profile.toml").is_some(),
            "there is no profile `{name}`: use permit, default, or the name of a folder in `profiles`"
        );
        Ok(Self { name, own_folder })
    }

    pub fn add_languages_to(&self, wording: &mut Wording) -> Result<()> {
        if let Some(folder) = &self.own_folder {
            wording.add_folder(folder)?;
        }
        Ok(())
    }

    /// A template is taken whole from the last layer that has it.
    pub fn templates(&self) -> Result<Environment<'static>> {
        let mut templates = Environment::new();
        templates
            .set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        for name in ["mail.txt", "mail.html"] {
            let file = self.layers(name)?.pop().context("the default profile has every file")?;
            templates
                .add_template_owned(name, file.text().to_owned())
                .with_context(|| file.path().display().to_string())?;
        }
        Ok(templates)
    }

    /// A later layer replaces only the keys that it has.
    pub fn rules(&self, wording: &Wording) -> Result<Rules> {
        let mut keys = toml::Table::new();
        for file in self.layers("profile.toml")? {
            check(&file, wording)?;
            keys.extend(file.parse::<toml::Table>()?);
        }
        Ok(keys.try_into()?)
    }

    fn layers(&self, file: &str) -> Result<Vec<ConfigFile>> {
        let own = self.own_folder.as_ref().map(|own| own.join(file)).filter(|path| path.exists());
        let own = own.as_deref().map(ConfigFile::read).transpose()?;
        let layers = [built_in("default", file), built_in(self.name, file), own];
        Ok(layers.into_iter().flatten().collect())
    }
}

fn built_in(profile: &str, file: &str) -> Option<ConfigFile> {
    let (path, text) = BUILT_IN.iter().find(|(path, _)| *path == format!("{profile}/{file}"))?;
    Some(ConfigFile::new(path, *text))
}

/// Checks one file before the layers are merged, so that a fault can name its line.
fn check(file: &ConfigFile, wording: &Wording) -> Result<()> {
    let rules: Rules = file.parse()?;
    let unknown = |message| format!("no language file has a message `{message}`");
    if let Some(message) = rules.otherwise.as_ref().filter(|message| !wording.has(message)) {
        return Err(file.fault(&["otherwise"], unknown(message)));
    }
    for (position, choice) in rules.messages.iter().enumerate() {
        let fault = match (&choice.message, choice.silent) {
            (Some(message), false) if !wording.has(message) => unknown(message),
            (Some(_), true) | (None, false) => "give either `use` or `silent = true`".into(),
            _ => continue,
        };
        return Err(file.fault(&["messages", &position.to_string(), "use"], fault));
    }
    Ok(())
}
