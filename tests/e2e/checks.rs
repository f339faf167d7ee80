//! `check`, `send-test`, and secrets that are kept outside the config.

use std::fs;

use crate::support::*;

/// Whether it passed, and each finding as `result subject: detail advice`.
async fn check(service: &Service) -> (bool, String) {
    let output = service.cli(&["check", "--json"]).await;
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    let line = |it: &Value| {
        format!(
            "{} {}: {} {}\n",
            text(&it["result"]),
            text(&it["subject"]),
            text(&it["detail"]),
            it["advice"]
        )
    };
    (output.succeeded, report["findings"].as_array().unwrap().iter().map(line).collect())
}

async fn assert_fails(service: &Service, parts: &[&str]) {
    let (passed, found) = check(service).await;
    assert!(!passed, "{found}");
    parts.iter().for_each(|part| assert_mentions(&found, part));
}

#[tokio::test]
async fn a_new_pair_passes_with_its_callback_tried_and_nothing_sent_or_left_behind() {
    let office = Office::start().await;
    let watcher = Watcher::beside(&office, Mode::InProcess).await;

    let (passed, found) = check(&watcher).await;

    assert!(passed, "{found}");
    for part in [
        "ok database",
        "ok templates",
        "ok smtp: the relay takes us",
        "ok sources.source: it offers the events [permit.decision]",
        "ok sources.source callback: the source reaches",
        "warning bounces",
        "warning public_url",
        "warning network.allow",
    ] {
        assert_mentions(&found, part);
    }
    assert_eq!(watcher.relay.recipients_tried(), 0);
    assert!(!office.stores("hooks/source").await);
}

#[tokio::test]
async fn a_callback_that_the_source_cannot_reach_or_may_not_call_fails() {
    let mut office = Office::start().await;
    let watcher = Watcher::beside(&office, Mode::InProcess).await;
    let [own, dead] =
        [watcher.address, spare_address()].map(|at| format!("public_url = 'http://{at}'"));

    watcher.edit_config(&own, &dead);
    assert_fails(
        &watcher,
        &["failed sources.source callback", "did not echo", "must reach public_url"],
    )
    .await;

    watcher.edit_config(&dead, &own);
    watcher.edit_config(&office.watcher, &office.citizen);
    assert_fails(&watcher, &["failed sources.source callback", "may not follow"]).await;

    watcher.edit_config(&office.citizen, &office.watcher);
    office.reconfigure("['127.0.0.0/8']", "[]").await;
    assert_fails(&watcher, &["failed sources.source callback", "delivery.url"]).await;
}

#[tokio::test]
async fn every_fault_is_found_in_one_run_with_the_way_to_mend_it() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.relay.require_password("right").await;
    let profile = watcher.folder.path().join("own/direct");
    fs::create_dir_all(&profile).unwrap();
    fs::write(profile.join("mail.txt"), "{{ heading | shout }}").unwrap();
    watcher.edit_config("smtp://", "smtp://user:wrong@");
    watcher.edit_config("email = {", "profiles = 'own'\nemail = {");

    let faults = [
        "failed templates",
        "shout",
        "failed smtp: the relay refused the login: 535",
        "email.smtp_url",
        "failed sources.source",
    ];
    assert_fails(&watcher, &faults).await;

    watcher.edit_config("push.contact", "push.contakt");
    assert_fails(&watcher, &["failed config", "contakt"]).await;
}

#[tokio::test]
async fn the_office_warns_of_the_sandbox_only_on_a_public_address() {
    let office = Office::start().await;
    let (passed, found) = check(&office).await;
    assert!(
        passed && found.contains("ok register") && !found.contains("payments.provider"),
        "{found}"
    );

    office.edit_config("listen = '127.0.0.1", "listen = '0.0.0.0");
    assert_mentions(
        check(&office).await.1,
        "warning payments.provider: the sandbox is on a public address",
    );

    let issuer = format!(
        "sign_in.citizens = {{ issuer = 'http://{}', client_id = 'office' }}",
        spare_address()
    );
    office.edit_config("payments.provider", &format!("{issuer}\npayments.provider"));
    assert_fails(&office, &["failed sign_in.citizens"]).await;
}

#[tokio::test]
async fn send_test_sends_one_real_mail_or_gives_the_relays_answer() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.stop().await;

    assert!(watcher.cli(&["send-test", "sample.operator@example.org"]).await.succeeded);

    let [mail] = watcher.relay.expect().await;
    assert_eq!(
        [&*mail.to, &mail.subject],
        ["sample.operator@example.org", "Test message from Riverton Permits"]
    );
    watcher.relay.refuse_recipients(554, "5.7.1 Relay access denied");
    assert_mentions(watcher.cli(&["send-test", ADDRESS]).await.stderr, "Relay access denied");
}

#[tokio::test]
async fn a_secret_comes_from_a_file_the_environment_or_a_credential() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.relay.require_password("right").await;
    let (folder, url) =
        (watcher.folder.path(), format!("smtp://user:right@{}", watcher.relay.address));
    fs::write(folder.join("relay"), format!("\u{feff}{url}\r\n")).unwrap();
    fs::write(folder.join("empty"), "\n").unwrap();
    let mut written = format!("'smtp://{}'", watcher.relay.address);

    for (way, fault) in [
        ("{ file = 'relay' }", ""),
        ("{ env = 'SAMPLE_RELAY' }", ""),
        ("{ credential = 'relay' }", ""),
        ("{ file = 'nowhere' }", "line 4: email.smtp_url: cannot read"),
        ("{ env = 'SAMPLE_UNSET' }", "email.smtp_url: cannot read $SAMPLE_UNSET"),
        ("{ file = 'empty' }", "email.smtp_url: empty is empty"),
    ] {
        watcher.edit_config(&std::mem::replace(&mut written, way.into()), way);
        let mut sending = watcher.command(&["send-test", ADDRESS]);
        let output = sending
            .env("SAMPLE_RELAY", &url)
            .env("CREDENTIALS_DIRECTORY", folder)
            .output()
            .await
            .unwrap();
        assert_eq!(output.status.success(), fault.is_empty(), "{way}: {output:?}");
        assert_mentions(String::from_utf8_lossy(&output.stderr), fault);
    }
    watcher.relay.expect::<3>().await;
}

#[tokio::test]
async fn the_office_notices_a_name_that_its_watcher_does_not_know_and_a_mistyped_database() {
    let Town { office, watcher: _running, .. } = Town::start().await;
    assert!(check(&office).await.0);

    office.edit_config("source = 'source'", "source = 'other'");
    office.edit_config(&office.database, "sqlite://typo.db");

    assert_fails(&office, &["failed handoff.source", "warning database: there was no"]).await;
}
