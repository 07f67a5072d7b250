use crate::folder;
use chromarank_file::{Problem, Result, in_file, refuse};
use chromarank_table::Entry;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(crate) fn assign(images: &mut Vec<Entry>, path: &Path) -> Result<()> {
    let place = in_file(path, || path.canonicalize().map_err(Problem::Read))?;
    images.retain(|image| !image.path.canonicalize().is_ok_and(|image| image.starts_with(&place)));
    if images.is_empty() {
        return in_file(path, || refuse!("holds the images themselves; keep the masks apart"));
    }
    if !path.is_dir() {
        images.iter_mut().for_each(|image| image.mask = Some(path.to_owned()));
        return Ok(());
    }
    let masks = folder::images(path)?;
    let (by_path, by_stem) = (index(&masks, bare_path), index(&masks, stem));
    let namesakes = index(images, stem);
    let find = |image: &Entry| {
        // A stem alone must not hand the mask of `a/1.png` to `b/1.png`.
        let is_unique = namesakes[&stem(image)].iter().all(|other| *other == image.path);
        let found =
            by_path.get(&bare_path(image)).or(by_stem.get(&stem(image)).filter(|_| is_unique));
        in_file(&image.path, || match found.map(Vec::as_slice).unwrap_or_default() {
            [mask] => Ok(mask.clone()),
            [one, other, ..] => {
                refuse!("has the masks {} and {}; keep one", one.display(), other.display())
            }
            [] => refuse!("has no mask; expected {}", path.join(&image.relative).display()),
        })
    };
    let found = images.iter().map(find).collect::<Result<Vec<_>>>()?;
    images.iter_mut().zip(found).for_each(|(image, mask)| image.mask = Some(mask));
    Ok(())
}

fn index(entries: &[Entry], key: fn(&Entry) -> PathBuf) -> HashMap<PathBuf, Vec<PathBuf>> {
    let mut index = HashMap::<_, Vec<_>>::new();
    entries.iter().for_each(|entry| index.entry(key(entry)).or_default().push(entry.path.clone()));
    index
}

fn bare_path(entry: &Entry) -> PathBuf {
    entry.relative.with_extension("")
}

fn stem(entry: &Entry) -> PathBuf {
    entry.relative.file_stem().unwrap_or_default().into()
}
