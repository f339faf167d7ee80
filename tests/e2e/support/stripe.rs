//! A mock of Stripe with books of its own. Like Stripe, it replays a key's first result for a day.
//!
//! If `STRIPE_REQUESTS` names a file, each request is added to it, for `tests/outside` to check.

use std::{
    collections::{BTreeMap, HashMap},
    io::Write,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use aws_lc_rs::hmac;
use jiff::{SignedDuration, Timestamp};
use lasthop_db::Clock;
use reqwest::Method;
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::any};

use super::*;

const WEBHOOK_SECRET: &str = "whsec_sample";
const KEYS: [&str; 2] = ["Bearer sk_sample", "Bearer sk_test_sample"];
const PAGE: usize = 3;

type Form = BTreeMap<String, String>;

pub struct Stripe {
    server: MockServer,
    books: Arc<Mutex<Books>>,
}

/// What befalls the next POST.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    NeverArrives,
    ReplyIsLost,
    /// It is carried out, and its key replays a 500.
    Crashes,
    ReplyNeverComes,
}

#[derive(Default)]
pub struct Books {
    pub intents: Vec<Value>,
    pub sessions: Vec<Value>,
    pub refunds: Vec<Value>,
    pub disputes: Vec<Value>,
    /// The status and the code with which every refund is answered.
    pub refund_refusal: Option<(u16, &'static str)>,
    pub fault: Option<Fault>,
    pub is_down: bool,
    pub refunds_fail: bool,
    replays: HashMap<String, (Timestamp, Form, (u16, Value))>,
    clock: Clock,
}

impl Stripe {
    /// An office that takes payments there, and by bank transfer.
    pub async fn with_office(mode: Mode) -> (Self, Office) {
        let mut office = Office::start_with(mode, "").await;
        (Self::serve(&mut office).await, office)
    }

    /// In place of the sandbox.
    pub async fn serve(office: &mut Office) -> Self {
        let server = MockServer::builder().start().await;
        let books = Arc::new(Mutex::new(Books { clock: office.clock.clone(), ..Books::default() }));
        let shared = books.clone();
        Mock::given(any())
            .respond_with(move |it: &Request| shared.lock().unwrap().respond(it))
            .mount(&server)
            .await;
        let config = format!(
            "payments.provider = 'stripe'
             payments.stripe = {{ secret_key = 'sk_sample', webhook_secret = '{WEBHOOK_SECRET}', api_url = '{}' }}
             payments.transfer = {{ holder = 'Sample Town', iban = 'DE00 SAMPLE' }}",
            server.uri()
        );
        office.reconfigure("payments.provider = 'sandbox'", &config).await;
        Self { server, books }
    }

    pub fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap()
    }

    /// The amounts that it has taken, and those that it has given back.
    pub fn moved(&self) -> [Vec<i64>; 2] {
        let books = self.books();
        [&books.intents, &books.refunds].map(|all| {
            let moved = all.iter().filter(|one| one["status"] == "succeeded");
            moved.map(|one| one["amount"].as_i64().unwrap()).collect()
        })
    }

    pub async fn requests(&self) -> Vec<Request> {
        self.server.received_requests().await.unwrap()
    }

    /// The citizen pays on a Checkout page, if it is still open. Gives the session.
    pub fn pay_at(&self, url: &str) -> Option<Value> {
        let books = &mut *self.books();
        let at = books.sessions.iter().position(|it| it["url"] == url && it["status"] == "open")?;
        let intent = books.add_intent("succeeded", books.sessions[at]["intent_data"].clone());
        let session = &mut books.sessions[at];
        (session["status"], session["payment_intent"]) = (json!("complete"), intent);
        session["customer_details"] = json!({"email": ADDRESS});
        Some(session.clone())
    }

    /// The payer's bank disputes a charge, or has news of its dispute.
    pub async fn dispute(&self, office: &Office, charge: &Value, status: &str) {
        let id = text(&charge["id"]).replace("pi_", "du_");
        let dispute = json!({
            "id": id, "payment_intent": charge["id"], "amount": charge["amount"], "status": status,
            "reason": "fraudulent", "evidence": {"customer_email_address": ADDRESS},
        });
        self.books().disputes.retain(|it| it["id"] != id);
        self.books().disputes.push(dispute.clone());
        self.tell(office, "charge.dispute.updated", &dispute).await;
    }

    /// Someone at the town refunds in the dashboard. Gives the refund.
    pub fn refund_by_hand(&self, charge: &Value, amount: i64) -> Value {
        let refunds = &mut self.books().refunds;
        refunds.push(json!({
            "id": format!("re_{}", refunds.len()), "payment_intent": charge["id"], "amount": amount,
            "status": "succeeded", "reason": "requested_by_customer", "metadata": {},
        }));
        refunds[refunds.len() - 1].clone()
    }

    pub fn webhook(
        &self,
        office: &Office,
        kind: &str,
        object: &Value,
        signed_at: Timestamp,
    ) -> reqwest::RequestBuilder {
        let (body, time) =
            (json!({"type": kind, "data": {"object": object}}).to_string(), signed_at.as_second());
        let tag = hmac::sign(
            &hmac::Key::new(hmac::HMAC_SHA256, WEBHOOK_SECRET.as_bytes()),
            format!("{time}.{body}").as_bytes(),
        );
        request(Method::POST, office.url("/v1/stripe/webhook"))
            .header("stripe-signature", format!("t={time},v1=00,v1={},v0=00", hex::encode(tag)))
            .body(body)
    }

    pub async fn tell(&self, office: &Office, kind: &str, object: &Value) {
        send(self.webhook(office, kind, object, office.clock.now())).await.ok();
    }
}

impl Books {
    fn respond(&mut self, request: &Request) -> ResponseTemplate {
        note(request);
        let path = Vec::from_iter(request.url.path().split('/').skip(2));
        let fault = self.fault.take_if(|_| request.method == Method::POST);
        let is_a_refund = request.method == Method::POST && path == ["refunds"];
        let (status, body) = match fault {
            _ if !KEYS.iter().any(|key| request.headers["authorization"] == *key) => {
                (401, json!({}))
            }
            _ if self.is_down => (503, json!({})),
            // Stripe checks a key's rights before it stores any result.
            _ if is_a_refund && matches!(self.refund_refusal, Some((403, _))) => (403, json!({})),
            Some(Fault::NeverArrives) => (502, json!({})),
            _ if request.method == Method::GET => {
                match self.get(&path, &request.url.query_pairs().into_owned().collect()) {
                    Value::Null => (
                        404,
                        json!({"error": {"type": "invalid_request_error", "code": "resource_missing"}}),
                    ),
                    found => (200, found),
                }
            }
            _ => self.post_once(request, &path, fault),
        };
        match fault {
            Some(Fault::ReplyIsLost) => ResponseTemplate::new(504),
            Some(Fault::ReplyNeverComes) => {
                ResponseTemplate::new(504).set_delay(Duration::from_hours(1))
            }
            _ => ResponseTemplate::new(status).set_body_json(body),
        }
    }

    fn post_once(
        &mut self,
        request: &Request,
        path: &[&str],
        fault: Option<Fault>,
    ) -> (u16, Value) {
        let (form, now): (Form, _) =
            (url::form_urlencoded::parse(&request.body).into_owned().collect(), self.clock.now());
        let Some(key) = request.headers.get("idempotency-key") else {
            return self.post(path, &form);
        };
        let key = key.to_str().unwrap().to_owned();
        match self.replays.get(&key).filter(|(at, ..)| now < *at + SignedDuration::from_hours(24)) {
            Some((_, first, result)) if *first == form => return result.clone(),
            Some(_) => return (400, json!({"error": {"type": "idempotency_error"}})),
            None => {}
        }
        let mut result = self.post(path, &form);
        if matches!(fault, Some(Fault::Crashes)) {
            result = (500, json!({"error": {"type": "api_error"}}));
        }
        self.replays.insert(key, (now, form, result.clone()));
        result
    }

    fn post(&mut self, path: &[&str], form: &Form) -> (u16, Value) {
        let amount = form.get("amount").or(form.get("line_items[0][price_data][unit_amount]"));
        let table = |prefix: &str| {
            Value::from_iter(form.iter().filter_map(|(name, value)| {
                Some((name.strip_prefix(prefix)?.strip_suffix(']')?, value.as_str()))
            }))
        };
        let mut made = json!({
            "amount": amount.map(|it| it.parse::<i64>().unwrap()),
            "currency": form.get("currency").or(form.get("line_items[0][price_data][currency]")),
            "description": form.get("description").or(form.get("payment_intent_data[description]")),
            "created": self.clock.now().as_second(),
            "metadata": table("metadata["),
        });
        let refusal = |status, kind, code| (status, json!({"error": {"type": kind, "code": code}}));
        match path {
            ["payment_intents"] => {
                let code = match form["payment_method"].as_str() {
                    "pm_ok" => return (200, self.add_intent("succeeded", made)),
                    "pm_slow" => return (200, self.add_intent("processing", made)),
                    "pm_declined" => "card_declined",
                    "pm_confirm" => "authentication_required",
                    _ => return refusal(400, "invalid_request_error", "resource_missing"),
                };
                self.add_intent("requires_payment_method", made);
                refusal(402, "card_error", code)
            }
            ["checkout", "sessions"] => {
                let id = format!("cs_{}", self.sessions.len());
                made["intent_data"] = made.clone();
                made["intent_data"]["metadata"] = table("payment_intent_data[metadata][");
                (made["url"], made["success_url"]) =
                    (json!(format!("https://checkout.example/{id}")), json!(form["success_url"]));
                (made["id"], made["status"]) = (json!(id), json!("open"));
                self.sessions.push(made.clone());
                (200, made)
            }
            ["checkout", "sessions", id, "expire"] => {
                let Some(session) =
                    self.sessions.iter_mut().find(|it| it["id"] == *id && it["status"] == "open")
                else {
                    return refusal(400, "invalid_request_error", "");
                };
                session["status"] = json!("expired");
                (200, session.clone())
            }
            ["refunds"] => {
                if let Some((status, code)) = self.refund_refusal {
                    return refusal(status, "invalid_request_error", code);
                }
                made["id"] = json!(format!("re_{}", self.refunds.len()));
                made["status"] = json!(if self.refunds_fail { "failed" } else { "succeeded" });
                made["payment_intent"] = json!(form["payment_intent"]);
                self.refunds.push(made.clone());
                (200, made)
            }
            _ => (404, json!({})),
        }
    }

    pub fn add_intent(&mut self, status: &str, mut intent: Value) -> Value {
        let (id, created) = (format!("pi_{}", self.intents.len()), self.clock.now().as_second());
        (intent["id"], intent["status"], intent["created"]) =
            (json!(id), json!(status), json!(created));
        self.intents.push(intent.clone());
        intent
    }

    fn get(&self, path: &[&str], query: &Form) -> Value {
        let one = |all: &[Value], id: &str| {
            all.iter().find(|it| it["id"] == id).cloned().unwrap_or_default()
        };
        let all = match path {
            ["payment_intents", id] => return one(&self.intents, id),
            ["checkout", "sessions", id] => return one(&self.sessions, id),
            ["checkout", "sessions"] => &self.sessions,
            ["refunds"] => &self.refunds,
            ["disputes"] => &self.disputes,
            _ => &self.intents,
        };
        let fits = |object: &&Value| {
            query.iter().all(|(name, wanted)| match name.as_str() {
                "created[gte]" => object["created"].as_i64() >= wanted.parse().ok(),
                "created[lte]" => object["created"].as_i64() <= wanted.parse().ok(),
                "payment_intent" | "status" => object[name] == *wanted,
                _ => true,
            })
        };
        let listed = Vec::from_iter(all.iter().filter(fits));
        let after = query
            .get("starting_after")
            .and_then(|id| listed.iter().rev().position(|it| it["id"] == *id));
        let rest = Vec::from_iter(listed.iter().rev().skip(after.map_or(0, |at| at + 1)));
        json!({"data": rest[..rest.len().min(PAGE)], "has_more": rest.len() > PAGE})
    }
}

fn note(request: &Request) {
    let Some(path) = std::env::var_os("STRIPE_REQUESTS") else { return };
    let line = json!({
        "method": request.method.as_str(),
        "path": request.url.path(),
        "query": request.url.query().unwrap_or_default(),
        "body": String::from_utf8_lossy(&request.body),
        "version": request.headers["stripe-version"].to_str().unwrap(),
    });
    let mut file = std::fs::OpenOptions::new().create(true).append(true).open(path).unwrap();
    file.write_all(format!("{line}\n").as_bytes()).unwrap();
}
