//! `permit-office parcels`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};
use lasthop_serve::process::{print, printable};
use permit_register::{ColumnFlags, Register};

use super::handles::Handles;
use crate::{
    model::{ids::ParcelId, parcel::Parcel},
    operating::import,
    store::parcels,
};

#[derive(Subcommand)]
pub enum Parcels {
    /// Add or update the parcels of a GeoJSON or CSV file. Common column names need no flag
    Import {
        file: PathBuf,
        #[command(flatten)]
        columns: Columns,
        /// The file's encoding, such as windows-1252 [default: utf-8]
        #[arg(long, value_name = "LABEL")]
        encoding: Option<String>,
        /// Report what would happen, and store nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Take a parcel out of searches and new applications. Its bookings stand
    Retire { parcel_id: ParcelId },
    /// Offer a retired parcel again
    Reinstate { parcel_id: ParcelId },
    /// List every parcel
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

/// Each takes a header, in any letter case.
#[derive(Args)]
pub struct Columns {
    /// The column or property with each parcel's name
    #[arg(long, value_name = "COL")]
    name: Option<String>,
    /// The one with the register's own ids
    #[arg(long, value_name = "COL")]
    id: Option<String>,
    /// The one with the area, in m² unless its header names another unit
    #[arg(long, value_name = "COL")]
    area: Option<String>,
    /// The one with the longitude, in degrees
    #[arg(long, value_name = "COL", requires = "lat")]
    lon: Option<String>,
    /// The one with the latitude. Give --lon the same one if it holds "lat, lon"
    #[arg(long, value_name = "COL", requires = "lon")]
    lat: Option<String>,
}

impl From<Columns> for ColumnFlags {
    fn from(Columns { name, id, area, lon, lat }: Columns) -> Self {
        Self { name, id, area, lon, lat }
    }
}

impl Parcels {
    pub async fn execute(self, Handles { database, clock, calendar, .. }: &Handles) -> Result<()> {
        match self {
            Self::Import { file, columns, encoding, dry_run } => {
                let register = Register::read(&file, &columns.into(), encoding.as_deref())?;
                let now = clock.now();
                let (report, ending) = if dry_run {
                    let report = import::dry_run(database, &register, now).await?;
                    (report, "\na dry run: nothing was stored")
                } else {
                    (import::import_parcels(database, &register, now).await?, "")
                };
                print(format_args!("{report}\n{}{ending}", register.columns_used()))
            }
            Self::Retire { parcel_id } => {
                let holders = calendar.set_retired(&parcel_id, true).await?;
                print(format_args!("retired: {parcel_id}"))?;
                holders.iter().try_for_each(|it| print(format_args!("still held: {it}")))
            }
            Self::Reinstate { parcel_id } => {
                calendar.set_retired(&parcel_id, false).await?;
                print(format_args!("offered again: {parcel_id}"))
            }
            Self::List { json: true } => {
                print(serde_json::to_string_pretty(&parcels::all(database).await?)?)
            }
            Self::List { json: false } => {
                parcels::all(database).await?.iter().try_for_each(|parcel| {
                    let Parcel { parcel_id, area_m2, name, retired, .. } = parcel;
                    let note = if *retired { "  (retired)" } else { "" };
                    print(format_args!("{parcel_id}  {area_m2:>9} m²  {}{note}", printable(name)))
                })
            }
        }
    }
}
