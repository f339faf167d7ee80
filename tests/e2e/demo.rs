//! `lasthop-demo`.

use std::{fs, path::Path, process::Stdio};

use lasthop::conversation::Conversation;
use reqwest::Method;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use crate::support::*;

const DEMO: &str = env!("CARGO_BIN_EXE_lasthop-demo");

/// Starts the demo, and reads what it prints up to the end of its guide.
async fn start(folder: &Path) -> (Child, Vec<String>) {
    let mut demo = Command::new(DEMO)
        .arg("--dir")
        .arg(folder)
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let (mut lines, mut printed) =
        (BufReader::new(demo.stdout.take().unwrap()).lines(), Vec::<String>::new());
    while printed.last().is_none_or(|line| !line.ends_with("Ctrl-C stops the demo.")) {
        printed.push(
            lines.next_line().await.unwrap().expect("the demo keeps running").trim().to_owned(),
        );
    }
    (demo, printed)
}

#[tokio::test]
async fn once_tells_the_story_on_a_given_register_and_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let register = permit_office::SAMPLE_PARCELS
        .replace("\"name\"", "\"site\"")
        .replace("Mill Common", "Tanner's Field");
    fs::write(folder.path().join("land.geojson"), register).unwrap();

    let output =
        run(DEMO, folder.path(), &["--once", "--parcels", "land.geojson", "--name", "site"]).await;

    assert!(output.succeeded && output.stderr.is_empty(), "{output:?}");
    assert_mentions(
        output.stdout,
        "| The permit office has approved your application: Festival at Tanner's Field.",
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[tokio::test]
async fn once_fails_if_the_story_does_not_reach_the_mail() {
    let folder = tempfile::tempdir().unwrap();
    let once = async || run(DEMO, folder.path(), &["--once", "--dir", "."]).await;
    assert!(once().await.succeeded);
    let catalogue =
        permit_office::SAMPLE_CATALOGUE.replace("max_attendees = 20000", "max_attendees = 20");
    fs::write(folder.path().join("catalogue.toml"), catalogue).unwrap();

    let output = once().await;

    assert!(!output.succeeded);
    assert_mentions(output.stderr, "at most 20 people");
}

#[tokio::test]
async fn once_fails_if_all_goes_well_but_no_mail_arrives() {
    let folder = tempfile::tempdir().unwrap();
    let once = async || run(DEMO, folder.path(), &["--once", "--dir", "."]).await;
    assert!(once().await.succeeded);
    let (config, elsewhere) = (folder.path().join("lasthop.toml"), Relay::start().await);
    let to_elsewhere = format!("smtp_url = 'smtp://{}' # was", elsewhere.address);
    fs::write(&config, fs::read_to_string(&config).unwrap().replace("smtp_url =", &to_elsewhere))
        .unwrap();

    let output = once().await;

    assert!(!output.succeeded);
    assert_mentions(output.stderr, "no mail arrived");
}

#[tokio::test]
async fn a_newcomer_can_do_it_all_again_with_what_an_earlier_run_printed() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("a folder's name");
    // A first run with --once picks ports that no other program is likely to want.
    assert!(run(DEMO, parent.path(), &["--once", "--dir", "a folder's name"]).await.succeeded);
    let (mut earlier, printed) = start(&folder).await;
    earlier.kill().await.unwrap();
    let (_demo, _) = start(&folder).await;
    let line = |part: &str| printed.iter().find(|line| line.contains(part)).unwrap().clone();
    let words = |part| shlex::split(&line(part)).unwrap();

    let server =
        serde_json::from_str::<Value>(&line("mcpServers")).unwrap()["mcpServers"]["permit-office"]
            .take();
    let mut stdio = Command::new(text(&server["command"]));
    stdio.args(server["args"].as_array().unwrap().iter().map(text)).current_dir("/");
    let assistant = Assistant::by_stdio(Host::agreeing(), Era::Legacy, stdio).await;
    let reference = assistant.apply_and_pay().await.reference;
    assistant.close().await;

    let [.., url, _, header] = &words("claude mcp add")[..] else { panic!("a URL and a header") };
    let by_url = Conversation::over_http(
        Host::default(),
        Era::Stateless,
        url,
        header.rsplit(' ').next().unwrap(),
    );
    assert_eq!(
        by_url.await.unwrap().call("check_status", json!({})).await.unwrap()["reference"],
        reference
    );

    let [_curl, url, _, header, .., body] = &words("curl ")[..] else {
        panic!("a URL, a header and a body")
    };
    let watch = request(Method::POST, url).bearer_auth(header.rsplit(' ').next().unwrap());
    send(watch.body(body.replace("REFERENCE", &reference))).await.ok();
    let decide = Vec::from_iter(
        words(" decide REFERENCE").iter().map(|word| word.replace("REFERENCE", &reference)),
    );
    assert!(Command::new(&decide[0]).args(&decide[1..]).output().await.unwrap().status.success());

    let inbox = line("The inbox is at").rsplit(' ').next().unwrap().to_owned();
    let has_mail = async || {
        Some(send(request(Method::GET, &inbox)).await.text).filter(|page| page.contains(&reference))
    };
    assert_eq!(
        eventually("the mail", has_mail).await.matches("Approved: your permit application").count(),
        4
    );
    assert_mentions(
        send(request(Method::GET, format!("{inbox}/mail/4"))).await.text,
        "Enjoy the day.",
    );
}

#[tokio::test]
async fn the_sample_citizen_and_clerk_sign_in_with_one_click() {
    let folder = tempfile::tempdir().unwrap();
    assert!(run(DEMO, folder.path(), &["--once", "--dir", "."]).await.succeeded);
    let (_demo, printed) = start(folder.path()).await;
    let desk = printed.iter().flat_map(|line| line.split(' ')).find(|word| word.ends_with("/desk"));

    for (url, role) in
        [(desk.unwrap(), "clerk"), (&desk.unwrap().replace("desk", "applications"), "citizen")]
    {
        let page = Page::open(url).await;
        let hidden = page.says(200, &format!("as the sample {role}")).html.split("value=\"");
        let [next, token] =
            [1, 2].map(|nth| hidden.clone().nth(nth).unwrap().split('"').next().unwrap());
        let sign_in = request(Method::POST, desk.unwrap().replace("desk", "sign-in"));
        let cookie =
            send(sign_in.form(&[("next", next), ("token", token)])).await.headers["set-cookie"]
                .clone();
        Page::load(request(Method::GET, url).header("cookie", cookie)).await.says(200, "Approved");
    }
}
