//! The pairs of parcels that share land, which the calendar goes by.

use std::sync::LazyLock;

use lasthop_db::{Reader, Result, Transaction, sql};
use permit_register::ParcelOutline;

use crate::{model::ids::ParcelId, store::parcels::ROWS_PER_PAGE};

const PAIRS_PER_STATEMENT: usize = 64;
/// A row in `upgrade_steps`. The migration that adds `parcel_overlaps` cannot fill the table, since
/// SQL cannot do geometry, so it leaves this row to have the overlaps found at the next start.
const UPGRADE_STEP: &str = "survey_register";

/// The outline of every parcel that has a geometry.
pub async fn outlines(reader: &Reader) -> Result<Vec<ParcelOutline>> {
    let mut all: Vec<ParcelOutline> = Vec::new();
    loop {
        let page: Vec<(String, String)> =
            sql("SELECT id, geometry FROM parcels WHERE id > $1 AND geometry <> 'null' ORDER BY id LIMIT $2")
                .bind(all.last().map_or("", |(id, _)| id))
                .bind(ROWS_PER_PAGE)
                .all(reader)
                .await?;
        if page.is_empty() {
            return Ok(all);
        }
        all.extend(page.into_iter().map(|(id, geojson)| (id, geojson.into())));
    }
}

/// The parcels that are in any pair.
pub async fn parcels(reader: &Reader) -> Result<Vec<ParcelId>> {
    sql("SELECT DISTINCT parcel_id FROM parcel_overlaps").all(reader).await
}

/// The parcels that share land with this one.
pub async fn of(reader: &Reader, id: &ParcelId) -> Result<Vec<ParcelId>> {
    sql("SELECT other_id FROM parcel_overlaps WHERE parcel_id = $1").bind(id).all(reader).await
}

/// Each pair is two indices into `outlines`.
pub async fn add(
    transaction: &Transaction,
    pairs: &[[u32; 2]],
    outlines: &[ParcelOutline],
) -> Result<()> {
    static ONE: LazyLock<String> = LazyLock::new(|| insert_text(1));
    static BATCH: LazyLock<String> = LazyLock::new(|| insert_text(PAIRS_PER_STATEMENT));
    let (batches, rest) = pairs.as_chunks::<PAIRS_PER_STATEMENT>();
    let batches = Vec::from_iter(batches.iter().map(|batch| &batch[..]).chain(rest.chunks(1)));
    for batch in batches {
        let query = sql(if batch.len() == 1 { &ONE } else { &BATCH });
        let query = (batch.as_flattened().iter())
            .fold(query, |query, at| query.bind(&outlines[*at as usize].0));
        query.execute(transaction).await?;
    }
    Ok(())
}

/// Each pair is stored both ways round.
fn insert_text(pairs: usize) -> String {
    let both_ways = |pair| format!("(${0}, ${1}), (${1}, ${0})", 2 * pair - 1, 2 * pair);
    let values = Vec::from_iter((1..=pairs).map(both_ways)).join(", ");
    format!("INSERT INTO parcel_overlaps (parcel_id, other_id) VALUES {values}")
}

/// Removes every pair that the parcel is in.
pub async fn remove(transaction: &Transaction, id: &ParcelId) -> Result<()> {
    sql("DELETE FROM parcel_overlaps WHERE other_id = $1
         AND parcel_id IN (SELECT other_id FROM parcel_overlaps WHERE parcel_id = $1)")
    .bind(id)
    .execute(transaction)
    .await?;
    sql("DELETE FROM parcel_overlaps WHERE parcel_id = $1").bind(id).execute(transaction).await
}

/// Whether the register was stored by a release that did not look for overlaps.
pub async fn is_upgrade_due(reader: &Reader) -> Result<bool> {
    sql("SELECT name FROM upgrade_steps WHERE name = $1").bind(UPGRADE_STEP).exists(reader).await
}

/// False if another node has done the upgrade meanwhile.
pub async fn claim_upgrade(transaction: &Transaction) -> Result<bool> {
    let removal = sql("DELETE FROM upgrade_steps WHERE name = $1").bind(UPGRADE_STEP);
    Ok(removal.run(transaction).await? > 0)
}
