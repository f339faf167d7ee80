//! The API's description of itself.

use std::{env, fs};

use reqwest::Method;

use crate::support::*;

const COMMITTED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/openapi.json");
const DEFAULT_URL: &str = "http://127.0.0.1:8470";

async fn document(watcher: &Watcher) -> Value {
    send(request(Method::GET, watcher.url("/openapi.json"))).await.ok()
}

#[tokio::test]
async fn the_committed_document_is_the_one_that_is_served() {
    let watcher = Source::start().await.watcher("default").await;

    let mut served = document(&watcher).await;

    assert_eq!(served["servers"], json!([{"url": watcher.url("")}]));
    served["servers"][0]["url"] = DEFAULT_URL.into();
    if env::var_os("UPDATE_OPENAPI").is_some() {
        fs::write(COMMITTED, format!("{served:#}\n")).unwrap();
    }
    let committed: Value = serde_json::from_slice(&fs::read(COMMITTED).unwrap()).unwrap();
    assert!(served == committed, "docs/openapi.json is stale: run this test with UPDATE_OPENAPI=1");
}

#[tokio::test]
async fn every_described_route_exists_and_needs_a_key_only_if_it_says_so() {
    let watcher = Source::start().await.watcher("default").await;
    let document = document(&watcher).await;

    for (path, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let url = watcher.url(&path.replace(['{', '}'], ""));
            let answer = send(request(method.to_uppercase().parse().unwrap(), url)).await;

            let case = format!("{method} {path}: {answer:?}");
            assert!(operation["responses"][answer.status.to_string()].is_object(), "{case}");
            let asks_for_a_key = answer.status == 401 && answer.text.contains("Authorization");
            assert_eq!(asks_for_a_key, operation["security"].is_array(), "{case}");
        }
    }
}
