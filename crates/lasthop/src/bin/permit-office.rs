use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    permit_office::Cli::parse().run()
}
