//! Test parts, of which the faulty ones may have masks of their faults.

use super::{Data, Reader};
use crate::{Error, Result};
use chromarank_io as io;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What data sets call their good parts.
const GOOD: [&str; 3] = ["good", "ok", "normal"];

/// Where MVTec AD and others keep the masks, beside the test folder.
const MASK_FOLDERS: [&str; 2] = ["ground_truth", "masks"];

/// The label of the good parts: that of the training parts, or else a usual one.
pub fn good_label<'a>(
    labels: impl IntoIterator<Item = &'a String>,
    trained: &str,
) -> Option<&'a str> {
    let labels = BTreeSet::from_iter(labels);
    let find = |name: &str| labels.iter().find(|label| label.eq_ignore_ascii_case(name));
    let exact = labels.iter().find(|label| **label == trained);
    exact.or_else(|| [trained].into_iter().chain(GOOD).find_map(find)).map(|label| label.as_str())
}

impl Reader {
    /// Opens a folder with a sub-folder for the good parts and one for each kind of fault, or a
    /// manifest. `trained` is the class of the training parts.
    ///
    /// The faulty parts get their masks from `masks`. Without it, they get those in a folder
    /// `ground_truth` or `masks` beside the test folder, if it has a sub-folder for their kind.
    pub fn test_parts(
        &self,
        path: &Path,
        masks: Option<&Path>,
        trained: &str,
    ) -> Result<Data<'static>> {
        let io::Data::Images(entries, provenance) = io::Data::labelled(path, &self.table)? else {
            return Err(Error::invalid("it is a table, and the training parts are images")
                .about(path.display()));
        };
        let good =
            good_label(entries.iter().flat_map(|entry| &entry.label), trained).map(String::from);
        let (mut entries, faulty): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|it| it.label == good);
        let has_kinds = |folder: &PathBuf| {
            faulty.iter().flat_map(|it| &it.label).any(|kind| folder.join(kind).is_dir())
        };
        let beside =
            || MASK_FOLDERS.map(|name| path.join("..").join(name)).into_iter().find(has_kinds);
        let masks = masks.map(PathBuf::from).or_else(beside).filter(|_| !faulty.is_empty());
        let mut faulty = io::Data::Images(faulty, provenance.clone());
        masks.iter().try_for_each(|masks| faulty.set_label_masks(masks))?;
        if let io::Data::Images(faulty, _) = faulty {
            entries.extend(faulty);
        }
        self.listed(io::Data::Images(entries, provenance))
    }
}
