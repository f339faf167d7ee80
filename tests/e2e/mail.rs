//! What a mail carries besides its words, and how it is handed to the relay.

use jiff::SignedDuration;
use reqwest::Method;

use crate::support::*;

async fn mail(watcher: &Watcher, person: &str) -> Mail {
    let title = format!("Notice {}", watcher.relay.count());
    watcher.until_notice(&watcher.tell(person, &title).await, "state", json!(["sent"])).await;
    watcher.relay.offered().pop().unwrap()
}

fn unsubscribe_url(mail: &Mail) -> String {
    mail.header("List-Unsubscribe").trim_matches(['<', '>']).to_owned()
}

#[tokio::test]
async fn the_name_that_we_greet_with_comes_from_the_config() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    assert_eq!(mail(&watcher, "ada").await.hello, "riverton.example");

    watcher.reconfigure("', from", "/mail.riverton.example', from").await;

    assert_eq!(mail(&watcher, "ada").await.hello, "mail.riverton.example");
}

#[tokio::test]
async fn international_domains_travel_encoded_and_replies_and_bounces_have_their_addresses() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.edit_config("permits@riverton.example", "permits@flußstadt.example");
    watcher
        .add_email_keys("reply_to = 'Desk <desk@flußstadt.example>', return_path = 'b+{token}@flußstadt.example'")
        .await;
    watcher.add_email("bo", "sample@Bücher.example").await;

    let mail = mail(&watcher, "bo").await;

    assert!(mail.raw.is_ascii());
    assert_eq!(mail.to, "sample@xn--bcher-kva.example");
    assert_eq!(mail.header("Reply-To"), "Desk <desk@xn--flustadt-sya.example>");
    assert_eq!(mail.from, format!("b+{}", mail.id));
    assert_eq!(mail.header("Auto-Submitted"), "auto-generated");
}

#[tokio::test]
async fn one_connection_carries_mail_after_mail_and_outlasts_a_refused_recipient() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let valve = watcher.valve().await;
    mail(&watcher, "ada").await;
    watcher.relay.refuse_recipients(550, "5.2.1 Mailbox disabled");
    watcher.until_notice(&watcher.tell("ada", "Refused").await, "state", json!(["failed"])).await;
    watcher.relay.take_all();

    mail(&watcher, "ada").await;

    assert_eq!(valve.connections(), 1);
}

#[tokio::test]
async fn a_relay_with_a_cap_gets_no_more_than_that() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.add_email_keys("max_per_minute = 1").await;
    let browser = watcher.add_browser("ada", wiremock::ResponseTemplate::new(201)).await;
    for title in ["One", "Two", "Three"] {
        watcher.tell("ada", title).await;
    }
    browser.expect::<3>().await;
    watcher.relay.expect::<1>().await;

    watcher.clock.advance(SignedDuration::from_mins(1));
    watcher.relay.expect::<2>().await;
    watcher.clock.advance(SignedDuration::from_mins(1));
    watcher.relay.expect::<3>().await;
}

#[tokio::test]
async fn a_cap_is_spread_over_the_minute_and_idle_time_earns_no_burst() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.add_email_keys("max_per_minute = 2").await;
    mail(&watcher, "ada").await;
    watcher.clock.advance(SignedDuration::from_mins(10));
    let browser = watcher.add_browser("ada", wiremock::ResponseTemplate::new(201)).await;
    for title in ["One", "Two", "Three"] {
        watcher.tell("ada", title).await;
    }
    browser.expect::<3>().await;
    watcher.relay.expect::<2>().await;

    watcher.clock.advance(SignedDuration::from_secs(30));

    watcher.relay.expect::<3>().await;
}

#[tokio::test]
async fn a_long_unsubscribe_url_stays_plain_ascii_on_one_line() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let public_url = format!("https://riverton.example/{}", "long/".repeat(40));
    let own = format!("public_url = '{}'", watcher.url(""));
    watcher.reconfigure(&own, &format!("public_url = '{public_url}'")).await;

    let mail = mail(&watcher, "ada").await;

    let url = unsubscribe_url(&mail);
    assert!(url.starts_with(&public_url) && url.chars().all(|c| c.is_ascii_graphic()), "{url}");
    assert_mentions(&mail.raw, &format!("\r\nList-Unsubscribe: <{url}>\r\n"));
    assert_eq!(mail.header("List-Unsubscribe-Post"), "List-Unsubscribe=One-Click");
    assert_mentions(&mail.text, &url);
}

#[tokio::test]
async fn one_click_in_either_encoding_unsubscribes_and_opening_the_link_does_not() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let multipart = "--b\r\nContent-Disposition: form-data; name=\"List-Unsubscribe\"\r\n\r\nOne-Click\r\n--b--\r\n";
    for (person, content_type, body) in [
        ("bo", "application/x-www-form-urlencoded", "List-Unsubscribe=One-Click"),
        ("cy", "multipart/form-data; boundary=b", multipart),
    ] {
        watcher.add_email(person, &format!("sample.{person}@example.org")).await;
        let url = unsubscribe_url(&mail(&watcher, person).await);
        assert_mentions(send(request(Method::GET, &url)).await.text, "Stop these emails?");
        assert_eq!(send(request(Method::POST, format!("{url}0"))).await.status, 404);
        assert_eq!(watcher.contact_states(person).await, json!(["active"]));

        let click = request(Method::POST, &url).header("content-type", content_type).body(body);

        assert_eq!(send(click).await.status, 200);
        assert_eq!(watcher.contact_states(person).await, json!(["unsubscribed"]));
    }
}

#[tokio::test]
async fn an_unsubscribed_address_stays_so_whoever_posts_it_until_its_owner_undoes_that() {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    let url = unsubscribe_url(&mail(&watcher, "ada").await);
    watcher.relay.stop().await;
    let queued = watcher.tell("ada", "Missed").await;
    send(request(Method::POST, &url)).await.ok();

    for person in ["ada", "bo"] {
        watcher.add_email(person, &ADDRESS.to_uppercase()).await;
        assert_eq!(watcher.contact_states(person).await, json!(["unsubscribed"]));
    }
    watcher.until_notice(&queued, "state", json!(["cancelled"])).await;

    watcher.relay.resume().await;
    assert_mentions(send(request(Method::POST, url + "/undo")).await.text, "on again");
    watcher.until_notice(&queued, "state", json!(["sent"])).await;
}

#[tokio::test]
async fn text_that_looks_like_smtp_headers_or_html_stays_text() {
    let watcher = Watcher::alone(Mode::InProcess).await;
    let title = "Hi\r\nBcc: other@example.org =?utf-8?q?x?= <b>";
    let body = "one\r\n.\r\nRSET\r.\rQUIT\0 <a href=\"https://other.example\">x</a> {{ 7 * 7 }}";

    watcher.post_notice("ada", "key", json!({"title": title, "body": body})).await.ok();

    let [mail] = watcher.relay.expect().await;
    assert_eq!(mail.subject, "Hi  Bcc: other@example.org = ?utf-8?q?x?= <b>");
    assert_eq!(mail.header("Bcc"), "");
    assert_mentions(
        &mail.text,
        "one\n.\nRSET\n.\nQUIT  <a href=\"https://other.example\">x</a> {{ 7 * 7 }}",
    );
    assert_eq!(
        (mail.html.matches("<a ").count(), mail.html.contains("<b>")),
        (3, false),
        "only our own links"
    );
    assert!(!mail.raw.replace("\r\n", "").contains(['\r', '\n', '\0']));
}
