//! The real `permit-office serve` of the sample town, with many applications under review.

use std::{fs, net::SocketAddr};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::{
    http::{self, Connection, Request},
    load::Event,
    process::{Process, output_of, spare_address},
    rows::{self, Copying},
    sample,
    stage::{Build, Stage},
};

/// Of the applications, one in this many is that of the citizen who has a token.
pub const OWN_EVERY: usize = 10;
const PROTOCOL: &str = "2026-07-28";

const ITS_ID: (&str, &str) = ("application_id", "sample_id('app', n)");
const TABLES: [Copying; 8] = [
    (
        "applications",
        &[
            ("id", ITS_ID.1),
            ("number", "t.number + n"),
            ("changed", "t.changed + n"),
            ("reference", "replace(t.reference, '00001', printf('%05d', t.number + n))"),
            ("citizen", "'sample-' || n"),
            ("code", "sample_id('permit', n)"),
        ],
    ),
    ("queue", &[("number", "t.number + n"), ("changed", "t.changed + n")]),
    ("bookings", &[ITS_ID, ("id", ITS_ID.1)]),
    ("history", &[ITS_ID]),
    ("documents", &[ITS_ID]),
    ("payments", &[ITS_ID, ("idempotency_key", "t.idempotency_key || '/' || n")]),
    (
        "events",
        &[
            ITS_ID,
            ("id", "sample_id('evt', 10 * n + t.position)"),
            ("position", "10 * n + t.position"),
            ("data", "replace(t.data, t.application_id, sample_id('app', n))"),
        ],
    ),
    // Its deadline.
    ("jobs", &[("subject", ITS_ID.1)]),
];
/// Copies on one parcel would clash, and the office would not approve them.
const OWN_PARCELS: &str = "INSERT INTO parcels (id, name, search_name, area_m2, ground_hash, content_hash, attributes, geometry)
    SELECT b.id, name, search_name, area_m2, ground_hash, content_hash, attributes, 'null'
    FROM bookings b JOIN parcels ON parcels.id = b.parcel_id;
    UPDATE bookings SET parcel_id = id;
    UPDATE applications SET parcel_id = id";
const CATCH_UP_COUNTERS: &str = "UPDATE counters SET value = CASE name
    WHEN 'applications' THEN (SELECT MAX(number) FROM applications)
    WHEN 'changes' THEN (SELECT MAX(changed) FROM applications)
    WHEN 'events' THEN (SELECT COALESCE(MAX(position), 0) FROM events)
    ELSE value END";

pub struct Office {
    pub process: Process,
    pub citizen_token: String,
    pub watcher_token: String,
    clerk_token: String,
}

impl Office {
    /// The sample applications from number 1 up to `applications` are copies of one that is real.
    pub async fn start(stage: &Stage, build: Build, applications: usize) -> Result<Self> {
        let (folder, address) = (stage.folder()?, spare_address()?);
        let command = || stage.command(stage.binary(build, "permit-office"), folder.path());
        output_of(command().args(["init", "."]))?;
        // One caller stands for many here, so the limit for each is lifted.
        let config = format!(
            "listen = '{address}'
             public_url = 'http://{address}'
             database = 'sqlite://office.db'
             catalogue = 'catalogue.toml'
             payments.provider = 'sandbox'
             network.allow = ['127.0.0.0/8']
             limits.requests_per_second = 1000000"
        );
        fs::write(folder.path().join("office.toml"), config)?;
        output_of(command().args(["parcels", "import", "sample-parcels.geojson"]))?;
        let [citizen, watcher, clerk] = ["citizen", "watcher", "clerk"].map(|role| {
            output_of(command().args([
                "token",
                "create",
                &format!("sample-{role}"),
                "--role",
                role,
            ]))
        });
        let mut serve = command();
        serve.arg("serve");
        let mut office = Self {
            process: Process::start(serve, folder, address, "/readyz").await?,
            citizen_token: citizen?,
            watcher_token: watcher?,
            clerk_token: clerk?,
        };

        office.apply_and_pay().await?;
        office.process.stop().await?;
        rows::edit(&office.process.folder().join("office.db"), |database| {
            rows::multiply(database, &TABLES, applications - 1)?;
            Ok(database.execute_batch(&format!(
                "UPDATE applications SET citizen = (SELECT citizen FROM applications WHERE number = 1)
                 WHERE number % {OWN_EVERY} = 1; {OWN_PARCELS}; {CATCH_UP_COUNTERS}"
            ))?)
        })?;
        office.process.resume().await?;
        Ok(office)
    }

    pub fn approval(&self, number: usize) -> Event {
        let route = format!("POST /v1/applications/{}/decision", sample::id("app", number));
        let headers = [("authorization", &*format!("Bearer {}", self.clerk_token))];
        let body = json!({"decision": "APPROVED", "detail": sample::CONDITIONS});
        Event { number, request: http::json_request(self.process.address, &route, &headers, &body) }
    }

    async fn apply_and_pay(&self) -> Result<()> {
        let mut connection = Connection::open(self.process.address).await?;
        let mut call = async |params: Value| {
            let request = tool_call(self.process.address, &self.citizen_token, params);
            let mut answer = connection.exchange(&request).await?.json()?;
            let refusal = &answer["result"]["structuredContent"]["reasons"][0];
            ensure!(answer["error"].is_null() && refusal.is_null(), "the office refuses: {answer}");
            Ok(answer["result"].take())
        };
        let tool = |name: &str, arguments: Value| json!({"name": name, "arguments": arguments});

        let [from, until] = ["14:00", "22:00"].map(|at| format!("{}T{at}", sample::festival_day()));
        let plan = json!({"permit_type": "festival", "attendees": 200, "starts_at": from, "ends_at": until});
        call(tool("select_permit_type", plan)).await?;
        let found = call(tool("search_location", json!({"query": "Riverside Meadow"}))).await?;
        let parcel = &found["structuredContent"]["locations"][0]["parcel_id"];
        let committed = call(tool("commit_location", json!({"parcel_id": parcel}))).await?;
        let id = &committed["structuredContent"]["application_id"];

        let kinds =
            committed["structuredContent"]["checklist"].as_array().context("no checklist")?;
        let filed = kinds.iter().map(|kind| json!({"kind": kind, "text": "A sample document."}));
        let filed = Vec::from_iter(filed);
        call(tool("submit_documents", json!({"application_id": id, "filed": filed}))).await?;
        let mut consent = tool("acknowledge_fees", json!({"application_id": id}));
        consent["requestState"] = call(consent.clone()).await?["requestState"].take();
        consent["inputResponses"] =
            json!({"consent": {"action": "accept", "content": {"agreed": true}}});
        call(consent).await?;
        call(tool("pay", json!({"application_id": id, "method_token": "sandbox_ok"}))).await?;
        Ok(())
    }
}

/// A stateless MCP request.
pub fn tool_call(to: SocketAddr, token: &str, mut params: Value) -> Request {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": PROTOCOL,
        "io.modelcontextprotocol/clientInfo": {"name": "race", "version": "1"},
        "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
    });
    let headers = [
        ("authorization", &*format!("Bearer {token}")),
        ("accept", "application/json, text/event-stream"),
        ("mcp-protocol-version", PROTOCOL),
        ("mcp-method", "tools/call"),
        ("mcp-name", params["name"].as_str().unwrap_or_default()),
    ];
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    http::json_request(to, "POST /mcp", &headers, &call)
}
