//! `bench`: chromarank beside its peers, timed in one run. The peers are in `benches/peers/`.

mod changes;
mod commands;
mod descriptors;
mod dinov2;
mod everyday;
mod field;
mod harness;
mod inspection;
mod learners;
mod network;
mod python;
mod recipe;
mod segmentation;
mod sheet;

use crate::meter::machine;
use anyhow::Result;
use harness::{Bench, Table};
use std::path::PathBuf;
use xtask::root;

type Section = fn(&Bench) -> Result<Vec<Table>>;

/// Each fills the part of `docs/benchmarks.md` between the markers with its name.
const SECTIONS: &[(&str, Section)] = &[
    ("descriptors", descriptors::run),
    ("commands", commands::run),
    ("python", python::run),
    ("everyday", everyday::run),
    ("field", field::run),
    ("changes", changes::run),
    ("recipe", recipe::run),
    ("network", network::run),
    ("segmentation", segmentation::run),
    ("inspection", inspection::run),
    ("tables", learners::accuracy),
    ("learners", learners::speed),
    ("scale", commands::scale),
];

/// Time chromarank and its peers from PyPI, and measure accuracy
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The sections to run [default: all]
    #[arg(value_parser = SECTIONS.iter().map(|(name, _)| *name).collect::<Vec<_>>())]
    sections: Vec<String>,
    /// A folder of `textures/<name>/<class>/`, `tables/<name>.csv`, `field/<name>.csv`, `segmentation/<name>/` and `defects/<name>/` [default: $CHROMARANK_DATA, or ../shared/data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Put the tables into docs/benchmarks.md
    #[arg(long)]
    write: bool,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let bench = Bench::new(self.data)?;
        println!("{}", machine());
        let wanted = |name: &str| {
            self.sections.is_empty() || self.sections.iter().any(|section| section == name)
        };
        for (name, section) in SECTIONS.iter().filter(|(name, _)| wanted(name)) {
            let tables = section(&bench)?;
            tables.iter().for_each(|table| println!("\n{}", table.text()));
            if self.write && !tables.is_empty() {
                let tables: String = tables.iter().map(Table::markdown).collect();
                crate::pages::fill(
                    &root().join("docs/benchmarks.md"),
                    name,
                    &format!("{tables}\n{}\n", machine()),
                )?;
            }
        }
        Ok(())
    }
}
