//! Connections that do nothing keep nobody out, even where few files may be open.

use std::{fs, process::Stdio};

use reqwest::Method;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    process::{Child, Command},
};

use crate::support::*;

/// It leaves room for 96 connections.
const FEW_FILES: &str = "ulimit -n 128";

async fn restart_under(service: &mut Service, limit: &str) -> Child {
    service.stop().await;
    let serve = service.command(&["serve"]);
    let child = Command::new("sh")
        .args(["-c", &format!(r#"{limit} && exec "$0" "$@""#)])
        .arg(serve.as_std().get_program())
        .args(serve.as_std().get_args())
        .env_remove("RUST_LOG")
        .stdin(Stdio::null())
        .stderr(fs::File::create(service.folder.path().join("log")).unwrap())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    eventually("the start", async || {
        request(Method::GET, service.url("/healthz")).send().await.ok()
    })
    .await;
    child
}

async fn connect(service: &Service, first_words: &str) -> TcpStream {
    let mut connection = TcpStream::connect(service.address).await.unwrap();
    connection.write_all(first_words.as_bytes()).await.unwrap();
    connection
}

/// Empty if it has been closed.
async fn hear(connection: &mut TcpStream) -> String {
    let mut buffer = vec![0; 1 << 16];
    let length = connection.read(&mut buffer).await.unwrap_or(0);
    String::from_utf8_lossy(&buffer[..length]).into_owned()
}

/// A request that waits for its body of seven bytes, and the office's first answer to it.
async fn begin_request(office: &Office) -> (TcpStream, String) {
    let head = "POST /sign-in HTTP/1.1\r\nhost: office\r\nexpect: 100-continue\r\ncontent-length: 7\r\n\
        content-type: application/x-www-form-urlencoded\r\n\r\n";
    let mut connection = connect(office, head).await;
    let heard = hear(&mut connection).await;
    (connection, heard)
}

async fn assert_makes_room(service: &Service) {
    let mut kept_alive = connect(service, "GET /healthz HTTP/1.1\r\nhost: x\r\n\r\n").await;
    assert_mentions(hear(&mut kept_alive).await, "200 OK");
    let mut idle = vec![kept_alive];
    for first_words in ["", "GET /healthz HTTP/1.1\r\nhost"].repeat(75) {
        idle.push(connect(service, first_words).await);
    }

    send(request(Method::GET, service.url("/readyz"))).await.ok();

    assert_eq!(service.log().matches("idle longest").count(), 1);
    for oldest in &mut idle[..3] {
        assert_eq!(hear(oldest).await, "");
    }
    let newest = idle.last_mut().unwrap();
    newest.write_all(b": x\r\n\r\n").await.unwrap();
    assert_mentions(hear(newest).await, "200 OK");
}

#[tokio::test]
async fn the_office_drops_idle_connections_oldest_first_and_none_with_a_request_under_way() {
    let mut office = Office::start_with(Mode::Process, "").await;
    let _process = restart_under(&mut office, FEW_FILES).await;
    let (mut busy, _) = begin_request(&office).await;

    assert_makes_room(&office).await;

    busy.write_all(b"token=x").await.unwrap();
    assert_mentions(hear(&mut busy).await, "text/html");
    office.application_under_review().await;
}

#[tokio::test]
async fn the_watcher_drops_idle_connections_too() {
    let mut watcher = Watcher::alone(Mode::Process).await;
    let _process = restart_under(&mut watcher, FEW_FILES).await;

    assert_makes_room(&watcher).await;
}

#[tokio::test]
async fn a_low_soft_limit_is_raised() {
    let mut office = Office::start_with(Mode::Process, "").await;
    let _process = restart_under(&mut office, "ulimit -S -n 128").await;
    let mut idle = Vec::new();
    for _ in 0..150 {
        idle.push(connect(&office, "").await);
    }

    send(request(Method::GET, office.url("/readyz"))).await.ok();

    idle[0].write_all(b"GET /healthz HTTP/1.1\r\nhost: x\r\n\r\n").await.unwrap();
    assert_mentions(hear(&mut idle[0]).await, "200 OK");
}

#[tokio::test]
async fn a_new_connection_is_refused_only_once_all_are_busy() {
    let mut office = Office::start_with(Mode::Process, "").await;
    let _process = restart_under(&mut office, FEW_FILES).await;
    let mut busy = Vec::new();
    for _ in 0..96 {
        let (connection, heard) = begin_request(&office).await;
        assert_mentions(heard, "100 Continue");
        busy.push(connection);
    }

    assert_mentions(hear(&mut connect(&office, "").await).await, "503 Service Unavailable");

    assert_mentions(office.log(), "refusing connections");
}
