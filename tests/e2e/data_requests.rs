//! What the law asks of a town: one citizen's data, its erasure, and who is behind the site.

use std::fs;

use jiff::SignedDuration;

use crate::support::*;

const HOLDER: &str = "Sample Holder Zebedee";

async fn apply_and_pay(assistant: &Assistant) -> Application {
    let mut plan = assistant.festival();
    plan["holder"] = HOLDER.into();
    let application = Application::of(&assistant.commit(plan).await);
    assistant.file(&application, &["IDENTITY", "SITE_PLAN", "INSURANCE"]).await;
    assistant.succeed("acknowledge_fees", json!({})).await;
    assistant.pay(&application, "sandbox_ok").await;
    application
}

#[tokio::test]
async fn the_command_the_desk_and_the_citizen_get_the_same_data_and_nobody_elses() {
    let office = Office::start().await;
    let application = apply_and_pay(&office.assistant().await).await;
    let neighbours =
        office.connect(Host::agreeing(), Era::Stateless, &office.neighbour).await.apply().await;
    office.approve(&application).await;

    assert!(office.cli(&["citizen", "export", "sample-citizen", "data.json"]).await.succeeded);
    let by_command = fs::read_to_string(office.folder.path().join("data.json")).unwrap();
    assert!(!office.cli(&["citizen", "export", "sample-neighbour", "data.json"]).await.succeeded);
    let piped = office.cli(&["citizen", "export", "sample-citizen", "-"]).await.stdout;
    let at_the_desk = office.open_as_clerk("/desk/citizens/data?name=sample-citizen").await.html;
    let own = Tab::signed_in(&office, "/account/data", &office.citizen).await.1.html;
    for data in [by_command, piped, at_the_desk, own] {
        let read: Value = serde_json::from_str(&data).expect(&data);
        assert_eq!(each(&read["applications"], "/holder"), json!([HOLDER]));
        assert_mentions(&data, "A sample SITE_PLAN.");
        assert!(!data.contains(&neighbours.reference) && !data.contains("sample-clerk"));
    }
    assert!(!office.cli(&["citizen", "export", "sample-citizn", "other.json"]).await.succeeded);
}

#[tokio::test]
async fn erasure_says_why_it_waits_and_then_leaves_only_the_books() {
    let office = Office::start().await;
    let (tab, code) = Tab::of_a_new_citizen(&office).await;
    let client = OAuthClient::register_at(&office).await;
    let tokens = client.connect(&tab).await;
    let assistant =
        office.connect(Host::agreeing(), Era::Stateless, &text(&tokens["access_token"])).await;
    let application = apply_and_pay(&assistant).await;
    let name = text(&office.show(&application).await["citizen"]);
    assert_mentions(office.cli(&["citizen", "erase", &name]).await.stderr, "is still open");

    office.approve(&application).await;
    let search = format!("/desk/citizens?name={}", application.reference.to_lowercase());
    office.open_as_clerk(&search).await.says(200, "is valid until").lacks("erase it all");
    office.clock.advance(SignedDuration::from_hours(62 * 24));
    let (page, chosen) = (office.open_as_clerk(&search).await, [("name", &*name)]);
    for _ in 0..2 {
        page.submit_as(&office.clerk, "/desk/citizens", &chosen)
            .await
            .says(200, "The data is erased");
    }

    for trace in [HOLDER, &name, "A sample SITE_PLAN."] {
        assert!(!office.stores(trace).await, "{trace}");
    }
    assert_eq!(
        each(&office.show(&application).await["payments"], "/amount_minor"),
        json!([47_000])
    );
    assert_eq!(client.refresh(&tokens).await.status, 400);
    Tab::signed_in(&office, "/account", &code).await.1.says(403, "not a citizen’s");
}

#[tokio::test]
async fn erasure_waits_while_a_refund_is_owed() {
    let office = Office::start().await;
    let assistant = office.assistant().await;
    let application = assistant.apply_and_agree().await;
    let case = office.at_the_desk(&application, "").await;
    case.submit_as(&office.clerk, "/cash", &[("amount", "470")]).await;
    assistant.succeed("withdraw_application", json!({})).await;
    assert_mentions(
        office.cli(&["citizen", "erase", "sample-citizen"]).await.stderr,
        "still owes €350.00",
    );

    office.at_the_desk(&application, "").await.submit_as(&office.clerk, "/repaid", &[]).await;
    assert!(office.cli(&["citizen", "erase", "sample-citizen"]).await.succeeded);
}

#[tokio::test]
async fn both_services_name_the_town_and_link_its_statements_in_the_readers_language() {
    let site = "site = { contact = { en = 'Town <hall>', de = 'Rathaus' }, privacy = 'https://riverton.example/privacy', \
        imprint = 'Published by a <sample> town.', accessibility = { de = 'Alles ist barrierefrei.' } }";
    let (office, mut watcher) =
        (Office::start_with(Mode::InProcess, site).await, Watcher::alone(Mode::InProcess).await);
    watcher.reconfigure("push.contact", &format!("{site}\npush.contact")).await;
    for url in [office.url("/"), watcher.url("/")] {
        let front = Page::open(&url).await;
        front.says(200, "Town &lt;hall&gt;").says(200, "href=\"https://riverton.example/privacy\"");
        front.follow("/imprint").await.says(200, "a &lt;sample&gt; town");
        front.follow("/accessibility").await.says(200, "barrierefrei");
        Page::load(request(reqwest::Method::GET, url).header("accept-language", "de"))
            .await
            .says(200, "Rathaus")
            .says(200, "Impressum");
    }
}

#[tokio::test]
async fn a_restore_lists_the_steps_that_it_has_undone() {
    service::ON_SQLITE.set(true);
    let mut office = Office::start().await;
    let application = office.application_under_review().await;
    office.stop().await;
    assert!(office.cli(&["backup", "copy.db"]).await.succeeded);
    assert!(office.cli(&["decide", &application.id, "approve"]).await.succeeded);
    let said = office.cli(&["restore", "copy.db"]).await.stdout;
    assert_mentions(&said, "Erase again each citizen");
    assert_mentions(&said, &format!("{}  decided APPROVED", application.reference));
    assert!(!said.contains("documents_filed"), "{said}");
}
