//! `permit-office citizen`.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use clap::Subcommand;
use lasthop_serve::process::print;

use crate::{model::principal::Principal, operating::citizens::Citizens};

#[derive(Subcommand)]
pub enum Command {
    /// Write all that is stored about a citizen as JSON, with their files
    Export {
        /// As `show` and the desk give it
        name: String,
        /// A new file, or - for stdout
        file: PathBuf,
    },
    /// Erase a citizen, but for what the books need. It says why if that must wait
    Erase {
        /// As `show` and the desk give it
        name: String,
    },
}

impl Command {
    pub async fn execute(self, citizens: &Citizens, clerk: &Principal) -> Result<()> {
        match self {
            Self::Export { name, file } => {
                let mut export = citizens.export(&citizens.named(&name).await?).await?;
                let unwritable = || format!("cannot write {}", file.display());
                let mut output = create_private(&file).with_context(unwritable)?;
                while let Some(piece) = export.next().await? {
                    output.write_all(piece.as_bytes()).with_context(unwritable)?;
                }
                output.flush().with_context(unwritable)
            }
            Self::Erase { name } => {
                let citizen = citizens.named(&name).await?;
                let count =
                    citizens.erase(clerk, &citizen).await.context("the erasure must wait")?;
                print(format_args!("erased {} (applications: {count})", citizen.name()))
            }
        }
    }
}

fn create_private(file: &Path) -> io::Result<Box<dyn Write + Send>> {
    if file == Path::new("-") {
        return Ok(Box::new(io::stdout()));
    }
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    Ok(Box::new(options.write(true).create_new(true).open(file)?))
}
