//! Citizens, their host and a clerk. Each repeats a request until it is acknowledged.

use std::{net::SocketAddr, time::Duration};

use reqwest::{Client, Method};

use crate::{rig::Rig, services::FIRST_NUMBER, support::*};

pub struct Callers {
    client: Client,
    pub applications: Vec<Application>,
    offices: (SocketAddr, String),
    watchers: (SocketAddr, String),
    services: SocketAddr,
    push_keys: Value,
}

impl Callers {
    pub async fn new(rig: &Rig, applications: Vec<Application>) -> Self {
        Self {
            client: lasthop::conversation::http_client().unwrap(),
            applications,
            offices: (rig.to_offices.address, rig.office.clerk.clone()),
            watchers: (rig.to_watchers.address, rig.watcher.key.clone()),
            services: rig.to_services.address,
            push_keys: Browser::new().await.contact()["push"]["keys"].take(),
        }
    }

    pub fn reference(&self, citizen: usize) -> &str {
        &self.applications[citizen].reference
    }

    pub async fn sign_up(&self, citizen: usize) {
        let (person, contacts) =
            (format!("people/{citizen}"), format!("people/{citizen}/contacts"));
        let email = json!({"email": format!("sample.{citizen}@example.org"), "confirmed": true});
        let endpoint = format!("http://{}/{citizen}", self.services);
        let watch = json!({
            "person": citizen.to_string(), "source": "source", "event": "permit.decision",
            "arguments": {"application_id": self.applications[citizen].id},
        });
        let mut all = vec![email, json!({"push": {"endpoint": endpoint, "keys": self.push_keys}})];
        if citizen > 0 {
            let url = format!("http://{}/hook/{citizen}", self.services);
            all.extend([
                json!({"ntfy": {"topic": format!("sample-{citizen}")}}),
                json!({"sms": format!("+{}", FIRST_NUMBER + citizen), "confirmed": true}),
                json!({"webhook": {"url": url, "secret": Listener::SECRET}}),
                json!({"command": {"name": "sample", "to": citizen.to_string()}}),
            ]);
        }
        let additions = all.into_iter().map(|contact| (Method::POST, &*contacts, contact));
        let requests = [(Method::PUT, &*person, json!({}))].into_iter().chain(additions);
        for (method, path, body) in requests.chain([(Method::POST, "watches", watch)]) {
            assert_eq!(self.insist(&self.watchers, method, path, &body).await, 200);
        }
    }

    pub async fn decide(&self, citizen: usize) {
        let path = format!("applications/{}/decision", self.applications[citizen].id);
        let status =
            self.insist(&self.offices, Method::POST, &path, &json!({"decision": "APPROVED"})).await;
        // 409 if it was the reply to an earlier try that was lost.
        assert!([200, 409].contains(&status), "{status}");
    }

    async fn insist(
        &self,
        (address, token): &(SocketAddr, String),
        method: Method,
        path: &str,
        body: &Value,
    ) -> u16 {
        eventually("an acknowledgement", async || {
            let request =
                self.client.request(method.clone(), format!("http://{address}/v1/{path}"));
            let answer = request.bearer_auth(token).json(body).send().await;
            let status = answer.ok().map(|it| it.status().as_u16()).filter(|&status| status != 503);
            if status.is_none() {
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
            status
        })
        .await
    }
}
