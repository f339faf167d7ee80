use std::{fs, path::Path};

use lasthop_db::Clock;
use lasthop_serve::{checkup::Checkup, tokens::Token};
use serde_json::json;

use crate::{
    Config,
    people::{PersonId, Preferences},
    watcher::Watcher,
    watches::{NewWatch, Wish},
};

const CONFIG: &str = "listen = '127.0.0.1:8470'
    public_url = 'http://127.0.0.1:8470'
    database = 'sqlite://lasthop.db'
    email = { smtp_url = 'smtp://127.0.0.1:2525', from = 'sample@example.org' }
    push.contact = 'mailto:sample@example.org'
    sources.sample.url = 'http://sample.invalid/mcp'";

async fn open(folder: &Path) -> Watcher {
    let config = Config::load(&folder.join("lasthop.toml")).unwrap();
    Watcher::open(config, Clock::default()).await.unwrap()
}

async fn check(folder: &Path) -> String {
    let (watcher, mut checkup) = (open(folder).await, Checkup::default());
    watcher.check_token_key(&mut checkup).await;
    watcher.close().await;
    json!(checkup).to_string()
}

async fn watch_with_a_token(watcher: &Watcher) -> String {
    let person: PersonId = "ada".parse().unwrap();
    watcher.put_person(&person, Preferences::default()).await.unwrap();
    let wish = Wish { source: "sample".into(), event: Some("sample".into()), ..Wish::default() };
    let token = Some(Token::generate("sample"));
    let new = NewWatch { token, ..NewWatch::of(person, wish.into_topic().unwrap()) };
    let transaction = watcher.database.write().await.unwrap();
    let watch = watcher.add_watch(&transaction, new).await.unwrap();
    transaction.commit().await.unwrap();
    watch.id
}

#[tokio::test]
async fn check_says_where_the_key_is_and_which_watches_it_cannot_read() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("lasthop.toml"), CONFIG).unwrap();
    assert!(check(folder).await.contains("there is no key in"));

    let mut service = open(folder).await;
    service.secure_tokens().await.unwrap();
    let watch = watch_with_a_token(&service).await;
    service.close().await;
    let report = check(folder).await;
    assert!(report.contains("lasthop-token.key") && !report.contains(&watch), "{report}");

    fs::write(folder.join("lasthop-token.key"), Token::generate("key").reveal()).unwrap();
    let report = check(folder).await;
    assert!(report.contains(&watch) && report.contains("must share one key"), "{report}");
}
