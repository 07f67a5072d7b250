//! Where the layers of each image go.

use super::Map;
use crate::args::usage;
use anyhow::Result;
use chromarank::io::{Output, Problem};
use chromarank::{Layer, OutputKind, Scene};
use std::collections::HashSet;
use std::path::{Path, PathBuf, is_separator};

const LEGEND: OutputKind = OutputKind::Page("<desc>chromarank legend</desc>");

pub(super) struct Files {
    layers: Vec<(Layer, PathBuf)>,
    /// Whether those paths must be folders, with a file for each image.
    are_folders: bool,
    /// Resolved once, since each of thousands of outputs must be told from all of them.
    inputs: HashSet<PathBuf>,
    overwrite: bool,
}

impl Files {
    /// Refuses names that do not suit their layers, and two outputs in one place.
    pub(super) fn plan(map: &Map, scenes: &[Scene]) -> Result<Self> {
        let named = map.input.iter().chain([&map.model]).map(PathBuf::as_path);
        let read = scenes.iter().flat_map(|scene| scene.picture.files());
        let files = Self {
            layers: map.layers(),
            are_folders: !matches!((&map.input[..], scenes), ([input], [only]) if *input == only.path),
            inputs: named.chain(read).filter_map(|path| path.canonicalize().ok()).collect(),
            overwrite: map.outputs.overwrite,
        };
        files.layers.iter().try_for_each(|(layer, path)| files.check_name(*layer, path))?;
        let layers = scenes.iter().flat_map(|scene| files.paths(scene).map(|(_, path)| path));
        let mut taken = HashSet::new();
        for path in
            layers.chain(files.legend_path()).chain(map.areas.clone()).chain(map.faults.clone())
        {
            if !taken.insert(resolved(&path)) {
                let place = if files.are_folders { "folder" } else { "file" };
                let reason = format!("each layer needs a {place} of its own");
                return Err(usage(format!("{}: {reason}", path.display())));
            }
        }
        let mut folders = files.layers.iter().filter(|(_, path)| files.is_folder(path));
        folders.try_for_each(|(_, folder)| create_folder(folder))?;
        Ok(files)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.are_folders || path.is_dir() || path.to_string_lossy().ends_with(is_separator)
    }

    fn check_name(&self, layer: Layer, path: &Path) -> Result<()> {
        let (extension, known) = (path.extension().unwrap_or_default(), layer.extensions());
        let names_a_file = known.iter().any(|known| extension.eq_ignore_ascii_case(known));
        let reason = match (self.are_folders, names_a_file) {
            (true, true) if !path.is_dir() => {
                "the layers of a folder, a manifest or several images go into a folder".into()
            }
            (false, false) if !self.is_folder(path) => {
                format!("this layer is written as .{}", known.join(" or ."))
            }
            _ => return Ok(()),
        };
        Err(usage(format!("{}: {reason}", path.display())))
    }

    fn paths(&self, scene: &Scene) -> impl Iterator<Item = (Layer, PathBuf)> {
        self.layers.iter().map(|(layer, path)| match self.is_folder(path) {
            true => (*layer, path.join(scene.file_name(*layer))),
            false => (*layer, path.clone()),
        })
    }

    fn legend_path(&self) -> Option<PathBuf> {
        let (_, path) = self.layers.iter().find(|(layer, _)| *layer == Layer::Overlay)?;
        Some(if self.is_folder(path) {
            path.join("legend.svg")
        } else {
            path.with_extension("legend.svg")
        })
    }

    pub(super) fn legend(&self) -> chromarank::Result<Option<Output>> {
        self.legend_path().map(|path| self.create(LEGEND, &path)).transpose()
    }

    pub(super) fn layers(&self, scene: &Scene) -> chromarank::Result<Vec<(Layer, Output)>> {
        let create = |(layer, path): (Layer, PathBuf)| {
            path.parent().filter(|_| self.are_folders).map(create_folder).transpose()?;
            Ok((layer, self.create(layer.kind(), &path)?))
        };
        self.paths(scene).map(create).collect()
    }

    pub(super) fn create(&self, kind: OutputKind, path: &Path) -> chromarank::Result<Output> {
        kind.create(path, self.inputs.get(&resolved(path)), self.overwrite)
    }
}

fn create_folder(path: &Path) -> chromarank::io::Result<()> {
    std::fs::create_dir_all(path).map_err(|cause| Problem::Write(cause).at(path))
}

/// The one name of a place, which need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let mut place = std::env::current_dir().unwrap_or_default();
    for part in path {
        if part == ".." {
            place.pop();
            continue;
        }
        place.push(part);
        // A link may lead to a file that is yet to be written.
        if let Ok(target) = place.read_link() {
            place.pop();
            place.push(target);
        }
        place = place.canonicalize().unwrap_or(place);
    }
    place
}
