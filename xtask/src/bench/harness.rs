//! What all sections share: clocks, peers, data and tables.

use crate::shell::{Venv, capture, root, target};
use anyhow::Result;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Instant;

pub(super) struct Bench {
    pub(super) venv: Venv,
    /// A folder for generated inputs.
    pub(super) work: PathBuf,
    data: PathBuf,
}

impl Bench {
    pub(super) fn new(data: Option<PathBuf>) -> Result<Self> {
        let data = data.or(std::env::var_os("CHROMARANK_DATA").map(PathBuf::from));
        let (data, work) = (data.unwrap_or(root().join("../shared/data")), target().join("bench"));
        std::fs::create_dir_all(&work)?;
        Ok(Self {
            venv: Venv::new("peers", "benches/peers/requirements.txt")?,
            work,
            data: std::path::absolute(data)?,
        })
    }

    /// A data set such as `textures/outex13`, or `None` with a notice if it is not there.
    pub(super) fn data(&self, name: &str) -> Option<PathBuf> {
        let path = self.data.join(name);
        if !path.exists() {
            eprintln!("skipping what needs {}; see `cargo xtask fetch` and --data", path.display());
        }
        path.exists().then_some(path)
    }

    /// Runs `benches/peers/<script>.py` on one thread. It prints one JSON object of named figures.
    pub(super) fn peer(
        &self,
        script: &str,
        arguments: &[&dyn AsRef<OsStr>],
    ) -> Result<BTreeMap<String, f64>> {
        self.peer_in(self.venv.python(), script, arguments)
    }

    /// The same with another interpreter.
    pub(super) fn peer_in(
        &self,
        mut python: std::process::Command,
        script: &str,
        arguments: &[&dyn AsRef<OsStr>],
    ) -> Result<BTreeMap<String, f64>> {
        python
            .arg(root().join(format!("benches/peers/{script}.py")))
            .args(arguments.iter().map(|argument| argument.as_ref()));
        python.envs(
            ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"]
                .map(|name| (name, "1")),
        );
        // These would hold a peer's BLAS to an older CPU's kernels.
        python.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
        Ok(serde_json::from_str(capture(&mut python)?.lines().last().unwrap_or_default())?)
    }
}

/// The seconds of the fastest run of `work` on that many threads: of at least three, unless they
/// take long. `benches/peers/timing.py` does the same for peers.
pub(super) fn best<T, E: Into<anyhow::Error>>(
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
pub(super) fn peak_memory<T>(work: impl FnOnce() -> T) -> (T, String) {
    let was_reset = std::fs::write("/proc/self/clear_refs", "5").is_ok();
    let result = work();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok()
    });
    (
        result,
        peak.filter(|_| was_reset)
            .map_or("not measured".into(), |kib| format!("{} MB", kib * 1024 / 1_000_000)),
    )
}

/// A time with three significant digits.
pub(super) fn duration(seconds: f64) -> String {
    let (value, unit) = match seconds {
        ..1e-3 => (seconds * 1e6, "µs"),
        ..1.0 => (seconds * 1e3, "ms"),
        _ => (seconds, "s"),
    };
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}

/// How many times faster we are.
pub(super) fn ratio(ours: f64, theirs: f64) -> String {
    format!(
        "{:.*}x",
        usize::from(theirs / ours < 20.0) + usize::from(theirs / ours < 2.0),
        theirs / ours
    )
}

pub(super) fn machine() -> String {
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

/// Figures under a caption that says how they were got.
pub(super) struct Table {
    caption: String,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(super) fn new(caption: impl Into<String>, header: &[&str]) -> Self {
        Self {
            caption: caption.into(),
            rows: vec![header.iter().map(|name| name.to_string()).collect()],
        }
    }

    pub(super) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// A row of a name and shares.
    pub(super) fn percentages(&mut self, name: &str, shares: impl IntoIterator<Item = f64>) {
        self.row(
            [name.into()]
                .into_iter()
                .chain(shares.into_iter().map(|share| format!("{:.1}", 100.0 * share))),
        );
    }

    /// A row of the work, our time, the peer, its time, and the ratio.
    pub(super) fn race(&mut self, work: &str, ours: f64, peer: &str, theirs: f64) {
        self.row([work.into(), duration(ours), peer.into(), duration(theirs), ratio(ours, theirs)]);
    }

    /// A table for [`Self::race`].
    pub(super) fn of_races(caption: impl Into<String>) -> Self {
        Self::new(caption, &["Work", "chromarank", "Peer", "Its time", "Speed-up"])
    }

    pub(super) fn text(&self) -> String {
        format!("{}\n\n{}", self.caption, chromarank_cli::aligned(&self.rows))
    }

    pub(super) fn markdown(&self) -> String {
        let mut lines: Vec<_> =
            self.rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
        lines.insert(1, format!("|---{}|\n", "|--:".repeat(self.rows[0].len() - 1)));
        format!("\n{}\n\n{}", self.caption, lines.concat())
    }
}
