//! The kinds of file that chromarank writes. Each may replace only its own kind.

use crate::{Areas, Error, Fault, HeldOut, Result, seal};
use chromarank_io::{Output, mark_of};
use chromarank_texture::{Descriptor, Extractor};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The bytes that tell what a file is.
const HEAD: u64 = 1024;

/// A kind of output, by how an earlier one is recognised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    /// A model file.
    Model,
    /// A NumPy array.
    Npy,
    /// A CSV of features.
    Features,
    /// A CSV of predictions.
    Predictions,
    /// A CSV of an evaluation's held-out answers.
    HeldOut,
    /// A CSV of the areas in maps.
    Areas,
    /// A CSV of the faults that a map found.
    Faults,
    /// A page that has this text near its start.
    Page(&'static str),
    /// A JSON file that starts with this text, and has not been changed since it was written.
    Json(&'static str),
    /// An image that was marked with this word, and has not been changed since.
    Image(&'static str),
}

impl OutputKind {
    /// [`Output::create`], unless that would replace a file of another kind without `overwrite`.
    pub fn create(
        self,
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
        overwrite: bool,
    ) -> Result<Output> {
        let output = Output::create(path, inputs)?;
        // An empty file, as `mktemp` makes, has nothing to lose.
        let is_taken = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        if is_taken && !overwrite && !self.is_kind_of(path) {
            return Err(Error::ForeignFile.about(path.display()));
        }
        Ok(output)
    }

    /// Whether chromarank wrote the file as this kind of output.
    pub fn is_kind_of(self, path: &Path) -> bool {
        let mut head = Vec::new();
        let _ = File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut head));
        let text = String::from_utf8_lossy(&head);
        match self {
            Self::Model => text.contains(r#"{"__metadata__":{"chromarank":"#),
            Self::Npy => head.starts_with(b"\x93NUMPY"),
            Self::Features => text.strip_prefix("path,").is_some_and(heads_features),
            Self::Predictions => text.split_once(',').is_some_and(|(first, rest)| {
                ["path", "row"].contains(&first)
                    && rest.starts_with("label,confidence,unknown,novelty")
            }),
            Self::HeldOut => text.lines().next().is_some_and(heads_held_out),
            Self::Areas => text.lines().next() == Some(&Areas::COLUMNS.join(",")),
            Self::Faults => text.lines().next() == Some(&Fault::COLUMNS.join(",")),
            Self::Page(mark) => text.contains(mark),
            Self::Json(head) => text.starts_with(head) && seal::is_intact(path).unwrap_or(false),
            Self::Image(mark) => mark_of(path).is_some_and(|found| found == mark),
        }
    }
}

/// The whole header decides, since a manifest starts alike, and a user may add a column of notes.
fn heads_held_out(header: &str) -> bool {
    let names: Vec<_> = header.split(',').collect();
    let rest = names[1..].strip_prefix(&HeldOut::COLUMNS);
    ["path", "row"].contains(&names[0])
        && rest.is_some_and(|rest| rest.is_empty() || rest == HeldOut::PLACE_COLUMNS)
}

/// A manifest starts with the same columns, so the first feature decides: `lbp_r1_0` or the like.
fn heads_features(header: &str) -> bool {
    let is_leading = |name: &&str| ["label", "group", "cell", "region"].contains(name);
    let first = header.split(',').find(|name| !is_leading(name)).unwrap_or_default();
    let starts_so = |descriptor: Descriptor| match descriptor.is_recipe() {
        true => Extractor::new(&descriptor.into(), 3).is_ok_and(|it| it.count_names()[0] == first),
        false => first.starts_with(&descriptor.to_string()),
    };
    first.ends_with("_0") && first.matches('_').count() >= 2 && Descriptor::all().any(starts_so)
}
