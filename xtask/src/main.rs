//! The project's own tasks: `cargo xtask --help`.

mod checks;
mod layering;

use anyhow::{Result, bail};
use std::process::ExitCode;
use xtask::cargo;

const USAGE: &str = "\
Usage: cargo xtask <TASK>

  lint       Check formatting, lints, types, API docs and the layering of the crates
  test       Run the Rust and the Python tests
  fetch      Download data sets
  reproduce  Reproduce the papers' tables
  bench      Time chromarank and its peers, and measure accuracy

The last three take options, which --help after their name lists.";

fn main() -> Result<ExitCode> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    match arguments.first().and_then(|task| task.to_str()) {
        Some("lint") if arguments.len() == 1 => checks::lint()?,
        Some("test") if arguments.len() == 1 => checks::test()?,
        Some("fetch" | "reproduce" | "bench") => {
            // Only these need the product itself, built for speed.
            let mut experiments = cargo("run --quiet --locked --release --package experiments --");
            let status = experiments.current_dir(".").args(arguments).status()?;
            return Ok(status.code().map_or(ExitCode::FAILURE, |code| (code as u8).into()));
        }
        Some("--help" | "-h" | "help") => println!("{USAGE}"),
        _ => bail!("there is no such task\n\n{USAGE}"),
    }
    Ok(ExitCode::SUCCESS)
}
