//! Checks of a subscription with more watches than one transaction takes.

use jiff::SignedDuration;
use lasthop_db::Database;

use crate::support::*;

const CALL: &str = "tools/call";
const HOUR: SignedDuration = SignedDuration::from_hours(1);
/// With `ada`'s.
const WATCHES: i64 = 301;
const ACTIVE: &str = "SELECT COUNT(*) FROM watches WHERE state = 'active' AND reason IS NULL";
const NOTICES: &str = "SELECT COUNT(*) FROM notices";
const BUSY: &str = "SELECT COUNT(*) FROM jobs WHERE queue = 'checks'";

/// 300 more people have a watch like the only one. They have no contacts.
const CROWD: [&str; 2] = [
    "WITH RECURSIVE numbers (n) AS (SELECT 100 UNION ALL SELECT n + 1 FROM numbers WHERE n < 399)
     INSERT INTO people (id, handle, quiet_hours) SELECT 'x' || n, 'p_' || n, 'null' FROM numbers",
    "INSERT INTO watches (id, person_id, source, target, arguments, subscription_id, state, way, reading, round,
         about, by_assistant, created_at)
     SELECT 'wat_' || people.id, people.id, source, target, arguments, subscription_id, state, way, reading, round,
         about, 0, created_at
     FROM watches, people WHERE people.id LIKE 'x%'",
];

struct Crowd {
    source: Source,
    watcher: Watcher,
    database: Database,
}

impl Crowd {
    /// They watch a tool, which is called once an hour.
    async fn start() -> Self {
        let source = Source::start().await;
        let watcher = source.watcher("default").await;
        let crowd = Self { database: watcher.open_database().await, source, watcher };
        crowd.show("packing");
        crowd.join("ada").await;
        // Past the second check, which comes at any time.
        crowd.next_check().await;
        for statement in CROWD {
            crowd.execute(statement).await;
        }
        crowd
    }

    fn show(&self, state: &str) {
        self.source.script().tool_result = json!({"structuredContent": {"state": state}});
    }

    async fn join(&self, person: &str) {
        self.watcher.put_person(person, json!({})).await.ok();
        let wish = json!({"person": person, "tool": "status", "every": "1h", "pointer": "/state", "until": "gone"});
        let watch = text(&self.watcher.post_watch(wish).await.ok()["id"]);
        self.watcher.until_state(&watch, "active").await;
    }

    /// Gives the number of calls so far.
    async fn next_check(&self) -> usize {
        let before = self.source.requests(CALL).await.len();
        self.source.clock.advance(HOUR * 2);
        self.source.call(CALL, before + 1).await;
        self.until_count(BUSY, 0).await;
        self.source.requests(CALL).await.len()
    }

    async fn execute(&self, statement: &'static str) {
        execute(&self.database, &[statement]).await;
    }

    async fn count(&self, query: &'static str) -> i64 {
        count(&self.database, query).await
    }

    async fn until_count(&self, query: &'static str, wanted: i64) {
        until_count(&self.database, query, wanted).await;
    }
}

#[tokio::test]
async fn a_check_that_finds_nothing_new_and_one_more_watch_touch_none_of_the_crowd() {
    let crowd = Crowd::start().await;
    // Reading one of them would now fail the check, and writing one would show.
    crowd.execute("UPDATE watches SET target = 'no JSON', round = 99 WHERE id LIKE 'wat_x%'").await;

    crowd.next_check().await;
    crowd.join("bert").await;

    assert_eq!(crowd.count("SELECT COUNT(*) FROM watches WHERE round = 99").await, WATCHES - 1);
    assert_eq!(crowd.count("SELECT round FROM subscriptions").await, 1);
}

#[tokio::test]
async fn one_call_tells_the_whole_crowd_of_a_change_and_ends_their_watches() {
    let crowd = Crowd::start().await;
    let calls = crowd.source.requests(CALL).await.len();

    crowd.show("shipped");
    assert_eq!(crowd.next_check().await, calls + 1);
    assert_eq!(crowd.count(NOTICES).await, WATCHES);

    crowd.show("gone");
    assert_eq!(crowd.next_check().await, calls + 2);
    assert_eq!(crowd.count(NOTICES).await, 2 * WATCHES);
    assert_eq!(crowd.count("SELECT COUNT(*) FROM watches WHERE state = 'done'").await, WATCHES);
    assert_eq!(crowd.count("SELECT COUNT(*) FROM subscriptions").await, 0);
}

#[tokio::test]
async fn a_failure_and_its_end_reach_the_whole_crowd() {
    let crowd = Crowd::start().await;

    crowd.source.script().tool_result = json!({"isError": true});
    crowd.next_check().await;
    assert_eq!(crowd.count(ACTIVE).await, 0);

    crowd.show("packing");
    crowd.next_check().await;
    assert_eq!((crowd.count(ACTIVE).await, crowd.count(NOTICES).await), (WATCHES, 0));
}

#[tokio::test]
async fn more_new_watches_than_one_check_reads_are_all_accepted() {
    let crowd = Crowd::start().await;
    crowd.execute("UPDATE watches SET state = 'pending', way = NULL, round = 0").await;

    crowd.next_check().await;

    assert_eq!(crowd.count(ACTIVE).await, WATCHES);
}
