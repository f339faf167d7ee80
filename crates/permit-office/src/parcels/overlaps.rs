//! Keeps the table of parcels that share land, which the calendar goes by.

use std::{
    collections::HashSet,
    sync::{Arc, LazyLock},
};

use lasthop_db::{Reader, Result, Row, Transaction, sql};
use rayon::prelude::*;
use rstar::{
    RTree,
    primitives::{GeomWithData, Rectangle},
};
use tokio::task::{JoinHandle, spawn_blocking};

use super::{ROWS_PER_PAGE, attributes, footprint::Footprint};
use crate::Office;

const PAIRS_PER_STATEMENT: usize = 64;
/// The migration that adds the tables leaves this step, since SQL cannot do geometry.
const UPGRADE_STEP: &str = "survey_register";

/// A parcel's id and its GeoJSON.
type Outline = (String, Arc<str>);

/// A search for the overlaps of newly drawn parcels, which runs while they are written.
pub struct Survey {
    /// The newly drawn ones first.
    outlines: Arc<Vec<Outline>>,
    pairs: JoinHandle<Vec<[u32; 2]>>,
}

impl Survey {
    /// Forgets the overlaps of those that were stored with another outline.
    pub async fn start(transaction: &Transaction, mut drawn: Vec<Outline>) -> Result<Self> {
        let count = drawn.len();
        let mut stored = if count == 0 { Vec::new() } else { stored_outlines(transaction).await? };
        if !stored.is_empty() {
            let ids = HashSet::<&str>::from_iter(drawn.iter().map(|(id, _)| &**id));
            stored.retain(|(id, _)| !ids.contains(&**id));
            let overlapping = sql("SELECT DISTINCT parcel_id FROM parcel_overlaps");
            let mut redrawn =
                overlapping.all(transaction, |row| row.get::<String>("parcel_id")).await?;
            redrawn.retain(|id| ids.contains(&**id));
            forget(transaction, &redrawn).await?;
        }
        drawn.append(&mut stored);
        Ok(Self::of(drawn, count))
    }

    fn of(outlines: Vec<Outline>, drawn: usize) -> Self {
        let outlines = Arc::new(outlines);
        let searched = outlines.clone();
        Self { outlines, pairs: spawn_blocking(move || find_pairs(&searched, drawn)) }
    }

    /// Gives the number of pairs.
    pub async fn store(self, transaction: &Transaction) -> Result<usize> {
        static ONE: LazyLock<String> = LazyLock::new(|| insert(1));
        static BATCH: LazyLock<String> = LazyLock::new(|| insert(PAIRS_PER_STATEMENT));
        let pairs = self.pairs.await.map_err(std::io::Error::other)?;
        let (batches, rest) = pairs.as_chunks::<PAIRS_PER_STATEMENT>();
        let batches = Vec::from_iter(batches.iter().map(|batch| &batch[..]).chain(rest.chunks(1)));
        for batch in batches {
            let query = sql(if batch.len() == 1 { &ONE } else { &BATCH });
            let query = (batch.as_flattened().iter())
                .fold(query, |query, at| query.bind(&self.outlines[*at as usize].0));
            query.run(transaction).await?;
        }
        Ok(pairs.len())
    }
}

/// Each pair is stored both ways round.
fn insert(pairs: usize) -> String {
    let both_ways = |pair| format!("(${0}, ${1}), (${1}, ${0})", 2 * pair - 1, 2 * pair);
    let values = Vec::from_iter((1..=pairs).map(both_ways)).join(", ");
    format!("INSERT INTO parcel_overlaps (parcel_id, other_id) VALUES {values}")
}

async fn forget(transaction: &Transaction, ids: &[String]) -> Result<()> {
    for id in ids {
        sql("DELETE FROM parcel_overlaps WHERE other_id = $1
             AND parcel_id IN (SELECT other_id FROM parcel_overlaps WHERE parcel_id = $1)")
        .bind(id)
        .run(transaction)
        .await?;
        sql("DELETE FROM parcel_overlaps WHERE parcel_id = $1").bind(id).run(transaction).await?;
    }
    Ok(())
}

/// Those that share land and hold one of the first `drawn`, by their places in the list.
fn find_pairs(outlines: &[Outline], drawn: usize) -> Vec<[u32; 2]> {
    let footprints: Vec<_> =
        outlines.par_iter().map(|(_, geojson)| Footprint::read(geojson)).collect();
    let boxes = footprints.iter().enumerate().filter_map(|(at, footprint)| {
        Some(GeomWithData::new(Rectangle::from_aabb(footprint.as_ref()?.bounds), at))
    });
    let (index, footprints) = (&RTree::bulk_load(boxes.collect()), &footprints);
    let pairs_of = |at: usize| {
        footprints[at].iter().flat_map(move |one| {
            let near = index.locate_in_envelope_intersecting(one.bounds).map(|it| it.data);
            let shares = move |other: &usize| {
                *other > at
                    && footprints[*other].as_ref().is_some_and(|it| one.shares_land_with(it))
            };
            near.filter(shares).map(move |other| [at as u32, other as u32])
        })
    };
    (0..drawn).into_par_iter().flat_map_iter(pairs_of).collect()
}

async fn stored_outlines(reader: &Reader) -> Result<Vec<Outline>> {
    let mut all: Vec<Outline> = Vec::new();
    let read = |row: &Row| Ok((row.get("id")?, Arc::from(row.get::<String>("geometry")?)));
    loop {
        let page = sql("SELECT id, geometry FROM parcels WHERE id > $1 AND geometry <> 'null' ORDER BY id LIMIT $2")
            .bind(all.last().map_or("", |(id, _)| id))
            .bind(ROWS_PER_PAGE)
            .all(reader, read)
            .await?;
        if page.is_empty() {
            return Ok(all);
        }
        all.extend(page);
    }
}

impl Office {
    /// Finds the overlaps and columns of a register that an earlier release stored. The step goes
    /// in the same commit, so another node waits here, and a crash leaves it to be done again.
    pub(crate) async fn survey_after_upgrade(&self) -> Result<()> {
        let step = sql("SELECT name FROM upgrade_steps WHERE name = $1").bind(UPGRADE_STEP);
        if !step.exists(&self.database).await? {
            return Ok(());
        }
        let transaction = self.database.write().await?;
        let taking = sql("DELETE FROM upgrade_steps WHERE name = $1").bind(UPGRADE_STEP);
        if taking.run(&transaction).await? == 0 {
            return Ok(());
        }
        let outlines = stored_outlines(&transaction).await?;
        let count = outlines.len();
        let survey = Survey::of(outlines, count);
        let columns = attributes::columns_in_use(&transaction).await?;
        let columns = HashSet::from_iter(columns.iter().map(String::as_str));
        attributes::add_columns(&transaction, columns).await?;
        let pairs = survey.store(&transaction).await?;
        transaction.commit().await?;
        tracing::info!(pairs, "found the parcels that share land");
        Ok(())
    }
}
