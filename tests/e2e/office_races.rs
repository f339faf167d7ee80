//! Rivals at two nodes of the office. On PostgreSQL their transactions run at the same time.

use std::sync::atomic::{AtomicI32, Ordering};

use futures_util::future::join_all;
use jiff::{SignedDuration, ToSpan, civil::Date};
use lasthop_db::{Database, sql};
use reqwest::Method;

use crate::{
    land::{LAWN, PARK, import},
    support::*,
};

const ROUNDS: usize = 4;
const FEES: i64 = 47_000;

struct Nodes {
    office: Office,
    other: Service,
    assistant: Assistant,
    database: Database,
    days_used: AtomicI32,
}

impl Nodes {
    async fn start() -> Self {
        let office = Office::start().await;
        let (other, database) = (office.another_node().await, office.open_database().await);
        let assistant = office.assistant().await;
        Self { office, other, assistant, database, days_used: 0.into() }
    }

    fn node(&self, number: usize) -> &Service {
        [&self.office, &self.other][number % 2]
    }

    async fn call(&self, node: usize, token: &str, tool: &str, arguments: Value) -> Value {
        let call = json!({"name": tool, "arguments": arguments});
        let (client, call) = self.office.named_request("tools/call", call).build_split();
        let mut call = call.unwrap();
        *call.url_mut() = self.node(node).url("/mcp").parse().unwrap();
        let answer =
            send(reqwest::RequestBuilder::from_parts(client, call).bearer_auth(token)).await;
        let result = &answer.json["result"]["structuredContent"];
        assert!(result.is_object(), "{answer:?}");
        result.clone()
    }

    async fn as_clerk(&self, node: usize, application: &str, route: &str, body: Value) -> u16 {
        let url = self.node(node).url(&format!("/v1/applications/{application}/{route}"));
        send(request(Method::POST, url).bearer_auth(&self.office.clerk).json(&body)).await.status
    }

    /// Each of these citizens drafts a festival on the same new day.
    async fn draft(&self, tokens: &[&str]) -> Date {
        let mut plan = self.assistant.festival();
        let later = self.days_used.fetch_add(1, Ordering::Relaxed);
        let day = text(&plan["starts_at"]).parse::<Date>().unwrap() + later.days();
        (plan["starts_at"], plan["ends_at"]) =
            (json!(format!("{day}T14:00")), json!(format!("{day}T22:00")));
        for token in tokens {
            assert_eq!(
                self.call(0, token, "select_permit_type", plan.clone()).await["reasons"],
                json!([])
            );
        }
        day
    }

    async fn commit(&self, node: usize, token: &str, parcel: &str) -> Value {
        self.call(node, token, "commit_location", json!({"parcel_id": parcel})).await
    }

    async fn pay(&self, node: usize, application: &Application) -> Value {
        let arguments = json!({"application_id": application.id, "method_token": "sandbox_ok"});
        self.call(node, &self.office.citizen, "pay", arguments).await
    }

    async fn count(&self, query: &'static str) -> i64 {
        sql(query).one(&self.database).await.unwrap()
    }
}

fn winners(results: &[Value]) -> usize {
    results.iter().filter(|it| it["committed"] == true).count()
}

#[tokio::test]
async fn shared_land_goes_to_one_citizen_and_a_draft_becomes_one_application() {
    let nodes = Nodes::start().await;
    import(&nodes.office, &[PARK, LAWN]).await;
    let elsewhere = text(&nodes.assistant.parcel("Riverside Meadow").await["parcel_id"]);
    let (ada, ben) = (&*nodes.office.citizen, &*nodes.office.neighbour);

    for (rival, parcel) in [(ben, "park"), (ben, "lawn"), (ada, &elsewhere)].repeat(2) {
        nodes.draft(&[ada, ben]).await;
        let results =
            join_all([nodes.commit(0, ada, "park"), nodes.commit(1, rival, parcel)]).await;
        assert_eq!(winners(&results), 1, "{results:?}");
    }

    assert_eq!(nodes.count("SELECT COUNT(*) FROM bookings").await, 6);
    assert_eq!(nodes.count("SELECT MAX(number) FROM applications").await, 6);
}

#[tokio::test]
async fn the_last_room_on_a_square_goes_to_one_trader_whether_they_apply_or_grow() {
    let nodes = Nodes::start().await;
    let Office { citizen: ada, neighbour: ben, .. } = &nodes.office;
    let first = Trader::at(&nodes.office, ada).await;
    let square = text(&first.square["parcel_id"]);

    for round in 0..ROUNDS as i32 {
        let weeks = round * 3..round * 3 + 3;
        let there = first.book(stand(200.0, weeks.clone())).await;
        for (token, weeks) in [(ada, weeks.clone()), (ben, weeks.start + 2..weeks.end)] {
            nodes.call(0, token, "select_permit_type", stand(150.0, weeks)).await;
        }
        let grow = json!({"application_id": there.id, "area_m2": 350});
        let (one, other, grown) = tokio::join!(
            nodes.commit(0, ada, &square),
            nodes.commit(1, ben, &square),
            nodes.call(round as usize, ada, "change_application", grow),
        );

        assert_eq!(winners(&[one, other]) + usize::from(grown["changed"] == true), 1, "{grown}");
    }
    let fullest = "SELECT CAST(MAX(used) AS BIGINT) FROM (SELECT SUM(area) AS used FROM bookings GROUP BY starts_at) AS days";
    assert_eq!(nodes.count(fullest).await, 35_000);
}

#[tokio::test]
async fn a_booking_is_refused_by_a_closure_or_is_told_of_it() {
    let nodes = Nodes::start().await;
    import(&nodes.office, &[PARK, LAWN]).await;
    let Office { citizen, clerk, .. } = &nodes.office;

    for parcel in ["park", "lawn"].repeat(ROUNDS / 2) {
        let day = nodes.draft(&[citizen]).await.to_string();
        let close = request(Method::POST, nodes.other.url("/desk/parcels/park")).bearer_auth(clerk);
        let close = close.form(&[("from", &*day), ("until", &day), ("reason", "Reseeding")]);
        let (booked, closed) = tokio::join!(nodes.commit(0, citizen, parcel), send(close));

        assert!(closed.status < 400, "{closed:?}");
        if booked["committed"] == false {
            assert_mentions(booked, "This place is closed");
        }
    }

    let told = "SELECT COUNT(*) FROM history WHERE change LIKE '%place_closed%'";
    assert_eq!(nodes.count(told).await, nodes.count("SELECT COUNT(*) FROM applications").await);
}

#[tokio::test]
async fn a_bill_that_is_paid_at_both_nodes_is_charged_once() {
    let nodes = Nodes::start().await;

    for _ in 0..ROUNDS {
        let application = nodes.assistant.apply_and_agree().await;
        let results = join_all((0..4).map(|node| nodes.pay(node, &application))).await;
        assert!(results.iter().all(|it| it["paid"] == true), "{results:?}");
    }

    assert_eq!(nodes.count("SELECT COUNT(*) FROM sandbox_charges").await, ROUNDS as i64);
    assert_eq!(
        nodes.count("SELECT COUNT(*) FROM ledger WHERE kind = 'payment'").await,
        ROUNDS as i64
    );
}

#[tokio::test]
async fn what_is_paid_during_a_withdrawal_is_kept_or_refunded_once() {
    let nodes = Nodes::start().await;

    for round in 0..ROUNDS {
        let application = nodes.assistant.apply_and_agree().await;
        let withdraw = async |node| {
            // A payment takes several transactions, so let the withdrawal fall after each of them.
            for _ in 0..round {
                nodes.office.status(&application).await;
            }
            let arguments = json!({"application_id": application.id});
            nodes.call(node, &nodes.office.citizen, "withdraw_application", arguments).await
        };
        tokio::join!(nodes.pay(0, &application), withdraw(0), withdraw(1));
        assert_eq!(nodes.office.status(&application).await["status"], "Withdrawn");
    }

    let unsettled = "SELECT COUNT(*) FROM refunds WHERE state <> 'succeeded'";
    eventually("the refunds", async || (nodes.count(unsettled).await == 0).then_some(())).await;
    let cases = sql("SELECT state FROM applications").all::<String>(&nodes.database).await.unwrap();
    let paid =
        |case: &String| serde_json::from_str::<Value>(case).unwrap()["paid"].as_i64().unwrap();
    let kept = "SELECT CAST((SELECT COALESCE(SUM(amount_minor), 0) FROM sandbox_charges)
        - (SELECT COALESCE(SUM(amount_minor), 0) FROM sandbox_refunds) AS BIGINT)";
    assert_eq!(nodes.count(kept).await, cases.iter().map(paid).sum::<i64>());
}

#[tokio::test]
async fn a_line_of_the_statement_counts_once_for_one_application_or_for_two() {
    let nodes = Nodes::start().await;

    for round in 0..ROUNDS {
        let (one, is_same) = (nodes.assistant.apply_and_agree().await, round % 2 == 0);
        let rival =
            if is_same { one.reference } else { nodes.assistant.apply_and_agree().await.id };
        let transfer = json!({"amount_minor": FEES, "statement": format!("Line {round}")});
        let record = |node, id| nodes.as_clerk(node, id, "transfers", transfer.clone());
        let mut statuses = join_all([record(0, &one.id), record(1, &rival)]).await;

        statuses.sort_unstable();
        assert_eq!(statuses, [200, if is_same { 200 } else { 409 }]);
    }

    assert_eq!(nodes.count("SELECT COUNT(*) FROM payments").await, ROUNDS as i64);
}

#[tokio::test]
async fn of_two_decisions_on_each_case_one_stands_and_all_are_numbered_without_a_gap() {
    let nodes = Nodes::start().await;
    let mut applications = Vec::new();
    for _ in 0..ROUNDS {
        applications.push(nodes.assistant.apply_and_pay().await);
    }
    let events = nodes.count("SELECT COUNT(*) FROM events").await;
    let decide = |node, id, decision| {
        nodes.as_clerk(
            node,
            id,
            "decision",
            json!({"decision": decision, "detail": "As discussed."}),
        )
    };

    let rivals = applications
        .iter()
        .map(|it| join_all([decide(0, &it.id, "APPROVED"), decide(1, &it.reference, "DENIED")]));
    for mut statuses in join_all(rivals).await {
        statuses.sort_unstable();
        assert_eq!(statuses, [200, 409]);
    }

    assert_eq!(nodes.count("SELECT COUNT(*) FROM events").await, events + ROUNDS as i64);
    assert_eq!(nodes.count("SELECT MAX(position) - COUNT(*) FROM events").await, 0);
    assert_eq!(nodes.count("SELECT MAX(position) - COUNT(*) FROM ledger").await, 0);
}

#[tokio::test]
async fn holds_that_lapse_together_each_lapse_once() {
    let nodes = Nodes::start().await;
    for _ in 0..8 {
        nodes.assistant.apply().await;
    }

    nodes.office.clock.advance(SignedDuration::from_hours(30 * 24));

    let holds = "SELECT COUNT(*) FROM bookings";
    eventually("the holds to lapse", async || (nodes.count(holds).await == 0).then_some(())).await;
    assert_eq!(nodes.count("SELECT COUNT(*) FROM events").await, 8);
}

#[tokio::test]
async fn revoking_a_watchers_token_ends_more_subscriptions_than_one_transaction_takes() {
    let office = Office::start().await;
    let (application, database) =
        (office.assistant().await.apply().await, office.open_database().await);
    let transaction = database.write().await.unwrap();
    sql("WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 1100)
         INSERT INTO subscriptions (id, principal, url, origin, application_id, secret, old_secret, old_secret_until, expires_at)
         SELECT 'sub_' || n, 'watcher:lasthop', '', '', $1, '', '', 0, $2 FROM numbers")
        .bind(&application.id)
        .bind(office.clock.now() + SignedDuration::from_hours(1))
        .execute(&transaction)
        .await
        .unwrap();
    transaction.commit().await.unwrap();

    let hash = lasthop_serve::tokens::Token::from(office.watcher.clone()).hash();
    assert!(office.cli(&["token", "revoke", &hash[..12]]).await.succeeded);

    assert!(!sql("SELECT id FROM subscriptions").exists(&database).await.unwrap());
}
