//! Files that belong to an image beside them, and are no samples: masks and overviews.

use chromarank_table::{Entry, words};
use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const MASK_WORDS: &str =
    "mask masks seg segmentation segmentations label labels gt anno annotation annotations roi";
const MAY_BE_CLASSES: &str = "mask label gt";
/// Words that the names of an image and its mask need not share.
const FILLER: &str = "img image cp simple png jpg jpeg tif tiff bmp";
/// What GDAL adds to the name of an image for its overviews and its mask.
const SIDECARS: [&str; 3] = ["ovr", "msk", "aux"];

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| word == known)
}

/// What the names of an image and of its mask share, and whether this is the mask's.
pub(crate) fn shared_name(path: &Path) -> (String, bool) {
    let mut words = words(&path.file_stem().unwrap_or_default().to_string_lossy());
    let mark = words.iter().position(|word| is_among(word, MASK_WORDS));
    match mark {
        Some(0) => drop(words.remove(0)),
        Some(at) => words.truncate(at),
        None => {}
    }
    words.retain(|word| !is_among(word, FILLER));
    (words.join(" "), mark.is_some())
}

pub(crate) fn is_folder_of_masks(name: &OsStr) -> bool {
    let name = words(&name.to_string_lossy()).concat();
    name == "groundtruth" || is_among(&name, MASK_WORDS)
}

pub(crate) fn is_folder_of_strokes(name: &OsStr) -> bool {
    is_among(&name.to_string_lossy().to_lowercase(), "scribble scribbles stroke strokes")
}

pub(crate) fn is_sidecar(path: &Path) -> bool {
    path.extension().is_some_and(|end| SIDECARS.iter().any(|known| end.eq_ignore_ascii_case(known)))
}

/// Takes out the masks of images that are listed too, and returns their number. A mask lies beside
/// its image, or in a folder of masks within the image's class or beside the classes.
pub(crate) fn take_out_masks(entries: &mut Vec<Entry>) -> usize {
    // How deep its folder of masks lies, if it is in one.
    let depth = |path: &Path| {
        let is_class =
            |name: &OsStr| is_among(&name.to_string_lossy().to_lowercase(), MAY_BE_CLASSES);
        let mut folders = path.parent().into_iter().flatten().enumerate();
        folders.position(|(depth, name)| is_folder_of_masks(name) && (depth > 0 || !is_class(name)))
    };
    let places = |path: &Path| {
        let (folder, class) = (path.parent(), path.iter().next().map(Path::new));
        [folder, class, None].map(|place| place.map(PathBuf::from))
    };
    let mut images: [HashSet<_>; 3] = Default::default();
    for path in entries.iter().map(|entry| &entry.relative).filter(|path| depth(path).is_none()) {
        if let (name, false) = shared_name(path) {
            let pairs = images.iter_mut().zip(places(path));
            for (names, place) in pairs {
                names.insert((place, name.clone()));
            }
        }
    }
    let is_mask = |entry: &mut Entry| {
        let (name, is_marked) = shared_name(&entry.relative);
        let within = match depth(&entry.relative) {
            None if !is_marked => return false,
            None => 0,
            Some(1..) => 1,
            Some(0) => 2,
        };
        images[within].contains(&(places(&entry.relative)[within].clone(), name))
    };
    entries.extract_if(.., is_mask).count()
}
