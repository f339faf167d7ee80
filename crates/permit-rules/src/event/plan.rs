use jiff::{SignedDuration, Timestamp, ToSpan, civil::Date};
use serde::{Deserialize, Serialize};

use crate::{
    event::{Area, Occupation, Period, Place},
    refusal::Refusal,
    town::Town,
    words::{Phrase, Value},
};

const MOST_ATTENDEES: u32 = 1_000_000;
const LONGEST: SignedDuration = SignedDuration::from_hours(366 * 24 + 1);
const MOST_WORKING_DAYS: u16 = 60;

/// When the citizen wants the land, how much of it, and for how many people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// Of the first occasion.
    starts_at: Timestamp,
    ends_at: Timestamp,
    /// The further occasions, in order. No two are held at the same time.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    repeats: Vec<Period>,
    /// Zero if the permit does not ask.
    pub attendees: u32,
    /// Whole days before each occasion's first day, and after its last day.
    pub setup_days: u16,
    pub takedown_days: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub area: Option<Area>,
    /// It takes its `area`, and not the whole parcel.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_shared: bool,
    /// The catalogue's names of what the applicant claims.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<String>,
}

impl Plan {
    /// A plan with one occasion. A date with no time of day means the whole of that day.
    pub fn read(
        town: &Town,
        [starts_at, ends_at]: [&str; 2],
        attendees: impl Into<Option<i64>>,
        [setup_days, takedown_days]: [i64; 2],
    ) -> Result<Self, Refusal> {
        let period = Period::read_as(["starts_at", "ends_at"], town, starts_at, ends_at);
        let period = period.and_then(|it| match it.length() {
            length if length > LONGEST => Err(refusal!("refusal.over-a-year")),
            _ => Ok(it),
        });
        let attendees = attendees.into().map_or(Ok(0), read_attendees);
        let working_days = Refusal::both(
            number_in("setup_days", setup_days, 0, MOST_WORKING_DAYS),
            number_in("takedown_days", takedown_days, 0, MOST_WORKING_DAYS),
        );
        let ((Period { starts_at, ends_at }, attendees), (setup_days, takedown_days)) =
            Refusal::both(Refusal::both(period, attendees), working_days)?;
        let (repeats, area, is_shared, claims) = Default::default();
        Ok(Self {
            starts_at,
            ends_at,
            repeats,
            attendees,
            setup_days,
            takedown_days,
            area,
            is_shared,
            claims,
        })
    }

    pub fn first(&self) -> Period {
        Period { starts_at: self.starts_at, ends_at: self.ends_at }
    }

    pub fn occasions(&self) -> impl DoubleEndedIterator<Item = Period> + Clone {
        [self.first()].into_iter().chain(self.repeats.iter().copied())
    }

    pub fn is_repeated(&self) -> bool {
        !self.repeats.is_empty()
    }

    /// How many occasions there are, with the first and the last, if there are several.
    pub fn series(&self, town: &Town) -> Option<Phrase> {
        let [first, last] = [self.first(), *self.repeats.last()?].map(|it| it.day(town));
        Some(phrase!("times.many", count = self.repeats.len() + 1, first, last))
    }

    pub fn starts_at(&self) -> Timestamp {
        self.starts_at
    }

    /// When the last occasion ends.
    pub fn ends_at(&self) -> Timestamp {
        self.last().ends_at
    }

    /// From when the place is first needed until it is last needed.
    pub fn span(&self, town: &Town) -> Period {
        let [first, last] = [self.first(), self.last()].map(|it| self.held(it, town));
        Period { starts_at: first.starts_at, ends_at: last.ends_at }
    }

    /// For how long an occasion needs the place, with setting up and taking down.
    pub fn held(&self, occasion: Period, town: &Town) -> Period {
        let (before, after) = (i32::from(self.setup_days), i32::from(self.takedown_days));
        if before + after == 0 {
            return occasion;
        }
        let ((first, last), Period { starts_at, ends_at }) =
            (occasion.first_and_last_day(town), occasion);
        Period {
            starts_at: if before == 0 { starts_at } else { town.at(first - before.days(), 0) },
            ends_at: if after == 0 { ends_at } else { town.at(last + (after + 1).days(), 0) },
        }
    }

    /// What each occasion takes of the place, in order.
    pub fn occupations(&self, town: &Town) -> Vec<Occupation> {
        let area = self.area.filter(|_| self.is_shared);
        self.occasions().map(|it| Occupation { period: self.held(it, town), area }).collect()
    }

    /// Why its area does not fit on the place, even with nobody else there.
    pub fn outgrows(&self, place: &Place) -> Option<Phrase> {
        let usable = self.room_on(place);
        let area = self.area.filter(|&area| area > Area::whole(usable))?;
        Some(phrase!("refusal.no-room-for-area", area, usable))
    }

    /// In square metres.
    pub(crate) fn room_on(&self, place: &Place) -> i64 {
        if self.is_shared { place.usable_m2 } else { place.area_m2 }
    }

    /// What it loses if the place is not to be had at the times that `is_taken`, in order. An event
    /// loses a whole occasion. A shared permit, such as a terrace's, can do without single days.
    pub fn lost(&self, is_taken: impl Fn(&Period) -> bool, town: &Town) -> Vec<Period> {
        let is_by_the_day = self.is_shared && self.setup_days + self.takedown_days == 0;
        let lost_of = |occasion: Period| {
            let parts = if is_by_the_day { occasion.by_day(town) } else { vec![occasion] };
            let parts =
                Vec::from_iter(parts.into_iter().filter(|it| is_taken(&self.held(*it, town))));
            let runs = parts.chunk_by(|one, next| one.ends_at == next.starts_at);
            Vec::from_iter(runs.map(|run| Period { ends_at: run[run.len() - 1].ends_at, ..run[0] }))
        };
        self.occasions().flat_map(lost_of).collect()
    }

    /// `lost` are in order. `None` if nothing is left.
    pub fn without(&self, lost: &[Period]) -> Option<Self> {
        let mut left = Vec::new();
        for mut rest in self.occasions() {
            for gap in Vec::from_iter(lost.iter().filter(|it| it.overlaps(&rest))) {
                left.push(Period { ends_at: gap.starts_at, ..rest });
                rest.starts_at = gap.ends_at;
            }
            left.push(rest);
        }
        left.retain(|it| it.starts_at < it.ends_at);
        self.on(left)
    }

    /// The same on other occasions, which may come in any order.
    pub(super) fn moved_to(
        &self,
        mut occasions: Vec<Period>,
        town: &Town,
    ) -> Result<Self, Refusal> {
        occasions.sort();
        let held = |occasion| self.held(occasion, town);
        if let Some(pair) = occasions.windows(2).find(|it| held(it[0]).overlaps(&held(it[1]))) {
            let [one, other] = [pair[0], pair[1]].map(|it| it.day(town));
            return Err(refusal!("refusal.occasions-overlap", one, other));
        }
        let plan = self.on(occasions).ok_or_else(|| refusal!("refusal.no-occasion"))?;
        if plan.ends_at().duration_since(plan.starts_at) > LONGEST {
            return Err(refusal!("refusal.over-a-year"));
        }
        Ok(plan)
    }

    fn on(&self, mut repeats: Vec<Period>) -> Option<Self> {
        let Period { starts_at, ends_at } = (!repeats.is_empty()).then(|| repeats.remove(0))?;
        Some(Self { starts_at, ends_at, repeats, claims: self.claims.clone(), ..*self })
    }

    /// The same on what has been used of `other` by the end of today, if anything has.
    pub(crate) fn on_the_past_of(&self, other: &Self, town: &Town, now: Timestamp) -> Option<Self> {
        let tonight = town.at(town.local(now).date() + 1.day(), 0);
        let begun = other.occasions().filter(|it| it.starts_at <= now);
        self.on(begun.map(|it| Period { ends_at: it.ends_at.min(tonight), ..it }).collect())
    }

    /// The town's deadline of `days`, brought forward to when the place is first needed, unless
    /// that time has passed.
    pub(crate) fn deadline(&self, town: &Town, now: Timestamp, days: u16) -> Timestamp {
        let (usual, needed) = (town.deadline(now, days), self.span(town).starts_at);
        if needed > now { usual.min(needed) } else { usual }
    }

    /// Each day of each occasion, with how long the occasion lasts on that day.
    pub(crate) fn days(&self, town: &Town) -> Vec<(Date, SignedDuration)> {
        self.occasions().flat_map(|occasion| occasion.days(town)).collect()
    }

    /// The days of setting up and of taking down.
    pub(crate) fn working_days(&self, town: &Town) -> impl Iterator<Item = Date> {
        self.occasions().flat_map(|occasion| {
            let (first, last) = occasion.first_and_last_day(town);
            let before = first.series((-1).day()).skip(1).take(self.setup_days.into());
            before.chain(last.series(1.day()).skip(1).take(self.takedown_days.into()))
        })
    }

    /// The first occasion at the same hours on another day. `None` where the clocks skip or repeat
    /// those hours.
    pub(crate) fn moved_by(&self, days: i32, town: &Town) -> Option<Self> {
        let [starts_at, ends_at] =
            [self.starts_at, self.ends_at].map(|time| town.days_after(time, days));
        self.on(vec![Period { starts_at: starts_at?, ends_at: ends_at? }])
    }

    fn last(&self) -> Period {
        self.repeats.last().copied().unwrap_or(self.first())
    }
}

pub(crate) fn read_attendees(given: i64) -> Result<u32, Refusal> {
    number_in("attendees", given, 1, MOST_ATTENDEES)
}

fn number_in<T>(name: &'static str, given: i64, least: T, most: T) -> Result<T, Refusal>
where
    T: TryFrom<i64> + PartialOrd + Into<Value>,
{
    let number = T::try_from(given).ok().filter(|number| *number >= least && *number <= most);
    number.ok_or_else(|| refusal!("refusal.out-of-range", name = Value::Field(name), least, most))
}
