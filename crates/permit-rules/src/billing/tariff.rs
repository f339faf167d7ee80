//! A permit type's fee table, and the lines that it gives for one plan.

use std::collections::BTreeMap;

use jiff::civil::Date;
use lasthop_wording::Language;
use serde::Deserialize;

use super::{
    fee::Fee,
    line::{BillLine, Group, LineKind, Sum},
    rate::Rate,
    units::{Portion, Unit},
};
use crate::{
    event::{Area, Place, Plan},
    money::{Cents, hundredths},
    town::{Town, days::Day},
    words::{Phrase, Value},
};

pub(crate) struct Tariff<'a> {
    pub fees: &'a [Fee],
    pub minimum: Option<f64>,
    pub later_minimums: &'a [LaterMinimum],
    /// Each square metre that is begun counts in full.
    pub whole_m2: bool,
    pub town: &'a Town,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LaterMinimum {
    pub from: Day,
    pub amount: f64,
}

/// Which of a fee's prices applies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Variant {
    /// Its index among the fee's rates.
    rate: usize,
    is_holiday: bool,
    is_half_day: bool,
}

impl Tariff<'_> {
    pub fn assess(&self, plan: &Plan, place: &Place) -> Vec<BillLine> {
        let (mut lines, day) = (self.lines(plan, place, |_| true), plan.first().day(self.town));
        let is_exemption = |fee: &Fee| {
            let rates = fee.rates();
            rates[rate_on(&rates, day)].percent == Some(-100.0)
        };
        if !self.due(plan, place).any(is_exemption) {
            lines.extend(self.up_to_the_minimum(&lines, day));
        }
        lines
    }

    /// Only what goes by how long and how often the place is used.
    pub fn assess_use(&self, plan: &Plan, place: &Place) -> Vec<BillLine> {
        self.lines(plan, place, |fee| !fee.per.is_once())
    }

    /// A parcel in none of the zones would otherwise be had for nothing, or for the minimum. Zones
    /// are two or more prices by one unit, where that unit has no price for everywhere.
    pub fn has_a_price_for(&self, place: &Place) -> bool {
        let prices = || self.fees.iter().filter(|fee| fee.is_a_price() && fee.only_if.is_none());
        let is_due = |fee: &Fee| fee.is_due_on(place);
        let is_outside_its_zones = |fee: &Fee| {
            let alike = || prices().filter(|other| other.per == fee.per);
            alike().count() > 1 && !alike().any(is_due)
        };
        !prices().any(is_outside_its_zones) && (prices().next().is_none() || prices().any(is_due))
    }

    pub(super) fn minimum_on(&self, day: Date) -> Option<Cents> {
        let later = self.later_minimums.iter().rfind(|it| it.from.0 <= day).map(|it| it.amount);
        self.town.currency.exactly(later.or(self.minimum)?)
    }

    fn due(&self, plan: &Plan, place: &Place) -> impl Iterator<Item = &Fee> {
        let is_claimed = |claim: &String| plan.claims.contains(claim);
        let is_due =
            move |fee: &&Fee| fee.is_due_on(place) && fee.only_if.as_ref().is_none_or(is_claimed);
        self.fees.iter().filter(is_due)
    }

    fn lines(&self, plan: &Plan, place: &Place, counts: fn(&Fee) -> bool) -> Vec<BillLine> {
        let mut lines = Vec::new();
        for fee in self.due(plan, place) {
            let rates = fee.rates();
            let rate = &rates[rate_on(&rates, plan.first().day(self.town))];
            match rate.percent {
                Some(percent) => lines.extend(self.shares(fee, rate, percent, &lines)),
                None if counts(fee) => lines.extend(self.priced(fee, &rates, plan, place)),
                None => {}
            }
        }
        lines
    }

    /// A surcharge is one line. A discount has one for each group of the lines `above`, so that it
    /// is refunded and taxed as they are.
    fn shares(&self, fee: &Fee, rate: &Rate, percent: f64, above: &[BillLine]) -> Vec<BillLine> {
        let (town, groups) = (self.town, fee_groups(above));
        let how = |base| {
            let (percent, base) = (Value::percent(percent.abs()), town.currency.of(base));
            [phrase!("bill.share", percent, base)]
        };
        if rate.is_a_discount() {
            let discount = |(group, sum): (Group, Sum)| {
                self.line(
                    fee,
                    &how(sum.listed(town)),
                    group,
                    sum.share(hundredths(percent), 10_000),
                )
            };
            return groups
                .into_iter()
                .filter(|it| it.1.amount > Cents::ZERO)
                .map(discount)
                .collect();
        }
        let base: Cents = groups.values().map(|sum| sum.listed(town)).sum();
        let sum = Sum::at(base.nearest_percent(percent), rate.vat(), town);
        vec![self.line(fee, &how(base), (fee.kind(), rate.vat()), sum)]
    }

    fn priced(&self, fee: &Fee, rates: &[Rate], plan: &Plan, place: &Place) -> Vec<BillLine> {
        let (town, stated) = (self.town, plan.area.unwrap_or_default());
        let stated = if self.whole_m2 { Area::whole(stated.m2_begun()) } else { stated };
        let area = fee.is_by_area().then(|| fee.counted(stated));
        let size = if plan.is_shared { stated } else { Area::whole(place.area_m2) };
        let band_of = |rate: usize| rates[rate].all_bands().find(|it| size.0 <= it.largest_area());

        let mut counts = BTreeMap::<Variant, u32>::new();
        for Portion { date, count, length } in fee.per.portions(plan, town) {
            let rate = rate_on(rates, date);
            let has_half_days = band_of(rate).is_some_and(|band| band.half_day.is_some());
            let is_holiday = fee.holiday_percent.is_some() && town.is_holiday(date);
            let is_half_day = has_half_days && length <= town.half_day();
            *counts.entry(Variant { rate, is_holiday, is_half_day }).or_default() += count;
        }
        let is_split =
            counts.keys().next().map(|it| it.rate) != counts.keys().last().map(|it| it.rate);
        let line = |(&variant, &count): (&Variant, &u32)| {
            let (rate, band) = (&rates[variant.rate], band_of(variant.rate)?);
            let listed = band.half_day.filter(|_| variant.is_half_day).unwrap_or(band.amount);
            let listed = town.currency.exactly(listed)?;
            let on_a_holiday = fee.holiday_percent.filter(|_| variant.is_holiday);
            let price = on_a_holiday.map_or(listed, |percent| listed.nearest_percent(percent));
            let notes = [
                rate.from.filter(|_| is_split).map(|Day(day)| phrase!("bill.from", day)),
                variant.is_half_day.then(|| phrase!("bill.half-day")),
                variant.is_holiday.then(|| phrase!("bill.holiday")),
                arithmetic(fee.per, area, count, town.currency.of(price).into()),
            ];
            let amount = price.times(count).share(area.map_or(100, |area| area.0), 100);
            let (notes, sum) =
                (Vec::from_iter(notes.into_iter().flatten()), Sum::at(amount, rate.vat(), town));
            Some(self.line(fee, &notes, (fee.kind(), rate.vat()), sum))
        };
        counts.iter().filter(|_| area != Some(Area(0))).filter_map(line).collect()
    }

    /// It has the VAT of the largest of the refundable fees.
    fn up_to_the_minimum(&self, lines: &[BillLine], day: Date) -> Option<BillLine> {
        let (town, groups, minimum) = (self.town, fee_groups(lines), self.minimum_on(day)?);
        let so_far: Cents = groups.values().map(|sum| sum.listed(town)).sum();
        let refundable = groups.iter().filter(|((kind, _), _)| *kind == LineKind::Refundable);
        let rate = refundable.max_by_key(|(_, sum)| sum.amount).and_then(|((_, rate), _)| *rate);
        let text = phrase!(
            "bill.minimum",
            minimum = town.currency.of(minimum),
            so_far = town.currency.of(so_far)
        );
        (so_far < minimum).then(|| {
            let sum = Sum::at(minimum - so_far, rate, town);
            BillLine::of((LineKind::Refundable, rate), sum, town, |it| text.for_a_person(it))
        })
    }

    fn line(&self, fee: &Fee, notes: &[Phrase], group: Group, sum: Sum) -> BillLine {
        BillLine::of(group, sum, self.town, |language: Language| {
            let notes = Vec::from_iter(notes.iter().map(|note| note.for_a_person(language)));
            match (fee.description.of(language), &notes[..]) {
                (description, []) => description.to_owned(),
                (description, notes) => format!("{description} ({})", notes.join(", ")),
            }
        })
    }
}

/// The index of the one that counts on that day.
pub(super) fn rate_on(rates: &[Rate], day: Date) -> usize {
    rates.iter().rposition(|rate| rate.from <= Some(Day(day))).unwrap_or(0)
}

/// Without deposits.
fn fee_groups(lines: &[BillLine]) -> BTreeMap<Group, Sum> {
    let mut groups = Sum::by_group(lines);
    groups.retain(|(kind, _), _| *kind != LineKind::Deposit);
    groups
}

fn arithmetic(unit: Unit, area: Option<Area>, count: u32, price: Value) -> Option<Phrase> {
    match (unit, area) {
        (Unit::M2Day, Some(area)) => Some(phrase!("bill.m2-days", area, count, price)),
        (Unit::M2Month, Some(area)) => Some(phrase!("bill.m2-months", area, count, price)),
        (_, Some(area)) => Some(phrase!("bill.m2", area, price)),
        (Unit::Month, _) => Some(phrase!("bill.months", count, price)),
        _ => (count > 1).then(|| phrase!("bill.times", count, price)),
    }
}
