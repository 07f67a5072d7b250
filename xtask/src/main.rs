//! The project's own tasks: `cargo xtask --help`.

mod bench;
mod catalogue;
mod checks;
mod fetch;
mod layering;
mod meter;
mod pages;
mod reproduce;
mod shell;

use clap::Parser;
use std::process::ExitCode;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Fetch(fetch::Args),
    Reproduce(reproduce::Args),
    Bench(bench::Args),
    /// Check formatting, lints, types, API docs and the layering of the crates
    Lint,
    /// Run the Rust and the Python tests
    Test,
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Fetch(args) => args.run(),
        Task::Reproduce(args) => args.run(),
        Task::Bench(args) => args.run(),
        Task::Lint => checks::lint(),
        Task::Test => checks::test(),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
