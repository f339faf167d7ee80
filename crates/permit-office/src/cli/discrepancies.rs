//! Listing and settling money that does not add up.

use anyhow::{Context, Result};
use clap::Args;
use lasthop_serve::process::{print, printable};

use super::handles::Handles;
use crate::{
    model::{discrepancy::Discrepancy, principal::Principal},
    store::discrepancies,
};

#[derive(Args)]
pub struct Flags {
    /// Settle this one, which takes it off the list
    #[arg(long, value_name = "ID")]
    clear: Option<String>,
    /// How it was dealt with
    #[arg(long, value_name = "TEXT", requires = "clear", allow_hyphen_values = true)]
    detail: Option<String>,
    /// Of a refund that is held: how much you are still to send. Otherwise nothing is
    #[arg(long, value_name = "AMOUNT", requires = "clear")]
    refund: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Flags {
    pub async fn execute(self, handles: &Handles, clerk: &Principal) -> Result<()> {
        if let Some(id) = self.clear {
            let found = discrepancies::find(&handles.database, &id.as_str().into()).await?;
            let found = found.with_context(|| format!("{id} is not on the list"))?;
            let to_send =
                found.currency.read(self.refund.as_deref().unwrap_or("0")).context("--refund")?;
            let reason = self.detail.as_deref().unwrap_or("Cleared at the command line");
            handles.bookkeeping.settle_discrepancy(clerk, &found, to_send, reason).await?;
        }
        let all = discrepancies::all(&handles.database).await?;
        if self.json {
            return print(serde_json::to_string_pretty(&all)?);
        }
        all.iter().try_for_each(
            |Discrepancy { id, kind, cause, about, amount_minor, currency, .. }| {
                let amount = currency.of(*amount_minor);
                print(printable(&format!("{id}  {kind}  {amount}  {about}  {cause}")))
            },
        )
    }
}
