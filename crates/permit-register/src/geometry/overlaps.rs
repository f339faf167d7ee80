//! Finds the parcels that share land.

use std::sync::Arc;

use rayon::prelude::*;
use rstar::{
    RTree,
    primitives::{GeomWithData, Rectangle},
};

use super::footprint::Footprint;

/// A parcel's id, and its outline as GeoJSON.
pub type ParcelOutline = (String, Arc<str>);

/// The pairs that share land, as indices into `outlines`. Only the first `drawn` outlines are new,
/// so a pair of two later ones is left out.
pub fn find_overlaps(outlines: &[ParcelOutline], drawn: usize) -> Vec<[u32; 2]> {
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
