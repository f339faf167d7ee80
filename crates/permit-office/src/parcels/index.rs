//! The register in memory, as far as a search needs it. No SQL that both engines share can forgive
//! a typo.

use std::{cmp::Reverse, sync::Arc};

use lasthop_db::{Row, sql};
use permit_rules::{Attributes, Place};
use tokio::sync::Mutex;

use super::{
    IMPORTS, Parcel, ROWS_PER_PAGE,
    attributes::{columns, fill_with_nulls},
    names::Names,
};
use crate::{Office, error::Result};

#[derive(Default)]
pub struct LatestIndex(Mutex<Option<Arc<Index>>>);

pub struct Index {
    imports: i64,
    /// The largest first.
    pub listings: Vec<Listing>,
    /// In the same order.
    pub names: Names,
}

pub struct Listing {
    /// Without its attributes, which can be many.
    pub parcel: Parcel,
    /// For each permit type of the catalogue, whether those attributes allow it.
    pub allows: Box<[bool]>,
}

impl Office {
    /// Reads the register again if any process has imported since the last time.
    pub(super) async fn index(&self) -> Result<Arc<Index>> {
        // Asked first, so that an import during the reading shows at the next search.
        let imports = IMPORTS.latest(&self.database).await?;
        let mut latest = self.latest_index.0.lock().await;
        if let Some(index) = latest.as_ref().filter(|index| index.imports >= imports) {
            return Ok(index.clone());
        }
        *latest = None;
        Ok(latest.insert(Arc::new(self.read_index(imports).await?)).clone())
    }

    /// Spares the next search the wait.
    pub(crate) async fn prepare_search(&self) {
        if let Err(error) = self.index().await {
            tracing::warn!(%error, "cannot read the register");
        }
    }

    async fn read_index(&self, imports: i64) -> Result<Index> {
        let mut ruled = columns(&self.database).await?;
        ruled.retain(|column| {
            let mut named = self.catalogue.permit_types.iter().flat_map(|it| it.rule_columns());
            named.any(|(_, name)| Place::is_same_column(name, column))
        });
        let read = |row: &Row| {
            let mut attributes: Attributes = row.json("attributes")?;
            fill_with_nulls(&mut attributes, &ruled);
            let allows = self.catalogue.permit_types.iter().map(|it| it.is_allowed_by(&attributes));
            let listing = Listing { parcel: Parcel::read(row)?, allows: allows.collect() };
            Ok((listing, row.get::<String>("search_name")?))
        };
        let mut all: Vec<(Listing, String)> = Vec::new();
        loop {
            let page = sql("SELECT id, name, search_name, area_m2, lon, lat, attributes
                 FROM parcels WHERE id > $1 ORDER BY id LIMIT $2")
            .bind(all.last().map_or("", |(last, _)| &last.parcel.parcel_id))
            .bind(ROWS_PER_PAGE)
            .all(&self.database, read)
            .await?;
            if page.is_empty() {
                break;
            }
            all.extend(page);
        }
        all.sort_by_key(|(listing, _)| Reverse(listing.parcel.area_m2));
        let names = Names::new(all.iter().map(|(_, name)| &**name));
        let listings = all.into_iter().map(|(listing, _)| listing).collect();
        Ok(Index { imports, listings, names })
    }
}
