//! A mock of Twilio's API for texts.
//!
//! If `TWILIO_REQUESTS` names a file, each request is added to it, for `tests/outside` to check.

use std::{
    collections::BTreeMap,
    io::Write,
    sync::{Arc, Mutex},
};

use aws_lc_rs::hmac;
use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::Method;
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::basic_auth};

use super::*;

const ACCOUNT: &str = "AC00000000000000000000000000000000";
const TOKEN: &str = "sample-token";

type Form = BTreeMap<String, String>;

pub struct Twilio {
    server: MockServer,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    taken: Vec<Form>,
    /// The status, and Twilio's code.
    error: Option<(u16, u32)>,
}

impl Twilio {
    pub async fn start() -> Self {
        let (server, state) = (MockServer::builder().start().await, Arc::<Mutex<State>>::default());
        let shared = state.clone();
        let respond = move |request: &Request| shared.lock().unwrap().respond(request);
        Mock::given(basic_auth(ACCOUNT, TOKEN)).respond_with(respond).mount(&server).await;
        Self { server, state }
    }

    pub fn table(&self, more: &str) -> String {
        Self::table_for(&self.server.uri(), more)
    }

    pub fn table_for(url: &str, more: &str) -> String {
        format!(
            "sms = {{ account = '{ACCOUNT}', token = '{TOKEN}', from = '+4915100000000', countries = ['DE'], url = '{url}', {more} }}"
        )
    }

    pub fn refuse(&self, error: Option<(u16, u32)>) {
        self.state.lock().unwrap().error = error;
    }

    pub fn count(&self) -> usize {
        self.state.lock().unwrap().taken.len()
    }

    pub async fn nth(&self, index: usize) -> Form {
        eventually("a text", async || self.state.lock().unwrap().taken.get(index).cloned()).await
    }

    /// `fields` are in the order of their names.
    pub async fn call_back(url: &str, fields: &[(&str, &str)]) -> Answer {
        let signed = fields.iter().fold(url.to_owned(), |text, (name, value)| text + name + value);
        let key = hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, TOKEN.as_bytes());
        let signature = BASE64_STANDARD.encode(hmac::sign(&key, signed.as_bytes()));
        let backwards = Vec::from_iter(fields.iter().rev());
        send(request(Method::POST, url).header("x-twilio-signature", signature).form(&backwards))
            .await
    }
}

impl State {
    fn respond(&mut self, request: &Request) -> ResponseTemplate {
        let form: Form = url::form_urlencoded::parse(&request.body).into_owned().collect();
        if let Some(path) = std::env::var_os("TWILIO_REQUESTS") {
            let kind = request.headers.get("content-type").map(|it| it.to_str().unwrap());
            let line = json!({"method": request.method.as_str(), "path": request.url.path(), "type": kind, "form": form});
            let mut file =
                std::fs::OpenOptions::new().create(true).append(true).open(path).unwrap();
            file.write_all(format!("{line}\n").as_bytes()).unwrap();
        }
        let (status, body) = match self.error {
            Some((status, code)) => {
                (status, json!({"code": code, "message": format!("Not {:?}", form.get("To"))}))
            }
            None if request.method == Method::GET => {
                (200, json!({"status": "active", "type": "Full"}))
            }
            None => {
                self.taken.push(form);
                (201, json!({"status": "queued"}))
            }
        };
        ResponseTemplate::new(status).set_body_json(body)
    }
}
