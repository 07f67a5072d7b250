//! Where results go, and where they must not.

use crate::args::usage;
use anyhow::Result;
use chromarank::io::Output;
use chromarank::{OutputKind, Picture};
use std::path::{Path, PathBuf};

/// Refuses a name that promises a format which is not written.
pub(crate) fn refuse_extensions(path: Option<&Path>, others: &[&str], written: &str) -> Result<()> {
    let extension = path.and_then(Path::extension).unwrap_or_default().to_ascii_lowercase();
    match path.filter(|_| others.iter().any(|other| extension == *other)) {
        Some(path) => Err(usage(format!("{}: the output is {written}", path.display()))),
        None => Ok(()),
    }
}

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct OutputArgs {
    /// Replace a file even if chromarank did not write it as this kind of output
    #[arg(long)]
    pub(crate) overwrite: bool,
}

impl OutputArgs {
    pub(crate) fn create<'a>(
        self,
        kind: OutputKind,
        path: &Path,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Output> {
        Ok(kind.create(path, inputs, self.overwrite)?)
    }

    /// The file, or else standard output.
    pub(crate) fn destination<'a>(
        self,
        kind: OutputKind,
        path: Option<&Path>,
        inputs: impl Iterator<Item = &'a Path>,
    ) -> Result<Output> {
        path.map_or(Ok(Output::stdout()), |path| self.create(kind, path, inputs))
    }
}

/// Every file that an output must not replace: those named, and those that the data is read from.
pub(crate) fn inputs<'a>(
    named: impl IntoIterator<Item = &'a PathBuf>,
    pictures: &'a [Picture],
) -> impl Iterator<Item = &'a Path> {
    named.into_iter().map(PathBuf::as_path).chain(pictures.iter().flat_map(Picture::files))
}
