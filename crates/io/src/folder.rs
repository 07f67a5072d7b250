use chromarank_file::{Problem, Result, in_file, refuse};
use chromarank_raster::{has_image_extension, has_image_signature};
use chromarank_table::Entry;
use std::ffi::OsStr;
use std::path::Path;
use walkdir::WalkDir;

const TABLE_EXTENSIONS: [&str; 8] = ["csv", "tsv", "tab", "txt", "xlsx", "xlsm", "npy", "mat"];
const PARTS_OF_A_SET: [&str; 7] =
    ["train", "training", "test", "testing", "val", "valid", "validation"];
/// What archivers and file servers leave, besides names that start with a dot.
const LITTER: [&str; 4] = ["__MACOSX", "@eaDir", "$RECYCLE.BIN", "__pycache__"];

pub(crate) fn has_table_extension(path: &Path) -> bool {
    let found = path.extension().unwrap_or_default();
    TABLE_EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known))
}

pub(crate) fn is_image(path: &Path) -> bool {
    has_image_extension(path) || (!has_table_extension(path) && has_image_signature(path))
}

fn is_litter(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || LITTER.iter().any(|litter| name == *litter)
}

fn walk(root: &Path, depth: usize) -> impl Iterator<Item = Result<walkdir::DirEntry>> {
    let walk = WalkDir::new(root).min_depth(1).max_depth(depth);
    let found = walk.follow_links(true).sort_by_file_name().into_iter();
    found.filter_entry(|entry| !is_litter(entry.file_name())).filter_map(move |entry| match entry {
        Ok(entry) => Some(Ok(entry)),
        Err(error) => {
            let path = error.path().unwrap_or(root).to_owned();
            // Editors lock a file with a hidden link to nowhere.
            let hidden = path != root && path.file_name().is_some_and(is_litter);
            let cause =
                error.into_io_error().unwrap_or_else(|| std::io::Error::other("links form a loop"));
            (!hidden).then(|| Err(Problem::Read(cause).at(&path)))
        }
    })
}

/// The images under `root`, labelled by sub-folder if none lies in `root` itself.
pub(crate) fn images(root: &Path) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for found in walk(root, usize::MAX) {
        let path = match found {
            Ok(found) if found.file_type().is_file() && is_image(found.path()) => found.into_path(),
            Ok(_) => continue,
            // A broken link to an image fails when it is read, and spares the rest of a batch.
            Err(error) if is_image(&error.path) => error.path,
            Err(error) => return Err(error),
        };
        let relative = path.strip_prefix(root).unwrap_or(&path).to_owned();
        entries.push(Entry { path, relative, ..Entry::default() });
    }
    if entries.is_empty() {
        return in_file(root, || refuse!("holds no images; check the path"));
    }
    if entries.iter().all(|entry| class_of(entry).is_some()) {
        entries.iter_mut().for_each(|entry| entry.label = class_of(entry));
    }
    Ok(entries)
}

/// As [`images`], but every image must have a class and every class an image.
pub(crate) fn classes(root: &Path) -> Result<Vec<Entry>> {
    let entries = images(root)?;
    if let Some(loose) = entries.iter().find(|entry| class_of(entry).is_none()) {
        return in_file(&loose.path, || {
            refuse!(
                "has no class; move it into a sub-folder named after its class, or use a manifest"
            )
        });
    }
    let is_part = |entry: &Entry| {
        let name = entry.label.as_deref().unwrap_or_default().to_ascii_lowercase();
        PARTS_OF_A_SET.contains(&name.as_str()) && entry.relative.iter().count() > 2
    };
    if entries.iter().all(is_part) {
        return Err(Problem::AlreadyDivided.at(root));
    }
    for found in walk(root, 1) {
        let found = found?;
        let name = found.file_name().to_string_lossy();
        let in_class = |entry: &Entry| entry.label.as_deref() == Some(&name);
        if found.file_type().is_dir() && !entries.iter().any(in_class) {
            return in_file(found.path(), || {
                refuse!("is a class without images; fill or remove it")
            });
        }
    }
    Ok(entries)
}

fn class_of(entry: &Entry) -> Option<String> {
    Some(entry.relative.parent()?.iter().next()?.to_string_lossy().into_owned())
}
