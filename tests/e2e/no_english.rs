//! No English of our own is left in what a citizen reads in another language.

use std::{collections::BTreeSet, fs, path::Path};

use permit_office::{SAMPLE_CATALOGUE, SAMPLE_PARCELS};
use reqwest::Method;

use crate::support::*;

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|it: char| !it.is_alphabetic())
        .filter(|it| it.chars().count() > 2)
        .map(str::to_lowercase)
}

fn files_in(folder: &Path, ending: &str) -> String {
    let read = |entry: fs::DirEntry| match entry.path() {
        path if path.is_dir() => files_in(&path, ending),
        path if path.to_string_lossy().ends_with(ending) => fs::read_to_string(path).unwrap(),
        _ => String::new(),
    };
    fs::read_dir(folder).unwrap().map(Result::unwrap).map(read).collect()
}

fn crates() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Every word of that language's files and of its part of the catalogue, and the register's names.
/// So English that is written in the code is found as well as a message that fell back.
fn vocabulary(language: &str) -> BTreeSet<String> {
    let messages = files_in(crates(), &format!("/{language}.ftl"));
    let texts = messages.lines().filter_map(|line| Some(line.split_once(" = ")?.1));
    let texts = texts.flat_map(|text| text.split('{').map(|part| part.rsplit('}').next().unwrap()));
    let catalogue = SAMPLE_CATALOGUE
        .lines()
        .filter_map(|line| Some(line.split_once(&format!(".{language} = "))?.1));
    let places =
        SAMPLE_PARCELS.split("\"name\":").skip(1).map(|rest| rest.split('"').nth(1).unwrap());
    let names = ["Riverton Permits RIV Festival CET CEST zone", CALENDAR];
    texts.chain(catalogue).chain(places).chain(names).flat_map(words).collect()
}

/// These come from ICU.
const CALENDAR: &str = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember \
    Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag \
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre \
    lunes martes miércoles jueves viernes sábado domingo \
    janvier février mars avril juin juillet août septembre octobre novembre décembre \
    lundi mardi mercredi jeudi vendredi samedi dimanche";

fn between(html: &str, start: &str, end: &str) -> String {
    let inner = html.split_once(start).expect(html).1.split_once(end).unwrap().0;
    let text =
        Vec::from_iter(inner.split('<').filter_map(|tag| Some(tag.split_once('>')?.1))).join(" ");
    text.replace("&#x27;", "'").replace("&amp;", "&")
}

/// What a citizen of this language gets, from a refusal to the letter and the mail of a denial.
async fn all_that_is_read_in(language: &str) -> Vec<String> {
    let town = Town::start().await;
    let (office, host, mut read) = (&town.office, Host::agreeing(), Vec::new());
    let assistant = office.connect(host.clone(), Era::Stateless, &office.neighbour).await;
    let mut plan = assistant.festival();
    (plan["language"], plan["permit_type"]) = (language.into(), "market_stall".into());
    read.push(assistant.call("select_permit_type", plan.clone()).await["reasons"].to_string());
    plan["permit_type"] = "festival".into();
    read.push(assistant.commit(plan).await["reasons"].to_string());

    let application = assistant.apply().await;
    let filed =
        ["IDENTITY", "SITE_PLAN", "INSURANCE"].map(|kind| json!({"kind": kind, "text": "123"}));
    assistant.succeed("submit_documents", json!({"filed": filed})).await;
    read.push(
        each(&assistant.succeed("get_fee_schedule", json!({})).await["lines"], "/description")
            .to_string(),
    );
    assistant.succeed("acknowledge_fees", json!({})).await;
    let question = host.questions().remove(0);
    read.extend([
        text(&question["message"]),
        text(&question["requestedSchema"]["properties"]["agreed"]["title"]),
    ]);
    assistant.pay(&application, "sandbox_ok").await;

    town.watcher.add_email("ada", ADDRESS).await;
    town.watcher.put_person("ada", json!({"locale": language})).await.ok();
    town.watcher.watch_application("ada", &application).await;
    let detail = json!({"decision": "MORE_INFO", "detail": "123", "needs": ["INSURANCE"]});
    for (sent, decision) in
        [detail, json!({"decision": "DENIED", "detail": "123"})].into_iter().enumerate()
    {
        office.decide(&application, decision).await.ok();
        let mail = town.watcher.relay.nth(sent).await;
        read.extend([
            mail.subject,
            mail.text,
            between(
                &office.at_the_desk(&application, "/letter").await.html,
                "<article",
                "</article>",
            ),
        ]);
    }
    for path in ["/".into(), "/apply/permit".into(), format!("/applications/{}", application.id)] {
        let page = request(Method::GET, office.url(&path)).header("accept-language", language);
        read.push(between(&Page::load_as(&office.neighbour, page).await.html, "<main", "</main>"));
    }
    read
}

#[tokio::test]
async fn no_bill_question_refusal_letter_mail_or_page_has_a_word_of_another_language() {
    for language in ["de", "es", "fr"] {
        let known = vocabulary(language);
        assert!(["liability", "fee", "the"].iter().all(|word| !known.contains(*word)));
        for text in all_that_is_read_in(language).await {
            let prose =
                Vec::from_iter(text.split_whitespace().filter(|it| !it.contains("://"))).join(" ");
            assert!(words(&prose).count() > 2, "{text}");
            let foreign = BTreeSet::from_iter(words(&prose).filter(|word| !known.contains(word)));
            assert!(foreign.is_empty(), "{language}: {foreign:?} in {text}");
        }
    }
}

#[test]
fn every_phrase_in_the_code_is_a_message_and_no_sentence_is_copied_from_english() {
    let english = fs::read_to_string(crates().join("permit-rules/languages/en.ftl")).unwrap();
    let code = ["permit-rules/src", "permit-office/src"]
        .map(|it| files_in(&crates().join(it), ".rs"))
        .concat();
    let code =
        Vec::from_iter(code.lines().filter(|line| !line.trim_start().starts_with("//"))).concat();
    let ids = Vec::from_iter(
        code.split("\"refusal.").skip(1).map(|rest| rest.split('"').next().unwrap()),
    );
    assert!(ids.len() > 100);
    assert_eq!(
        Vec::from_iter(ids.into_iter().filter(|id| !english.contains(&format!(".{id} =")))),
        [""; 0]
    );

    let english = files_in(crates(), "/en.ftl");
    let is_a_sentence = |line: &&str| {
        line.split_once(" = ").is_some_and(|it| {
            it.1.split(' ').filter(|word| word.starts_with(char::is_alphabetic)).count() > 2
        })
    };
    let sentences = BTreeSet::from_iter(english.lines().filter(is_a_sentence));
    for language in ["de", "es", "fr"] {
        let own = files_in(crates(), &format!("/{language}.ftl"));
        assert_eq!(Vec::from_iter(own.lines().filter(|line| sentences.contains(line))), [""; 0]);
    }
}
