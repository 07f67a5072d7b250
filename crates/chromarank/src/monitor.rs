/// Follows the progress of a long job. `()` ignores it.
pub trait Monitor: Sync {
    /// A stage of that many steps begins.
    fn begin(&self, _stage: &str, _steps: usize) {}

    /// One step is done. Any thread may call this.
    fn step(&self) {}
}

impl Monitor for () {}
