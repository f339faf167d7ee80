//! The bill for a changed plan. Its total moves by what the tariff asks for the change, and no more.

use super::line::{BillLine, LineKind, Sum};
use crate::{money::Cents, town::Town};

/// What today's tariff gives. Each pair is for the old plan and for the new one.
pub(crate) struct Repricing {
    pub whole: [Vec<BillLine>; 2],
    /// For the use that lies in the past, which keeps its price.
    pub past: [Vec<BillLine>; 2],
}

impl Repricing {
    /// The new plan's lines. Where the `billed` ones are not the tariff's, as after a clerk's
    /// reassessment or an edit of the catalogue, a further line carries the difference over.
    pub fn lines(self, billed: &[BillLine], town: &Town) -> Vec<BillLine> {
        let Self { whole: [old, mut new], past: [past_old, past_new] } = self;
        if old == new && past_old == past_new {
            return billed.to_vec();
        }
        let mut carried = Sum::by_group(&[billed, &past_old].concat());
        for (group, sum) in Sum::by_group(&[old, past_new].concat()) {
            let rest = carried.entry(group).or_default();
            *rest = rest.plus(sum.negated());
        }
        let (charged, text) = (Sum::by_group(&new), phrase!("bill.carried-over"));
        for (group, sum) in carried {
            let all_of_it = charged.get(&group).copied().unwrap_or_default().negated();
            let sum = if sum.amount < all_of_it.amount { all_of_it } else { sum };
            if sum.amount != Cents::ZERO {
                new.push(BillLine::of(group, sum, town, |it| text.for_a_person(it)));
            }
        }
        new
    }
}

/// The lines once the town has cancelled `count` out of `all` occasions. Where the tariff's
/// `repriced` lines would give nothing back, as for a monthly or a minimum fee, the occasions' share
/// of the refundable fees does.
pub(crate) fn without_occasions(
    billed: &[BillLine],
    repriced: Option<Vec<BillLine>>,
    [count, all]: [usize; 2],
    town: &Town,
) -> Vec<BillLine> {
    let total = |lines: &[BillLine]| lines.iter().map(|line| line.amount).sum::<Cents>();
    repriced.filter(|lines| total(lines) < total(billed)).unwrap_or_else(|| {
        let text = phrase!("bill.cancelled", count, all);
        let shares = Sum::by_group(billed).into_iter().filter_map(|(group, sum)| {
            let share = sum.share(count as i64, all as i64).negated();
            (group.0 == LineKind::Refundable && share.amount != Cents::ZERO)
                .then(|| BillLine::of(group, share, town, |it| text.for_a_person(it)))
        });
        billed.iter().cloned().chain(shares).collect()
    })
}
