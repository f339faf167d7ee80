//! Has the system start the watcher when the person logs in: systemd, or launchd on macOS.

use std::{
    env,
    fs::File,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use crate::app::places::Places;

const UNIT: &str = include_str!("../../../samples/lasthop.service");
const AGENT: &str = include_str!("../../../samples/lasthop.plist");
const IS_MACOS: bool = cfg!(target_os = "macos");

pub struct UserService<'a> {
    pub program: &'a Path,
    pub config: &'a Path,
    /// A service gets a bare `PATH`, without the folders that `npx` and `uvx` are in.
    pub search_path: String,
}

impl<'a> UserService<'a> {
    pub fn new(program: &'a Path, config: &'a Path) -> Self {
        Self { program, config, search_path: env::var("PATH").unwrap_or_default() }
    }

    pub fn file(places: &Places) -> PathBuf {
        match IS_MACOS {
            true => places.home.join("Library/LaunchAgents/lasthop.plist"),
            false => places.settings.join("systemd/user/lasthop.service"),
        }
    }

    pub fn text(&self) -> String {
        if IS_MACOS { self.agent() } else { self.unit() }
    }

    pub fn how_to_set(variable: &str, places: &Places) -> String {
        if cfg!(target_os = "macos") {
            return format!("Run `launchctl setenv {variable} VALUE`, and then this again.");
        }
        let file = places.config().with_file_name("environment");
        format!("Put {variable}=VALUE in {}, and run this again.", file.display())
    }

    pub fn how_to_read_the_log(&self) -> String {
        if IS_MACOS {
            self.log().display().to_string()
        } else {
            "journalctl --user -u lasthop".into()
        }
    }

    /// Also one that is running, since its program may be new.
    pub fn start(file: &Path) -> Result<()> {
        #[cfg(target_os = "macos")]
        {
            let domain = format!("gui/{}", rustix::process::getuid().as_raw());
            drop(run("launchctl", &["bootout", &format!("{domain}/lasthop")]));
            run("launchctl", &["bootstrap", &domain, &file.display().to_string()])
        }
        #[cfg(not(target_os = "macos"))]
        {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            run("systemctl", &["--user", "daemon-reload"])?;
            run("systemctl", &["--user", "enable", &name])?;
            run("systemctl", &["--user", "restart", "--no-block", &name])
        }
    }

    /// For a machine with no service manager, such as a container.
    pub fn start_by_itself(&self) -> Result<u32> {
        let mut command = Command::new(self.program);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let log = File::options().append(true).create(true).open(self.log())?;
        command.arg("serve").arg("--config").arg(self.config);
        Ok(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn()?.id())
    }

    pub fn log(&self) -> PathBuf {
        self.config.with_file_name("lasthop.log")
    }

    fn unit(&self) -> String {
        let quoted = |text: &str| {
            format!(
                "\"{}\"",
                text.replace('\\', r"\\")
                    .replace('"', "\\\"")
                    .replace('%', "%%")
                    .replace('\n', r"\n")
            )
        };
        let [program, config] =
            [self.program, self.config].map(|it| quoted(&it.display().to_string()));
        let (config, path) =
            (config.replace('$', "$$"), quoted(&format!("PATH={}", self.search_path)));
        let lines =
            UNIT.lines().filter(|line| !line.starts_with("Documentation=")).map(|line| match line
                .starts_with("ExecStart=")
            {
                true => {
                    format!("ExecStart={program} serve --config {config}\nEnvironment={path}\n")
                }
                false => format!("{line}\n"),
            });
        lines.collect()
    }

    fn agent(&self) -> String {
        let paths = [self.program, self.config, &self.log()].map(|it| it.display().to_string());
        let values = paths.iter().chain([&self.search_path]);
        let escaped = values.map(|it| it.replace('&', "&amp;").replace('<', "&lt;"));
        AGENT
            .split("{}")
            .zip(escaped.chain([String::new()]))
            .map(|(part, value)| part.to_owned() + &value)
            .collect()
    }
}

fn run(program: &str, arguments: &[&str]) -> Result<()> {
    let output = Command::new(program)
        .args(arguments)
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{program} said: {}", said.trim());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_one_word_whatever_it_holds() {
        let (program, config) = (Path::new("/a b/lasthop"), Path::new("/100% \"$x\" & <y>/c.toml"));
        let service = UserService { program, config, search_path: "/n p/bin".into() };

        let start = r#"ExecStart="/a b/lasthop" serve --config "/100%% \"$$x\" & <y>/c.toml""#;
        assert!(service.unit().contains(&format!("{start}\nEnvironment=\"PATH=/n p/bin\"\n")));
        let agent = service.agent();
        assert!(agent.contains(r#"<string>/100% "$x" &amp; &lt;y>/c.toml</string>"#));
        assert!(
            agent.contains("<key>PATH</key><string>/n p/bin</string>")
                && agent.ends_with("</plist>\n")
        );
    }
}
