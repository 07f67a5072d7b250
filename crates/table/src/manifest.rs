//! A sheet that lists images: `path`, and optionally `label`, `group` and `mask`.

use crate::TableOptions;
use crate::names::is_identifier;
use crate::roles::{Columns, subjects};
use crate::sheet::Sheet;
use crate::table::all_or_none;
use chromarank_file::{Problem, refuse};
use std::path::{Path, PathBuf};

/// Fewer numeric columns than this, beside paths that exist, are notes such as age or dose.
const FEWEST_FEATURES: usize = 10;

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
}

/// A table of features has a `path` column too, so the other columns decide.
pub(crate) fn is_manifest(sheet: &Sheet, path: &Path, options: &TableOptions) -> bool {
    let Ok(Some(paths)) = sheet.find(None, "path") else { return false };
    let is_feature = |&column: &usize| {
        let name = &sheet.names[column];
        !is_identifier(name) && !options.sets_aside(name) && sheet.holds_numbers(column)
    };
    let exists = |cell: &String| resolve(path, cell).is_file();
    match (0..sheet.names.len()).filter(is_feature).take(FEWEST_FEATURES).count() {
        0 => true,
        FEWEST_FEATURES => false,
        _ => options.columns.is_none() && sheet.first_cells(paths).iter().any(exists),
    }
}

pub(crate) fn read(
    mut sheet: Sheet,
    path: &Path,
    options: &TableOptions,
) -> Result<Vec<Entry>, Problem> {
    if options.label_sheet.is_some() {
        refuse!("lists images, so a label sheet does not apply; add a column `label` to it");
    }
    let label = sheet.find(options.label_column.as_deref(), "label")?;
    let group = sheet.find(options.group_column.as_deref(), "group")?;
    let subject = options.subject(&sheet.names).filter(|_| group.is_none());
    let columns = [sheet.find(None, "path")?, label, group.or(subject), sheet.find(None, "mask")?];
    let (mut cells, mut lines) = (columns.map(|_| Vec::new()), Vec::new());
    while let Some(row) = sheet.next_row()? {
        for (column, texts) in columns.iter().zip(&mut cells) {
            texts.push(column.map_or(Ok(String::new()), |column| row.text(column))?);
        }
        lines.push(row.number);
    }
    let [paths, labels, groups, masks] = cells;
    let place = |index: usize| format!("row {}", lines[index]);
    let Some(paths) = all_or_none(paths, "path", place)? else {
        refuse!("lists no images; add a row for each")
    };
    let labels = all_or_none(labels, "label", place)?;
    let groups = if subject.is_some() { subjects(groups) } else { groups };
    let groups = all_or_none(groups, "group", place)?;
    let entry = |(row, listed): (usize, &String)| {
        let image = resolve(path, listed);
        Entry {
            relative: image.strip_prefix(folder_of(path)).unwrap_or(&image).to_owned(),
            path: image,
            label: labels.as_ref().map(|labels| labels[row].clone()),
            group: groups.as_ref().map(|groups| groups[row].clone()),
            mask: (!masks[row].is_empty()).then(|| resolve(path, &masks[row])),
        }
    };
    Ok(paths.iter().enumerate().map(entry).collect())
}

fn folder_of(manifest: &Path) -> &Path {
    manifest.parent().unwrap_or(manifest)
}

/// Manifests travel between systems, so either slash separates folders.
fn resolve(manifest: &Path, listed: &str) -> PathBuf {
    folder_of(manifest).join(listed.replace('\\', "/"))
}
