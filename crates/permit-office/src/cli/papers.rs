//! The commands that write a file: an export, or a permit.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result};
use clap::{Subcommand, ValueEnum};
use jiff::civil::Date;

use super::handles::Handles;
use crate::{
    cases::lookup,
    desk::exports::Export,
    model::{
        export::{self, Days},
        ids::ApplicationRef,
    },
};

#[derive(Subcommand)]
pub enum Papers {
    /// Print the cases, the payments or the fee lines as CSV
    Export {
        table: Table,
        /// The first day on which a case was opened or an entry booked, such as 2027-01-01
        #[arg(long, value_name = "DATE")]
        from: Option<Date>,
        /// The last such day
        #[arg(long, value_name = "DATE")]
        until: Option<Date>,
        /// How your spreadsheet writes numbers
        #[arg(long, value_enum, default_value_t)]
        decimal: Decimal,
    },
    /// Write the permit of an approved application as a PDF
    Permit {
        /// The application's id or reference
        id: ApplicationRef,
        file: PathBuf,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Table {
    Cases,
    /// The ledger: all money that came and went
    Payments,
    /// What was paid for each line of a bill
    Fees,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Decimal {
    /// 12.50, with commas between cells
    #[default]
    Point,
    /// 12,50, with semicolons between cells
    Comma,
}

impl From<Table> for export::Table {
    fn from(table: Table) -> Self {
        match table {
            Table::Cases => Self::Cases,
            Table::Payments => Self::Payments,
            Table::Fees => Self::Fees,
        }
    }
}

impl From<Decimal> for export::Decimal {
    fn from(decimal: Decimal) -> Self {
        match decimal {
            Decimal::Point => Self::Point,
            Decimal::Comma => Self::Comma,
        }
    }
}

impl Papers {
    pub async fn execute(self, handles: &Handles) -> Result<()> {
        match self {
            Self::Export { table, from, until, decimal } => {
                let days = Days::new(from, until)?;
                let (database, catalogue) = (handles.database.clone(), handles.catalogue.clone());
                let mut export =
                    Export::begin(database, catalogue, table.into(), &days, decimal.into()).await?;
                while let Some(piece) = export.next().await? {
                    match io::stdout().write_all(&piece) {
                        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                        outcome => outcome.context("cannot write the export")?,
                    }
                }
                Ok(())
            }
            Self::Permit { id, file } => {
                let application = lookup::named(&handles.database, &id).await?;
                let pdf = handles.permits.pdf(&application).await?.with_context(|| {
                    let why = if application.is_erased() {
                        "erased".into()
                    } else {
                        application.case.status().to_string()
                    };
                    format!("{} has no permit: it is {why}", application.reference)
                })?;
                fs::write(&file, pdf).with_context(|| format!("cannot write {}", file.display()))
            }
        }
    }
}
