//! `reproduce`: both papers' tables. Each row of `published.csv` is a [`cell::Cell`], which
//! `texture` and `conic` measure on the data at hand, and `report` shows.

mod cell;
mod conic;
mod cost;
mod data_sets;
mod figures;
mod marks;
mod report;
mod stand_in;
#[cfg(test)]
mod tests;
mod texture;

use crate::catalogue::Catalogue;
use crate::fetch;
use anyhow::{Result, ensure};
use cell::Cells;
use chromarank_cli::Bars;
use data_sets::DataSets;
use report::Report;
use std::path::PathBuf;
use xtask::{root, target};

/// The seed of every random choice.
const SEED: u64 = 0;

/// Measure both papers' tables, and set them beside the published ones
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder of `textures/<name>/<class>/` and `tables/<name>.csv` [default: fetch into target/data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Where to write results.csv, results.md and results.html [default: target/reproduction]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Fail unless every cell that is known to reproduce does
    #[arg(long)]
    check: bool,
    /// Put the tables into docs/reproduction.md, and redraw docs/figures
    #[arg(long)]
    write: bool,
    /// Use this in place of xtask/catalogue.toml, as for a mirror
    #[arg(long, value_name = "FILE")]
    catalogue: Option<PathBuf>,
    /// Only run a column of Table 2 on generated images of RawFooT's size, to see what it takes
    #[arg(long, exclusive = true)]
    stand_in: bool,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        if self.stand_in {
            return stand_in::run();
        }
        let catalogue = Catalogue::load(self.catalogue.as_deref())?;
        let data = self.data.clone().unwrap_or_else(fetch::cache);
        if self.data.is_none() {
            fetch::download_missing(&catalogue.originals().collect::<Vec<_>>(), &data)?;
        }
        ensure!(data.is_dir(), "there is no data folder {}", data.display());
        let out = self.out.unwrap_or_else(|| target().join("reproduction"));
        report::make_folder(&out)?;

        let data_sets = DataSets::open(&catalogue, &data)?;
        let report = Report::new(measure(&data_sets)?, cost::measure()?, &data_sets)?;
        print!("{}", report.text());
        report.save(&out)?;
        println!("See {}", out.join("results.html").display());
        if self.check {
            println!("All {} cells that are known to reproduce do.", report.cells.check()?);
        }
        if self.write {
            report.update_docs(&root().join("docs"))?;
        }
        Ok(())
    }
}

fn measure(data_sets: &DataSets) -> Result<Cells> {
    let (mut cells, bars) = (Cells::published()?, Bars::default());
    texture::measure(&mut cells, data_sets, &bars)?;
    conic::measure(&mut cells, data_sets, &bars)?;
    Ok(cells)
}
