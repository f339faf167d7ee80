//! Copies the first citizen's sign-up for many others. A sign-up costs several times what a decision
//! does, and so does the check of its watch after every start.

use lasthop_db::sql;

use crate::{
    copies::{Differences, copy_rows},
    support::*,
};

const PERSON: (&str, &str) = ("person_id", "c.citizen");
const OWN_ID: (&str, &str) = ("id", "t.id || '_' || c.citizen");
const IDENTITY: (&str, &str) = ("identity", "t.identity || '_' || c.citizen");
const ARGUMENTS: (&str, &str) = ("arguments", "replace(t.arguments, c.original, c.application)");

const IN_OFFICE: &[(&str, Differences)] =
    &[("subscriptions", &[OWN_ID, ("application_id", "c.application")])];
const IN_WATCHER: &[(&str, Differences)] = &[
    ("people", &[("id", PERSON.1), ("handle", "t.handle || '_' || c.citizen")]),
    (
        "contacts",
        &[
            OWN_ID,
            PERSON,
            IDENTITY,
            (
                "address",
                r#"replace(replace(t.address, '.0@', '.' || c.citizen || '@'), '/0"', '/' || c.citizen || '"')"#,
            ),
        ],
    ),
    (
        "subscriptions",
        &[
            OWN_ID,
            IDENTITY,
            ARGUMENTS,
            ("remote_id", "t.remote_id || '_' || c.citizen"),
            // No poll makes up for a webhook of theirs that is lost.
            ("checked_at", "NULL"),
            ("refresh_at", "t.lapses_at"),
        ],
    ),
    (
        "watches",
        &[OWN_ID, PERSON, ARGUMENTS, ("subscription_id", "t.subscription_id || '_' || c.citizen")],
    ),
];

/// While only the citizen 0 has signed up.
pub async fn sign_up(
    office: &Office,
    watcher: &Watcher,
    applications: &[Application],
    citizens: &[usize],
) {
    for (service, tables) in [(&**office, IN_OFFICE), (&**watcher, IN_WATCHER)] {
        let database = service.open_database().await;
        execute(
            &database,
            &["CREATE TABLE copies (citizen TEXT, application TEXT, original TEXT)"],
        )
        .await;
        let transaction = database.write().await.unwrap();
        let listing = sql("INSERT INTO copies VALUES ($1, $2, $3)")
            .on_postgres("INSERT INTO copies SELECT *, $3 FROM unnest($1, $2)")
            .bind_each(citizens.iter().map(usize::to_string))
            .bind_each(citizens.iter().map(|&citizen| &applications[citizen].id))
            .bind(&applications[0].id);
        listing.execute(&transaction).await.unwrap();
        transaction.commit().await.unwrap();
        for &(table, differences) in tables {
            copy_rows(&database, table, "TRUE", differences).await;
        }
        execute(&database, &["DROP TABLE copies"]).await;
        database.close().await;
    }
}
