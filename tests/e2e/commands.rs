//! The command lines and the files that operators edit.

use std::fs;

use tempfile::TempDir;

use crate::support::*;

const OFFICE: &str = env!("CARGO_BIN_EXE_permit-office");
const WATCHER: &str = env!("CARGO_BIN_EXE_lasthop");

struct Folder(TempDir);

impl Folder {
    async fn initialised() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for program in [OFFICE, WATCHER] {
            assert!(folder.run(program, "init .").await.succeeded);
        }
        folder
    }

    async fn run(&self, program: &str, line: &str) -> Output {
        run(program, self.0.path(), &Vec::from_iter(line.split(' '))).await
    }

    /// Gives the number of the line that it changed.
    fn edit(&self, file: &str, from: &str, to: &str) -> usize {
        let (path, text) =
            (self.0.path().join(file), fs::read_to_string(self.0.path().join(file)).unwrap());
        fs::write(path, text.replacen(from, to, 1)).unwrap();
        text[..text.find(from).unwrap()].matches('\n').count() + 1
    }
}

#[tokio::test]
async fn what_init_writes_works_from_any_folder_and_is_never_overwritten() {
    let folder = Folder(tempfile::tempdir().unwrap());
    for (program, create) in [
        (OFFICE, "token create sample --role citizen --config town/office.toml"),
        (WATCHER, "--config town/lasthop.toml key create sample"),
    ] {
        assert!(folder.run(program, "init town").await.succeeded);
        assert_mentions(folder.run(program, "init town").await.stderr, "exists already");

        let secret = folder.run(program, create).await.stdout;
        assert_eq!((secret.lines().count(), secret.trim().len()), (1, 51), "{secret}");
    }
    assert!(
        ["office.db", "lasthop.db"].iter().all(|file| folder
            .0
            .path()
            .join("town")
            .join(file)
            .exists())
    );
}

#[tokio::test]
async fn every_key_that_the_samples_comment_out_is_a_real_key() {
    let folder = Folder::initialised().await;
    fs::create_dir(folder.0.path().join("languages")).unwrap();
    fs::write(folder.0.path().join("logo.svg"), "<svg/>").unwrap();
    for file in ["office.toml", "lasthop.toml"].map(|name| folder.0.path().join(name)) {
        let is_key = |line: &str| {
            line.starts_with("# [")
                || (line.starts_with("# ") && line.split(' ').nth(2) == Some("="))
        };
        // A user with no password is what puts [email.oauth] to use.
        let sample =
            fs::read_to_string(&file).unwrap().replace("USER:PASSWORD@HOST/INBOX", "USER@HOST");
        assert!(sample.lines().any(is_key));
        let lines: Vec<_> =
            sample.lines().map(|line| if is_key(line) { &line[2..] } else { line }).collect();
        fs::write(&file, lines.join("\n")).unwrap();
    }
    assert_eq!(folder.run(OFFICE, "parcels list").await.stderr, "");
    assert_eq!(folder.run(WATCHER, "key create sample").await.stderr, "");
}

#[tokio::test]
async fn a_bad_config_or_catalogue_names_the_file_the_line_and_the_key() {
    for (file, from, to, key) in [
        ("office.toml", "listen =", "lisen =", "lisen"),
        ("office.toml", "provider = \"sandbox\"", "provider = \"cash\"", "payments.provider"),
        ("office.toml", "# allow = []", "allow = ['127.0.0.0/99']", "network.allow[0]"),
        (
            "office.toml",
            "# allowed_origins = []",
            "allowed_origins = ['*']",
            "mcp.allowed_origins[0]",
        ),
        ("office.toml", "\"catalogue.toml\"", "\"missing.toml\"", "catalogue"),
        ("catalogue.toml", "Europe/Berlin", "Europe/Riverton", "town.time_zone"),
        ("catalogue.toml", "amount = 250", "amount = -250", "permit_types[0].fees[1].amount"),
        ("catalogue.toml", "[\"IDENTITY\"]", "[\"PASSPORT\"]", "permit_types[2].documents"),
        (
            "catalogue.toml",
            "max_notice_days = 180",
            "max_notice_days = 2",
            "permit_types[1].rules.max_notice_days",
        ),
        ("lasthop.toml", "smtp://127.0.0.1:2525", "127.0.0.1:2525", "email.smtp_url"),
        ("lasthop.toml", "smtp://127.0.0.1:2525", "smtps://user@relay.example", "email.smtp_url"),
        (
            "lasthop.toml",
            "# connections = 8",
            "return_path = '{token}+a@b.example'",
            "email.return_path",
        ),
        ("lasthop.toml", "# connections = 8", "max_per_minute = 0", "email.max_per_minute"),
        ("lasthop.toml", "# logo = \"logo.svg\"", "logo = 'logo.svg'", "site.logo"),
        ("office.toml", "# language = \"de\"", "language = 'it'", "site.language"),
        ("lasthop.toml", "mailto:ops@riverton.example", "ops", "push.contact"),
        ("lasthop.toml", "profile = \"permit\"", "profile = \"permits\"", "sources.office.profile"),
        ("lasthop.toml", "token = \"\"", "tokn = \"\"", "sources.office.tokn"),
        ("lasthop.toml", "token = \"\"", "token = po_unquoted", "token"),
        (
            "lasthop.toml",
            "# refresh_every = \"5m\"",
            "refresh_every = \"0s\"",
            "sources.office.refresh_every",
        ),
    ] {
        let folder = Folder::initialised().await;
        let line = folder.edit(file, from, to);

        let output = match file {
            "lasthop.toml" => folder.run(WATCHER, "key create sample").await,
            _ => folder.run(OFFICE, "parcels list").await,
        };

        assert!(!output.succeeded && output.stdout.is_empty());
        assert_mentions(output.stderr, &format!("{file}, line {line}: {key}: "));
    }
}

#[tokio::test]
async fn a_certificate_or_key_that_cannot_be_read_stops_the_start_and_is_named() {
    for (keys, fault) in [
        ("ca_file = 'missing.pem'", "email.ca_file: cannot read missing.pem"),
        ("ca_file = 'office.toml'", "expected certificates in PEM"),
        ("dkim = { selector = 'a', key_file = 'office.toml' }", "expected an RSA private key"),
    ] {
        let folder = Folder::initialised().await;
        folder.edit("lasthop.toml", "listen = \"127.0.0.1:8470", "listen = \"127.0.0.1:0");
        folder.edit("lasthop.toml", "# connections = 8", keys);
        assert_mentions(folder.run(WATCHER, "serve").await.stderr, fault);
    }
}

#[tokio::test]
async fn fees_and_checklists_follow_the_catalogue() {
    let mut office = Office::start().await;
    let catalogue = permit_office::SAMPLE_CATALOGUE.replace("amount = 0.50", "amount = 0.07");
    let catalogue =
        catalogue.replace("\"IDENTITY\", \"SITE_PLAN\", \"INSURANCE\"", "\"NOISE_PLAN\"");
    fs::write(
        office.folder.path().join("catalogue.toml"),
        catalogue.replace("amount = 120", "amount = 19.99"),
    )
    .unwrap();
    office.restart().await;
    let assistant = office.assistant().await;

    assistant.file(&assistant.apply().await, &["NOISE_PLAN"]).await;

    assert_eq!(assistant.succeed("get_fee_schedule", json!({})).await["total_eur"], 283.99);
}

#[tokio::test]
async fn both_services_end_well_on_sigterm_even_with_a_client_connected() {
    let mut office = Office::start_with(Mode::Process, "").await;
    let mut watcher = Watcher::beside(&office, Mode::Process).await;
    let _connected = office.connect(Host::default(), Era::Legacy, &office.citizen).await;

    assert!(office.terminate().await && watcher.terminate().await);
}

#[cfg(unix)]
#[tokio::test]
async fn only_their_owner_can_read_configs_and_databases() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::initialised().await;
    assert!(folder.run(WATCHER, "key create host").await.succeeded);

    for file in ["lasthop.toml", "office.toml", "lasthop.db"] {
        let mode = fs::metadata(folder.0.path().join(file)).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600, "{file}");
    }
}
