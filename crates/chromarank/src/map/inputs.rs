//! The pictures to map, and what their layers are called in a folder.

use super::Layer;
use crate::{Error, Input, Model, Picture, Reader, Result};
use chromarank_io::{self as io, Entry, is_tiff, mark_of};
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

/// An image file to map.
#[derive(Clone, Debug)]
pub struct Scene {
    /// Its pixels.
    pub picture: Picture<'static>,
    /// Its file.
    pub path: PathBuf,
    /// Whether a manifest gave it a mask that was taken for its labels, and so hides nothing.
    pub mask_is_labels: bool,
    /// A relative path without an extension, which no other scene of its list has.
    stem: PathBuf,
}

impl Scene {
    /// Where one of its layers goes within a folder. Those of a TIFF are TIFFs.
    pub fn file_name(&self, layer: Layer) -> PathBuf {
        let extensions = layer.extensions();
        let stays_tiff = extensions.contains(&"tif") && is_tiff(&self.path);
        self.stem.with_added_extension(if stays_tiff { "tif" } else { extensions[0] })
    }
}

impl Reader {
    /// Lists images, folders and manifests to map. Each image is listed once, and the layers of
    /// earlier maps that lie in those folders are passed over.
    ///
    /// For a pixel model, a manifest's masks are label masks if training would take them so.
    pub fn scenes(&self, paths: &[impl AsRef<Path>], model: &Model) -> Result<Vec<Scene>> {
        let mut inputs = io::Data::inputs(paths, &self.table)?;
        let took_masks =
            matches!(model.input(), Input::Pixels { .. }) && inputs.take_masks_as_labels();
        let io::Data::Images(mut entries, _) = inputs else {
            let error = Error::invalid("it is a table, which has no map");
            return Err(error.about(paths[0].as_ref().display()));
        };
        let named: HashSet<_> = paths.iter().map(AsRef::as_ref).collect();
        let is_in_folder = |path: &Path| {
            !named.contains(path) && path.ancestors().any(|folder| named.contains(folder))
        };
        entries.retain(|entry| !(is_in_folder(&entry.path) && is_layer(&entry.path)));
        let mut seen = HashSet::new();
        entries.retain(|entry| seen.insert((absolute(&entry.path), entry.mask.clone())));
        if entries.is_empty() {
            return Err(Error::invalid(
                "there are no images to map but the layers of earlier maps",
            ));
        }
        let listed: HashMap<_, _> =
            entries.iter().map(|it| (it.path.clone(), it.clone())).collect();
        let data = self.listed(io::Data::Images(entries, Default::default()))?;
        let own = |picture| Picture::files(picture).next().and_then(|path| listed.get(path));
        let entries: Vec<_> = data.pictures().iter().filter_map(own).collect();
        let scenes = data.pictures().iter().zip(&entries).zip(stems(&entries));
        let scene = |((picture, entry), stem): ((&Picture<'static>, &&Entry), _)| Scene {
            picture: picture.clone(),
            path: entry.path.clone(),
            mask_is_labels: took_masks && entry.label_mask.is_some(),
            stem,
        };
        Ok(scenes.map(scene).collect())
    }
}

fn is_layer(path: &Path) -> bool {
    mark_of(path).is_some_and(|mark| Layer::IMAGES.iter().any(|layer| layer.mark() == mark))
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// Each entry's first choice of a stem that no other makes too.
fn stems(entries: &[&Entry]) -> Vec<PathBuf> {
    let mut choices: Vec<_> = entries.iter().zip(1..).map(|(it, n)| choices(it, n)).collect();
    let mut stems: Vec<_> = choices.iter_mut().filter_map(Iterator::next).collect();
    // Many file systems ignore case.
    let key = |stem: &PathBuf| stem.to_string_lossy().to_lowercase();
    loop {
        let mut users = HashMap::<_, usize>::new();
        stems.iter().for_each(|stem| *users.entry(key(stem)).or_default() += 1);
        if users.len() == stems.len() {
            return stems;
        }
        for (stem, rest) in stems.iter_mut().zip(&mut choices) {
            if users[&key(stem)] > 1 {
                *stem = rest.next().unwrap_or_default();
            }
        }
    }
}

/// Its relative path without and with its extension, then the same under more and more of its
/// folders, and at last with its number in the list.
fn choices(entry: &Entry, number: usize) -> impl Iterator<Item = PathBuf> {
    // Whatever a manifest says, no name leads out of the folder.
    let names = |path: &Path| -> Vec<OsString> {
        let parts = path.components().filter(|part| matches!(part, Component::Normal(_)));
        parts.map(|part| part.as_os_str().into()).collect()
    };
    let shortest = if entry.relative.has_root() { 1 } else { names(&entry.relative).len() };
    let all = names(&absolute(&entry.path));
    let tails = (0..=all.len().saturating_sub(shortest)).rev();
    let tails = tails.map(move |skipped| PathBuf::from_iter(&all[skipped..]));
    let name = entry.path.file_stem().unwrap_or_default().to_string_lossy();
    let numbered = (1..).map(move |times| format!("{name}{}", format!("-{number}").repeat(times)));
    tails.flat_map(|tail| [tail.with_extension(""), tail]).chain(numbered.map(PathBuf::from))
}

#[test]
fn namesakes_get_stems_of_their_own() {
    let listed = [
        ("/in/x/a.1.png", "x/a.1.png", "x/a.1"),
        ("/in/b.jpg", "b.jpg", "b.jpg"),
        ("/in/b.png", "b.png", "b.png"),
        ("/in/c.png", "c.png", "in/c"),
        ("/other/c.png", "/other/c.png", "other/c"),
        ("/in/../up/d.png", "../up/d.png", "up/d"),
        ("/in/e.png", "e.png", "e-7"),
        ("/in/E.png", "E.png", "E-8"),
    ];
    let entries = listed.map(|(path, relative, _)| Entry {
        path: path.into(),
        relative: relative.into(),
        ..Entry::default()
    });
    assert_eq!(stems(&entries.each_ref()), listed.map(|(.., stem)| PathBuf::from(stem)));
}
