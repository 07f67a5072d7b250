//! A sheet that lists images: `path`, and optionally `label`, `group` and `mask`.

use super::Entry;
use crate::error::refuse;
use crate::table::{Sheet, all_or_none, is_identifier, is_number};
use crate::{Problem, Result, TableOptions};
use std::path::{Path, PathBuf};

/// Fewer numeric columns than this, beside paths that exist, are notes such as age or dose.
const FEWEST_FEATURES: usize = 10;

/// A table of features has a `path` column too, so the other columns decide.
pub(super) fn is_manifest(sheet: &Sheet, path: &Path, options: &TableOptions) -> bool {
    let Ok(Some(paths)) = sheet.find(None, "path") else { return false };
    let is_feature = |&column: &usize| {
        let name = &sheet.names[column];
        !is_identifier(name)
            && !options.sets_aside(name)
            && sheet.first_cells(column).any(is_number)
    };
    let exists = |cell: &[u8]| resolve(path, &String::from_utf8_lossy(cell)).is_file();
    match (0..sheet.names.len()).filter(is_feature).take(FEWEST_FEATURES).count() {
        0 => true,
        FEWEST_FEATURES => false,
        _ => options.columns.is_none() && sheet.first_cells(paths).any(exists),
    }
}

pub(super) fn read(
    mut sheet: Sheet,
    path: &Path,
    options: &TableOptions,
) -> Result<Vec<Entry>, Problem> {
    if options.label_sheet.is_some() {
        refuse!("lists images, so --label-sheet does not apply; add a column `label` to it");
    }
    let paths = sheet.find(None, "path")?;
    let labels = sheet.find(options.label_column.as_deref(), "label")?;
    let groups = sheet.find(options.group_column.as_deref(), "group")?;
    let subject = options.subject(&sheet.names).filter(|_| groups.is_none());
    let masks = sheet.find(None, "mask")?;
    let (mut entries, mut lines) = (Vec::new(), Vec::new());
    while let Some(row) = sheet.next_row()? {
        let cell = |column: Option<usize>| -> Result<_, Problem> {
            Ok(column.map(|column| row.text(column)).transpose()?.filter(|text| !text.is_empty()))
        };
        let Some(listed) = cell(paths)? else {
            refuse!("row {} has no path; fill it in or remove the row", row.number)
        };
        let image = resolve(path, &listed);
        entries.push(Entry {
            relative: image.strip_prefix(folder_of(path)).unwrap_or(&image).to_owned(),
            path: image,
            label: cell(labels)?,
            group: subject.map(|column| row.subject(column)).transpose()?.or(cell(groups)?),
            mask: cell(masks)?.map(|mask| resolve(path, &mask)),
        });
        lines.push(row.number);
    }
    if entries.is_empty() {
        refuse!("lists no images; add a row for each");
    }
    let place = |index: usize| format!("row {}", lines[index]);
    all_or_none(entries.iter().map(|entry| entry.label.is_some()), "label", place)?;
    all_or_none(entries.iter().map(|entry| entry.group.is_some()), "group", place)?;
    Ok(entries)
}

fn folder_of(manifest: &Path) -> &Path {
    manifest.parent().unwrap_or(manifest)
}

/// Manifests travel between systems, so either slash separates folders.
fn resolve(manifest: &Path, listed: &str) -> PathBuf {
    folder_of(manifest).join(listed.replace('\\', "/"))
}
