//! `permit-office parcels`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;
use lasthop_serve::process::{print, printable};

use crate::{ColumnFlags, Office, Parcel, Register};

#[derive(Subcommand)]
pub enum Parcels {
    /// Add or update the parcels of a GeoJSON or CSV file. Common column names need no flag
    Import {
        file: PathBuf,
        #[command(flatten)]
        columns: ColumnFlags,
        /// The file's encoding, such as windows-1252 [default: utf-8]
        #[arg(long, value_name = "LABEL")]
        encoding: Option<String>,
        /// Report what would happen, and store nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// List every parcel
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

impl Parcels {
    pub async fn execute(self, office: &Office) -> Result<()> {
        match self {
            Self::Import { file, columns, encoding, dry_run } => {
                let register = Register::read(&file, &columns, encoding.as_deref())?;
                let (report, ending) = if dry_run {
                    (office.rehearse_import(&register).await?, "\na dry run: nothing was stored")
                } else {
                    (office.import_parcels(&register).await?, "")
                };
                print(format_args!("{report}\n{}{ending}", register.reading))
            }
            Self::List { json: true } => {
                print(serde_json::to_string_pretty(&office.parcels().await?)?)
            }
            Self::List { json: false } => office.parcels().await?.iter().try_for_each(|parcel| {
                let Parcel { parcel_id, area_m2, name, .. } = parcel;
                print(format_args!("{parcel_id}  {area_m2:>9} m²  {}", printable(name)))
            }),
        }
    }
}
