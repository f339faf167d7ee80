//! A hosted assistant connects to a person's own watcher, by a code.

use jiff::SignedDuration;
use wiremock::ResponseTemplate;

use crate::support::*;

fn code_in(words: &str) -> String {
    words.chars().filter(char::is_ascii_digit).take(8).collect()
}

/// Gives the page that asks for the code.
async fn ask(tab: &Tab, client: &OAuthClient, address: &str) -> Page {
    tab.answer(&tab.open(&client.link(&[])).await, &[("address", address)]).await
}

async fn enter_the_code(watcher: &Watcher, client: &OAuthClient) -> (Tab, Page, Mail) {
    let (tab, before) = (Tab::default(), watcher.relay.count());
    let form = ask(&tab, client, &format!(" {} ", ADDRESS.to_uppercase())).await;
    let mail = watcher.relay.nth(before).await;
    let page = tab.answer(&form, &[("code", &code_in(&mail.subject))]).await;
    (tab, page, mail)
}

async fn tokens_at(client: &OAuthClient, back: &Page) -> Value {
    client.redeem(&OAuthClient::answer_in(back, "code"), &[]).await.ok()
}

#[tokio::test]
async fn a_code_by_mail_connects_and_the_settings_page_disconnects() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let client = OAuthClient::register_at(&watcher).await;
    let refusal = client.call(&json!("none"), "list_notices").await;
    assert_mentions(
        refusal.headers["www-authenticate"].to_str().unwrap(),
        "/.well-known/oauth-protected-resource/mcp",
    );

    let (_, back, mail) = enter_the_code(&watcher, &client).await;
    let tokens = tokens_at(&client, &back).await;
    watcher.tell("ada", "A sample title").await;
    assert_mentions(
        client.call(&tokens["access_token"], "list_notices").await.ok(),
        "A sample title",
    );
    let api = request(reqwest::Method::GET, watcher.url("/v1/people/ada"));
    assert_eq!(send(api.bearer_auth(text(&tokens["access_token"]))).await.status, 401);

    let settings = Page::open(&mail.link("/manage/")).await;
    settings.follow("/data").await.says(200, "Sample <assistant>");
    settings
        .says(200, "Sample &lt;assistant&gt;")
        .press("/disconnect")
        .await
        .says(200, "is disconnected");
    assert_eq!(client.call(&tokens["access_token"], "list_notices").await.status, 401);
}

#[tokio::test]
async fn a_code_counts_in_one_browser_for_one_address_and_request_and_for_five_guesses() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    watcher.add_email("ada", "work@example.org").await;
    let (client, tab, thief) =
        (OAuthClient::register_at(&watcher).await, Tab::default(), Tab::default());
    let form = ask(&tab, &client, ADDRESS).await;
    let [mail] = watcher.relay.expect().await;
    assert_eq!(mail.to, ADDRESS);
    let code = code_in(&mail.subject);

    thief.answer(&form, &[("code", &code)]).await.says(422, "wrong or too old");
    tab.answer(&form, &[("code", &code), ("address", "work@example.org")])
        .await
        .says(422, "wrong or too old");
    let other = tab.open(&OAuthClient::register_at(&watcher).await.link(&[])).await;
    tab.answer(&other, &[("code", &code), ("address", ADDRESS)])
        .await
        .says(422, "wrong or too old");
    for _ in 0..5 {
        tab.answer(&form, &[("code", "1")]).await.says(422, "wrong or too old");
    }
    tab.answer(&form, &[("code", &code)]).await.says(422, "wrong or too old");
}

#[tokio::test]
async fn a_stranger_learns_nothing_and_cannot_flood_an_address() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    watcher.add_contact("bob", json!({"email": "unconfirmed@example.org"})).await.ok();
    let client = OAuthClient::register_at(&watcher).await;
    for _ in 0..12 {
        for address in ["unknown@example.org", "unconfirmed@example.org", ADDRESS] {
            ask(&Tab::default(), &client, address).await.says(200, "one is on its way");
        }
        watcher.clock.advance(SignedDuration::from_mins(20));
    }
    assert_eq!(
        count(&watcher.open_database().await, "SELECT COUNT(*) FROM notices WHERE kind = 'code'")
            .await,
        8
    );
    assert_eq!(
        count(
            &watcher.open_database().await,
            "SELECT COUNT(*) FROM notices WHERE kind = 'code' AND person_id = 'ada'"
        )
        .await,
        8
    );
}

#[tokio::test]
async fn a_browser_gets_its_code_as_a_push() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let browser = watcher.add_browser("bob", ResponseTemplate::new(201)).await;
    let (client, tab) = (OAuthClient::register_at(&watcher).await, Tab::default());
    let subscription = browser.contact()["push"].to_string();
    let form =
        tab.answer(&tab.open(&client.link(&[])).await, &[("subscription", &subscription)]).await;
    let [push] = browser.expect().await;
    let code = code_in(&text(&push.message["notification"]["title"]));
    let back = tab.answer(&form, &[("subscription", &subscription), ("code", &code)]).await;
    client.call(&tokens_at(&client, &back).await["access_token"], "list_notices").await.ok();
}

#[tokio::test]
async fn someone_known_twice_chooses_and_a_ticket_alone_opens_no_source() {
    let mut town = Town::start().await;
    town.watcher
        .reconfigure("profile = 'permit'", "profile = 'permit'\nopen_to_assistants = true")
        .await;
    town.sign_up(ADDRESS).await;
    town.watcher.add_email("ada", ADDRESS).await;
    let client = OAuthClient::register_at(&town.watcher).await;
    let (tab, choice, _) = enter_the_code(&town.watcher, &client).await;
    choice.says(200, "signed up more than once");

    let mut open = Vec::new();
    for rest in choice.html.split("name=\"contact\" value=\"").skip(1) {
        let back = tab.answer(&choice, &[("contact", rest.split('"').next().unwrap())]).await;
        let listed = client
            .call(&tokens_at(&client, &back).await["access_token"], "list_sources")
            .await
            .ok();
        open.push(each(&listed["result"]["structuredContent"]["sources"], "/name"));
    }
    assert_eq!(open, [json!([]), json!(["source"])]);
}

#[tokio::test]
async fn a_connection_ends_with_its_contact_or_its_person() {
    for erases in [false, true] {
        let watcher = Watcher::alone(Mode::InProcess).await;
        let client = OAuthClient::register_at(&watcher).await;
        let tokens = tokens_at(&client, &enter_the_code(&watcher, &client).await.1).await;
        let contact = text(&watcher.get("/v1/people/ada").await.ok()["contacts"][0]["id"]);
        let path = if erases {
            "/v1/people/ada".into()
        } else {
            format!("/v1/people/ada/contacts/{contact}")
        };
        send(watcher.request(reqwest::Method::DELETE, &path)).await.ok();
        assert_eq!(client.call(&tokens["access_token"], "list_notices").await.status, 401);
        assert_eq!(
            count(&watcher.open_database().await, "SELECT COUNT(*) FROM connections").await,
            0
        );
    }
}
