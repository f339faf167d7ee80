use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    lasthop::demo::Cli::parse().run()
}
