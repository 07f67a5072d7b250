use crate::companions::shared_name;
use crate::folder::{self, is_image};
use chromarank_file::{Problem, Result, in_file, refuse};
use chromarank_raster::has_geojson_extension;
use chromarank_table::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Gives every image a mask.
pub(crate) fn assign(images: &mut Vec<Entry>, path: &Path) -> Result<()> {
    let found = pair(images, path, is_image)?;
    for (image, mask) in images.iter_mut().zip(found) {
        let expected = || format!("has no mask; expected {}", path.join(&image.relative).display());
        image.mask = Some(mask.ok_or_else(|| Problem::Invalid(expected()).at(&image.path))?);
    }
    Ok(())
}

/// Gives a label mask to every image that has one. Those that lack one are left for the caller, who
/// can name them together with the masks that do not fit.
pub(crate) fn assign_labels(images: &mut Vec<Entry>, path: &Path) -> Result<()> {
    let found = pair(images, path, |file| has_geojson_extension(file) || is_image(file))?;
    if let Some(first) = images.first().filter(|_| found.iter().all(Option::is_none)) {
        let name = first.relative.display();
        return in_file(path, || {
            refuse!("holds no mask with the name of an image, such as {name}")
        });
    }
    images.iter_mut().zip(found).for_each(|(image, mask)| image.label_mask = mask);
    Ok(())
}

/// The mask of each image, once the masks that were listed among the images are taken out.
fn pair(
    images: &mut Vec<Entry>,
    path: &Path,
    is_mask: fn(&Path) -> bool,
) -> Result<Vec<Option<PathBuf>>> {
    let place = in_file(path, || path.canonicalize().map_err(Problem::Read))?;
    let is_there = |image: &Entry| image.path.canonicalize().is_ok_and(|it| it.starts_with(&place));
    let is_shared = images.iter().all(is_there);
    let mut masks = if path.is_dir() { folder::files(path, is_mask)? } else { Vec::new() };
    // The folder may hold copies of the images too.
    let is_marked = |entry: &Entry| shared_name(&entry.relative).1;
    let marked: HashSet<_> = masks.iter().filter(|mask| is_marked(mask)).map(loose_path).collect();
    masks.retain(|mask| is_marked(mask) || !marked.contains(&loose_path(mask)));
    if is_shared {
        let images: HashSet<_> =
            images.iter().filter_map(|it| it.path.canonicalize().ok()).collect();
        masks.retain(|mask| mask.path.canonicalize().is_ok_and(|mask| !images.contains(&mask)));
    } else {
        images.retain(|image| !is_there(image));
    }
    if is_shared && masks.is_empty() {
        return in_file(path, || refuse!("holds the images themselves, and no masks of them"));
    }
    if !path.is_dir() {
        return Ok(vec![Some(path.to_owned()); images.len()]);
    }
    let indices = KEYS.map(|key| (key, index(&masks, key), index(images, key)));
    let find = |image: &Entry| {
        // A name alone must not hand the mask of `a/1.png` to `b/1.png`.
        let found = indices.iter().enumerate().find_map(|(rank, (key, masks, namesakes))| {
            let is_unique = || namesakes[&key(image)].iter().all(|other| *other == image.path);
            masks.get(&key(image)).filter(|_| rank == 0 || is_unique())
        });
        in_file(&image.path, || match found.map(Vec::as_slice).unwrap_or_default() {
            [mask] => Ok(Some(mask.clone())),
            [one, other, ..] => {
                refuse!("has the masks {} and {}; keep one", one.display(), other.display())
            }
            [] => Ok(None),
        })
    };
    images.iter().map(find).collect()
}

fn index(entries: &[Entry], key: fn(&Entry) -> PathBuf) -> HashMap<PathBuf, Vec<PathBuf>> {
    let mut index = HashMap::<_, Vec<_>>::new();
    entries.iter().for_each(|entry| index.entry(key(entry)).or_default().push(entry.path.clone()));
    index
}

/// What an image and its mask may share, the surest first.
const KEYS: [fn(&Entry) -> PathBuf; 4] = [
    |entry| entry.relative.with_extension(""),
    loose_path,
    |entry| entry.relative.file_stem().unwrap_or_default().into(),
    |entry| shared_name(&entry.relative).0.into(),
];

fn loose_path(entry: &Entry) -> PathBuf {
    entry.relative.with_file_name(shared_name(&entry.relative).0)
}
