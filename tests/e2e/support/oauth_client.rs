//! An assistant's side of OAuth, step by step, so that a test can get any step wrong.

use reqwest::{Method, Url};

use super::{Answer, Page, Service, Tab, Value, json, request, send, text};

pub struct OAuthClient {
    pub origin: String,
    pub id: String,
}

impl OAuthClient {
    pub const REDIRECT: &str = "https://assistant.example/callback";
    /// The pair in appendix B of RFC 7636.
    const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
    const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

    pub async fn register_at(service: &Service) -> Self {
        let metadata =
            json!({"client_name": "Sample <assistant>", "redirect_uris": [Self::REDIRECT]});
        let registered =
            send(request(Method::POST, service.url("/oauth/register")).json(&metadata)).await;
        Self { origin: service.url(""), id: text(&registered.ok()["client_id"]) }
    }

    /// An empty value among `changes` leaves its parameter out.
    pub fn link(&self, changes: &[(&str, &str)]) -> String {
        let resource = format!("{}/mcp", self.origin);
        let usual = [
            ("response_type", "code"),
            ("client_id", &self.id),
            ("redirect_uri", Self::REDIRECT),
            ("state", "a b&c"),
            ("code_challenge", Self::CHALLENGE),
            ("code_challenge_method", "S256"),
            ("resource", &resource),
        ];
        Url::parse_with_params(
            &format!("{}/oauth/authorize", self.origin),
            changed(&usual, changes),
        )
        .unwrap()
        .into()
    }

    /// For a tab that is signed in at the office.
    pub async fn code_from(&self, tab: &Tab) -> String {
        let asking = tab.open(&self.link(&[])).await;
        Self::answer_in(&tab.answer(&asking, &[("answer", "allow")]).await, "code")
    }

    #[track_caller]
    pub fn answer_in(back: &Page, name: &str) -> String {
        assert!(back.url.starts_with(Self::REDIRECT), "{back:?}");
        let url = Url::parse(&back.url).unwrap();
        url.query_pairs().find(|(key, _)| key == name).expect(&back.url).1.into()
    }

    pub async fn redeem(&self, code: &str, changes: &[(&str, &str)]) -> Answer {
        let usual = [
            ("grant_type", "authorization_code"),
            ("client_id", &self.id),
            ("code", code),
            ("redirect_uri", Self::REDIRECT),
            ("code_verifier", Self::VERIFIER),
        ];
        self.post("token", &changed(&usual, changes)).await
    }

    pub async fn refresh(&self, tokens: &Value) -> Answer {
        let token = text(&tokens["refresh_token"]);
        self.post(
            "token",
            &[("grant_type", "refresh_token"), ("client_id", &self.id), ("refresh_token", &token)],
        )
        .await
    }

    pub async fn post(&self, endpoint: &str, fields: &[(&str, &str)]) -> Answer {
        send(request(Method::POST, format!("{}/oauth/{endpoint}", self.origin)).form(fields)).await
    }

    pub async fn connect(&self, tab: &Tab) -> Value {
        self.redeem(&self.code_from(tab).await, &[]).await.ok()
    }

    /// Calls a tool that takes no arguments.
    pub async fn call(&self, token: &Value, tool: &str) -> Answer {
        let params = json!({"name": tool, "arguments": {}, "_meta": {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        }});
        let call = request(Method::POST, format!("{}/mcp", self.origin))
            .bearer_auth(text(token))
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", "2026-07-28")
            .header("mcp-method", "tools/call")
            .header("mcp-name", tool);
        send(
            call.json(
                &json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}),
            ),
        )
        .await
    }
}

fn changed<'a>(
    usual: &[(&'a str, &'a str)],
    changes: &[(&'a str, &'a str)],
) -> Vec<(&'a str, &'a str)> {
    let kept = usual.iter().filter(|(name, _)| changes.iter().all(|(other, _)| other != name));
    kept.chain(changes).filter(|(_, value)| !value.is_empty()).copied().collect()
}
