//! Who can use the same land at the same time.
//!
//! A closure or a whole-parcel permit excludes all else, on overlapping parcels too. Shared permits
//! fit together while they leave room. A parcel's usable area has to hold its own shared permits,
//! and those on overlapping parcels that are no larger, as a square holds the pitches in it.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;

use crate::event::{Area, Occupation, Period};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Taken,
    /// Only this much is left at the busiest moment.
    Full(Area),
}

/// Some parcels by their ids, with what is booked on them.
#[derive(Default)]
pub struct Land(HashMap<String, Plot>);

#[derive(Default)]
struct Plot {
    /// Its area and its usable area. Without them it sets no limit.
    sizes: Option<(i64, Area)>,
    overlaps: BTreeSet<String>,
    /// Each with its holder.
    booked: Vec<(String, Occupation)>,
}

impl Land {
    pub fn measure(&mut self, parcel: String, area_m2: i64, usable_m2: i64) {
        self.0.entry(parcel).or_default().sizes = Some((area_m2, Area::whole(usable_m2)));
    }

    pub fn overlap(&mut self, parcel: String, other: String) {
        self.0.entry(parcel).or_default().overlaps.insert(other);
    }

    pub fn book(&mut self, parcel: String, holder: String, occupation: Occupation) {
        self.0.entry(parcel).or_default().booked.push((holder, occupation));
    }

    /// A parcel with no booking and no overlap need not be here.
    pub fn has(&self, parcel: &str) -> bool {
        self.0.contains_key(parcel)
    }

    pub fn is_free(&self, parcel: &str, wanted: &[Occupation]) -> bool {
        !self.has(parcel) || wanted.iter().all(|it| self.obstacle(parcel, it).is_none())
    }

    pub fn obstacle(&self, parcel: &str, wanted: &Occupation) -> Option<Obstacle> {
        let plot = self.0.get(parcel)?;
        if self.around(plot).flat_map(|it| &it.booked).any(|(_, it)| it.excludes(wanted)) {
            return Some(Obstacle::Taken);
        }
        let area = wanted.area?;
        let limits = self.around(plot).filter(|it| it.area_m2() >= plot.area_m2());
        let left = limits.filter_map(|it| self.left_of(it, wanted.period)).min()?;
        (area > left).then_some(Obstacle::Full(left))
    }

    /// The plot, and those that share land with it.
    fn around<'a>(&'a self, plot: &'a Plot) -> impl Iterator<Item = &'a Plot> {
        [plot].into_iter().chain(plot.overlaps.iter().filter_map(|id| self.0.get(id)))
    }

    fn left_of(&self, plot: &Plot, period: Period) -> Option<Area> {
        let (_, usable) = plot.sizes?;
        let within = self.around(plot).filter(|it| it.area_m2() <= plot.area_m2());
        let booked = within.flat_map(|it| &it.booked);
        let booked = Vec::from_iter(booked.filter(|(_, it)| it.period.overlaps(&period)));
        let starts = booked.iter().map(|(_, it)| it.period.starts_at.max(period.starts_at));
        let peak = BTreeSet::from_iter(starts).into_iter().map(|at| taken_at(&booked, at)).max();
        Some(Area((usable.0 - peak.unwrap_or(0)).max(0)))
    }
}

impl Plot {
    fn area_m2(&self) -> Option<i64> {
        self.sizes.map(|(area_m2, _)| area_m2)
    }
}

/// A holder whose change awaits a clerk has two bookings, of which only one will come to pass.
fn taken_at(booked: &[&(String, Occupation)], moment: Timestamp) -> i64 {
    let mut by_holder = HashMap::<&str, Area>::new();
    for (holder, Occupation { period, area }) in booked {
        if (period.starts_at..period.ends_at).contains(&moment) {
            let most = by_holder.entry(holder).or_default();
            *most = area.unwrap_or_default().max(*most);
        }
    }
    by_holder.values().map(|area| area.0).sum()
}
