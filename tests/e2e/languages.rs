//! Whose pages these are, and the languages that they speak.

use std::{collections::BTreeSet, fs, path::Path};

use reqwest::Method;

use crate::support::*;

/// With the fewest messages that each has.
const FOLDERS: [(&str, usize); 7] = [
    ("lasthop-serve/shell/languages", 5),
    ("lasthop-signin/languages", 15),
    ("lasthop-watcher/languages", 80),
    ("permit-office/languages", 80),
    ("permit-office/languages/papers", 35),
    ("permit-office/languages/way-in", 80),
    ("permit-rules/languages", 150),
];

/// Each message and attribute, with the variables that it uses.
fn outline(file: &Path) -> BTreeSet<(String, BTreeSet<String>)> {
    let (text, mut message) = (fs::read_to_string(file).unwrap(), "");
    let lines =
        text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(" ="));
    let variable = |rest: &str| rest.split([' ', '}']).next().unwrap().to_owned();
    lines
        .map(|(name, words)| {
            message = if name.starts_with(' ') { message } else { name };
            (format!("{message}{}", name.trim()), words.split('$').skip(1).map(variable).collect())
        })
        .collect()
}

#[test]
fn every_built_in_language_has_every_message_with_the_same_variables() {
    for (service, fewest) in FOLDERS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(service);
        let english = outline(&folder.join("en.ftl"));
        assert!(english.len() > fewest);
        for file in ["de.ftl", "es.ftl", "fr.ftl"] {
            let unlike =
                Vec::from_iter(english.symmetric_difference(&outline(&folder.join(file))).cloned());
            assert_eq!(unlike, [], "{service}: {file}");
        }
    }
}

#[tokio::test]
async fn the_browsers_language_carries_from_the_office_to_the_mail_and_the_push() {
    let town = Town::start().await;
    let url = town.office.url(&format!("/applications/{}/notify", town.application.id));
    let french = |request: reqwest::RequestBuilder| {
        request.header("accept-language", "it, fr-CA;q=0.9, en;q=0.8")
    };
    let page =
        Page::load(french(request(Method::GET, url)).bearer_auth(&town.office.citizen)).await;
    let ticket = page
        .says(200, "<html lang=\"fr\">")
        .html
        .split("value=\"")
        .find(|it| it.starts_with("ticket_"));
    let ticket = ticket.unwrap().split('"').next().unwrap();
    let fields = [("source", "source"), ("subject", &town.application.id), ("ticket", ticket)];
    let signup =
        Page::load(french(request(Method::POST, town.watcher.url("/signup"))).form(&fields)).await;
    signup.says(200, "<html lang=\"fr\">").submit("/email", &[("email", ADDRESS)]).await;
    assert_mentions(town.watcher.relay.nth(0).await.html, "<html lang=\"fr\">");

    let browser = Browser::new().await;
    let spanish = signup.submit("/language", &[("locale", "es")]).await;
    spanish.submit("/push", &[("subscription", &browser.contact()["push"].to_string())]).await;
    town.office.approve(&town.application).await;

    let [push] = browser.expect().await;
    assert_eq!(push.message["notification"]["lang"], "es");
    assert_mentions(&push.message["notification"]["body"], "solicitud");
}

#[tokio::test]
async fn the_name_the_logo_and_one_more_language_come_from_the_config() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let folder = watcher.folder.path().to_owned();
    fs::create_dir(folder.join("languages")).unwrap();
    let italian = "\u{feff}front = Notifiche\r\nnotice =\r\n    .manage = Impostazioni\r\n";
    fs::write(folder.join("languages/it.ftl"), italian).unwrap();
    fs::write(folder.join("Logo.PNG"), "a sample").unwrap();
    let site = "site = { name = 'Città <b>', logo = 'Logo.PNG', language = 'it', languages = 'languages' }";

    watcher.reconfigure("push.contact", &format!("{site}\npush.contact")).await;

    let front = Page::open(&watcher.url("/")).await;
    front.says(200, "<h1>Notifiche</h1>").says(200, "<img src=\"/logo\" alt=\"\">Città &lt;b&gt;");
    assert_eq!(watcher.get("/logo").await.headers["content-type"], "image/png");
    watcher.tell("ada", "Sample").await;
    assert_mentions(watcher.relay.nth(0).await.text, "Impostazioni:\n");
}

#[tokio::test]
async fn a_source_with_a_sender_of_its_own_signs_all_that_its_citizens_get() {
    let mut town = Town::start().await;
    town.watcher.add_email_keys("reply_to = 'office@riverton.example'").await;
    let own = "profile = 'permit'\nname = 'Lakeside Permits'\nfrom = 'permits@lakeside.example'";
    town.watcher.reconfigure("profile = 'permit'", own).await;
    town.sign_up(ADDRESS).await;
    town.office.approve(&town.application).await;
    for mail in town.watcher.relay.expect::<2>().await {
        assert_eq!(mail.header("From"), "\"Lakeside Permits\" <permits@lakeside.example>");
        assert_mentions(&mail.html, "Lakeside Permits");
        assert!(
            !mail.text.contains("Riverton Permits") && !mail.raw.contains("Reply-To"),
            "{mail:?}"
        );
    }
    town.watcher.add_email("ada", "other@example.org").await;
    town.watcher.tell("ada", "Sample").await;
    assert_mentions(town.watcher.relay.nth(2).await.header("From"), "permits@riverton.example");
}
