//! A clerk's commands for one application.

use anyhow::{Context, Result};
use clap::{Args, Subcommand, ValueEnum};
use jiff::civil::Date;
use lasthop_serve::process::{print, printable};
use permit_rules::{BillLine, Cents, Currency, Decision, DocumentKind, LineKind};

use super::{handles::Handles, new_plan::NewPlan};
use crate::{
    cases::lookup,
    model::{
        action::{Action, Despite},
        application::Application,
        ids::{ApplicationRef, PaymentOrRefundId, RefundId},
        principal::Principal,
        transfer::{ConfirmationPolicy, Transfer},
    },
};

#[derive(Subcommand)]
pub enum Command {
    /// Decide an application that is under review, or deny one at any stage
    Decide {
        /// The application's id or reference
        id: ApplicationRef,
        verdict: Verdict,
        /// The reasons or conditions, in words for the citizen
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        detail: Option<String>,
        /// With more-info: a kind of document to file again
        #[arg(long, value_name = "KIND")]
        need: Vec<String>,
        /// With more-info: the last day to answer, such as 2027-05-31
        #[arg(long, value_name = "DATE")]
        by: Option<Date>,
        /// With approve: although the place is closed at that time
        #[arg(long)]
        despite_closure: bool,
    },
    /// Replace an application's bill. Only the difference is charged or refunded
    Reassess {
        #[command(flatten)]
        step: Step,
        /// A line of the new bill, such as "Cleaning=80.50". May be repeated
        #[arg(long, value_name = "TEXT=AMOUNT")]
        fee: Vec<String>,
        /// The same for a line that is never refunded
        #[arg(long, value_name = "TEXT=AMOUNT")]
        kept_fee: Vec<String>,
        /// The same for a deposit
        #[arg(long, value_name = "TEXT=AMOUNT")]
        deposit: Vec<String>,
    },
    /// Change an application's or a permit's plan. Only the difference is charged or refunded
    Change(NewPlan),
    /// Strike out what an applicant claims, and work out the fees without it
    Strike {
        #[command(flatten)]
        step: Step,
        /// Its name in the catalogue, from `show`
        claim: String,
    },
    /// Revoke a permit, which frees its place
    Revoke(Step),
    /// Cancel a booking because the town cannot give the place. All that was paid goes back
    Cancel(Step),
    /// Take up a denied, expired, withdrawn or revoked application again, if its place is still free
    Reopen(Step),
    /// Return a deposit after the event
    Deposit {
        /// The application's id or reference
        id: ApplicationRef,
        /// The part that the town keeps
        #[arg(long, value_name = "AMOUNT", requires = "detail")]
        keep: Option<String>,
        /// Why it is kept
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        detail: Option<String>,
    },
    /// Record a bank transfer that has arrived
    Transfer {
        /// The application's id or reference
        id: ApplicationRef,
        #[arg(long)]
        amount: String,
        /// Its line on the bank statement. The same one twice counts once
        #[arg(long, value_name = "TEXT")]
        statement: String,
        /// The day on which the bank moved it, if not today
        #[arg(long, value_name = "DATE")]
        value_date: Option<Date>,
        /// Record it though its line pays another application too, or it is ten times the bill
        #[arg(long)]
        confirm: bool,
    },
    /// Record that you have sent a refund that was owed, even if it has been offset since
    Repaid {
        /// The application's id or reference
        id: ApplicationRef,
        /// The refund's id, from `show`
        refund: RefundId,
        /// The day on which the bank moved it, if not today
        #[arg(long, value_name = "DATE")]
        value_date: Option<Date>,
    },
    /// Reverse a transfer, cash, a pretend payment or a `repaid` that was recorded by mistake
    Reverse {
        #[command(flatten)]
        step: Step,
        /// The payment's or the refund's id, from `show`
        entry: PaymentOrRefundId,
    },
}

#[derive(Args)]
pub struct Step {
    /// The application's id or reference
    id: ApplicationRef,
    /// The reason, in words for the citizen
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    detail: String,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Verdict {
    Approve,
    Deny,
    MoreInfo,
}

impl Command {
    pub async fn execute(self, handles: &Handles, clerk: &Principal) -> Result<()> {
        let Handles { database, decisions, bookkeeping, .. } = handles;
        let act = async |id: &ApplicationRef, action| decisions.act(clerk, id, None, action).await;
        let currency_of = async |id: &ApplicationRef| {
            lookup::named(database, id).await.map(|it| it.case.currency())
        };
        let Application { reference, case, amendment, .. } = match self {
            Self::Decide { id, verdict, detail, need, by: respond_by, despite_closure } => {
                let decision = match verdict {
                    Verdict::Approve => Decision::Approved,
                    Verdict::Deny => Decision::Denied,
                    Verdict::MoreInfo => Decision::MoreInfo,
                };
                let (detail, needs) =
                    (detail.unwrap_or_default(), need.iter().map(DocumentKind::from).collect());
                let decided = act(
                    &id,
                    Action::Decide {
                        decision,
                        detail,
                        needs,
                        respond_by,
                        despite: Despite::any_if(despite_closure),
                    },
                )
                .await?;
                return print(format_args!("{}: {decision}", decided.reference));
            }
            Self::Reassess { step: Step { id, detail: reason }, fee, kept_fee, deposit } => {
                let (currency, mut lines) = (currency_of(&id).await?, Vec::new());
                for (kind, all) in [
                    (LineKind::Kept, kept_fee),
                    (LineKind::Refundable, fee),
                    (LineKind::Deposit, deposit),
                ] {
                    for typed in all {
                        lines.push(read_line(&typed, kind, currency).context(typed)?);
                    }
                }
                act(&id, Action::Reassess { lines, reason }).await?
            }
            Self::Change(plan) => plan.make(handles, clerk).await?,
            Self::Strike { step: Step { id, detail: reason }, claim } => {
                act(&id, Action::Strike { claim, reason }).await?
            }
            Self::Revoke(Step { id, detail: reason }) => {
                act(&id, Action::Revoke { reason }).await?
            }
            Self::Cancel(Step { id, detail: reason }) => {
                act(&id, Action::Cancel { reason }).await?
            }
            Self::Reopen(Step { id, detail: reason }) => {
                act(&id, Action::Reopen { reason }).await?
            }
            Self::Deposit { id, keep, detail } => {
                let kept = match keep {
                    Some(typed) => currency_of(&id).await?.read(&typed).context("--keep")?,
                    None => Cents::ZERO,
                };
                act(&id, Action::ReturnDeposit { kept, reason: detail.unwrap_or_default() }).await?
            }
            Self::Transfer { id, amount, statement, value_date, confirm } => {
                let amount = currency_of(&id).await?.read(&amount).context("--amount")?;
                let (statement, confirmation) = (&statement, ConfirmationPolicy::unless(confirm));
                let transfer =
                    Transfer { amount, statement, value_date, revision: None, confirmation };
                bookkeeping.record_transfer(clerk, &id, transfer).await?.or_refuse("--confirm")?
            }
            Self::Repaid { id, refund, value_date } => {
                bookkeeping.mark_repaid(clerk, &id, &refund, value_date, |_| true).await?
            }
            Self::Reverse { step: Step { id, detail }, entry } => {
                bookkeeping.reverse(clerk, &id, None, &entry, &detail).await?
            }
        };
        let [paid, due] = [case.paid(), case.due()].map(|amount| case.currency().of(amount));
        let of = if case.is_changing() { "its change is " } else { "" };
        print(format_args!("{reference}: {of}{}, {paid} paid, {due} due", case.status()))?;
        let town = &handles.catalogue.town;
        let mut changes =
            amendment.iter().flat_map(|it| it.difference.worded(town, town.language()));
        changes.try_for_each(|line| print(format_args!("  change: {}", printable(&line))))
    }
}

fn read_line(typed: &str, kind: LineKind, currency: Currency) -> Result<BillLine> {
    let (description, amount) =
        typed.rsplit_once('=').context("expected a description, = and an amount")?;
    Ok(BillLine::new(description, currency.read_signed(amount)?, kind))
}
