//! Citizens' and clerks' own accounts, with recovery codes. Passkeys are tried with Chromium.

use jiff::SignedDuration;

use crate::support::*;

async fn invite(office: &Office, name: &str) -> String {
    office.cli(&["clerk", "invite", name]).await.stdout.trim().to_owned()
}

async fn join(office: &Office, name: &str) -> (Tab, String) {
    let tab = Tab::default();
    let code = tab.answer(&tab.open(&invite(office, name).await).await, &[]).await.code();
    (tab, code)
}

#[tokio::test]
async fn a_code_signs_in_however_it_is_typed_until_it_is_replaced() {
    let office = Office::start().await;
    let (tab, code) = Tab::of_a_new_citizen(&office).await;
    assert!(!office.stores(&code).await && !office.stores(&code.replace('-', "")).await);
    let typed = format!(" {} ", code.to_lowercase().replace('-', " "));
    let (other, account) = Tab::signed_in(&office, "/account", &typed).await;
    account.says(200, "Make a new code").lacks("Add a passkey");
    Tab::signed_in(&office, "/desk", &code).await.1.says(403, "not a clerk’s");

    let new = tab.press(&account, "/account/code", &[]).await.code();
    other.open(&office.url("/account")).await.says(200, "<h1>Sign in</h1>");
    Tab::signed_in(&office, "/account", &code).await.1.says(403, "not a citizen’s");
    Tab::signed_in(&office, "/account", &new).await.1.says(200, "The office knows you as");
}

#[tokio::test]
async fn accounts_are_rationed_by_the_day_across_a_restart_and_a_second_tap_makes_none() {
    let mut office =
        Office::start_with(Mode::InProcess, "limits.accounts_per_address_per_day = 2").await;
    let form = Page::open(&office.url("/apply")).await;
    let tab = Tab::of_a_new_citizen(&office).await.0;
    tab.press(&form, "/sign-up", &[]).await.says(200, "Which permit do you need?");
    Tab::of_a_new_citizen(&office).await;
    office.restart().await;
    form.submit("/sign-up", &[]).await.says(429, "Too many accounts");
    assert_eq!(Page::post(&office.url("/sign-up/passkey"), &[]).await.status, 429);
    office.clock.advance(SignedDuration::from_hours(24));
    form.submit("/sign-up", &[]).await.says(200, "Write it down now");
}

#[tokio::test]
async fn a_clerk_joins_once_is_named_in_the_history_and_is_removed_by_a_colleague() {
    let office = Office::start().await;
    let (application, link) =
        (office.application_under_review().await, invite(&office, "Sample Clérk").await);
    let (tab, invitation) = (Tab::default(), Page::open(&link).await);
    let code = tab.answer(&invitation, &[]).await.code();
    Tab::default().answer(&invitation, &[]).await.says(410, "no longer works");

    let case = tab.open(&office.url(&format!("/desk/{}", application.id))).await;
    tab.answer(&case, &[("decision", "APPROVED")]).await.says(200, "by Sample Clérk");

    let (colleague, name) = (join(&office, "Other sample").await.0, [("name", "Sample Clérk")]);
    let list = colleague.open(&office.url("/desk/clerks")).await;
    tab.answer(&list, &name).await.says(409, "cannot remove yourself");
    colleague.answer(&list, &name).await.says(200, "Other sample").lacks("Sample Clérk");
    tab.open(&case.url).await.says(200, "<h1>Sign in</h1>");
    Tab::signed_in(&office, "/desk", &code).await.1.says(403, "not a clerk’s");
    colleague.open(&case.url).await.says(200, "by Sample Clérk");
}

#[tokio::test]
async fn an_invitation_ends_after_a_week_or_with_its_clerk() {
    let office = Office::start().await;
    let (withdrawn, late) =
        (invite(&office, "sample-one").await, invite(&office, "sample-two").await);
    assert!(office.cli(&["clerk", "remove", "sample-one"]).await.succeeded);
    Page::open(&withdrawn).await.says(410, "no longer works");
    Page::open(&late).await.says(200, "invited as sample-two");
    office.clock.advance(SignedDuration::from_hours(7 * 24 + 1));
    Page::open(&late).await.says(410, "no longer works");
}

#[tokio::test]
async fn a_token_leaves_nothing_behind_that_outlasts_it() {
    let office = Office::start().await;
    let (clerk, code) = join(&office, "sample-clerk").await;
    let form = clerk.open(&office.url("/desk/account")).await;
    let (holder, own) = Tab::signed_in(&office, "/desk/account", &office.clerk).await;
    own.lacks("Make a new code");
    holder.press(&form, "/code", &[]).await.lacks("Write it down");
    Tab::signed_in(&office, "/desk", &code).await.1.says(200, "<h1>Queue");

    let client = OAuthClient::register_at(&office).await;
    let tokens =
        client.connect(&Tab::signed_in(&office, "/account", &office.citizen).await.0).await;
    let listed: Value =
        serde_json::from_str(&office.cli(&["token", "list", "--json"]).await.stdout).unwrap();
    let old = listed.as_array().unwrap().iter().find(|it| it["name"] == "sample-citizen").unwrap();
    office.cli(&["token", "create", "sample-citizen", "--role", "citizen"]).await;
    assert!(office.cli(&["token", "revoke", &text(&old["id"])]).await.succeeded);
    assert_eq!(client.call(&tokens["access_token"], "list_applications").await.status, 401);
}
