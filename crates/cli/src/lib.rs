#![doc = include_str!("../README.md")]

mod account;
mod advice;
mod args;
mod batch;
mod commands;
mod held_out;
mod map_report;
mod outputs;
mod part_report;
mod report;
mod signals;
mod summary;
mod terminal;

pub use terminal::{Bars, aligned};

use clap::{Parser, Subcommand};
use commands::{demo, evaluate, features, inspect, map, predict, train};
use std::ffi::OsString;
use terminal::note;

/// Colour texture recognition, and classification of tables with few rows and many columns.
#[derive(Parser)]
#[command(
    name = "chromarank",
    bin_name = "chromarank",
    version,
    after_help = "\
Examples:
  chromarank demo
  chromarank evaluate photos/                  one sub-folder a class
  chromarank train photos/ -o stone.model
  chromarank predict stone.model new/"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The seed of every random choice
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Demo),
    Features(features::Features),
    Evaluate(evaluate::Evaluate),
    Train(train::Train),
    Predict(predict::Predict),
    Map(map::Map),
    Inspect(inspect::Inspect),
    /// Print a script that completes commands and options in a shell
    #[command(after_help = "Example, for ~/.bashrc:\n  source <(chromarank completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command, whose own name comes first, and returns its exit status: 0 if every input was
/// processed, 2 for a usage error, and otherwise 1.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Err(error) = Cli::try_parse_from(arguments).map_err(Into::into).and_then(execute) else {
        return 0;
    };
    let error = match error.downcast::<chromarank::io::Error>() {
        Ok(error) => chromarank::Error::from(error).into(),
        Err(other) => other,
    };
    let error = match error.downcast_ref() {
        Some(chromarank::Error::Io(error)) if error.is_closed_pipe() => return 1,
        Some(misuse @ chromarank::Error::Misuse(_)) => args::usage(advice::explained(misuse)),
        Some(other) => anyhow::anyhow!(advice::explained(other)),
        None => error,
    };
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        let _ = usage.print();
        return usage.exit_code() as u8;
    }
    note(format!("error: {error}"));
    1
}

fn execute(Cli { command, threads, seed }: Cli) -> anyhow::Result<()> {
    signals::handle();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into()).build()?;
    pool.install(|| match command {
        Command::Demo(demo) => demo.run(seed),
        Command::Features(features) => features.run(),
        Command::Evaluate(evaluate) => evaluate.run(seed),
        Command::Train(train) => train.run(seed),
        Command::Predict(predict) => predict.run(),
        Command::Map(map) => map.run(),
        Command::Inspect(inspect) => inspect.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut <Cli as clap::CommandFactory>::command(),
                "chromarank",
                &mut script,
            );
            terminal::print(script)
        }
    })
}
