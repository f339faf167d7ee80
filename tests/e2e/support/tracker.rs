//! A source behind OAuth, which is its own authorization server. Like the strictest real ones, it
//! revokes a grant whose refresh token comes twice.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use lasthop_db::Clock;
use url::form_urlencoded;
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::any};

use super::{Tab, *};

pub struct Tracker {
    server: MockServer,
    state: Arc<Mutex<State>>,
    pub clock: Clock,
}

#[derive(Default)]
pub struct State {
    /// Who is at the keyboard when the server asks.
    pub account: &'static str,
    /// The tool gives this after the account's name.
    pub status: &'static str,
    pub grants: Vec<Grant>,
    pub registrations: Vec<Value>,
    pub has_no_registration: bool,
    pub is_refresh_down: bool,
    /// The token endpoint answers every refresh with this error.
    pub refresh_error: Option<&'static str>,
    /// The source answers with these, last first, before it works again.
    pub statuses: Vec<u16>,
    pub refresh_takes: Duration,
    pub calls: usize,
    origin: String,
}

pub struct Grant {
    pub account: &'static str,
    pub client: String,
    pub refreshes: usize,
    pub is_revoked: bool,
    /// Its access token is refused, although it has not run out.
    pub is_access_lost: bool,
}

impl Tracker {
    pub const TOKEN_LASTS: jiff::SignedDuration = jiff::SignedDuration::from_hours(1);

    pub async fn start() -> Self {
        let server = MockServer::builder().start().await;
        let state =
            State { account: "ada", status: "open", origin: server.uri(), ..State::default() };
        let state = Arc::new(Mutex::new(state));
        let shared = state.clone();
        let respond = move |request: &Request| shared.lock().unwrap().respond(request);
        Mock::given(any()).respond_with(respond).mount(&server).await;
        Self { server, state, clock: Clock::default() }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn url(&self) -> String {
        format!("{}/mcp", self.server.uri())
    }

    /// It knows the person `ada` by email.
    pub async fn watcher(&self, keys: &str) -> Watcher {
        let config = format!("url = '{}'\n{keys}", self.url());
        let watcher = Watcher::start(Mode::InProcess, self.clock.clone(), &config).await;
        watcher.add_email("ada", ADDRESS).await;
        watcher
    }

    pub async fn sign_in(&self, watcher: &Watcher, person: &str) -> Tab {
        let (link, tab) = (watcher.login_link(person).await, Tab::default());
        tab.submit(&tab.open(&link).await, &[]).await.says(200, "You are signed in to source");
        tab
    }

    /// Moves the clock on until the tool has been called that many more times.
    pub async fn let_calls_pass(&self, more: usize) {
        let enough = self.state().calls + more;
        eventually("more calls", async || {
            self.clock.advance(polling::SECOND);
            (self.state().calls >= enough).then_some(())
        })
        .await;
    }
}

impl Watcher {
    pub async fn login_link(&self, person: &str) -> String {
        let path = format!("/v1/people/{person}/sources/source/login");
        text(&self.post(&path, json!({})).await.ok()["url"])
    }
}

impl State {
    fn respond(&mut self, request: &Request) -> ResponseTemplate {
        let fields = form_urlencoded::parse(&request.body).chain(request.url.query_pairs());
        let fields: HashMap<_, _> =
            fields.map(|(name, value)| (name.into_owned(), value.into_owned())).collect();
        let (origin, ok) =
            (self.origin.clone(), |body| ResponseTemplate::new(200).set_body_json(body));
        match request.url.path() {
            "/mcp" => self.serve_mcp(request),
            "/.well-known/oauth-protected-resource/mcp" => {
                ok(json!({"resource": format!("{origin}/mcp"), "authorization_servers": [origin]}))
            }
            "/.well-known/oauth-authorization-server" => ok(json!({
                "issuer": origin, "authorization_endpoint": format!("{origin}/authorize"),
                "token_endpoint": format!("{origin}/token"), "revocation_endpoint": format!("{origin}/revoke"),
                "registration_endpoint": (!self.has_no_registration).then(|| format!("{origin}/register")),
                "code_challenge_methods_supported": ["S256"],
            })),
            "/register" => {
                self.registrations.push(request.body_json().unwrap());
                ok(
                    json!({"client_id": format!("client-{}", self.registrations.len()), "redirect_uris": []}),
                )
            }
            "/authorize" => {
                let (account, client) = (self.account, fields["client_id"].clone());
                let back = format!(
                    "{}?code={}&state={}",
                    fields["redirect_uri"],
                    self.grants.len(),
                    fields["state"]
                );
                self.grants.push(Grant {
                    account,
                    client,
                    refreshes: 0,
                    is_revoked: false,
                    is_access_lost: false,
                });
                ResponseTemplate::new(302).insert_header("location", back)
            }
            "/token" if fields["resource"] == format!("{origin}/mcp") => self.give_tokens(&fields),
            "/revoke" => {
                self.grants[numbers_in(&fields["token"]).0].is_revoked = true;
                ok(json!({}))
            }
            _ => ResponseTemplate::new(404),
        }
    }

    fn give_tokens(&mut self, fields: &HashMap<String, String>) -> ResponseTemplate {
        let (number, refreshes) = match fields.get("refresh_token") {
            None => (fields["code"].parse().unwrap(), 0),
            Some(_) if self.is_refresh_down => return ResponseTemplate::new(503),
            Some(_) if self.refresh_error.is_some() => {
                let error = json!({"error": self.refresh_error});
                return ResponseTemplate::new(400).set_body_json(error);
            }
            Some(token) => {
                let (number, refreshes) = numbers_in(token);
                let grant = &mut self.grants[number];
                grant.is_revoked |= refreshes != grant.refreshes;
                if grant.is_revoked {
                    return ResponseTemplate::new(400)
                        .set_body_json(json!({"error": "invalid_grant"}));
                }
                (grant.refreshes, grant.is_access_lost) = (refreshes + 1, false);
                (number, grant.refreshes)
            }
        };
        ResponseTemplate::new(200).set_delay(self.refresh_takes).set_body_json(json!({
            "access_token": format!("sample_access-{number}-{refreshes}"), "token_type": "Bearer",
            "refresh_token": format!("sample_refresh-{number}-{refreshes}"),
            "expires_in": Tracker::TOKEN_LASTS.as_secs(),
        }))
    }

    fn serve_mcp(&mut self, request: &Request) -> ResponseTemplate {
        if let Some(status) = self.statuses.pop() {
            return ResponseTemplate::new(status);
        }
        let bearer = request.headers.get("authorization").map(|it| it.to_str().unwrap());
        let account = match bearer.and_then(|it| it.strip_prefix("Bearer sample_")) {
            Some(token) if token.starts_with("access-") => {
                let grant = &self.grants[numbers_in(token).0];
                (!grant.is_revoked && !grant.is_access_lost).then_some(grant.account)
            }
            key => key.and_then(|key| key.strip_prefix("key-")),
        };
        let (Some(account), Ok(call)) = (account, request.body_json::<Value>()) else {
            let metadata = format!("{}/.well-known/oauth-protected-resource/mcp", self.origin);
            let challenge = format!("Bearer resource_metadata=\"{metadata}\"");
            return ResponseTemplate::new(401).insert_header("www-authenticate", challenge);
        };
        let result = match call["method"].as_str() {
            Some("server/discover") => json!({"capabilities": {"tools": {}}}),
            Some("tools/list") => {
                json!({"tools": [{"name": "status", "annotations": {"readOnlyHint": true}}]})
            }
            _ => {
                self.calls += 1;
                polling::structured(json!({"account": account, "status": self.status}))
            }
        };
        ResponseTemplate::new(200).set_body_json(json!({"id": call["id"], "result": result}))
    }
}

/// The grant's, and that of the refresh which gave the token.
fn numbers_in(token: &str) -> (usize, usize) {
    let mut numbers = token.split('-').skip(1).map(|number| number.parse().unwrap());
    (numbers.next().unwrap(), numbers.next().unwrap())
}
