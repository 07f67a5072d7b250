//! A sheet that lists images: their paths, and optionally labels, masks and identifiers.

use crate::names::{self, words};
use crate::roles::{Columns, Roles};
use crate::sheet::Sheet;
use crate::table::all_or_none;
use crate::{Provenance, TableOptions, cells};
use chromarank_file::{Problem, refuse};
use std::path::{Path, PathBuf};

/// Fewer numeric columns than this, beside paths that exist, are notes such as age or dose.
const FEWEST_FEATURES: usize = 10;

/// What a column of label masks is called, without its spaces or underscores.
const LABEL_MASKS: [&str; 3] = ["labels", "labelmask", "labelmasks"];

/// One image of a data set. It has not been opened, and may be missing or unreadable.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// Where it is.
    pub path: PathBuf,
    /// Its path within the folder or manifest that listed it; for a lone file, its name.
    pub relative: PathBuf,
    /// Its class.
    pub label: Option<String>,
    /// What it must not be split from, such as its patient.
    pub group: Option<String>,
    /// The file that says which of its pixels count.
    pub mask: Option<PathBuf>,
    /// The file that gives the class of each of its pixels.
    pub label_mask: Option<PathBuf>,
}

/// The columns of images and of their masks.
#[derive(Clone, Copy)]
pub(crate) struct Paths {
    images: usize,
    masks: Option<usize>,
    label_masks: Option<usize>,
}

/// `None` unless the sheet is a manifest. A table of features may name images too, so the other
/// columns decide.
pub(crate) fn paths(
    sheet: &Sheet,
    path: &Path,
    options: &TableOptions,
    names_an_image: fn(&Path) -> bool,
) -> Option<Paths> {
    let is_feature = |&column: &usize| {
        let name = &sheet.names[column];
        names::identifier(name).is_none()
            && !options.sets_aside(name)
            && sheet.holds_numbers(column)
    };
    let columns = 0..sheet.names.len();
    let features = columns.clone().filter(is_feature).take(FEWEST_FEATURES).count();
    let wants_numbers = options.columns.is_some() || options.id_column.is_some();
    if features == FEWEST_FEATURES
        || features > 0 && wants_numbers
        || !options.feature_columns.is_empty()
    {
        return None;
    }
    let label_masks = columns.clone().find(|&column| {
        let names_a_mask = |cell: &String| {
            names_an_image(cell.as_ref()) || cell.to_ascii_lowercase().ends_with("json")
        };
        let (name, cells) = (words(&sheet.names[column]).concat(), sheet.first_cells(column));
        // A class may be named like a file, so `label` needs files that exist.
        let are_files = || cells.iter().all(|it| names_a_mask(it) && resolve(path, it).is_file());
        cells.iter().any(names_a_mask)
            && (LABEL_MASKS.contains(&name.as_str()) || name == "label" && are_files())
    });
    let find = |usual, of_masks: bool| {
        let fits = |&column: &usize| {
            let is_of_masks =
                words(&sheet.names[column]).iter().any(|word| word.starts_with("mask"));
            is_of_masks == of_masks
                && Some(column) != label_masks
                && sheet.first_cells(column).iter().any(|cell| names_an_image(cell.as_ref()))
        };
        sheet.find(None, usual).ok().flatten().or_else(|| columns.clone().find(fits))
    };
    let images = find("path", false)?;
    let exists = || sheet.first_cells(images).iter().any(|cell| resolve(path, cell).is_file());
    (features == 0 || exists()).then(|| Paths { images, masks: find("mask", true), label_masks })
}

pub(crate) fn read(
    mut sheet: Sheet,
    Paths { images, masks, label_masks }: Paths,
    path: &Path,
    options: &TableOptions,
) -> Result<(Vec<Entry>, Provenance), Problem> {
    if options.label_sheet.is_some() {
        refuse!("lists images, so a label sheet does not apply; add a column `label` to it");
    }
    let mut roles = Roles::of(&sheet, &TableOptions { columns: None, ..options.clone() })?;
    let files: Vec<_> = [images].into_iter().chain(masks).chain(label_masks).collect();
    roles.identifiers.retain(|(column, _)| !files.contains(column));
    roles.unused.retain(|(column, _)| !files.contains(column));
    let (texts, lines, draft) = cells::without_numbers(&mut sheet, roles, &files, options)?;
    let place = |index: usize| format!("row {}", lines[index]);
    let Some(paths) = all_or_none(texts[&images].clone(), "path", place)? else {
        refuse!("lists no images; add a row for each")
    };
    let table = draft.finish();
    let entry = |(row, listed): (usize, &String)| {
        let image = resolve(path, listed);
        let file = |column: Option<usize>| {
            let listed = column.map(|column| &texts[&column][row]);
            listed.filter(|listed| !listed.is_empty()).map(|listed| resolve(path, listed))
        };
        Entry {
            relative: image.strip_prefix(folder_of(path)).unwrap_or(&image).to_owned(),
            path: image,
            label: table.labels.as_ref().map(|labels| labels[row].clone()),
            group: table.groups.as_ref().map(|groups| groups[row].clone()),
            mask: file(masks),
            label_mask: file(label_masks),
        }
    };
    Ok((paths.iter().enumerate().map(entry).collect(), table.provenance))
}

fn folder_of(manifest: &Path) -> &Path {
    manifest.parent().unwrap_or(manifest)
}

/// Manifests travel between systems, so either slash separates folders.
fn resolve(manifest: &Path, listed: &str) -> PathBuf {
    folder_of(manifest).join(listed.replace('\\', "/"))
}
