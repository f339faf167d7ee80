//! Finding a place: by its id, or by a search of the register.

use std::sync::Arc;

use lasthop_db::{Database, Reader};
use permit_register::searchable;
use permit_rules::{Catalogue, Land, refusal};
use tokio::{sync::Mutex, try_join};

use crate::{
    model::{
        draft::Draft,
        error::Result,
        ids::ParcelId,
        parcel::{Parcel, fill_with_nulls},
        place_index::{IndexBuilder, PlaceIndex},
        place_search::{Candidates, Found, Search},
        principal::Citizen,
    },
    store::{booked_parcels, counters::IMPORTS, drafts, land, parcel_columns, parcels},
};

/// The parcel with all the attributes that a rule may ask for.
pub async fn find(reader: &Reader, id: &ParcelId) -> Result<Parcel> {
    let mut parcel =
        parcels::find(reader, id).await?.ok_or_else(|| refusal!("refusal.no-such-parcel"))?;
    fill_with_nulls(&mut parcel.attributes, &parcel_columns::all(reader).await?);
    Ok(parcel)
}

/// Its clones share one index of the register.
#[derive(Clone)]
pub struct Places {
    database: Arc<Database>,
    catalogue: Arc<Catalogue>,
    cached: Arc<Mutex<Option<CachedIndex>>>,
}

struct CachedIndex {
    /// The count of imports when the index was read.
    imports: i64,
    index: Arc<PlaceIndex>,
}

impl Places {
    pub fn new(database: Arc<Database>, catalogue: Arc<Catalogue>) -> Self {
        Self { database, catalogue, cached: Arc::default() }
    }

    /// The places that the citizen's draft could have come first.
    pub async fn search_for(&self, citizen: &Citizen, search: &Search) -> Result<Vec<Found>> {
        self.search(drafts::of(&self.database, citizen).await?, search).await
    }

    /// As a clerk searches.
    pub async fn search_by_name(&self, query: &str, limit: usize) -> Result<Vec<Found>> {
        self.search(None, &Search { with_retired: true, ..Search::by_name(query, limit) }).await
    }

    /// Reads the index now, so that the first search need not wait for it.
    pub async fn prepare(&self) {
        if let Err(error) = self.index().await {
            tracing::warn!(%error, "cannot read the register");
        }
    }

    pub async fn search(&self, draft: Option<Draft>, search: &Search) -> Result<Vec<Found>> {
        let query = searchable(&search.query);
        if query.is_empty() && !search.query.trim().is_empty() {
            return Ok(Vec::new());
        }
        let (database, index) = (&self.database, self.index().await?);
        let mut candidates =
            Candidates::new(search, &query, &index, draft.as_ref(), &self.catalogue);
        let (town, plan) = (&self.catalogue.town, draft.map(|draft| draft.plan));
        let wanted = plan.as_ref().map(|plan| plan.occupations(town)).unwrap_or_default();
        let is_shared = plan.as_ref().is_some_and(|plan| plan.is_shared);

        for round in 0.. {
            let shortlist = candidates.shortlist();
            if shortlist.is_empty() {
                break;
            }
            let not_free = async {
                match round {
                    0 => booked_parcels::among(database, search.free, is_shared, &shortlist).await,
                    // Many are booked, so it is quicker to take all of those out at once.
                    1 => booked_parcels::all(database, search.free, is_shared).await,
                    _ => Ok(String::new()),
                }
            };
            let land = async {
                let Some(plan) = &plan else { return Ok(Land::default()) };
                land::around(database, &shortlist, (plan.span(town), is_shared), None).await
            };
            let (not_free, land) = try_join!(not_free, land)?;
            candidates.check(&not_free, |id| !land.is_free(id.as_str(), &wanted));
        }
        Ok(candidates.found())
    }

    /// Reads the register again if any process has imported since the last time.
    async fn index(&self) -> Result<Arc<PlaceIndex>> {
        // Asked first, so that an import during the reading shows at the next search.
        let imports = IMPORTS.latest(&self.database).await?;
        let mut cached = self.cached.lock().await;
        if let Some(cached) = cached.as_ref().filter(|cached| cached.imports >= imports) {
            return Ok(cached.index.clone());
        }
        // Frees the old index before the new one is built.
        *cached = None;
        let columns = parcel_columns::all(&self.database).await?;
        let mut builder = IndexBuilder::new(&self.catalogue, columns);
        parcels::for_each(&self.database, |parcel, search_name, attributes| {
            builder.add(parcel, search_name, attributes);
        })
        .await?;
        let index = Arc::new(builder.finish());
        *cached = Some(CachedIndex { imports, index: index.clone() });
        Ok(index)
    }
}
