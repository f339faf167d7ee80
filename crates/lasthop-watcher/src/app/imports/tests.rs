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
    (read_after(&paths, &Imports::default()), folder)
}

fn read_after(paths: &[PathBuf], running: &Imports) -> Imports {
    Imports::read(paths, &"http://127.0.0.1:8470".to_owned().try_into().unwrap(), running)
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
fn a_file_that_becomes_faulty_or_empty_keeps_its_servers_and_a_removed_one_does_not() {
    let (mut imports, folder) = read(&[("a.json", br#"{"servers": {"a": {"command": "a"}}}"#)]);
    let paths = [folder.path().join("a.json")];
    for (text, fault) in [("{\n\"servers\": {\"sample-secret", "JSON, at line 2"), ("", "empty")] {
        fs::write(&paths[0], text).unwrap();
        imports = read_after(&paths, &imports);
        let why = imports.unusable.values().next().unwrap();
        assert!(why.contains(fault) && !why.contains("secret"), "{why}");
        assert_eq!(names(&imports), ["a"]);
    }
    assert!(read_after(&paths, &Imports::default()).unusable.is_empty());
    fs::remove_file(&paths[0]).unwrap();
    assert!(read_after(&paths, &imports).sources.is_empty());
}

#[test]
fn entries_with_one_name_are_one_source_only_if_they_reach_the_same_things() {
    let usual = json!({"command": "serve", "args": ["-y", "sample"]});
    let in_folder = json!({"command": "serve", "args": ["."]});
    let with_key = |key| json!({"url": "https://a.example", "headers": {"Key": key}});
    let cases = [
        (usual.clone(), usual.clone(), 0),
        (json!({"command": "other", "disabled": true}), usual.clone(), 0),
        (usual, json!({"command": "serve", "args": ["-y", "sample"], "env": {"DB": "b"}}), 1),
        (in_folder.clone(), in_folder, 1),
        (with_key("a"), with_key("b"), 1),
    ];
    for (first, second, unusable) in cases {
        let [one, other] = [first, second].map(|it| json!({"servers": {"db": it}}).to_string());
        let (imports, _) = read(&[("a/a.json", one.as_bytes()), ("b/b.json", other.as_bytes())]);
        assert_eq!((names(&imports), imports.unusable.len()), (vec!["db"], unusable), "{other}");
    }
}

#[test]
fn the_variables_are_known_that_a_service_would_lack() {
    let text = br#"{"servers": {"a": {"command": "${CARGO}", "args": ["${PATH}", "${UNSET_SAMPLE:-b}"]}}}"#;
    assert_eq!(read(&[("a.json", text)]).0.variables, ["CARGO".to_owned()].into());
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
