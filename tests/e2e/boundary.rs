//! No address above the boundary, and no permit rule below it: neither side can even link to the other.

use std::{collections::BTreeSet, path::Path};

use crate::support::*;

const KNOWS_ADDRESSES: [&str; 3] = ["lasthop-channels", "lasthop-watcher", "lettre"];

async fn workspace() -> Vec<Value> {
    let arguments = ["metadata", "--format-version=1", "--no-deps", "--offline"];
    let output = run(env!("CARGO"), Path::new(env!("CARGO_MANIFEST_DIR")), &arguments).await;
    serde_json::from_value(
        serde_json::from_str::<Value>(&output.stdout).unwrap()["packages"].take(),
    )
    .unwrap()
}

/// Through dependencies of every kind, those of tests and build scripts too.
fn reach(workspace: &[Value], from: &str) -> BTreeSet<String> {
    let package = workspace.iter().filter(|package| package["name"] == from);
    let direct = package
        .flat_map(|package| package["dependencies"].as_array().unwrap())
        .map(|one| text(&one["name"]));
    direct.flat_map(|name| reach(workspace, &name)).chain([from.to_owned()]).collect()
}

#[tokio::test]
async fn only_the_package_with_the_binaries_reaches_both_sides() {
    let workspace = workspace().await;
    let reaches_both = |name: &String| {
        let reached = reach(&workspace, name);
        reached.iter().any(|name| name.starts_with("permit-"))
            && KNOWS_ADDRESSES.iter().any(|&name| reached.contains(name))
    };

    let crossing: Vec<_> =
        workspace.iter().map(|package| text(&package["name"])).filter(reaches_both).collect();

    assert_eq!(crossing, ["lasthop"]);
}

#[tokio::test]
async fn the_watcher_alone_is_built_without_the_office() {
    let offices_crates = async |features: &[&str]| {
        let tree = ["tree", "--offline", "--edges=normal", "--prefix=none", "--package=lasthop"];
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        let output = run(env!("CARGO"), folder, &[&tree, features].concat()).await;
        assert_mentions(&output.stdout, "lasthop-watcher");
        output.stdout.lines().filter(|line| line.starts_with("permit-")).count()
    };

    assert_eq!(offices_crates(&["--no-default-features"]).await, 0);
    assert_ne!(offices_crates(&[]).await, 0);
}

#[tokio::test]
async fn the_rules_and_the_wire_types_can_do_no_io() {
    let workspace = workspace().await;
    let io = |name| {
        Vec::from_iter(
            ["tokio", "rusqlite", "sqlx", "reqwest"]
                .into_iter()
                .filter(|&io| reach(&workspace, name).contains(io)),
        )
    };
    assert_eq!(io("permit-office").len(), 4);
    assert_eq!([io("permit-rules"), io("lasthop-wire")], [[""; 0]; 2]);
}
