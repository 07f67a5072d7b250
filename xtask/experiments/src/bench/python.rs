//! The Python package against scikit-image, and against the Rust that it calls.

use super::harness::{Bench, Table};
use crate::meter::best;
use anyhow::Result;
use chromarank::io::{ReadOptions, read_image};
use chromarank::texture::{Descriptor, Extractor};

pub(super) fn run(bench: &Bench) -> Result<Vec<Table>> {
    bench.venv.install_package("release")?;
    let times = bench.peer("package", &[&bench.work])?;
    let photo = read_image(bench.work.join("photo.png"), &ReadOptions::default())?;
    let extractor = Extractor::new(&"pots-rgb".parse::<Descriptor>()?.into(), 3)?;

    let mut races = Table::of_races("From Python, on one thread, on the same photograph.");
    let in_rust = best(1, || extractor.features(&photo))?;
    races.race("`features`, `pots-rgb`", times["ours whole"], "the same call in Rust", in_rust);
    for (name, &ours) in &times {
        if let Some(work) = name.strip_prefix("ours ").filter(|work| work.starts_with('`')) {
            races.race(work, ours, "scikit-image", times[&format!("theirs {work}")]);
        }
    }
    Ok(vec![races])
}
