use std::{
    fs,
    ops::{Deref, DerefMut},
};

use lasthop::conversation::Conversation;
use lasthop_db::Clock;
use permit_office::{Config, Register, Role, SAMPLE_CATALOGUE, SAMPLE_PARCELS};
use reqwest::{Method, RequestBuilder};

use super::{service::Program, *};

/// The office of the sample town.
pub struct Office {
    service: Service,
    /// Tokens.
    pub citizen: String,
    pub neighbour: String,
    pub clerk: String,
    pub watcher: String,
}

pub struct Application {
    pub id: String,
    pub reference: String,
}

impl Application {
    /// From the result of `commit_location`.
    #[track_caller]
    pub fn of(committed: &Value) -> Self {
        assert_eq!(committed["reasons"], json!([]));
        Self { id: text(&committed["application_id"]), reference: text(&committed["reference"]) }
    }
}

impl Deref for Office {
    type Target = Service;

    fn deref(&self) -> &Service {
        &self.service
    }
}

impl DerefMut for Office {
    fn deref_mut(&mut self) -> &mut Service {
        &mut self.service
    }
}

impl Office {
    pub async fn start() -> Self {
        Self::start_with(Mode::InProcess, "").await
    }

    pub async fn start_with(mode: Mode, more_config: &str) -> Self {
        let service = Service::new(Program::Office, mode, Clock::default()).await;
        fs::write(service.folder.path().join("catalogue.toml"), SAMPLE_CATALOGUE).unwrap();
        service.configure(&format!(
            "catalogue = 'catalogue.toml'\npayments.provider = 'sandbox'\nnetwork.allow = ['127.0.0.0/8']\n{more_config}"
        ));
        let admin = permit_office::Admin::open(
            Config::load(&service.config()).unwrap(),
            service.clock.clone(),
        )
        .await
        .unwrap();
        admin.import_parcels(&Register::parse(SAMPLE_PARCELS).unwrap()).await.unwrap();
        let token =
            async |name, role| admin.create_token(name, role).await.unwrap().reveal().to_owned();
        let mut office = Self {
            citizen: token("sample-citizen", Role::Citizen).await,
            neighbour: token("sample-neighbour", Role::Citizen).await,
            clerk: token("sample-clerk", Role::Clerk).await,
            watcher: token("lasthop", Role::Watcher).await,
            service,
        };
        admin.close().await;
        office.resume().await;
        office
    }

    /// For a test in which one citizen stands for many.
    pub async fn allow_unpaid_holds(&mut self, most: usize) {
        let catalogue = SAMPLE_CATALOGUE
            .replace("max_unpaid_holds = 10", &format!("max_unpaid_holds = {most}"));
        fs::write(self.folder.path().join("catalogue.toml"), catalogue).unwrap();
        self.restart().await;
    }

    pub async fn assistant(&self) -> Assistant {
        self.connect(Host::agreeing(), Era::Stateless, &self.citizen).await
    }

    pub async fn connect(&self, host: Host, era: Era, token: &str) -> Assistant {
        let conversation =
            Conversation::over_http(host, era, &self.url("/mcp"), token).await.unwrap();
        Assistant::new(conversation)
    }

    pub async fn connect_by_stdio(&self, host: Host, era: Era) -> Assistant {
        Assistant::by_stdio(host, era, self.command(&["stdio", "--citizen", "sample-citizen"]))
            .await
    }

    /// The citizen applies, pays and leaves.
    pub async fn application_under_review(&self) -> Application {
        let assistant = self.assistant().await;
        let application = assistant.apply_and_pay().await;
        assistant.close().await;
        application
    }

    pub async fn decide(&self, application: &Application, body: Value) -> Answer {
        self.as_clerk(application, "decision", body).await
    }

    pub async fn as_clerk(&self, application: &Application, route: &str, body: Value) -> Answer {
        let url = self.url(&format!("/v1/applications/{}/{route}", application.id));
        send(request(Method::POST, url).bearer_auth(&self.clerk).json(&body)).await
    }

    pub async fn reassess(&self, application: &Application, amount_minor: i64) -> Answer {
        let lines = json!([{"description": "All fees", "amount_minor": amount_minor}]);
        self.as_clerk(
            application,
            "fees",
            json!({"lines": lines, "detail": "The stage is larger."}),
        )
        .await
    }

    /// To a page of the application, as its citizen.
    pub fn visit(&self, method: Method, application: &Application, page: &str) -> RequestBuilder {
        request(method, self.url(&format!("/applications/{}{page}", application.id)))
            .bearer_auth(&self.citizen)
    }

    pub async fn page(&self, application: &Application, page: &str) -> Page {
        Page::load(self.visit(Method::GET, application, page)).await
    }

    pub async fn open_as_clerk(&self, path: &str) -> Page {
        Page::load_as(&self.clerk, request(Method::GET, self.url(path))).await
    }

    pub async fn at_the_desk(&self, application: &Application, page: &str) -> Page {
        self.open_as_clerk(&format!("/desk/{}{page}", application.id)).await
    }

    /// Presses the button on the payment page, and gives where it leads.
    pub async fn check_out(&self, application: &Application) -> Option<String> {
        let answer = send(self.visit(Method::POST, application, "/pay")).await;
        Some(answer.headers.get("location")?.to_str().unwrap().to_owned())
    }

    /// By `check_status`, which asks no provider.
    pub async fn status(&self, application: &Application) -> Value {
        let call = json!({"name": "check_status", "arguments": {"application_id": application.id}});
        self.rpc(&self.citizen, "tools/call", call).await["result"]["structuredContent"].take()
    }

    pub async fn until_status(&self, application: &Application, status: &str) {
        eventually(status, async || {
            (self.status(application).await["status"] == status).then_some(())
        })
        .await;
    }

    /// Waits until the refunds have these states, and gives their amounts.
    pub async fn until_refunds(&self, application: &Application, states: Value) -> Value {
        eventually("the refunds", async || {
            let refunds = self.show(application).await["refunds"].take();
            (each(&refunds, "/state") == states).then(|| each(&refunds, "/amount_minor"))
        })
        .await
    }

    pub async fn approve(&self, application: &Application) {
        self.decide(application, json!({"decision": "APPROVED", "detail": "Music ends at 22:00."}))
            .await
            .ok();
    }

    pub async fn ask_for_a_plan(&self, application: &Application) {
        let body = json!({"decision": "MORE_INFO", "detail": "The plan shows no exits.", "needs": ["SITE_PLAN"]});
        self.decide(application, body).await.ok();
    }

    pub async fn show(&self, application: &Application) -> Value {
        serde_json::from_str(&self.cli(&["show", &application.id, "--json"]).await.stdout).unwrap()
    }

    /// One stateless request, with no MCP library in between. It gives the whole JSON-RPC answer.
    pub async fn rpc(&self, token: &str, method: &str, params: Value) -> Value {
        let answer = send(self.named_request(method, params).bearer_auth(token)).await;
        assert!(answer.json.is_object(), "{answer:?}");
        answer.json
    }

    pub fn named_request(&self, method: &str, params: Value) -> RequestBuilder {
        let name = params["name"].as_str().unwrap_or_default().to_owned();
        self.rpc_request(method, params).header("mcp-name", name)
    }

    pub fn rpc_request(&self, method: &str, mut params: Value) -> RequestBuilder {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
            "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
        });
        request(Method::POST, self.url("/mcp"))
            .header("accept", "application/json, text/event-stream")
            .header("mcp-protocol-version", "2026-07-28")
            .header("mcp-method", method)
            .json(&json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
    }
}
