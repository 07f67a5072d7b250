//! The tasks that need the product itself. `cargo xtask` builds and starts this.

mod bench;
mod catalogue;
mod fetch;
mod meter;
mod pages;
mod reproduce;

use clap::Parser;
use std::process::ExitCode;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Fetch(fetch::Args),
    Reproduce(reproduce::Args),
    Bench(bench::Args),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Fetch(args) => args.run(),
        Task::Reproduce(args) => args.run(),
        Task::Bench(args) => args.run(),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
