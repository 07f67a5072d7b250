//! A data folder, in which a set is either whole or absent.

use super::download::Client;
use super::{checksum, prepare, unpack};
use crate::catalogue::Set;
use anyhow::{Context, Error, Result, ensure};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

pub(super) struct Store {
    data: PathBuf,
    /// Archives, whole and partial. A later run takes them up.
    downloads: PathBuf,
    /// Everything else that is unfinished. A later run deletes it.
    drafts: PathBuf,
    _lock: File,
}

impl Store {
    pub(super) fn open(data: &Path) -> Result<Self> {
        let open = || {
            let (downloads, drafts) = (data.join(".fetch/downloads"), data.join(".fetch/drafts"));
            fs::create_dir_all(&downloads)?;
            let lock = File::create(data.join(".fetch/lock"))?;
            if lock.try_lock().is_err() {
                eprintln!("waiting for another fetch into {}", data.display());
                lock.lock()?;
            }
            if drafts.exists() {
                fs::remove_dir_all(&drafts)?;
            }
            fs::create_dir(&drafts)?;
            anyhow::Ok(Self { data: data.into(), downloads, drafts, _lock: lock })
        };
        open().with_context(|| format!("cannot write to {}", data.display()))
    }

    /// Downloads the sets that have an address, and returns the failures.
    pub(super) fn download_all<'s>(
        &self,
        sets: &[&'s Set],
        client: &Client,
    ) -> Vec<(&'s Set, Error)> {
        let wanted: Vec<_> =
            sets.iter().filter_map(|&set| Some((set, set.url.as_deref()?))).collect();
        // All servers are asked at once, so that a dead network costs one timeout.
        let reach = |url| if self.archive(url).exists() { Ok(()) } else { client.reach(url) };
        let answers: Vec<_> = std::thread::scope(|scope| {
            let probes: Vec<_> =
                wanted.iter().map(|&(_, url)| scope.spawn(move || reach(url))).collect();
            probes.into_iter().map(|probe| probe.join().expect("a probe does not panic")).collect()
        });
        if !answers.is_empty() && answers.iter().all(Result::is_err) {
            eprintln!("no server can be reached: there seems to be no network");
        }
        let outcomes = wanted.into_iter().zip(answers).map(|((set, url), answer)| {
            (set, answer.and_then(|()| self.download(set, url, client)))
        });
        outcomes.filter_map(|(set, outcome)| Some((set, outcome.err()?))).collect()
    }

    /// Prepares a set from an archive, a folder or a table.
    pub(super) fn import(&self, set: &Set, from: &Path) -> Result<()> {
        let place = set.path(&self.data);
        ensure!(!place.exists(), "{} exists; remove it first", place.display());
        if fs::metadata(from)?.is_dir() || (set.columns.is_some() && !unpack::is_archive(from)?) {
            return self.install(set, from);
        }
        // Users may have packed it themselves, and the counts are checked in any case.
        if let Err(error) = checksum::verify(from, set.checksum.as_ref()) {
            eprintln!("{}: this is not the official archive: {error}", set.name);
        }
        let release = tempfile::tempdir_in(&self.drafts)?;
        unpack::unpack(from, release.path())?;
        self.install(set, release.path())
    }

    fn archive(&self, url: &str) -> PathBuf {
        self.downloads.join(url.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_"))
    }

    fn download(&self, set: &Set, url: &str, client: &Client) -> Result<()> {
        let archive = self.archive(url);
        if !archive.exists() {
            eprintln!("{}: downloading {url}", set.name);
            client.download(url, &archive)?;
        }
        let release = tempfile::tempdir_in(&self.drafts)?;
        let sound = checksum::verify(&archive, set.checksum.as_ref())
            .and_then(|()| unpack::unpack(&archive, release.path()));
        if let Err(error) = sound {
            fs::remove_file(&archive)?;
            return Err(error.context(format!("discarded the download from {url}")));
        }
        self.install(set, release.path())
            .with_context(|| format!("cannot use {}", archive.display()))
    }

    fn install(&self, set: &Set, release: &Path) -> Result<()> {
        let scratch = tempfile::tempdir_in(&self.drafts)?;
        let (draft, place) = (set.path(scratch.path()), set.path(&self.data));
        for path in [&draft, &place] {
            fs::create_dir_all(path.parent().expect("a set is in a folder"))?;
        }
        prepare::prepare(set, release, &draft)?;
        fs::rename(draft, &place)?;
        let Set { name, samples, cite, .. } = set;
        eprintln!("{name}: {samples} samples in {}. Cite {cite}", place.display());
        Ok(())
    }
}
