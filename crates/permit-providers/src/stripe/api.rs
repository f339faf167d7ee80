//! Requests to Stripe, and what a failed request proves.

use std::time::Duration;

use lasthop_net::trusted_client;
use lasthop_serve::{public_url::PublicUrl, tokens::Token};
use reqwest::{Client, RequestBuilder, StatusCode};
use serde::{Deserialize, de::DeserializeOwned};

use super::objects::{Listed, Object};

const VERSION: &str = "2026-12-16.endive";
const TIMEOUT: Duration = Duration::from_secs(20);
/// Stripe answers 409 while another request with the same key is under way.
const TRIES_WHILE_BUSY: u32 = 20;
const BETWEEN_TRIES: Duration = Duration::from_millis(250);

pub struct Api {
    http: Client,
    url: PublicUrl,
    secret_key: Token,
}

pub enum Fault {
    /// Stripe has done nothing, and would not on a repeat.
    Refused {
        code: String,
    },
    /// The secret key is wrong, or lacks a right. An earlier request may still have been carried out.
    KeyRefused,
    Unknown,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Failure {
    error: Cause,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cause {
    r#type: String,
    code: Option<String>,
}

#[derive(Deserialize)]
struct Page {
    data: Vec<Listed>,
    has_more: bool,
}

impl Fault {
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Refused { code } if code == "resource_missing")
    }
}

impl Api {
    pub fn new(url: PublicUrl, secret_key: Token) -> reqwest::Result<Self> {
        Ok(Self { http: trusted_client().timeout(TIMEOUT).build()?, url, secret_key })
    }

    /// `key` is empty for a request that does no harm twice.
    pub async fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        key: &str,
        form: &[(&str, &str)],
    ) -> Result<T, Fault> {
        self.send(|| {
            let request = self.http.post(self.url.join(path)).form(form);
            if key.is_empty() { request } else { request.header("idempotency-key", key) }
        })
        .await
    }

    pub async fn get<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &[(&str, &str)],
    ) -> Result<T, Fault> {
        let url =
            url::Url::parse_with_params(&self.url.join(path), query).map_err(|_| Fault::Unknown)?;
        self.send(|| self.http.get(url.clone())).await
    }

    /// The object in a list that was made with our `key`.
    pub async fn find(
        &self,
        path: &str,
        filter: &[(&str, &str)],
        key: &str,
    ) -> Result<Option<Object>, Fault> {
        let listed = self.list(path, filter, Some(key)).await?;
        Ok(listed.into_iter().map(|it| it.object).find(|object| object.key() == Some(key)))
    }

    /// The newest come first. With a `key`, it ends at the page that has it.
    pub async fn list(
        &self,
        path: &str,
        filter: &[(&str, &str)],
        key: Option<&str>,
    ) -> Result<Vec<Listed>, Fault> {
        let mut all: Vec<Listed> = Vec::new();
        loop {
            let mut query = [filter, &[("limit", "100")]].concat();
            query.extend(all.last().map(|last| ("starting_after", &*last.object.id)));
            let Page { data, has_more } = self.get(path, &query).await?;
            let is_found = key.is_some() && data.iter().any(|it| it.object.key() == key);
            let is_last = is_found || !has_more || data.is_empty();
            all.extend(data);
            if is_last {
                return Ok(all);
            }
        }
    }

    async fn send<T: DeserializeOwned>(
        &self,
        request: impl Fn() -> RequestBuilder,
    ) -> Result<T, Fault> {
        for _ in 0..TRIES_WHILE_BUSY {
            let request =
                request().bearer_auth(self.secret_key.reveal()).header("stripe-version", VERSION);
            let response = request.send().await.map_err(|error| {
                tracing::warn!(error = %error.without_url(), "Stripe cannot be reached");
                Fault::Unknown
            })?;
            match response.status() {
                StatusCode::OK => return response.json().await.map_err(|_| Fault::Unknown),
                StatusCode::CONFLICT => tokio::time::sleep(BETWEEN_TRIES).await,
                status => {
                    return Err(fault(
                        status,
                        response.json::<Failure>().await.unwrap_or_default().error,
                    ));
                }
            }
        }
        Err(Fault::Unknown)
    }
}

fn fault(status: StatusCode, Cause { r#type: kind, code }: Cause) -> Fault {
    let code = code.unwrap_or_default();
    match status.as_u16() {
        402 => {}
        401 | 403 => tracing::error!(%status, "Stripe refuses payments.stripe.secret_key"),
        _ => tracing::warn!(%status, kind, code, "Stripe did not do as asked"),
    }
    match (status.as_u16(), kind.as_str()) {
        (400 | 402 | 404, "card_error" | "invalid_request_error") => Fault::Refused { code },
        (401 | 403, _) => Fault::KeyRefused,
        _ => Fault::Unknown,
    }
}
