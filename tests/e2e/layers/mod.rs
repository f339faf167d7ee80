//! The shape of the code, as docs/architecture.md describes it.

mod source;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
    sync::LazyLock,
};

use source::Source;

/// Each layer imports only those before it.
const LAYERS: [(&str, &str); 2] = [
    ("lasthop-watcher", "model store ledger watching people workers operating web mcp cli app"),
    (
        "permit-office",
        "model store cases identity payments intake feed desk operating web mcp cli app",
    ),
];
const MOST_AT_THE_TOP: usize = 13;
const MOST_FILES_WITH_METHODS: usize = 4;
const NONE: [&str; 0] = [];

static CRATES: LazyLock<BTreeMap<String, Vec<Source>>> = LazyLock::new(|| {
    let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap();
    let read = |folder: fs::DirEntry| {
        (
            folder.file_name().into_string().unwrap(),
            source::read_all(&folder.path().join("src"), &[]),
        )
    };
    folders.map(Result::unwrap).filter(|it| it.path().is_dir()).map(read).collect()
});

/// What `find` finds in each crate, after the crate's name.
fn in_every_crate(find: fn(&[Source]) -> Vec<String>) -> Vec<String> {
    let found = CRATES
        .iter()
        .flat_map(|(name, sources)| find(sources).into_iter().map(move |it| (name, it)));
    found.map(|(name, found)| format!("{name}: {found}")).collect()
}

/// The files of both services that `offend`.
fn in_the_services(offends: impl Fn(&str, &Source) -> bool) -> Vec<String> {
    let files = LAYERS.iter().flat_map(|(name, _)| CRATES[*name].iter().map(move |it| (name, it)));
    let offending =
        files.filter(|(_, it)| it.module.first().is_some_and(|layer| offends(layer, it)));
    offending.map(|(name, source)| format!("{name}: {}", source.name())).collect()
}

/// The imports that lie on a circle, between the files and folders of any one folder.
fn circles(sources: &[Source]) -> Vec<String> {
    let mut imports = BTreeSet::new();
    for Source { module, imports: paths, .. } in sources {
        for path in paths {
            let depth = module.iter().zip(path).take_while(|(one, other)| one == other).count();
            if let (Some(from), Some(to)) = (module.get(..=depth), path.get(..=depth)) {
                imports.insert((from.join("::"), to.join("::")));
            }
        }
    }
    // Peel off the imports that nothing leads to or that lead nowhere, until only circles are left.
    loop {
        let before = imports.clone();
        imports.retain(|(from, to)| {
            before.iter().any(|it| it.1 == *from) && before.iter().any(|it| it.0 == *to)
        });
        if imports == before {
            return imports.iter().map(|(from, to)| format!("{from} imports {to}")).collect();
        }
    }
}

/// An import by way of `lib.rs` would hide a circle.
fn imports_from_the_root(sources: &[Source]) -> Vec<String> {
    let is_hidden =
        |path: &Vec<String>| !sources.iter().any(|it| it.module.first() == path.first());
    let hides = |it: &&Source| !it.module.is_empty() && it.imports.iter().any(is_hidden);
    sources.iter().filter(hides).map(|it| format!("{} imports from lib.rs", it.name())).collect()
}

fn scattered_types(sources: &[Source]) -> Vec<String> {
    let is_scattered = |name: &&String| {
        let files = sources.iter().filter(|it| it.extended_types.contains(*name));
        // Several files may each define a type of that name, and only one of those is meant elsewhere.
        let (defining, others): (Vec<_>, Vec<_>) = files.partition(|it| it.types.contains(*name));
        defining.len().min(1) + others.len() > MOST_FILES_WITH_METHODS
    };
    let names = BTreeSet::from_iter(sources.iter().flat_map(|it| &it.extended_types));
    names.into_iter().filter(is_scattered).cloned().collect()
}

#[test]
fn the_top_of_each_crate_has_about_ten_parts() {
    let too_many = |sources: &[Source]| {
        let parts = BTreeSet::from_iter(sources.iter().filter_map(|it| it.module.first())).len();
        Vec::from_iter((parts > MOST_AT_THE_TOP).then(|| format!("{parts} parts")))
    };
    assert_eq!(in_every_crate(too_many), NONE);
}

#[test]
fn imports_go_one_way_in_every_folder_of_every_crate() {
    assert_eq!(in_every_crate(circles), NONE);
    assert_eq!(in_every_crate(imports_from_the_root), NONE);
}

#[test]
fn each_layer_of_a_service_imports_only_those_before_it() {
    for (name, layers) in LAYERS {
        let rank = |layer: &String| layers.split(' ').position(|it| it == layer).expect(layer);
        for source in CRATES[name].iter().filter(|it| !it.module.is_empty()) {
            let own = rank(&source.module[0]);
            let upwards = source.imports.iter().find(|path| rank(&path[0]) > own);
            assert_eq!(upwards, None, "{name}: {}", source.name());
        }
    }
}

#[test]
fn no_type_has_its_methods_in_more_than_four_files() {
    assert_eq!(in_every_crate(scattered_types), NONE);
}

#[test]
fn all_sql_is_in_store_and_leaves_the_queues_tables_alone() {
    let has_sql = |source: &Source| source.identifiers.contains("sql");
    let is_on = |source: &Source, table: &str| {
        ["FROM", "JOIN", "INTO", "UPDATE"]
            .iter()
            .any(|it| source.text.contains(&format!("{it} {table}")))
    };
    let trespasses = |it: &Source| ["jobs", "paces", "upkeep"].iter().any(|table| is_on(it, table));

    assert_eq!(in_the_services(|layer, it| layer != "store" && has_sql(it)), NONE);
    assert_eq!(in_the_services(|_, it| trespasses(it)), NONE);
    assert!(!in_the_services(|_, it| has_sql(it) && is_on(it, "notices")).is_empty());
}

#[test]
fn the_model_does_no_io_and_the_ledger_and_the_cases_only_in_a_given_transaction() {
    let offends = |layer: &str, source: &Source| {
        let forbidden: &[&str] = match layer {
            "model" => &["async", "Clock", "Reader", "Transaction", "fs", "reqwest"],
            "ledger" | "cases" => &["commit", "fs", "reqwest"],
            _ => &[],
        };
        forbidden.iter().any(|&name| source.identifiers.contains(name))
    };
    assert_eq!(in_the_services(offends), NONE);
}

#[test]
fn one_statement_inserts_a_notice() {
    let inserts = |source: &Source| source.text.matches("INSERT INTO notices").count();
    assert_eq!(CRATES["lasthop-watcher"].iter().map(inserts).sum::<usize>(), 1);
}

#[test]
fn these_checks_find_what_they_look_for() {
    let file =
        |module: &str, text| Source::parse(module.split('/').map(String::from).collect(), text);
    let sources = [
        file("a/one", "use super::{three, two::{self, Two}}; impl Big {}"),
        file("a/two", "fn f(_: impl Big) { crate::a::one::g() } #[a] impl<T: Send> Big<T> {}"),
        file("a/three", "use crate::Big; impl Big {} impl Send for Small {}"),
        file("big", "pub struct Big; impl Big {}"),
        file("b", "mod tests { use super::super::a; } impl Big {} pub struct Small; impl Small {}"),
    ];

    assert_eq!(circles(&sources), ["a::one imports a::two", "a::two imports a::one"]);
    assert_eq!(imports_from_the_root(&sources), ["a::three imports from lib.rs"]);
    assert_eq!(scattered_types(&sources), ["Big"]);
    assert_eq!(scattered_types(&sources[1..]), NONE);
}
