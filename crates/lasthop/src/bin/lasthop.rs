use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    lasthop_watcher::cli::Cli::parse().run()
}
