use std::fs;

use jiff::tz::TimeZone;
use lasthop_serve::embed;
use lasthop_wire::events::Object;
use lasthop_wording::Wording;
use serde_json::{Value, json};

use crate::{
    news::{Links, News},
    profile::Profile,
};

/// The built-in profiles' words share these files with the watcher's pages.
const LANGUAGES: &[(&str, &str)] =
    embed!["../../lasthop-watcher/languages/": "en.ftl", "de.ftl", "es.ftl", "fr.ftl"];

fn decision(changes: Value) -> Object {
    let mut data = json!({
        "reference": "RIV-2027-00001", "revision": 5, "permit": "Festival", "place": "Riverside Meadow",
        "starts_at": "2027-06-12T14:00:00+02:00", "ends_at": "2027-06-12T22:00:00+02:00",
        "status_url": "https://riverton.example/applications/app_1",
    });
    data.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    serde_json::from_value(data).unwrap()
}

fn news(data: &Object) -> News<'_> {
    News { sender: "Riverton Permits", ..News::of("permit.decision", data) }
}

fn links() -> Links {
    let page = |name| Some(format!("https://notify.riverton.example/{name}/sample"));
    Links {
        main: None,
        answer: None,
        seen: page("notice"),
        manage: page("manage"),
        unsubscribe: page("unsubscribe"),
    }
}

fn load(name: &str, folder: Option<&std::path::Path>) -> anyhow::Result<Profile> {
    Profile::load(name, folder, Wording::of(LANGUAGES)?)
}

fn permit() -> Profile {
    load("permit", None).unwrap()
}

fn as_read(profile: &Profile, news: &News) -> String {
    let letter = profile.render(news, links());
    let (text, _) = profile.mail_bodies(&letter).unwrap();
    let push = profile.render_brief(news);
    format!("Subject: {}\nPush: {} / {}\n\n{text}", letter.subject, push.heading, push.text)
}

fn own_profile(name: &str, files: &[(&str, &str)]) -> anyhow::Result<Profile> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join(name)).unwrap();
    for (file, text) in files {
        fs::write(folder.path().join(name).join(file), text).unwrap();
    }
    load(name, Some(folder.path()))
}

#[test]
fn each_decision_says_what_why_and_what_next() {
    let deadline = "2027-03-01T23:59:59+01:00";
    for (name, changes) in [
        (
            "approved",
            json!({"status": "Approved", "decision": "APPROVED", "detail": "Music ends at 22:00."}),
        ),
        (
            "denied",
            json!({"status": "Denied", "decision": "DENIED", "detail": "Birds nest there.", "appeal_by": deadline}),
        ),
        (
            "more_info",
            json!({
                "status": "ChecklistIssued", "decision": "MORE_INFO", "detail": "The plan shows no exits.",
                "needs": ["SITE_PLAN", "INSURANCE"], "needs_titles": ["Site plan", "Insurance"], "respond_by": deadline,
            }),
        ),
    ] {
        insta::assert_snapshot!(name, as_read(&permit(), &news(&decision(changes))));
    }
}

#[test]
fn a_closed_application_never_reads_as_approved() {
    for status in ["Revoked", "Withdrawn", "Expired", "SomethingNew"] {
        let data = decision(json!({"status": status, "decision": "APPROVED"}));
        let letter = permit().render(&news(&data), Links::default());
        assert!(!as_read(&permit(), &news(&data)).to_lowercase().contains("approved"), "{status}");
        assert!(
            letter.subject.contains("RIV-2027-00001")
                && permit().render_brief(&news(&data)).text.contains("RIV-2027-00001"),
            "{status}"
        );
    }
}

#[test]
fn an_event_with_hardly_any_fields_still_gives_the_outcome_and_the_reference() {
    let data = serde_json::from_value(json!({"status": "Approved", "reference": "R-1"})).unwrap();
    let mail = as_read(&permit(), &news(&data));
    assert!(mail.starts_with("Subject: Approved: your permit application R-1\n"), "{mail}");
    assert!(!mail.contains('{'), "{mail}");
}

#[test]
fn the_default_profile_shows_the_name_and_the_plain_fields() {
    let data = json!({"build_id": 42, "result": "failed", "at": "2027-01-05T09:30:00Z", "log": {"tail": "private"}});
    let data = serde_json::from_value(data).unwrap();
    let profile = load("default", None).unwrap();
    insta::assert_snapshot!(
        "default",
        as_read(&profile, &News { event: "build.finished", ..news(&data) })
    );
}

#[test]
fn an_events_text_stays_text_and_only_a_web_link_is_linked() {
    let text = "<script>alert(1)</script> {{ 7 * 7 }} { $reference }";
    let data = decision(
        json!({"status": "Denied", "detail": text, "place": text, "status_url": "javascript:alert(1)"}),
    );
    let (plain, html) =
        permit().mail_bodies(&permit().render(&news(&data), Links::default())).unwrap();
    assert_eq!(plain.matches(text).count(), 3);
    assert_eq!(html.matches("&lt;script&gt;").count(), 3);
    assert!(!html.contains("<script") && !html.contains("javascript"));
    assert!(!html.contains("href"));
}

#[test]
fn a_time_on_another_clock_than_the_sources_names_its_zone() {
    let data = decision(json!({"status": "Approved"}));
    let in_zone =
        |name| as_read(&permit(), &News { time_zone: TimeZone::get(name).ok(), ..news(&data) });
    assert!(in_zone("Europe/London").contains("Starts: Saturday, 12 June 2027, 13:00 BST\n"));
    assert!(in_zone("Europe/Berlin").contains("Starts: Saturday, 12 June 2027, 14:00\n"));
}

#[test]
fn an_operators_file_replaces_only_what_it_has() {
    let saved_on_windows =
        "\u{feff}permit-approved =\r\n    .subject = Good news about { $reference }\r\n";
    let profile = own_profile("permit", &[("en.ftl", saved_on_windows)]).unwrap();
    let subject =
        |status| profile.render(&news(&decision(json!({"status": status}))), links()).subject;
    assert_eq!(subject("Approved"), "Good news about RIV-2027-00001");
    assert_eq!(subject("Denied"), "Denied: your permit application RIV-2027-00001");
}

#[test]
fn replacing_one_part_of_a_message_keeps_its_other_parts() {
    let own = "permit =\n    .footer = Kind regards\npermit-approved =\n    .next = Have fun.\n";
    let data = decision(json!({"status": "Approved"}));
    let [built_in, changed] = [permit(), own_profile("permit", &[("en.ftl", own)]).unwrap()]
        .map(|profile| as_read(&profile, &news(&data)));

    let differences = built_in.lines().zip(changed.lines()).filter(|(old, new)| old != new);
    assert_eq!(Vec::from_iter(differences.map(|(_, new)| new)), ["Have fun.", "Kind regards"]);
}

#[test]
fn a_fault_in_a_profile_names_its_file_and_line() {
    for (file, text, expected) in [
        (
            "profile.toml",
            "\n[[messages]]\nuse = 'nope'",
            "profile.toml, line 3: messages[0].use: no language file has",
        ),
        ("profile.toml", "lnik = 'url'", "profile.toml, line 1: lnik: unknown field"),
        ("profile.toml", "escalate = '1 month'", "line 1: escalate: expected a time such as"),
        ("german.ftl", "a = b\nc = { $\n", "german.ftl, line 2"),
        ("my words.ftl", "a = b", "name it for its language"),
        ("en.ftl", "a = b\nc = { $\n", "en.ftl, line 2"),
        ("mail.txt", "\n{% if %}", "mail.txt:2"),
    ] {
        let error = format!("{:#}", own_profile("mine", &[(file, text)]).err().unwrap());
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn each_language_has_its_own_words_and_dates() {
    let data = decision(json!({"status": "Approved", "detail": "Music ends at 22:00."}));
    for locale in ["de-AT", "es", "fr"] {
        let mail = as_read(&permit(), &News { locale: Some(locale), ..news(&data) });
        insta::assert_snapshot!(format!("approved_{locale}"), mail);
    }
}

#[test]
fn a_language_is_one_more_file_and_english_fills_its_gaps() {
    let italian = "permit-approved =\n    .subject = Approvata: { $reference }\n";
    let profile = own_profile("permit", &[("it.ftl", italian)]).unwrap();
    let data = decision(json!({"status": "Approved"}));
    let letter = profile.render(&News { locale: Some("it"), ..news(&data) }, links());
    assert_eq!(
        [letter.subject, letter.heading],
        ["Approvata: RIV-2027-00001", "Your permit is approved"]
    );
}

#[test]
fn an_operators_rules_replace_only_the_keys_that_they_have() {
    let profile = own_profile("permit", &[("profile.toml", "escalate = '1d'")]).unwrap();
    assert_eq!(profile.rules.escalate.unwrap().0.as_hours(), 24);
    assert!(profile.rules.is_silent(&decision(json!({"status": "UnderReview"}))));
}

#[test]
fn an_operators_template_sees_each_part_that_a_page_sees() {
    let data = decision(json!({"status": "Denied", "detail": "No.", "needs": ["a<", "b"]}));
    let template =
        "{% for it in actions %}{{ it.label }}: {{ it['values'][0] }}; {{ it.text }}{% endfor %}";
    let profile = own_profile("permit", &[("mail.html", template)]).unwrap();
    let letter = profile.render(&news(&data), links());

    assert_eq!(profile.mail_bodies(&letter).unwrap().1, "What to send: a&lt;; a&lt;, b");
    assert_eq!(json!(letter.context()), json!(letter));
}
