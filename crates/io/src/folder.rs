use crate::companions::{
    is_folder_of_masks, is_folder_of_strokes, is_sidecar, shared_name, take_out_masks,
};
use chromarank_file::{Problem, Result, in_file, refuse};
use chromarank_raster::{has_image_extension, has_image_signature};
use chromarank_table::{Entry, Provenance, words};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::Path;
use walkdir::WalkDir;

const TABLE_EXTENSIONS: [&str; 9] =
    ["csv", "tsv", "tab", "txt", "xlsx", "xlsm", "npy", "mat", "gz"];
const PARTS_OF_A_SET: [&str; 6] = ["train", "test", "val", "dev", "fold", "split"];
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

/// Every file under `root` that is wanted, such as every [image](is_image).
pub(crate) fn files(root: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for found in walk(root, usize::MAX) {
        let path = match found {
            Ok(found) if found.file_type().is_file() && is_wanted(found.path()) => {
                found.into_path()
            }
            Ok(_) => continue,
            // A broken link to an image fails when it is read, and spares the rest of a batch.
            Err(error) if is_wanted(&error.path) => error.path,
            Err(error) => return Err(error),
        };
        let relative = path.strip_prefix(root).unwrap_or(&path).to_owned();
        if !is_sidecar(&path) {
            entries.push(Entry { path, relative, ..Entry::default() });
        }
    }
    if entries.is_empty() {
        return in_file(root, || refuse!("holds no images; check the path"));
    }
    Ok(entries)
}

/// The samples under `root`, labelled by sub-folder if none lies in `root` itself.
pub(crate) fn images(root: &Path) -> Result<(Vec<Entry>, Provenance)> {
    let (mut entries, mut provenance) = (files(root, is_image)?, Provenance::default());
    if let masks @ 1.. = take_out_masks(&mut entries) {
        provenance.set_aside.push(format!("{masks} mask(s) beside their images (no samples)"));
    }
    if entries.iter().all(|entry| class_of(entry).is_some()) {
        entries.iter_mut().for_each(|entry| entry.label = class_of(entry));
        provenance.label = Some("the sub-folders".into());
    }
    Ok((entries, provenance))
}

/// As [`images`], but every image must have a class and every class an image.
pub(crate) fn classes(root: &Path) -> Result<(Vec<Entry>, Provenance)> {
    let (entries, provenance) = images(root)?;
    if entries.iter().all(|entry| class_of(entry).is_none()) {
        return Err(Problem::NoClasses.at(root));
    }
    if is_divided(&entries) {
        return Err(Problem::AlreadyDivided.at(root));
    }
    if let Some(loose) = entries.iter().find(|entry| class_of(entry).is_none()) {
        return in_file(&loose.path, || {
            refuse!(
                "has no class; move it into a sub-folder named after its class, or use a manifest"
            )
        });
    }
    for found in walk(root, 1) {
        let found = found?;
        if holds_masks_of_images(found.path(), &entries) {
            return Err(Problem::ImagesAndMasks(class_name(found.file_name())).at(root));
        }
        if is_folder_of_masks(found.file_name()) && !provenance.set_aside.is_empty() {
            if entries
                .iter()
                .all(|entry| entry.label == entries[0].label && entry.relative.iter().count() > 2)
            {
                return in_file(root, || {
                    refuse!("holds a folder of images and one of their masks; give the first")
                });
            }
            continue;
        }
        let name = class_name(found.file_name());
        let in_class = |entry: &Entry| entry.label.as_deref() == Some(&name);
        if found.file_type().is_dir() && !entries.iter().any(in_class) {
            return in_file(found.path(), || {
                refuse!("is a class without images; fill or remove it")
            });
        }
    }
    Ok((entries, provenance))
}

/// Whether it is a folder of masks or strokes, named as the files in the folder `images` are.
fn holds_masks_of_images(folder: &Path, entries: &[Entry]) -> bool {
    let name = folder.file_name().unwrap_or_default();
    if !is_folder_of_masks(name) && !is_folder_of_strokes(name) {
        return false;
    }
    let is_in_images = |entry: &&Entry| {
        entry.relative.parent().is_some_and(|it| it.as_os_str().eq_ignore_ascii_case("images"))
    };
    let stem = |entry: &Entry| shared_name(&entry.relative).0;
    let images = BTreeSet::from_iter(entries.iter().filter(is_in_images).map(stem));
    files(folder, is_image).is_ok_and(|masks| masks.iter().any(|it| images.contains(&stem(it))))
}

/// Whether the folders are the parts of a data set rather than classes. A class may be called
/// `train` or `valid`, but then the others are not, and it shares no classes of its own with them.
fn is_divided(entries: &[Entry]) -> bool {
    let mut folders = BTreeMap::<_, BTreeSet<_>>::new();
    for (entry, class) in entries.iter().filter_map(|entry| Some((entry, class_of(entry)?))) {
        let inner = entry.relative.parent().and_then(|folder| folder.iter().nth(1));
        folders.entry(class).or_default().extend(inner);
    }
    let has_word = |folder: &str, starts: &[&str]| {
        let is_form = |word: &str, start| {
            matches!(
                word.strip_prefix(start),
                Some("" | "ing" | "set" | "ingset" | "id" | "idation")
            )
        };
        words(folder).iter().any(|word| starts.iter().any(|start| is_form(word, start)))
    };
    let mut training =
        folders.iter().filter(|(folder, _)| has_word(folder, &["train", "fold", "split"]));
    let shares = |(folder, own): (&String, &BTreeSet<_>)| {
        folders.iter().any(|(other, inner)| other != folder && !inner.is_disjoint(own))
    };
    let is_nested = folders.values().all(|inner| !inner.is_empty());
    let has_training = folders.keys().any(|folder| has_word(folder, &["train"]));
    training.any(shares)
        || folders.keys().all(|folder| has_word(folder, &PARTS_OF_A_SET))
            && (is_nested || has_training && folders.len() > 1)
}

fn class_of(entry: &Entry) -> Option<String> {
    entry.relative.parent()?.iter().next().map(class_name)
}

/// Bytes that are not UTF-8 are spelled out, so that two such names stay two classes.
fn class_name(folder: &OsStr) -> String {
    let chunks = folder.as_encoded_bytes().utf8_chunks();
    chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}
