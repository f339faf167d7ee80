//! An MCP host on rmcp's client, with a scripted person and a scripted model.

#![allow(
    deprecated,
    reason = "sampling is deprecated, and the office still uses it where it is offered"
)]

use std::{
    process::Stdio,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicI64, Ordering},
    },
};

use jiff::{SignedDuration, Timestamp};
use lasthop::conversation::Conversation;
use rmcp::{
    ClientHandler, ErrorData, RoleClient,
    model::{
        ClientConfig, CreateMessageRequestParams, CreateMessageResult, ElicitRequestParams,
        ElicitResult,
    },
    service::RequestContext,
};
use tokio::process::{Child, Command};

use super::*;

/// It offers elicitation and sampling only if it has an answer to give.
#[derive(Clone, Default)]
pub struct Host {
    pub person_answers: Option<Value>,
    pub opens_urls: bool,
    pub never_answers: bool,
    pub model_answers: Option<&'static str>,
    pub asked: Arc<Mutex<Vec<Value>>>,
}

impl Host {
    pub fn agreeing() -> Self {
        Self::answering(json!({"action": "accept", "content": {"agreed": true}}))
    }

    pub fn answering(answer: Value) -> Self {
        Self { person_answers: Some(answer), ..Self::default() }
    }

    pub fn questions(&self) -> Vec<Value> {
        self.asked.lock().unwrap().clone()
    }
}

impl ClientHandler for Host {
    fn get_info(&self) -> ClientConfig {
        let mut config = ClientConfig::default();
        let modes = if self.opens_urls { json!({"form": {}, "url": {}}) } else { json!({}) };
        config.capabilities.elicitation =
            self.person_answers.as_ref().map(|_| serde_json::from_value(modes).unwrap());
        config.capabilities.sampling = self.model_answers.map(|_| Default::default());
        config
    }

    async fn create_elicitation(
        &self,
        question: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        self.asked.lock().unwrap().push(json!(question));
        if self.never_answers {
            std::future::pending::<()>().await;
        }
        Ok(serde_json::from_value(self.person_answers.clone().unwrap()).unwrap())
    }

    async fn create_message(
        &self,
        prompt: CreateMessageRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<CreateMessageResult, ErrorData> {
        self.asked.lock().unwrap().push(json!(prompt));
        let content = json!({"type": "text", "text": self.model_answers});
        Ok(serde_json::from_value(
            json!({"model": "scripted", "role": "assistant", "content": content}),
        )
        .unwrap())
    }
}

pub struct Assistant {
    pub conversation: Conversation<Host>,
    process: Option<Child>,
    has_applied: AtomicBool,
}

impl Assistant {
    pub fn new(conversation: Conversation<Host>) -> Self {
        Self { conversation, process: None, has_applied: AtomicBool::new(false) }
    }

    pub async fn by_stdio(host: Host, era: Era, mut server: Command) -> Self {
        let mut child =
            server.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
        let pipes = (child.stdout.take().unwrap(), child.stdin.take().unwrap());
        Self {
            process: Some(child),
            ..Self::new(Conversation::open(host, era, pipes).await.unwrap())
        }
    }

    pub async fn call(&self, tool: &str, arguments: Value) -> Value {
        let result = self.conversation.call(tool, arguments).await.unwrap();
        assert!(!text(&result["next"]).is_empty(), "{tool} does not say what comes next");
        result
    }

    pub async fn succeed(&self, tool: &str, arguments: Value) -> Value {
        let result = self.call(tool, arguments).await;
        assert_eq!(result["reasons"], json!([]), "{tool}: {result}");
        result
    }

    pub async fn status(&self) -> Value {
        self.succeed("check_status", json!({})).await
    }

    pub fn festival(&self) -> Value {
        let day = (Timestamp::now() + SignedDuration::from_hours(60 * 24)).strftime("%F");
        let (starts_at, ends_at) = (format!("{day}T14:00"), format!("{day}T22:00"));
        json!({"permit_type": "festival", "starts_at": starts_at, "ends_at": ends_at, "attendees": 200})
    }

    /// The arguments that name this parcel.
    pub async fn parcel(&self, name: &str) -> Value {
        let found = self.succeed("search_location", json!({"query": name})).await;
        json!({"parcel_id": text(&found["locations"][0]["parcel_id"])})
    }

    /// For the usual festival, or if its place is taken, for ten minutes that nobody else wants.
    pub async fn apply(&self) -> Application {
        static SLOTS: AtomicI64 = AtomicI64::new(0);
        let mut plan = self.festival();
        if !self.has_applied.swap(true, Ordering::Relaxed) {
            let committed = self.commit(plan.clone()).await;
            if committed["committed"] == true {
                return Application::of(&committed);
            }
        }
        let slot = SLOTS.fetch_add(1, Ordering::Relaxed);
        let minutes = (62 + slot % 280) * 24 * 60 + slot / 280 * 10;
        let midnight: Timestamp =
            Timestamp::now().strftime("%FT00:00Z").to_string().parse().unwrap();
        let at = |minutes| json!(midnight + SignedDuration::from_mins(minutes));
        (plan["starts_at"], plan["ends_at"]) = (at(minutes), at(minutes + 10));
        let committed = self.commit(plan).await;
        Application::of(&committed)
    }

    /// On Riverside Meadow. It may be refused.
    pub async fn commit(&self, plan: Value) -> Value {
        self.succeed("select_permit_type", plan).await;
        self.call("commit_location", self.parcel("Riverside Meadow").await).await
    }

    pub async fn file(&self, application: &Application, kinds: &[&str]) -> Value {
        let filed: Vec<_> = kinds
            .iter()
            .map(|kind| json!({"kind": kind, "text": format!("A sample {kind}.")}))
            .collect();
        self.call("submit_documents", json!({"application_id": application.id, "filed": filed}))
            .await
    }

    pub async fn apply_and_file(&self) -> Application {
        let application = self.apply().await;
        assert_eq!(
            self.file(&application, &["IDENTITY", "SITE_PLAN", "INSURANCE"]).await["accepted"],
            true
        );
        application
    }

    pub async fn apply_and_agree(&self) -> Application {
        let application = self.apply_and_file().await;
        self.succeed("acknowledge_fees", json!({"application_id": application.id})).await;
        application
    }

    pub async fn pay(&self, application: &Application, method: &str) -> Value {
        self.call("pay", json!({"application_id": application.id, "method_token": method})).await
    }

    pub async fn apply_and_pay(&self) -> Application {
        let application = self.apply_and_agree().await;
        assert_eq!(self.pay(&application, "sandbox_ok").await["paid"], true);
        application
    }

    pub async fn close(self) {
        self.conversation.close().await.unwrap();
        if let Some(mut process) = self.process {
            assert!(process.wait().await.unwrap().success());
        }
    }
}
