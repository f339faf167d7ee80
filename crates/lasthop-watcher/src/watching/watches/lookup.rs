//! Finds watches that are to be shown.

use std::slice;

use jiff::Timestamp;
use lasthop_db::Reader;
use lasthop_wire::events::Object;

use crate::{
    model::{
        error::{Error, Result},
        ids::WatchId,
        person::PersonId,
        watch::{Watch, WatchState},
    },
    store,
};

pub async fn find_watch(reader: &Reader, id: &WatchId) -> Result<Watch> {
    let mut watch = store::watches::find(reader, id).await?.ok_or(Error::NoSuchWatch)?;
    store::watches::add_check_times(reader, slice::from_mut(&mut watch)).await?;
    Ok(watch)
}

/// The oldest first.
pub async fn watches_of(reader: &Reader, person: &PersonId) -> lasthop_db::Result<Vec<Watch>> {
    let mut watches = store::watches::of_person(reader, person).await?;
    store::watches::add_check_times(reader, &mut watches).await?;
    Ok(watches)
}

/// The watches that have not ended or were stopped since then, each with its subject.
pub async fn described_watches(
    reader: &Reader,
    person: &PersonId,
    stopped_since: Timestamp,
) -> lasthop_db::Result<Vec<(Watch, Object)>> {
    let all = store::watches::of_person(reader, person).await?;
    let is_shown = |watch: &Watch| {
        watch.state != WatchState::Done
            || (watch.stopped_at >= Some(stopped_since) && !watch.is_replaced_among(&all))
    };
    let (shown, mut described) = (Vec::from_iter(all.iter().map(is_shown)), Vec::new());
    for (watch, _) in all.into_iter().zip(shown).filter(|(_, is_shown)| *is_shown) {
        let subject = store::watches::subject_of(reader, &watch.id).await?;
        described.push((watch, subject));
    }
    Ok(described)
}
