use std::{collections::BTreeMap, env, fs, path::PathBuf};

use serde_json::json;
use tempfile::TempDir;

use super::Imports;
use crate::watching::SourceConfig;

fn read(files: &[(&str, &[u8])]) -> (Imports, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let paths = Vec::from_iter(files.iter().map(|(name, _)| folder.path().join(name)));
    for (path, (_, content)) in paths.iter().zip(files) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    (Imports::read(&paths, &"http://127.0.0.1:8470".to_owned().try_into().unwrap()), folder)
}

fn names(imports: &Imports) -> Vec<&str> {
    imports.sources.keys().map(|name| name.as_str()).collect()
}

#[test]
fn a_file_of_vs_code_is_read_with_its_comments_and_variables() {
    let text = r#"{ // mine
        "servers": { "My Files": { "command": "./serve", "args": ["${workspaceFolder}${/}a", 8, "${UNSET_SAMPLE:-b}"],
            "env": { "P": "${env:PATH}", "N": null }, "envFile": "${workspaceFolder}/.env", }, },
    }"#;
    let (imports, folder) =
        read(&[(".env", b"KEY='a b'\n"), (".vscode/mcp.json", text.as_bytes())]);

    let (source, root) = (&imports.sources["My-Files"], folder.path());
    assert_eq!(source.command, Some(root.join("serve")));
    assert_eq!(source.args, [&format!("{}/a", root.display()), "8", "b"]);
    let env = [("KEY".into(), "a b".into()), ("P".into(), env::var("PATH").unwrap())];
    assert_eq!((&source.env, source.cwd.as_deref()), (&env.into(), Some(root)));
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let text = "{\r\n\"mcpServers\": {\"a\": {\"url\": \"https://a.example/mcp\"}}}\r\n";
    let wide = [0xff, 0xfe].into_iter().chain(text.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [format!("\u{feff}{text}").into_bytes(), wide.collect()] {
        assert_eq!(names(&read(&[("a.json", &bytes)]).0), ["a"]);
    }
}

#[test]
fn the_projects_of_claude_code_count_and_run_in_their_folders() {
    let project =
        json!({"mcpServers": {"git": {"command": "uvx"}, "docs": {"url": "https://b.example"}}});
    let text = json!({"mcpServers": {"docs": {"url": "https://a.example"}}, "projects": {"/srv/app": project}});
    let (imports, _) = read(&[(".claude.json", text.to_string().as_bytes())]);

    assert_eq!(imports.sources["git"].cwd, Some(PathBuf::from("/srv/app")));
    assert_eq!(imports.sources["docs"].url.as_ref().unwrap().0.as_str(), "https://a.example/");
    let (name, why) = imports.unusable.first_key_value().unwrap();
    assert!(name.starts_with("docs in ") && why.contains("earlier entry"));
}

#[test]
fn our_own_entry_is_passed_over_and_others_are_named_without_their_secrets() {
    let text = json!({"mcpServers": {
        "by-path": {"command": "/usr/bin/lasthop", "args": ["--config", "a", "mcp"]},
        "by-uvx": {"command": "uvx", "args": ["lasthop@1", "mcp"]},
        "by-url": {"url": "http://127.0.0.1:8470/mcp"},
        "repository": {"command": "uvx", "args": ["mcp-server-git", "/srv/lasthop"]},
        "asks": {"url": "https://a.example", "headers": {"A": "sample-secret ${input:key}"}},
        "broken": {"url": "https://a.example", "headers": {"A": "sample-secret\nb"}},
        "off": {"command": "a", "disabled": true},
        "socket": {"type": "ws", "url": "wss://a.example/sample-secret"},
        "typo": {"command": "a", "args": "sample-secret"},
        "unset": {"command": "a", "env": {"A": "sample-secret${UNSET_SAMPLE}"}},
    }});
    let (imports, _) = read(&[("a.json", text.to_string().as_bytes())]);

    assert_eq!(names(&imports), ["repository"]);
    let unusable = Vec::from_iter(imports.unusable.keys());
    assert_eq!(unusable, ["asks", "broken", "off", "socket", "typo", "unset"]);
    assert!(imports.unusable["unset"].contains("needs $UNSET_SAMPLE"));
    assert!(imports.unusable.values().all(|why| !why.contains("sample-secret")));
}

#[test]
fn a_file_that_is_cut_short_is_a_fault_and_an_empty_one_is_not() {
    let (imports, _) = read(&[("a.json", b"{\n\"mcpServers\": {\"sample-secret"), ("b.json", b"")]);
    let [fault] = &imports.faults[..] else { panic!("{:?}", imports.faults) };
    assert!(
        fault.contains("a.json: it is not JSON, at line 2") && !fault.contains("secret"),
        "{fault}"
    );
}

#[test]
fn a_table_adds_to_its_entry_or_takes_its_place() {
    let entry = json!({"command": "serve"});
    let text = json!({"mcpServers": {"added": entry, "replaced": entry}});
    let (imports, _) = read(&[("a.json", text.to_string().as_bytes())]);
    let tables =
        json!({"added": {"brake": false}, "replaced": {"url": "https://a.example"}, "gone": {}});
    let mut tables: BTreeMap<_, SourceConfig> = serde_json::from_value(tables).unwrap();

    let unusable = imports.add_to(&mut tables);

    assert!(tables["added"].is_a_command() && !tables["added"].brake);
    assert!(!tables["replaced"].is_a_command());
    assert_eq!((tables.len(), Vec::from_iter(unusable.into_keys())), (2, vec!["gone".into()]));
}
