use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    permit_office::cli::Cli::parse().run()
}
