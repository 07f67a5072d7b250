use crate::{Error, Result};
use std::sync::atomic::{AtomicBool, Ordering};

/// Follows the progress of a long job, and may cancel it.
///
/// `()` does neither. An [`AtomicBool`] cancels the job once it is set.
pub trait Monitor: Sync {
    /// A stage of that many steps begins.
    fn begin(&self, _stage: &str, _steps: usize) {}

    /// One step is done. Any thread may call this.
    fn step(&self) {}

    /// Once this is true, the job soon ends with [`Error::Cancelled`].
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Monitor for () {}

impl Monitor for AtomicBool {
    fn is_cancelled(&self) -> bool {
        self.load(Ordering::Relaxed)
    }
}

impl dyn Monitor + '_ {
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// Keeps a stage within another from resetting its progress.
pub(crate) struct Quiet<'a>(pub(crate) &'a dyn Monitor);

impl Monitor for Quiet<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
