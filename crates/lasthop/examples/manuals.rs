//! Writes the man pages and shell completions for the package. It is an example so that the
//! programs do not carry the generators.

use std::{fs, path::PathBuf};

use anyhow::Result;
use clap::{CommandFactory, Parser};
use clap_complete::Shell;

const COMPLETIONS: [(Shell, &str); 3] = [
    (Shell::Bash, "bash-completion/completions"),
    (Shell::Fish, "fish/vendor_completions.d"),
    (Shell::Zsh, "zsh/vendor-completions"),
];

#[derive(Parser)]
struct Arguments {
    /// The folder that becomes /usr/share
    share: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { share } = Arguments::parse();
    let folder = |name: &str| fs::create_dir_all(share.join(name)).map(|()| share.join(name));

    let programs: [(_, &[&str]); 3] = [
        (lasthop_watcher::Cli::command(), &["lasthop", "lasthop-admin"]),
        (permit_office::Cli::command(), &["permit-office", "permit-office-admin"]),
        (lasthop::demo::Cli::command(), &["lasthop-demo"]),
    ];
    for (program, names) in programs {
        clap_mangen::generate_to(program.clone(), folder("man/man1")?)?;
        for &name in names {
            for (shell, place) in COMPLETIONS {
                clap_complete::generate_to(shell, &mut program.clone(), name, folder(place)?)?;
            }
        }
    }
    Ok(())
}
