//! One server is the push service, ntfy, Twilio and each webhook. A command appends to a file.

use std::{
    collections::HashMap,
    fs::File,
    io::{BufRead, BufReader},
    net::SocketAddr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use axum::{
    Router,
    body::Bytes,
    extract::State,
    http::{HeaderMap, StatusCode, Uri},
};
use tempfile::NamedTempFile;
use tokio::net::TcpListener;

use crate::{
    arrivals::{Arrivals, Channel},
    support::{Twilio, Value, text},
};

pub const FIRST_NUMBER: usize = 4_915_110_000_000;

pub struct Services {
    pub is_overloaded: AtomicBool,
    arrivals: Arc<Mutex<Arrivals>>,
    commands_file: NamedTempFile,
    unread: Mutex<BufReader<File>>,
}

impl Services {
    pub async fn start(arrivals: Arc<Mutex<Arrivals>>) -> (Arc<Self>, SocketAddr) {
        let commands_file = NamedTempFile::new().unwrap();
        let unread = BufReader::new(commands_file.reopen().unwrap()).into();
        let services =
            Arc::new(Self { is_overloaded: false.into(), arrivals, commands_file, unread });
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let routes = Router::new().fallback(take).with_state(services.clone());
        tokio::spawn(axum::serve(listener, routes).into_future());
        (services, address)
    }

    pub fn tables(&self, address: SocketAddr) -> String {
        let (url, file) = (format!("http://{address}"), self.commands_file.path().display());
        let sms = Twilio::table_for(&url, "per_day = 1000000");
        format!(
            "ntfy.url = '{url}'\n{sms}\ncommands.sample.run = ['sh', '-c', 'read -r line && printf \"%s %s\\n\" \"$0\" \"$line\" >> {file}', '{{to}}']"
        )
    }

    pub fn read_what_commands_wrote(&self) {
        for line in (&mut *self.unread.lock().unwrap()).lines().map(Result::unwrap) {
            let (to, message) = line.split_once(' ').unwrap();
            let message: Value = serde_json::from_str(message).unwrap();
            self.arrivals.lock().unwrap().add(
                Channel::Command,
                to,
                &text(&message["id"]),
                message["body"].as_str(),
            );
        }
    }
}

async fn take(
    State(services): State<Arc<Services>>,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> StatusCode {
    if services.is_overloaded.load(Ordering::Relaxed) {
        return StatusCode::SERVICE_UNAVAILABLE;
    }
    let (json, mut arrivals) = (
        serde_json::from_slice::<Value>(&body).unwrap_or_default(),
        services.arrivals.lock().unwrap(),
    );
    let header = |name| headers[name].to_str().unwrap();
    match uri.path() {
        "/" => arrivals.add(
            Channel::Ntfy,
            &text(&json["topic"]),
            &text(&json["sequence_id"]),
            json["message"].as_str(),
        ),
        path if path.starts_with("/hook/") => {
            arrivals.add(Channel::Webhook, path, header("webhook-id"), json["body"].as_str())
        }
        path if path.ends_with("/Messages.json") => {
            let form: HashMap<_, _> = url::form_urlencoded::parse(&body).collect();
            let citizen = form["To"].parse::<usize>().unwrap() - FIRST_NUMBER;
            // A text has no id, but a repeat is the same to the letter.
            arrivals.add(Channel::Sms, &citizen.to_string(), &form["Body"], Some(&form["Body"]));
        }
        path => arrivals.add(Channel::Push, path, header("topic"), None),
    }
    StatusCode::CREATED
}
