//! The built-in authorization server, against the MUSTs of OAuth 2.1 and of MCP.

use jiff::SignedDuration;
use reqwest::Method;
use wiremock::MockServer;

use crate::support::*;

async fn start() -> (Office, Tab, OAuthClient) {
    let office = Office::start().await;
    let (tab, client) =
        (Tab::of_a_new_citizen(&office).await.0, OAuthClient::register_at(&office).await);
    (office, tab, client)
}

async fn works(client: &OAuthClient, tokens: &Value) -> bool {
    let status = client.call(&tokens["access_token"], "list_applications").await.status;
    assert!(status == 200 || status == 401, "{status}");
    status == 200
}

#[track_caller]
fn assert_refused(answer: Answer, error: &str) {
    assert_eq!((answer.status, &answer.json["error"]), (400, &json!(error)), "{answer:?}");
}

#[tokio::test]
async fn a_refusal_leads_to_the_metadata_and_that_to_a_token() {
    let (office, tab, client) = start().await;
    let metadata = office.url("/.well-known/oauth-protected-resource/mcp");
    let refusal = client.call(&json!("none"), "list_applications").await;
    assert_mentions(
        refusal.headers["www-authenticate"].to_str().unwrap(),
        &format!("resource_metadata=\"{metadata}\""),
    );
    let issuer = text(&send(request(Method::GET, metadata)).await.ok()["authorization_servers"][0]);
    let server =
        send(request(Method::GET, format!("{issuer}/.well-known/oauth-authorization-server")))
            .await
            .ok();
    assert_eq!(
        (&server["issuer"], &server["code_challenge_methods_supported"]),
        (&json!(issuer), &json!(["S256"]))
    );

    let asking = tab.open(&client.link(&[])).await;
    asking.says(200, "Sample &lt;assistant&gt;").says(200, "Access goes to assistant.example");
    let denied = tab.answer(&asking, &[("answer", "deny")]).await;
    assert_eq!(OAuthClient::answer_in(&denied, "error"), "access_denied");
    let back = tab.answer(&asking, &[("answer", "allow")]).await;
    assert_eq!(
        ["state", "iss"].map(|name| OAuthClient::answer_in(&back, name)),
        ["a b&c", &issuer]
    );
    let answer = client.redeem(&OAuthClient::answer_in(&back, "code"), &[]).await;
    assert_eq!(answer.headers["cache-control"], "no-store");
    assert!(works(&client, &answer.ok()).await);
}

#[tokio::test]
async fn a_request_with_another_redirect_or_audience_or_no_pkce_asks_nobody_and_leads_nowhere() {
    let (_office, tab, client) = start().await;
    for (change, error) in [
        (("redirect_uri", "https://assistant.example/callback/other"), "invalid_request"),
        (("redirect_uri", "https://assistant.example:444/callback"), "invalid_request"),
        (("redirect_uri", "https://thief.example/callback"), "invalid_request"),
        (("resource", "https://library.example/mcp"), "invalid_target"),
        (("code_challenge", ""), "invalid_request"),
        (("code_challenge_method", "plain"), "invalid_request"),
        (("response_type", "token"), "unsupported_response_type"),
        (("client_id", "client_unknown"), "invalid_client"),
    ] {
        tab.open(&client.link(&[change]))
            .await
            .says(400, error)
            .lacks("value=\"allow\"")
            .lacks("thief.example");
    }
}

#[tokio::test]
async fn a_code_needs_its_own_verifier_redirect_client_and_audience_and_soon() {
    let (office, tab, client) = start().await;
    let (code, other) = (client.code_from(&tab).await, OAuthClient::register_at(&office).await);
    for (change, error) in [
        (
            ("code_verifier", "a-verifier-that-is-long-enough-and-still-the-wrong-one"),
            "invalid_grant",
        ),
        (("code_verifier", ""), "invalid_request"),
        (("redirect_uri", "https://assistant.example/other"), "invalid_grant"),
        (("client_id", &other.id), "invalid_grant"),
        (("client_id", ""), "invalid_request"),
        (("resource", "https://library.example/mcp"), "invalid_target"),
    ] {
        assert_refused(client.redeem(&code, &[change]).await, error);
    }
    client.redeem(&code, &[]).await.ok();

    let late = client.code_from(&tab).await;
    office.clock.advance(SignedDuration::from_mins(6));
    assert_refused(client.redeem(&late, &[]).await, "invalid_grant");
}

#[tokio::test]
async fn a_code_that_comes_twice_ends_what_it_gave() {
    let (_office, tab, client) = start().await;
    let code = client.code_from(&tab).await;
    let tokens = client.redeem(&code, &[]).await.ok();
    assert_refused(client.redeem(&code, &[]).await, "invalid_grant");
    assert!(!works(&client, &tokens).await);
    assert_refused(client.refresh(&tokens).await, "invalid_grant");
}

#[tokio::test]
async fn a_refresh_token_rotates_and_one_that_is_reused_ends_the_connection() {
    let (office, tab, client) = start().await;
    let first = client.connect(&tab).await;
    office.clock.advance(SignedDuration::from_mins(61));
    assert!(!works(&client, &first).await);
    let second = client.refresh(&first).await.ok();
    assert_ne!(second["refresh_token"], first["refresh_token"]);
    // A client whose reply was lost gets the same again, and so no second line of tokens begins.
    assert_eq!(client.refresh(&first).await.ok()["refresh_token"], second["refresh_token"]);
    assert!(works(&client, &second).await);

    office.clock.advance(SignedDuration::from_mins(1));
    assert_refused(client.refresh(&first).await, "invalid_grant");
    assert!(!works(&client, &second).await);
    assert_refused(client.refresh(&second).await, "invalid_grant");
}

#[tokio::test]
async fn an_access_token_opens_this_mcp_and_nothing_else() {
    let (office, tab, client) = start().await;
    let (application, tokens) =
        (office.application_under_review().await, client.connect(&tab).await);
    let (token, other) = (text(&tokens["access_token"]), Office::start().await);
    let elsewhere = OAuthClient { origin: other.url(""), id: client.id.clone() };
    assert!(!works(&elsewhere, &tokens).await);
    assert_eq!(client.call(&tokens["refresh_token"], "list_applications").await.status, 401);

    let decision =
        request(Method::POST, office.url(&format!("/v1/applications/{}/decision", application.id)));
    assert_eq!(
        send(decision.bearer_auth(&token).json(&json!({"decision": "APPROVED"}))).await.status,
        401
    );
    for path in [
        "/desk",
        "/applications",
        "/apply",
        "/account",
        "/account/data",
        &client.link(&[])[office.url("").len()..],
    ] {
        Page::load_as(&token, request(Method::GET, office.url(path)))
            .await
            .says(200, "<h1>Sign in</h1>");
    }
    Tab::signed_in(&office, "/account", &token).await.1.says(403, "not a citizen’s");
}

#[tokio::test]
async fn a_clerk_who_is_signed_in_cannot_connect_an_assistant_as_a_clerk() {
    let (office, _, client) = start().await;
    let (clerk, desk) = Tab::signed_in(&office, "/desk", &office.clerk).await;
    desk.says(200, "<h1>Queue");
    let asking = clerk.open(&client.link(&[])).await;
    asking.says(200, "Sign in to connect your assistant");
    clerk
        .press(&asking, "/sign-in", &[("token", &office.clerk)])
        .await
        .says(403, "not a citizen’s");
}

#[tokio::test]
async fn a_client_document_on_a_private_address_is_not_fetched() {
    let (mut office, tab, client) = start().await;
    office.reconfigure("network.allow = ['127.0.0.0/8']", "").await;
    let (server, secure) =
        (MockServer::builder().start().await, std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let port = secure.local_addr().unwrap().port();
    for origin in
        [server.uri(), format!("https://127.0.0.1:{port}"), format!("https://localhost:{port}")]
    {
        let id = format!("{origin}/client.json");
        tab.open(&client.link(&[("client_id", &id)])).await.says(400, "invalid_client");
    }
    assert_eq!(server.received_requests().await.unwrap().len(), 0);
    secure.set_nonblocking(true).unwrap();
    assert!(secure.accept().is_err(), "the office has connected");
}

#[tokio::test]
async fn a_client_cannot_register_a_redirect_that_runs_a_script_or_goes_unencrypted() {
    let office = Office::start().await;
    for uri in [
        "javascript:alert(1)",
        "data:text/html,x",
        "http://assistant.example/",
        "https://assistant.example/#x",
    ] {
        let metadata = json!({"redirect_uris": [uri]});
        let answer =
            send(request(Method::POST, office.url("/oauth/register")).json(&metadata)).await;
        assert_refused(answer, "invalid_redirect_uri");
    }
}

#[tokio::test]
async fn a_citizen_ends_one_of_two_assistants_and_the_other_ends_itself() {
    let (office, tab, client) = start().await;
    let first = client.connect(&tab).await;
    office.clock.advance(SignedDuration::from_secs(1));
    let second = client.connect(&tab).await;
    let account = tab.open(&office.url("/account")).await;
    let id = account.value_of("connection");

    let stranger = Tab::of_a_new_citizen(&office).await.0;
    stranger.press(&account, "/disconnect", &[("connection", &id)]).await;
    assert!(works(&client, &first).await);
    tab.press(&account, "/disconnect", &[("connection", &id)]).await.says(200, "is disconnected");
    assert_eq!((works(&client, &first).await, works(&client, &second).await), (false, true));

    client.post("revoke", &[("token", &text(&second["refresh_token"]))]).await.ok();
    assert!(!works(&client, &second).await);
    tab.open(&office.url("/account")).await.says(200, "No assistant is connected");
}

#[tokio::test]
async fn a_client_in_any_web_page_may_find_register_and_fetch_tokens() {
    let (office, watcher) = (Office::start().await, Watcher::alone(Mode::InProcess).await);
    let paths = [
        "/.well-known/oauth-protected-resource/mcp",
        "/.well-known/oauth-authorization-server",
        "/oauth/register",
        "/oauth/token",
    ];
    for url in paths.into_iter().flat_map(|path| [office.url(path), watcher.url(path)]) {
        let preflight =
            request(Method::OPTIONS, &url).header("origin", "https://assistant.example");
        let answer = send(preflight.header("access-control-request-method", "POST")).await;
        assert_eq!(
            (answer.status, answer.headers["access-control-allow-origin"].as_bytes()),
            (200, &b"*"[..]),
            "{url}"
        );
    }
}
