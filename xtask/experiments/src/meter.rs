//! Time and memory, and the machine that they were measured on.

use anyhow::Result;
use std::time::Instant;

/// The seconds of the fastest run of `work` on that many threads: of at least three, unless they
/// take long. `benches/peers/timing.py` does the same for peers.
pub(crate) fn best<T, E: Into<anyhow::Error>>(
    threads: usize,
    work: impl Fn() -> Result<T, E> + Sync,
) -> Result<f64> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    pool.install(|| {
        let (began, mut least, mut runs) = (Instant::now(), f64::MAX, 0);
        while began.elapsed().as_secs_f64() < if runs < 3 { 10.0 } else { 0.3 } {
            let start = Instant::now();
            std::hint::black_box(work().map_err(Into::into)?);
            (least, runs) = (least.min(start.elapsed().as_secs_f64()), runs + 1);
        }
        Ok(least)
    })
}

/// The result of `work`, and the most memory that this process held meanwhile. Only Linux says.
pub(crate) fn peak_memory<T>(work: impl FnOnce() -> T) -> (T, String) {
    let was_reset = std::fs::write("/proc/self/clear_refs", "5").is_ok();
    let result = work();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok()
    });
    let peak = peak.filter(|_| was_reset).map(|kib| format!("{} MB", kib * 1024 / 1_000_000));
    (result, peak.unwrap_or("not measured".into()))
}

pub(crate) fn machine() -> String {
    let cpus = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpus.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let level = format!("{:?}", chromarank::colour::Level::new());
    format!(
        "Measured on {} ({}), {} cores, {}.",
        model.map_or(std::env::consts::ARCH, |(_, model)| model),
        level.split('(').next().unwrap_or_default().to_uppercase(),
        rayon::current_num_threads(),
        std::env::consts::OS,
    )
}
