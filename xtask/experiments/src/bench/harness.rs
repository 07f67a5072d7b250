//! What all sections share: peers, data and tables.

use anyhow::Result;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::PathBuf;
use xtask::{Venv, capture, root, target};

const THREAD_LIMITS: [&str; 5] = [
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "RAYON_NUM_THREADS",
    "POLARS_MAX_THREADS",
];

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
        python.arg(root().join(format!("benches/peers/{script}.py"))).args(arguments);
        python.envs(THREAD_LIMITS.map(|name| (name, "1")));
        // These would hold a peer's BLAS to an older CPU's kernels.
        python.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
        Ok(serde_json::from_str(capture(&mut python)?.lines().last().unwrap_or_default())?)
    }
}

/// The Python that has PyTorch, or `None` with a notice if none has been named.
pub(super) fn torch() -> Option<std::process::Command> {
    const VARIABLE: &str = "CHROMARANK_TORCH_PYTHON";
    let python = std::env::var_os(VARIABLE);
    if python.is_none() {
        eprintln!(
            "skipping the network: set {VARIABLE} to a Python with torch, transformers, pillow and anomalib"
        );
    }
    python.map(std::process::Command::new)
}

pub(super) fn mean(values: impl IntoIterator<Item = impl Into<f64>>) -> f64 {
    let values: Vec<f64> = values.into_iter().map(Into::into).collect();
    values.iter().sum::<f64>() / values.len() as f64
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
    let ratio = theirs / ours;
    format!("{ratio:.*}x", usize::from(ratio < 20.0) + usize::from(ratio < 2.0))
}

/// Figures under a caption that says how they were got.
pub(super) struct Table {
    caption: &'static str,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub(super) fn new(caption: &'static str, header: &[&str]) -> Self {
        Self { caption, rows: vec![header.iter().map(|name| name.to_string()).collect()] }
    }

    pub(super) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// A row of a name and shares.
    pub(super) fn percentages(&mut self, name: &str, shares: impl IntoIterator<Item = f64>) {
        let percentages = shares.into_iter().map(|share| format!("{:.1}", 100.0 * share));
        self.row(std::iter::once(name.into()).chain(percentages));
    }

    /// A row of the work, our time, the peer, its time, and the ratio.
    pub(super) fn race(&mut self, work: &str, ours: f64, peer: &str, theirs: f64) {
        self.row([work.into(), duration(ours), peer.into(), duration(theirs), ratio(ours, theirs)]);
    }

    /// A table for [`Self::race`].
    pub(super) fn of_races(caption: &'static str) -> Self {
        Self::new(caption, &["Work", "chromarank", "Peer", "Its time", "Speed-up"])
    }

    pub(super) fn text(&self) -> String {
        format!("{}\n\n{}", self.caption, chromarank_cli::aligned(&self.rows))
    }

    pub(super) fn markdown(&self) -> String {
        format!("\n{}\n\n{}", self.caption, crate::pages::table(&self.rows))
    }
}
