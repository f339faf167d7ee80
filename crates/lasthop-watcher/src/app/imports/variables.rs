//! `${NAME}` and `${NAME:-default}`, and the variables of VS Code and Cursor.

use std::{
    env,
    path::{MAIN_SEPARATOR_STR, Path},
    sync::LazyLock,
};

use regex::Regex;

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{(?:([a-z]+):)?([A-Za-z0-9_/][A-Za-z0-9_.-]*?)(?::-([^}]*))?\}")
        .expect("it is valid")
});

/// Those that `text` names and this process has, but for the ones that a user's service has too.
pub fn set_in(text: &str) -> impl Iterator<Item = String> {
    let names = VARIABLE.captures_iter(text).map(|found| found[2].to_owned());
    names.filter(|name| env::var_os(name).is_some() && !["HOME", "PATH", "USER"].contains(&&**name))
}

pub fn expand(text: &str, workspace: &Path) -> Result<String, String> {
    let (mut expanded, mut end) = (String::new(), 0);
    for found in VARIABLE.captures_iter(text) {
        let (whole, name) = (found.get_match(), &found[2]);
        let path = |path: &Path| Some(path.display().to_string());
        let value = match (found.get(1).map(|it| it.as_str()), name) {
            (None, "workspaceFolder") => path(workspace),
            (None, "workspaceFolderBasename") => {
                workspace.file_name().and_then(|it| path(it.as_ref()))
            }
            (None, "userHome") => env::home_dir().and_then(|it| path(&it)),
            (None, "pathSeparator" | "/") => Some(MAIN_SEPARATOR_STR.into()),
            (None | Some("env"), _) => env::var(name).ok(),
            (Some(kind), _) => {
                return Err(format!("needs ${{{kind}:{name}}}, which only its editor knows"));
            }
        };
        let value = match found.get(3) {
            Some(default) => value.filter(|it| !it.is_empty()).unwrap_or(default.as_str().into()),
            None => {
                value.ok_or(format!("needs ${name}, which is not in the watcher's environment"))?
            }
        };
        expanded.extend([&text[end..whole.start()], &value]);
        end = whole.end();
    }
    Ok(expanded + &text[end..])
}
