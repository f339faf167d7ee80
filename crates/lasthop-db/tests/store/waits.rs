//! A clock that is set back.

use lasthop_db::{NewJob, Waits, keep_time};
use tokio_util::sync::CancellationToken;

use super::{workers::until, *};

const HOUR: SignedDuration = SignedDuration::from_hours(1);

#[tokio::test]
async fn more_waits_than_one_transaction_moves_are_each_moved_once_by_two_nodes() {
    let (database, place) = fresh().await;
    let clock = Clock::stopped_at(START + HOUR * 10);
    let due_at = clock.now() + HOUR * 3;
    let job = |n: u32| NewJob { lane: "lane".into(), subject: n.to_string(), due_at };
    for queue in [Queue("one"), Queue("other")] {
        committed(&database, async |it| queue.add_all(it, (0..2100).map(job).collect()).await)
            .await;
    }
    let mut nodes = JoinSet::new();
    for node in [database.clone(), Arc::new(open(&place, 1).await.unwrap())] {
        let (clock, shutdown) = (clock.clone(), CancellationToken::new());
        nodes.spawn(async move { keep_time(&node, &clock, &[Waits::JOBS], shutdown).await });
    }
    let finds = async |query| sql(query).exists(&database).await.unwrap();
    until(async || finds("SELECT 1 FROM upkeep WHERE name = 'time'").await).await;

    clock.advance(-HOUR);

    until(async || finds("SELECT 1 FROM upkeep WHERE name = 'time' AND value = 9 * 3600000").await)
        .await;
    until(async || !finds("SELECT 1 FROM upkeep WHERE name = 'move'").await).await;
    let times = sql("SELECT DISTINCT due_at FROM jobs").all::<Timestamp>(&database).await.unwrap();
    assert_eq!(times, [due_at - HOUR]);
}
