//! The bill for a changed plan. Its total moves by what the tariff asks for the change, and no more.

use std::collections::{BTreeMap, BTreeSet};

use super::line::{Adjustment, BillLine, Group, LineKind, Sum};
use crate::{money::Cents, town::Town, words::Phrase};

/// What today's tariff gives. Each pair is for the old plan and for the new one.
pub(crate) struct Repricing {
    pub whole: [Vec<BillLine>; 2],
    /// For the use that lies in the past, which keeps its price.
    pub past: [Vec<BillLine>; 2],
}

impl Repricing {
    /// The new plan's lines, and then those that carry over what the tariff does not explain of the
    /// `billed` ones.
    pub fn lines(self, billed: &[BillLine], town: &Town) -> Vec<BillLine> {
        let Self { whole: [old, mut lines], past: [past_old, past_new] } = self;
        if old == lines && past_old == past_new {
            return billed.to_vec();
        }
        let billed_as = |why| Sum::by_group(billed.iter().filter(|it| it.adjustment == why));
        let [plain, past, cancelled] =
            [None, Some(Adjustment::PastUse), Some(Adjustment::Cancelled)].map(billed_as);
        let [old, new, past_old, past_new] =
            [&old, &lines, &past_old, &past_new].map(Sum::by_group);

        let all = [&plain, &past, &old, &new, &past_old];
        for group in BTreeSet::from_iter(all.into_iter().flat_map(BTreeMap::keys).copied()) {
            let of = |sums: &BTreeMap<Group, Sum>| sums.get(&group).copied().unwrap_or_default();
            let past_use = of(&past).plus(of(&past_old)).plus(of(&past_new).negated());
            let prices = [of(&old).plus(of(&past)), of(&new).plus(past_use)];
            let edited = edit_to_carry(of(&plain).plus(of(&old).negated()), prices);
            // What the tariff now gives back for those dates has been given back already.
            let given_back =
                of(&cancelled).plus(prices[0].plus(prices[1].negated()).at_least(Sum::default()));

            let mut total = of(&new);
            for (sum, why, text) in [
                (past_use, Some(Adjustment::PastUse), phrase!("bill.past-use")),
                (edited, None, phrase!("bill.carried-over")),
                (
                    given_back.at_most(Sum::default()),
                    Some(Adjustment::Cancelled),
                    phrase!("bill.cancelled-before"),
                ),
            ] {
                let sum = sum.at_least(total.negated());
                total = total.plus(sum);
                lines.extend(adjustment(group, sum, why, &text, town));
            }
        }
        lines
    }
}

/// `edit` is by how much a clerk or an earlier catalogue had the bill differ from the tariff. A rebate
/// shrinks with the price, or giving up a part of a plan could make the rest free.
fn edit_to_carry(edit: Sum, [old, new]: [Sum; 2]) -> Sum {
    let shrinks = edit.amount < Cents::ZERO && new.amount < old.amount && old.amount > Cents::ZERO;
    if shrinks { edit.share(new.amount.0.max(0), old.amount.0) } else { edit }
}

/// The lines once the town has cancelled `count` out of `all` days. Where the tariff's `repriced`
/// lines would give nothing back, as for a monthly or a minimum fee, the days' share of the
/// refundable fees does.
pub(crate) fn without_days(
    billed: &[BillLine],
    repriced: Option<Vec<BillLine>>,
    [count, all]: [usize; 2],
    town: &Town,
) -> Vec<BillLine> {
    let total = |lines: &[BillLine]| lines.iter().map(|line| line.amount).sum::<Cents>();
    repriced.filter(|lines| total(lines) < total(billed)).unwrap_or_else(|| {
        let text = phrase!("bill.cancelled", count, all);
        let refundable = Sum::by_group(billed.iter().filter(|it| it.kind == LineKind::Refundable));
        let shares = refundable.into_iter().filter_map(|(group, sum)| {
            let share = sum.share(count as i64, all as i64).negated();
            adjustment(group, share, Some(Adjustment::Cancelled), &text, town)
        });
        billed.iter().cloned().chain(shares).collect()
    })
}

fn adjustment(
    group: Group,
    sum: Sum,
    why: Option<Adjustment>,
    text: &Phrase,
    town: &Town,
) -> Option<BillLine> {
    let line = || BillLine::of(group, sum, town, |language| text.for_a_person(language));
    (sum.amount != Cents::ZERO).then(|| BillLine { adjustment: why, ..line() })
}
