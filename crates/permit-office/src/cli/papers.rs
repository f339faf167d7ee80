//! The commands that write a file: an export, or a permit.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result};
use clap::Subcommand;
use jiff::civil::Date;

use crate::{
    Office,
    applications::Application,
    exports::{Days, Decimal, Export, Table},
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
        id: String,
        file: PathBuf,
    },
}

impl Papers {
    pub async fn execute(self, office: &Office) -> Result<()> {
        match self {
            Self::Export { table, from, until, decimal } => {
                let days = Days::new(from, until)?;
                let mut export = Export::begin(office, table, &days, decimal).await?;
                while let Some(piece) = export.next(office).await? {
                    match io::stdout().write_all(&piece) {
                        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                        outcome => outcome.context("cannot write the export")?,
                    }
                }
                Ok(())
            }
            Self::Permit { id, file } => {
                let application = Application::named(&office.database, &id).await?;
                let pdf = office.permit(&application).await?.with_context(|| {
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
