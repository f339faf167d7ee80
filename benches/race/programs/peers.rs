//! What people would use instead: how each is found, started and told of an event.

use std::{fs, net::SocketAddr, path::PathBuf, process::Command};

use anyhow::Result;
use serde_json::json;

use super::Program;
use crate::{
    http,
    load::Event,
    process::{Process, output_of, spare_address},
    sample::{self, OPERATOR, SENDER},
    stage::Stage,
};

const ALERTMANAGER: &str = "prometheus-alertmanager";
const WEB_PUSH_HANDLER: &str = include_str!("web_push.mjs");
/// What ntfy's manual advises for a busy server.
const NTFY_WAL: &str = "cache-startup-queries: \
    'pragma journal_mode = WAL; pragma synchronous = normal; pragma temp_store = memory;'";

/// Of a peer, or else a line on how to install it.
pub fn version(stage: &Stage, program: Program) -> Result<Option<String>, String> {
    let peers = stage.peers.display();
    let (name, mut probe, installation) = match program {
        Program::Lasthop | Program::LasthopWithReceipts | Program::LasthopInTown => {
            return Ok(None);
        }
        Program::Alertmanager => {
            ("Alertmanager", Command::new(ALERTMANAGER), format!("apt-get install {ALERTMANAGER}"))
        }
        Program::Ntfy | Program::NtfyWal => (
            "ntfy",
            Command::new(ntfy(stage)),
            format!("micromamba create -y -p {peers}/ntfy -c conda-forge ntfy"),
        ),
        Program::WebPush => {
            ("web-push", Command::new("node"), format!("npm install --prefix {peers} web-push"))
        }
    };
    match program {
        Program::WebPush => {
            let script = "`${require(process.argv[1]).version} on Node ${process.versions.node}`";
            probe.args(["--print", script]).arg(web_push(stage).join("package.json"))
        }
        Program::Alertmanager => probe.arg("--version"),
        // ntfy names its version only at the end of its help.
        _ => probe.arg("--help"),
    };
    let printed = output_of(&mut probe)
        .map_err(|_| format!("{name} is left out. To install it: `{installation}`"))?;
    let is_version = |line: &&str| line.to_lowercase().starts_with(&name.to_lowercase());
    let line = printed.lines().rfind(is_version).unwrap_or(&printed);
    let from_number = line.trim_start_matches(|it: char| !it.is_ascii_digit());
    Ok(Some(format!("{name} {}", from_number.split(" (").next().unwrap_or_default())))
}

fn ntfy(stage: &Stage) -> PathBuf {
    Some(stage.peers.join("ntfy/bin/ntfy")).filter(|path| path.exists()).unwrap_or("ntfy".into())
}

fn web_push(stage: &Stage) -> PathBuf {
    stage.peers.join("node_modules/web-push")
}

pub async fn start(stage: &Stage, peer: Program, sink: SocketAddr) -> Result<Process> {
    let (folder, address) = (stage.folder()?, spare_address()?);
    let write = |name: &str, content: &str| fs::write(folder.path().join(name), content);
    let (command, ready_path) = match peer {
        Program::Alertmanager => {
            write("config.yml", &alertmanager_config(sink))?;
            let mut command = stage.command(ALERTMANAGER, folder.path());
            command.args(["--config.file=config.yml", "--storage.path=data"]);
            command.args(["--cluster.listen-address=", &format!("--web.listen-address={address}")]);
            (command, "/-/ready")
        }
        Program::Ntfy | Program::NtfyWal => {
            let tuning = if peer == Program::NtfyWal { NTFY_WAL } else { "" };
            write("config.yml", &(ntfy_config(address, sink) + tuning))?;
            let mut command = stage.command(ntfy(stage), folder.path());
            command.args(["serve", "--config=config.yml"]);
            (command, "/v1/health")
        }
        Program::WebPush => {
            write("handler.mjs", WEB_PUSH_HANDLER)?;
            let mut command = stage.command("node", folder.path());
            command.arg("handler.mjs").arg(web_push(stage));
            command.args([&address.port().to_string(), OPERATOR]);
            (command, "/")
        }
        Program::Lasthop | Program::LasthopWithReceipts | Program::LasthopInTown => {
            unreachable!("lasthop is no peer")
        }
    };
    Process::start(command, folder, address, ready_path).await
}

/// JSON is YAML too. Both parts of the mail are short, in place of Alertmanager's long HTML.
fn alertmanager_config(relay: SocketAddr) -> String {
    let mail = json!({
        "to": "{{ .GroupLabels.recipient }}",
        "headers": {"Subject": "{{ .CommonAnnotations.subject }}"},
        "text": "{{ .CommonAnnotations.letter }}",
        "html": "<html><body><pre>{{ .CommonAnnotations.letter }}</pre></body></html>",
    });
    json!({
        "global": {"smtp_smarthost": relay, "smtp_from": SENDER, "smtp_require_tls": false},
        "route": {"receiver": "mail", "group_by": ["recipient"], "group_wait": "0s"},
        "receivers": [{"name": "mail", "email_configs": [mail]}],
    })
    .to_string()
}

fn ntfy_config(address: SocketAddr, relay: SocketAddr) -> String {
    format!(
        "listen-http: '{address}'\n\
         base-url: 'http://{address}'\n\
         cache-file: cache.db\n\
         smtp-sender-addr: '{relay}'\n\
         smtp-sender-from: '{SENDER}'\n\
         global-topic-limit: 10000000\n\
         visitor-request-limit-burst: 10000000\n\
         visitor-message-daily-limit: 10000000\n\
         visitor-email-limit-burst: 10000000\n"
    )
}

pub fn event(peer: Program, to: SocketAddr, sink: SocketAddr, number: usize) -> Event {
    let (recipient, subject) = (sample::email(number), sample::subject(number));
    let request = match peer {
        Program::Alertmanager => {
            let alert = json!({
                "labels": {"alertname": "decision", "recipient": recipient},
                "annotations": {"subject": subject, "letter": sample::letter(number)},
            });
            http::json_request(to, "POST /api/v2/alerts", &[], &json!([alert]))
        }
        Program::Ntfy | Program::NtfyWal => {
            let headers = [("email", &*recipient), ("title", &subject)];
            // In one topic for all, it would slow down with each message.
            let route = format!("POST /{}", sample::id("app", number));
            http::request(to, &route, &headers, &sample::letter(number))
        }
        Program::WebPush => {
            let subscription = sample::push_subscription(sink, number);
            let push =
                json!({"subscription": subscription, "payload": sample::notification(number)});
            http::json_request(to, "POST /", &[], &push)
        }
        Program::Lasthop | Program::LasthopWithReceipts | Program::LasthopInTown => {
            unreachable!("lasthop is no peer")
        }
    };
    Event { number, request }
}
