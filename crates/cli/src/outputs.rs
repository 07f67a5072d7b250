//! Where results go, and where they must not.

use crate::args::usage;
use anyhow::Result;
use chromarank::Picture;
use chromarank::io::Output;
use std::path::{Path, PathBuf};

/// Refuses a name that promises a format which is not written.
pub(crate) fn refuse_extensions(path: Option<&Path>, others: &[&str], written: &str) -> Result<()> {
    let extension = path.and_then(Path::extension).unwrap_or_default().to_ascii_lowercase();
    match path.filter(|_| others.iter().any(|other| extension == *other)) {
        Some(path) => Err(usage(format!("{}: the output is {written}", path.display()))),
        None => Ok(()),
    }
}

/// The file, or else standard output.
pub(crate) fn destination<'a>(
    path: Option<&Path>,
    inputs: impl Iterator<Item = &'a Path>,
) -> Result<Output> {
    Ok(path.map_or(Ok(Output::stdout()), |path| Output::create(path, inputs))?)
}

/// Every file that an output must not replace: those named, and those that the data is read from.
pub(crate) fn inputs<'a>(
    named: impl IntoIterator<Item = &'a PathBuf>,
    pictures: &'a [Picture],
) -> impl Iterator<Item = &'a Path> {
    named.into_iter().map(PathBuf::as_path).chain(pictures.iter().flat_map(Picture::files))
}
