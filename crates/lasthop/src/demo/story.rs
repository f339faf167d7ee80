//! A sample citizen applies and leaves, a clerk decides, and the mail arrives.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use jiff::{ToSpan, civil::Date};
use lasthop_serve::process::{print, printable};
use permit_office::{ImportReport, Register};
use reqwest::{Client, Method};
use rmcp::{
    ClientHandler, ErrorData, RoleClient,
    model::{ClientConfig, ElicitRequestParams, ElicitResult, ElicitationAction},
    service::RequestContext,
};
use serde_json::{Value, json};

use super::{
    folder::{CITIZEN, Town},
    inbox::Inbox,
};
use crate::conversation::{Conversation, Era, http_client};

const ADDRESS: &str = "sample.citizen@example.org";
const CONDITIONS: &str =
    "Amplified music must end by 22:00. Leave the paths clear for emergency vehicles.";
const STEP_TIMEOUT: Duration = Duration::from_secs(30);

pub async fn tell(
    town: &Town,
    register: &Register,
    imported: &ImportReport,
    inbox: &Inbox,
) -> Result<()> {
    print("Lasthop demo. Riverton, its citizen and its clerk are samples, and no money moves.")?;
    chapter("1. The permit office and the watcher are running")?;
    say("office", &town.office_url())?;
    say("watcher", &town.watcher_url())?;
    say("register", &imported.to_string())?;

    chapter("2. The citizen's assistant applies, over MCP")?;
    let url = format!("{}/mcp", town.office_url());
    let errand =
        Errand(Conversation::over_http(Citizen, Era::Stateless, &url, &town.citizen_token).await?);
    let application = errand.choose_a_place(register).await?;
    errand.file_and_pay(&application).await?;

    chapter("3. The app asks the watcher to tell the citizen, and is closed")?;
    let http = http_client()?;
    let watching =
        tokio::time::timeout(STEP_TIMEOUT, watch(&http, town, &application["application_id"]));
    watching.await.context("the watcher did not reach the office")??;
    errand.0.close().await?;
    say("MCP", "disconnected: from here on, the office has no way to reach the citizen")?;

    chapter("4. A clerk decides")?;
    let (reference, decided) = (text(&application["reference"]), Instant::now());
    let url = format!("{}/v1/applications/{reference}/decision", town.office_url());
    send(
        &http,
        Method::POST,
        url,
        &town.clerk_token,
        json!({"decision": "APPROVED", "detail": CONDITIONS}),
    )
    .await?;
    say(&reference, "APPROVED, and a signed webhook goes to the watcher")?;

    let mail = tokio::time::timeout(STEP_TIMEOUT, inbox.mail_about(&reference))
        .await
        .context("no mail arrived")??;
    chapter(&format!(
        "5. The mail arrives, outside MCP, {} ms later",
        decided.elapsed().as_millis()
    ))?;
    let shown = format!("To: {}\nSubject: {}\n\n{}", mail.to, mail.subject, mail.text.trim_end());
    shown.lines().try_for_each(|line| print(format!("   | {}", printable(line)).trim_end()))
}

fn festival_on(day: Date) -> Value {
    let (starts_at, ends_at) = (format!("{day}T14:00"), format!("{day}T22:00"));
    json!({"permit_type": "festival", "starts_at": starts_at, "ends_at": ends_at, "attendees": 200})
}

struct Errand(Conversation<Citizen>);

impl Errand {
    async fn step(
        &self,
        tool: &str,
        arguments: Value,
        gist: impl FnOnce(&Value) -> String,
    ) -> Result<Value> {
        let result = self.0.call(tool, arguments).await?;
        if result["reasons"] != json!([]) {
            bail!("the office refused {tool}: {}", list(&result["reasons"], ""));
        }
        say(tool, &gist(&result))?;
        Ok(result)
    }

    async fn choose_a_place(&self, register: &Register) -> Result<Value> {
        let offered = self
            .step("list_permit_types", json!({}), |result| list(&result["permit_types"], "/title"))
            .await?;
        let query = json!({"query": register.largest_name().unwrap_or_default(), "limit": 1});
        let soonest = text(&offered["now"]).parse::<Date>()? + 60.days();
        let day = self.free_day(soonest, &query).await?;
        let plan = festival_on(day);
        self.step("select_permit_type", plan, |_| format!("a festival for 200 people on {day}"))
            .await?;

        let found = self.step("search_location", query, |result| {
            let place = &result["locations"][0];
            format!("{}, {} m²", text(&place["name"]), place["area_m2"])
        });
        let parcel = json!({"parcel_id": found.await?["locations"][0]["parcel_id"]});
        self.step("check_eligibility", parcel.clone(), |_| "eligible".into()).await?;
        self.step("commit_location", parcel, |result| {
            format!(
                "application {}, which needs {}",
                text(&result["reference"]),
                list(&result["checklist"], "")
            )
        })
        .await
    }

    /// An earlier run in the same folder holds its day still.
    async fn free_day(&self, soonest: Date, query: &Value) -> Result<Date> {
        for day in soonest.series(1.day()).take(300) {
            self.0.call("select_permit_type", festival_on(day)).await?;
            let found = self.0.call("search_location", query.clone()).await?;
            if found["locations"][0]["eligible"] == true {
                return Ok(day);
            }
        }
        Ok(soonest)
    }

    async fn file_and_pay(&self, application: &Value) -> Result<()> {
        let id = &application["application_id"];
        let kinds = application["checklist"].as_array().into_iter().flatten();
        let filed: Vec<_> =
            kinds.map(|kind| json!({"kind": kind, "text": "A sample document."})).collect();
        let this = || json!({"application_id": id});

        self.step("submit_documents", json!({"application_id": id, "filed": filed}), |_| {
            "accepted".into()
        })
        .await?;
        self.step("get_fee_schedule", this(), |result| {
            format!("{} in all", text(&result["total"]))
        })
        .await?;
        self.step("acknowledge_fees", this(), |_| {
            "the office asks the citizen directly, who agrees".into()
        })
        .await?;
        self.step("pay", json!({"application_id": id, "method_token": "sandbox_ok"}), |_| {
            "paid".into()
        })
        .await?;
        self.step("check_status", this(), |result| {
            format!("{}, and that may take days", text(&result["decision"]))
        })
        .await?;
        Ok(())
    }
}

/// The three calls that a host makes to the watcher.
async fn watch(http: &Client, town: &Town, application_id: &Value) -> Result<()> {
    let call = async |method, path: &str, body| {
        send(http, method, format!("{}/v1/{path}", town.watcher_url()), &town.api_key, body).await
    };
    call(Method::PUT, &format!("people/{CITIZEN}"), json!({})).await?;
    call(
        Method::POST,
        &format!("people/{CITIZEN}/contacts"),
        json!({"email": ADDRESS, "confirmed": true}),
    )
    .await?;
    say("contact", &format!("{ADDRESS}, which the office never sees"))?;

    let arguments = json!({"application_id": application_id});
    let new = json!({"person": CITIZEN, "source": "office", "event": "permit.decision", "arguments": arguments});
    let mut watch = call(Method::POST, "watches", new).await?;
    while watch["state"] == "pending" {
        tokio::time::sleep(Duration::from_millis(20)).await;
        watch = call(Method::GET, &format!("watches/{}", text(&watch["id"])), json!({})).await?;
    }
    ensure!(watch["state"] == "active", "the watch failed: {}", text(&watch["reason"]));
    say("watch", "active: the watcher has registered a webhook with events/subscribe")
}

async fn send(
    http: &Client,
    method: Method,
    url: String,
    token: &str,
    body: Value,
) -> Result<Value> {
    let response = http.request(method, &url).bearer_auth(token).json(&body).send().await?;
    let (status, answer) = (response.status(), response.json::<Value>().await?);
    ensure!(status.is_success(), "{url} answered {status}: {}", text(&answer["detail"]));
    Ok(answer)
}

/// Agrees to the fees. The demo has no model, so it offers no sampling.
struct Citizen;

impl ClientHandler for Citizen {
    fn get_info(&self) -> ClientConfig {
        let mut config = ClientConfig::default();
        config.capabilities.elicitation = Some(Default::default());
        config
    }

    async fn create_elicitation(
        &self,
        _: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        Ok(ElicitResult::new(ElicitationAction::Accept).with_content(json!({"agreed": true})))
    }
}

fn chapter(title: &str) -> Result<()> {
    print(format_args!("\n{title}"))
}

fn say(label: &str, what: &str) -> Result<()> {
    print(format_args!("   {label:<19} {}", printable(&what.replace('\n', "; "))))
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn list(items: &Value, pointer: &str) -> String {
    let items = items.as_array().into_iter().flatten();
    items.filter_map(|item| item.pointer(pointer)).map(text).collect::<Vec<_>>().join(", ")
}
