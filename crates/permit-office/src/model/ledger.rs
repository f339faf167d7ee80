//! The books. An entry is added in the transaction that causes it, and is never changed.
//!
//! What an entry moves is fees, a deposit, or unallocated: a surplus, or money that left behind the
//! office's back. Words that may name someone are a note beside the entry, where erasure reaches them.

use std::fmt;

use jiff::civil::Date;
use lasthop_db::{Column, FromRow};

use crate::model::{
    discrepancy::{Discrepancy, DiscrepancyId, DiscrepancyKind},
    ids::{PaymentId, RefundId},
    payment::{Payment, PaymentState},
    principal::Principal,
    refund::{Refund, RefundState},
    split::Split,
};

#[derive(Clone, Copy, Default, Column, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum EntryKind {
    #[default]
    Payment,
    Refund,
    Reversal,
    Dispute,
    /// A refund that was made in the provider's dashboard.
    OutsideRefund,
    /// A clerk has settled a discrepancy.
    Settlement,
    /// Money changes its purpose and stays, as when a deposit is kept.
    Allocation,
    FeeLine,
}

/// What an entry is about.
#[derive(Default)]
pub enum Subject {
    /// The case as a whole. It is stored as an empty text.
    #[default]
    Case,
    Payment(PaymentId),
    Refund(RefundId),
    Discrepancy(DiscrepancyId),
    /// The provider's id of a dispute, or of a refund in its dashboard.
    Outflow(String),
    /// For a fee line.
    BillVersion(u32),
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Case => Ok(()),
            Self::Payment(id) => id.fmt(f),
            Self::Refund(id) => id.fmt(f),
            Self::Discrepancy(id) => id.fmt(f),
            Self::Outflow(id) => id.fmt(f),
            Self::BillVersion(version) => version.fmt(f),
        }
    }
}

/// The subject's new state, or its kind if it has no states.
#[derive(Default)]
pub enum SubjectState {
    /// It is stored as an empty text.
    #[default]
    None,
    Payment(PaymentState),
    Refund(RefundState),
    Discrepancy(DiscrepancyKind),
    /// In the provider's word.
    Outflow(String),
    /// The `kind` of a [`permit_rules::PaidLine`].
    FeeLine(String),
}

impl fmt::Display for SubjectState {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Payment(state) => state.fmt(f),
            Self::Refund(state) => state.fmt(f),
            Self::Discrepancy(kind) => kind.fmt(f),
            Self::Outflow(word) | Self::FeeLine(word) => word.fmt(f),
        }
    }
}

/// What a clerk adds to an entry.
#[derive(Clone, Copy, Default)]
pub struct Note<'a> {
    pub by: Option<&'a Principal>,
    pub words: &'a str,
    pub value_date: Option<Date>,
}

/// Its amounts are in minor units, and negative for money that leaves.
#[derive(Default)]
pub struct Entry<'a> {
    pub kind: EntryKind,
    pub subject: Subject,
    pub state: SubjectState,
    pub amount: i64,
    /// What has really come or gone with this entry.
    pub moved: i64,
    pub split: Split,
    /// The position of the entry that it undoes.
    pub reverses: Option<i64>,
    pub note: Note<'a>,
}

/// A stored entry that has moved money.
#[derive(FromRow)]
pub struct Movement {
    pub position: i64,
    #[row(flatten)]
    pub split: Split,
}

impl<'a> Entry<'a> {
    pub fn payment_arrived(payment: &Payment, split: Split, note: Note<'a>) -> Self {
        let moved = payment.amount_minor.0;
        Self { moved, split, note, ..Self::attempt_ended(payment, PaymentState::Succeeded) }
    }

    /// Moves no money.
    pub fn attempt_ended(payment: &Payment, state: PaymentState) -> Self {
        Self {
            kind: EntryKind::Payment,
            subject: Subject::Payment(payment.key.clone()),
            state: SubjectState::Payment(state),
            amount: payment.amount_minor.0,
            ..Self::default()
        }
    }

    pub fn payment_reversed(payment: &Payment, arrival: &Movement, note: Note<'a>) -> Self {
        Self {
            kind: EntryKind::Reversal,
            subject: Subject::Payment(payment.key.clone()),
            state: SubjectState::Payment(PaymentState::Reversed),
            amount: -payment.amount_minor.0,
            moved: -payment.amount_minor.0,
            split: arrival.split.times(-1),
            reverses: Some(arrival.position),
            note,
        }
    }

    /// `reverses` is the entry that sent the refund, if the new `state` takes that back.
    pub fn refund_changed(
        refund: &Refund,
        state: RefundState,
        reverses: Option<i64>,
        note: Note<'a>,
    ) -> Self {
        let sign = i64::from(refund.state.is_sent()) - i64::from(state.is_sent());
        let (kind, amount) = match reverses {
            Some(_) => (EntryKind::Reversal, refund.amount_minor.0),
            None => (EntryKind::Refund, -refund.amount_minor.0),
        };
        Self {
            kind,
            subject: Subject::Refund(refund.key.clone()),
            state: SubjectState::Refund(state),
            amount,
            moved: sign * refund.amount_minor.0,
            split: refund.split.times(sign),
            reverses,
            note,
        }
    }

    pub fn settlement(discrepancy: &Discrepancy, note: Note<'a>) -> Self {
        Self {
            kind: EntryKind::Settlement,
            subject: Subject::Discrepancy(discrepancy.id.clone()),
            state: SubjectState::Discrepancy(discrepancy.kind),
            amount: discrepancy.amount_minor.0,
            note,
            ..Self::default()
        }
    }

    pub fn allocation(split: Split) -> Self {
        Self { kind: EntryKind::Allocation, split, ..Self::default() }
    }
}
