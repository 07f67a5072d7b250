use crate::Bars;
use crate::advice::explained;
use anyhow::{Result, bail};

/// The outcomes of a batch in which one bad input must not cost the others their results.
#[derive(Default)]
pub(crate) struct Batch {
    pub(crate) done: usize,
    failed: usize,
}

impl Batch {
    /// The value, or `None` once its error has been shown.
    pub(crate) fn keep<T>(&mut self, outcome: chromarank::Result<T>, bars: &Bars) -> Option<T> {
        self.done += usize::from(outcome.is_ok());
        self.failed += usize::from(outcome.is_err());
        outcome.map_err(|error| bars.note(format!("error: {}", explained(&error)))).ok()
    }

    /// Keeps the output if anything is in it, and fails if anything is missing from it.
    pub(crate) fn end(self, finish: impl FnOnce() -> chromarank::io::Result<()>) -> Result<()> {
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
