//! Mail that comes back, through `lasthop bounce`.

use crate::support::*;

pub const UNKNOWN_USER: &str = "delivery-status\n\nAction: failed\nStatus: 5.1.1";

/// A watcher that has sent `ada` one notice, with that notice's path and its mail.
async fn sent() -> (Watcher, String, Mail) {
    let mut watcher = Watcher::alone(Mode::InProcess).await;
    watcher.add_email_keys("return_path = 'bounces+{token}@riverton.example'").await;
    let notice = watcher.tell("ada", "Sample").await;
    watcher.until_notice(&notice, "state", json!(["sent"])).await;
    let [mail] = watcher.relay.expect().await;
    (watcher, notice, mail)
}

pub fn report(to: &str, part: &str, returned_id: &str) -> String {
    format!(
        "From MAILER-DAEMON Fri Jan  1 00:00:00 2027\nTo: {to}\n\
         Content-Type: multipart/report; boundary=b\n\n--b\n\nIt came back.\n\
         --b\nContent-Type: message/{part}\n\n\
         --b\nContent-Type: text/rfc822-headers\n\nMessage-ID: <{returned_id}>\n\n--b--\n"
    )
}

async fn bounce(watcher: &Watcher, mail: &str) -> Value {
    let (code, stdout) = watcher.pipe(&["bounce", "--json"], mail).await;
    assert_eq!(code, 0);
    serde_json::from_str(&stdout).unwrap()
}

#[tokio::test]
async fn our_id_in_the_returned_headers_alone_is_matched_and_the_address_stays_dead() {
    let (watcher, notice, mail) = sent().await;

    let result =
        bounce(&watcher, &report("permits@riverton.example", UNKNOWN_USER, &mail.id)).await;

    assert_eq!(result, json!({"kind": "failed", "status": "5.1.1", "effect": "contact_dead"}));
    let deliveries = watcher.until_notice(&notice, "state", json!(["failed"])).await;
    assert_eq!(deliveries[0]["reason"], "the mail came back: 5.1.1");
    watcher.add_email("ada", ADDRESS).await;
    assert_eq!(watcher.contact_states("ada").await, json!(["dead"]));
}

#[tokio::test]
async fn the_return_path_is_enough_when_the_relay_has_replaced_our_id() {
    let (watcher, _, mail) = sent().await;
    bounce(&watcher, &report(&mail.from, UNKNOWN_USER, "other@relay.example")).await;
    assert_eq!(watcher.contact_states("ada").await, json!(["dead"]));
}

#[tokio::test]
async fn an_auto_reply_a_delay_a_forgery_and_a_dry_run_change_nothing() {
    let (watcher, notice, mail) = sent().await;
    let away = format!(
        "To: {}\nAuto-Submitted: auto-replied\nIn-Reply-To: <{}>\n\nAway.",
        mail.from, mail.id
    );
    let delayed = report(&mail.from, &UNKNOWN_USER.replace("failed", "delayed"), &mail.id);
    let forged = report(ADDRESS, UNKNOWN_USER, &format!("{}@riverton.example", "a".repeat(32)));

    assert_eq!(bounce(&watcher, &away).await["kind"], "auto_reply");
    assert_eq!(bounce(&watcher, &delayed).await["kind"], "delayed");
    assert_eq!(bounce(&watcher, &forged).await["effect"], "unmatched");
    let real = report(&mail.from, UNKNOWN_USER, &mail.id);
    let (_, said) = watcher.pipe(&["bounce", "--dry-run", "--json"], &real).await;

    assert_eq!(said, "{\"kind\":\"failed\",\"status\":\"5.1.1\"}\n");
    assert_eq!(watcher.contact_states("ada").await, json!(["active"]));
    assert_eq!(watcher.get(&notice).await.ok()["deliveries"][0]["state"], "sent");
}

#[tokio::test]
async fn a_full_mailbox_fails_the_delivery_and_keeps_the_contact() {
    let (watcher, notice, mail) = sent().await;

    bounce(&watcher, &report(&mail.from, &UNKNOWN_USER.replace("5.1.1", "5.2.2"), &mail.id)).await;

    watcher.until_notice(&notice, "reason", json!(["the mail came back: 5.2.2"])).await;
    assert_eq!(watcher.contact_states("ada").await, json!(["active"]));
}

#[tokio::test]
async fn a_complaint_unsubscribes() {
    let (watcher, _, mail) = sent().await;
    let complaint = "feedback-report\n\nFeedback-Type: abuse";
    bounce(&watcher, &report("abuse@riverton.example", complaint, &mail.id)).await;
    assert_eq!(watcher.contact_states("ada").await, json!(["unsubscribed"]));
}

#[tokio::test]
async fn an_operator_can_lift_a_suppression_and_the_missed_notice_goes_out_again() {
    let (watcher, notice, mail) = sent().await;
    assert_mentions(watcher.cli(&["unsuppress", ADDRESS]).await.stderr, "neither dead nor");
    bounce(&watcher, &report(&mail.from, UNKNOWN_USER, &mail.id)).await;

    assert!(watcher.cli(&["unsuppress", ADDRESS]).await.succeeded);

    watcher.until_notice(&notice, "state", json!(["sent"])).await;
    watcher.relay.expect::<2>().await;
    let read_again = bounce(&watcher, &report(&mail.from, UNKNOWN_USER, &mail.id)).await;
    assert_eq!(read_again["effect"], "none");
}

#[tokio::test]
async fn a_huge_mail_is_taken_whole_and_a_lost_database_asks_the_mail_server_to_try_again() {
    let (watcher, _, mail) = sent().await;
    let huge = report(&mail.from, UNKNOWN_USER, &mail.id) + &"padding\n".repeat(1 << 20);
    assert_eq!(bounce(&watcher, &huge).await["effect"], "contact_dead");

    watcher.edit_config(&watcher.database, "sqlite://missing/data.db");

    assert_eq!(watcher.pipe(&["bounce"], &huge).await.0, 75);
}
