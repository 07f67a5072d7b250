//! `fetch`: from the catalogue to a data folder. A set is downloaded, verified, unpacked and
//! prepared out of sight, and then appears with one rename.

mod checksum;
mod download;
mod layout;
mod prepare;
mod store;
#[cfg(test)]
mod tests;
mod unpack;

use crate::catalogue::{Catalogue, Set};
use anyhow::{Context, Result, bail, ensure};
use download::Client;
use std::path::{Path, PathBuf};
use store::Store;
use xtask::target;

/// Download and prepare the papers' data sets
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The sets to get [default: all that have an address]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Import one set from a tar or zip archive, a folder or a table, in place of a download
    #[arg(long, value_name = "ARCHIVE|DIR", requires = "names")]
    from: Option<PathBuf>,
    /// Where to put them [default: target/data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Use this in place of xtask/catalogue.toml, as for a mirror
    #[arg(long, value_name = "FILE")]
    catalogue: Option<PathBuf>,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let catalogue = Catalogue::load(self.catalogue.as_deref())?;
        let data = self.data.unwrap_or_else(cache);
        let named: Vec<_> =
            self.names.iter().map(|name| catalogue.get(name)).collect::<Result<_>>()?;
        if let Some(from) = &self.from {
            let [set] = named[..] else { bail!("--from imports one set; give one name") };
            return Store::open(&data)?
                .import(set, from)
                .with_context(|| format!("cannot import {} from {}", set.name, from.display()));
        }
        let wanted = if named.is_empty() { catalogue.originals().collect() } else { named };
        let missing = download_missing(&wanted, &data)?;
        missing.iter().for_each(|set| println!("{}: {}", set.name, set.directions()));
        // Sets without an address are a failure only when they were asked for by name.
        let failed = missing.iter().filter(|set| set.url.is_some() || !self.names.is_empty());
        let failed: Vec<_> = failed.map(|set| set.name.as_str()).collect();
        ensure!(failed.is_empty(), "could not get {}", failed.join(", "));
        Ok(())
    }
}

/// The default data folder.
pub(crate) fn cache() -> PathBuf {
    target().join("data")
}

/// Gets what it can of the sets, says why where it cannot, and returns those still missing.
pub(crate) fn download_missing<'s>(sets: &[&'s Set], data: &Path) -> Result<Vec<&'s Set>> {
    let store = Store::open(data)?;
    let (present, missing): (Vec<&Set>, _) = sets.iter().partition(|set| set.path(data).exists());
    present
        .iter()
        .for_each(|set| eprintln!("{}: already in {}", set.name, set.path(data).display()));
    for (set, error) in store.download_all(&missing, &Client::patient()) {
        eprintln!("{}: {error:#}", set.name);
    }
    Ok(missing.into_iter().filter(|set| !set.path(data).exists()).collect())
}
