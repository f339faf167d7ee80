use std::{fs, path::Path};

use jiff::Timestamp;
use lasthop_db::{Clock, Database, DatabaseUrl};
use lasthop_serve::{checkup::Checkup, tokens::Token};
use lasthop_wire::signing::WebhookSecret;
use serde_json::json;

use super::{file::KeyFile, keys::Vault};
use crate::{
    model::{
        subscription::{Access, Interest},
        watch::Watch,
    },
    store::{self, migrations::MIGRATIONS, watches::NewRow},
};

async fn open(folder: &Path) -> (Database, Vault) {
    let url = DatabaseUrl::Sqlite(folder.join("lasthop.db"));
    let database = Database::open(&url, MIGRATIONS).await.unwrap();
    let vault = Vault::open(&database, None, KeyFile::new(&url, folder)).await.unwrap();
    (database, vault)
}

async fn check(folder: &Path) -> String {
    let ((database, vault), mut checkup) = (open(folder).await, Checkup::default());
    vault.check(&database, Timestamp::now(), &mut checkup).await;
    database.close().await;
    json!(checkup).to_string()
}

async fn watch_with_a_token(database: &Database, vault: &Vault) -> String {
    let (Watch { id, person, topic, subscription_id, .. }, now) =
        (Watch::sample(), Timestamp::now());
    let (subscription, token) = (&subscription_id.unwrap(), Token::generate("sample"));
    let interest = Interest { topic: topic.clone(), access: Access::Token(&person, &token) };
    let (sealed, secret) = (vault.seal(&token, subscription).unwrap(), WebhookSecret::generate());
    let about = &Default::default();
    let row = NewRow {
        id,
        person: &person,
        topic: &topic,
        subscription,
        about,
        terms: &Default::default(),
        author: crate::model::watch::Author::Host,
    };

    let transaction = database.write().await.unwrap();
    store::people::create(&transaction, &person, None).await.unwrap();
    store::subscriptions::insert(&transaction, subscription, &interest, Some(&sealed), secret, now)
        .await
        .unwrap();
    let watch = store::watches::insert(&transaction, row, now).await.unwrap();
    transaction.commit().await.unwrap();
    watch.id.to_string()
}

#[tokio::test]
async fn check_says_where_the_key_is_and_which_watches_it_cannot_read() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert!(check(folder).await.contains("there is no key in"));

    let (database, mut vault) = open(folder).await;
    vault.secure_tokens(&database, &Clock::default()).await.unwrap();
    let watch = watch_with_a_token(&database, &vault).await;
    database.close().await;
    let report = check(folder).await;
    assert!(report.contains("lasthop-token.key") && !report.contains(&watch), "{report}");

    fs::write(folder.join("lasthop-token.key"), Token::generate("key").reveal()).unwrap();
    let report = check(folder).await;
    assert!(report.contains(&watch) && report.contains("must share one key"), "{report}");
}
