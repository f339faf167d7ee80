use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    lasthop_watcher::Cli::parse().run()
}
