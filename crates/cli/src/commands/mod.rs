//! One module a command: its arguments, and how it runs.

pub(crate) mod demo;
pub(crate) mod evaluate;
pub(crate) mod features;
pub(crate) mod inspect;
pub(crate) mod map;
pub(crate) mod predict;
pub(crate) mod train;

use crate::Bars;
use crate::args::usage;
use anyhow::{Result, anyhow, bail};
use chromarank::Model;
use chromarank::io::Output;
use std::path::Path;

fn load(path: &Path) -> Result<Model> {
    Model::load(path)
        .map_err(|error| anyhow!("{error}\nThe first argument is the file that `train` wrote."))
}

/// Refuses a name that promises a format which is not written.
fn expect_no_extension(path: Option<&Path>, others: &[&str], written: &str) -> Result<()> {
    let extension = path.and_then(Path::extension).unwrap_or_default().to_ascii_lowercase();
    match path.filter(|_| others.iter().any(|other| extension == *other)) {
        Some(path) => Err(usage(format!("{}: the output is {written}", path.display()))),
        None => Ok(()),
    }
}

/// The file, or else standard output.
fn destination<'a>(path: Option<&Path>, inputs: impl Iterator<Item = &'a Path>) -> Result<Output> {
    Ok(path.map_or(Ok(Output::stdout()), |path| Output::create(path, inputs))?)
}

/// The outcomes of a batch in which one bad input must not cost the others their results.
#[derive(Default)]
struct Batch {
    done: usize,
    failed: usize,
}

impl Batch {
    /// The value, or `None` once its error has been shown.
    fn keep<T>(&mut self, outcome: chromarank::Result<T>, bars: &Bars) -> Option<T> {
        self.done += usize::from(outcome.is_ok());
        self.failed += usize::from(outcome.is_err());
        outcome.map_err(|error| bars.note(format!("error: {error}"))).ok()
    }

    /// Keeps the output if anything is in it, and fails if anything is missing from it.
    fn end(self, finish: impl FnOnce() -> chromarank::io::Result<()>) -> Result<()> {
        let Self { done, failed } = self;
        if done == 0 {
            bail!("no input could be used, so nothing was written");
        }
        finish()?;
        if failed > 0 {
            bail!(
                "{failed} of {} inputs failed; the results of the rest were written",
                done + failed
            );
        }
        Ok(())
    }
}
