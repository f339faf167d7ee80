//! One query for many rows.

use super::*;

async fn add_numbers(
    transaction: &Transaction,
    numbers: &[Option<i64>],
) -> Result<Vec<Option<i64>>> {
    sql("INSERT INTO counter (n) VALUES ($1 * $2) RETURNING n")
        .on_postgres("INSERT INTO counter (n) SELECT n * $2 FROM unnest($1) AS n RETURNING n")
        .bind_each(numbers)
        .bind(10_i64)
        .all(transaction)
        .await
}

#[tokio::test]
async fn a_batch_takes_each_value_of_its_lists_and_the_same_single_values() {
    let (database, _place) = fresh().await;
    let transaction = database.write().await.unwrap();

    let mut added = add_numbers(&transaction, &[Some(2), None, Some(1)]).await.unwrap();

    added.sort();
    assert_eq!(added, [None, Some(10), Some(20)]);
    assert_eq!(add_numbers(&transaction, &[]).await.unwrap(), []);
}

#[tokio::test]
async fn a_batch_counts_the_rows_that_all_of_its_values_change() {
    let (database, _place) = fresh().await;
    let transaction = database.write().await.unwrap();
    add_numbers(&transaction, &[Some(1), Some(1), Some(2)]).await.unwrap();

    let removal = sql("DELETE FROM counter WHERE n = $1")
        .on_postgres("DELETE FROM counter WHERE n = ANY($1)")
        .bind_each([10_i64, 20, 30]);

    assert_eq!(removal.run(&transaction).await.unwrap(), 3);
}
