//! Threads, and stopping early.

use crate::errors::raised;
use chromarank::Monitor;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

/// One call's share of the threads, and a way to cancel it.
#[pyclass(frozen, module = "chromarank._native")]
pub(crate) struct Job {
    /// 0 for all cores.
    threads: usize,
    cancelled: AtomicBool,
}

#[pymethods]
impl Job {
    #[new]
    fn new(threads: usize) -> Self {
        Self { threads, cancelled: AtomicBool::new(false) }
    }

    fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

impl Job {
    pub(crate) fn all_cores() -> Self {
        Self::new(0)
    }

    /// Does `work` on the job's threads, without the GIL.
    pub(crate) fn run<T: Send, E: Into<chromarank::Error> + Send>(
        &self,
        py: Python,
        work: impl FnOnce() -> Result<T, E> + Send,
    ) -> PyResult<T> {
        let pool = pool(py, self.threads)?;
        py.detach(|| pool.install(work)).map_err(raised)
    }
}

/// Without a job, `work` runs on this thread. It must then be too small to use a thread pool.
pub(crate) fn run<T: Send, E: Into<chromarank::Error> + Send>(
    job: Option<&Job>,
    py: Python,
    work: impl FnOnce() -> Result<T, E> + Send,
) -> PyResult<T> {
    match job {
        Some(job) => job.run(py, work),
        None => py.detach(work).map_err(raised),
    }
}

impl Monitor for Job {
    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

/// A forked child has its parent's pools but not their threads, so each process makes its own, and
/// rayon's global pool is never used. The GIL keeps a fork from finding the list locked.
fn pool(_: Python, threads: usize) -> PyResult<&'static ThreadPool> {
    static POOLS: Mutex<Vec<((u32, usize), &ThreadPool)>> = Mutex::new(Vec::new());
    let mut pools = POOLS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let key = (std::process::id(), threads);
    if let Some((_, pool)) = pools.iter().find(|(made_for, _)| *made_for == key) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    Ok(pools.push_mut((key, Box::leak(Box::new(pool)))).1)
}
