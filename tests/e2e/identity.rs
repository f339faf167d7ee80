//! Who is let in: by a provider's JWT, by OpenID Connect on the pages, and by a token until it is revoked.

use std::collections::HashMap;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD as BASE64};
use jiff::SignedDuration;
use reqwest::{Method, Url};

use crate::support::*;

const SECOND: SignedDuration = SignedDuration::from_secs(1);

async fn office_of(citizens: &Issuer, clerks: &Issuer) -> Office {
    let config = format!(
        "sign_in.citizens = {{ issuer = '{}', client_id = 'office', scopes = ['permits'] }}
         sign_in.clerks = {{ issuer = '{}', client_id = 'desk', client_secret = 'sample', claim = 'realm.roles', value = 'clerk', subjects = ['chief'] }}",
        citizens.url(),
        clerks.url()
    );
    Office::start_with(Mode::InProcess, &config).await
}

async fn knock(office: &Office, token: &str) -> Answer {
    send(office.rpc_request("tools/list", json!({})).bearer_auth(token)).await
}

fn cookie_of(answer: &Answer, name: &str) -> Option<String> {
    let mut cookies = answer.headers.get_all("set-cookie").iter().map(|it| it.to_str().unwrap());
    Some(cookies.find(|cookie| cookie.starts_with(name))?.split(';').next()?.to_owned())
}

/// Begins at the office, has the provider vouch with `changes`, and comes back.
async fn sign_in(
    office: &Office,
    issuer: &Issuer,
    next: &str,
    mut changes: Value,
) -> (HashMap<String, String>, Answer) {
    let started =
        send(request(Method::GET, office.url(&format!("/sign-in/start?next={next}")))).await;
    let url = Url::parse(started.headers["location"].to_str().unwrap()).unwrap();
    let asked: HashMap<_, _> = url.query_pairs().into_owned().collect();
    for (claim, value) in [("aud", &asked["client_id"]), ("nonce", &asked["nonce"])] {
        changes.as_object_mut().unwrap().entry(claim).or_insert(json!(value));
    }
    issuer.answer("/token", json!({"id_token": issuer.token(office, changes)}), 1).await;
    let callback = || {
        request(
            Method::GET,
            format!("{}?code=sample&state={}", asked["redirect_uri"], asked["state"]),
        )
    };
    assert_eq!(send(callback()).await.status, 403, "another browser has finished it");
    let finished =
        send(callback().header("cookie", cookie_of(&started, "permit_login").unwrap())).await;
    (asked, finished)
}

#[tokio::test]
async fn a_401_leads_to_the_metadata_and_that_to_the_provider() {
    let issuer = Issuer::start().await;
    let office = office_of(&issuer, &issuer).await;

    let refusal = send(office.rpc_request("tools/list", json!({}))).await;

    let url = office.url("/.well-known/oauth-protected-resource/mcp");
    assert_eq!(
        refusal.headers["www-authenticate"],
        format!(r#"Bearer resource_metadata="{url}", scope="permits""#)
    );
    let metadata = send(request(Method::GET, url)).await.ok();
    assert_eq!(
        [&metadata["resource"], &metadata["authorization_servers"][0]],
        [&office.url("/mcp"), &issuer.url()]
    );
}

#[tokio::test]
async fn a_jwt_needs_its_signature_issuer_audience_and_times() {
    let (issuer, stranger) = (Issuer::start().await, Issuer::start().await);
    let office = office_of(&issuer, &issuer).await;
    let (good, now) = (issuer.token(&office, json!({})), office.clock.now().as_second());
    let claims = good.split('.').nth(1).unwrap();
    let unsigned =
        |alg| format!("{}.{claims}.", BASE64.encode(json!({"alg": alg, "kid": "1"}).to_string()));
    let mut wrong = vec![
        stranger.token(&office, json!({"iss": issuer.url()})),
        unsigned("none"),
        unsigned("HS256"),
    ];
    for changes in [
        json!({"aud": "https://other.example/mcp"}),
        json!({"aud": "office"}),
        json!({"aud": null}),
        json!({"iss": stranger.url()}),
        json!({"iss": null}),
        json!({"exp": now - 1}),
        json!({"exp": null}),
        json!({"nbf": now + 600}),
        json!({"sub": null}),
    ] {
        wrong.push(issuer.token(&office, changes));
    }

    for token in wrong {
        let refusal = knock(&office, &token).await;
        assert_eq!(refusal.status, 401, "{token}");
        assert_mentions(refusal.headers["www-authenticate"].to_str().unwrap(), "invalid_token");
    }
    knock(&office, &good).await.ok();
    knock(&office, &issuer.token(&office, json!({"aud": ["other", office.url("/mcp")]})))
        .await
        .ok();
    knock(&office, &office.citizen).await.ok();
}

#[tokio::test]
async fn keys_can_rotate_and_an_outage_locks_out_nobody_whose_key_is_known() {
    let mut issuer = Issuer::start().await;
    let office = office_of(&issuer, &issuer).await;
    let old = issuer.token(&office, json!({}));
    knock(&office, &old).await.ok();

    issuer.rotate().await;
    office.clock.advance(SECOND * 5);

    let new = issuer.token(&office, json!({}));
    knock(&office, &new).await.ok();
    assert_eq!(knock(&office, &old).await.status, 401);
    issuer.server.reset().await;
    office.clock.advance(SECOND * 600);
    knock(&office, &new).await.ok();
    knock(&office, &old).await.is_problem(503, "identity provider");
}

#[tokio::test]
async fn the_pages_sign_in_the_same_citizen_with_pkce_and_keep_no_address() {
    let issuer = Issuer::start().await;
    let office = office_of(&issuer, &issuer).await;
    let claims = json!({"sub": ADDRESS, "email": ADDRESS});
    let assistant = office
        .connect(Host::default(), Era::Stateless, &issuer.token(&office, claims.clone()))
        .await;
    let path = format!("/applications/{}", assistant.apply().await.id);
    Page::open(&office.url(&path)).await.says(200, "Sign in with your account");

    let (asked, finished) = sign_in(&office, &issuer, &path, claims).await;

    assert_eq!(finished.headers["location"], path);
    let session = cookie_of(&finished, "permit_citizen").unwrap();
    Page::load(request(Method::GET, office.url(&path)).header("cookie", &session))
        .await
        .says(200, "Documents needed");
    let exchange = issuer
        .server
        .received_requests()
        .await
        .unwrap()
        .into_iter()
        .find(|it| it.url.path() == "/token");
    let form: HashMap<_, _> =
        url::form_urlencoded::parse(&exchange.unwrap().body).into_owned().collect();
    let digest =
        aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, form["code_verifier"].as_bytes());
    assert_eq!(
        [&asked["code_challenge"], &asked["scope"]],
        [&BASE64.encode(digest), "openid permits"]
    );
    assert!(!office.stores(ADDRESS).await);

    let left = send(request(Method::POST, office.url("/sign-out")).header("cookie", session)).await;
    let start = request(Method::GET, office.url("/sign-in/start"))
        .header("cookie", cookie_of(&left, "permit_citizen").unwrap());
    assert_mentions(send(start).await.headers["location"].to_str().unwrap(), "prompt=login");
}

#[tokio::test]
async fn an_id_token_for_another_sign_in_or_client_is_refused_and_next_stays_on_the_site() {
    let issuer = Issuer::start().await;
    let office = office_of(&issuer, &issuer).await;

    for changes in [json!({"nonce": "other"}), json!({"aud": "other"}), json!({"azp": "other"})] {
        let (_, refusal) = sign_in(&office, &issuer, "/", changes).await;
        assert_eq!((refusal.status, cookie_of(&refusal, "permit_citizen=session")), (403, None));
    }
    assert_eq!(
        sign_in(&office, &issuer, "//other.example", json!({})).await.1.headers["location"],
        "/"
    );
}

#[tokio::test]
async fn a_clerk_is_whoever_the_second_issuer_gives_the_claim_or_the_config_lists() {
    let (citizens, staff) = (Issuer::start().await, Issuer::start().await);
    let office = office_of(&citizens, &staff).await;
    let application = office.application_under_review().await;
    let clerk = json!({"sub": "bo", "realm": {"roles": ["staff", "clerk"]}});
    let decide = async |token: String| {
        let url = office.url(&format!("/v1/applications/{}/decision", application.id));
        send(request(Method::POST, url).bearer_auth(token).json(&json!({"decision": "APPROVED"})))
            .await
            .status
    };
    let for_routes = |mut claims: Value| {
        claims["aud"] = office.url("/v1").into();
        claims
    };

    assert_eq!(decide(citizens.token(&office, for_routes(clerk.clone()))).await, 401);
    assert_eq!(
        decide(staff.token(&office, for_routes(json!({"realm": {"roles": ["clerks"]}})))).await,
        401
    );
    assert_eq!(decide(staff.token(&office, clerk.clone())).await, 401, "it is meant for /mcp");
    assert_eq!(decide(staff.token(&office, for_routes(clerk.clone()))).await, 200);

    assert_mentions(office.show(&application).await["history"].to_string(), "clerk:bo");
    for (claims, is_admitted) in
        [(clerk, true), (json!({"sub": "chief"}), true), (json!({}), false)]
    {
        let (_, finished) = sign_in(&office, &staff, "/desk", claims).await;
        assert_eq!(cookie_of(&finished, "permit_clerk=session").is_some(), is_admitted);
    }
}

#[tokio::test]
async fn a_revoked_token_ends_with_its_sessions_and_its_streams() {
    let office = Office::start().await;
    let application = office.application_under_review().await;
    let signed_in =
        send(request(Method::POST, office.url("/sign-in")).form(&[("token", &office.citizen)]))
            .await;
    let params =
        json!({"name": "permit.decision", "arguments": {"application_id": application.id}});
    let stream = office
        .named_request("events/stream", params)
        .bearer_auth(&office.citizen)
        .send()
        .await
        .unwrap();
    let listed = office.cli(&["token", "list"]).await.stdout;
    let id = listed
        .lines()
        .find(|line| line.ends_with("sample-citizen"))
        .unwrap()
        .split(' ')
        .next()
        .unwrap();

    assert!(office.cli(&["token", "revoke", id]).await.succeeded);

    assert_eq!(
        [
            knock(&office, &office.citizen).await.status,
            knock(&office, &office.neighbour).await.status
        ],
        [401, 200]
    );
    let home = request(Method::GET, office.url("/applications"))
        .header("cookie", cookie_of(&signed_in, "permit_citizen").unwrap());
    Page::load(home).await.says(200, "Your token");
    office.approve(&application).await;
    let streamed = stream.text().await.unwrap();
    assert!(streamed.contains("notifications/events/terminated") && !streamed.contains("APPROVED"));
    assert_mentions(office.cli(&["token", "revoke", id]).await.stderr, "no token with that id");
}
