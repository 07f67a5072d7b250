//! Finding the samples of a release, and their classes.

use crate::catalogue::{Lists, Set};
use anyhow::{Context, Result, ensure};
use regex::{Regex, RegexBuilder};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

pub(super) struct Sample {
    pub(super) path: PathBuf,
    pub(super) class: String,
}

/// The files under `release` that fit the set's official layout, in order.
pub(super) fn samples(set: &Set, release: &Path) -> Result<Vec<Sample>> {
    let Some(files) = &set.files else { return Ok(Vec::new()) };
    let (paths, files) = (walk(release)?, pattern(files)?);
    let listed = set.lists.as_ref().map(|lists| Listed::read(lists, &paths)).transpose()?;
    let mut samples = Vec::new();
    for (text, path) in &paths {
        let Some(found) = files.captures(text) else { continue };
        let class = match &listed {
            Some(listed) => listed.class(path),
            None => found.name("class").map(|class| class.as_str().to_lowercase()),
        };
        let class = class.with_context(|| format!("the class of {:?} is not given", &found[0]))?;
        samples.push(Sample { path: path.clone(), class });
    }
    Ok(samples)
}

fn pattern(text: &str) -> Result<Regex> {
    Ok(RegexBuilder::new(text).case_insensitive(true).build()?)
}

/// Each visible file, by its path from the folder's own name on, with forward slashes.
fn walk(folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let folder = folder.canonicalize()?;
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(&folder).follow_links(true).into_iter().filter_entry(is_visible) {
        let path = entry?.into_path();
        if path.is_file() {
            let relative = path.strip_prefix(folder.parent().unwrap_or(&folder))?;
            files.insert(relative.to_string_lossy().replace('\\', "/"), path);
        }
    }
    Ok(files)
}

/// The classes of numbered images.
struct Listed {
    classes: BTreeMap<usize, usize>,
    run: usize,
}

impl Listed {
    fn read(lists: &Lists, paths: &BTreeMap<String, PathBuf>) -> Result<Self> {
        let (files, mut classes) = (pattern(&lists.files)?, BTreeMap::new());
        ensure!(lists.run > 0, "a run has at least one image");
        for (name, path) in paths.iter().filter(|(name, _)| files.is_match(name)) {
            let text = std::fs::read_to_string(path)?;
            for line in text.lines().skip(1).filter(|line| !line.trim().is_empty()) {
                let entry =
                    line.trim().split_once(char::is_whitespace).and_then(|(file, class)| {
                        Some((number(Path::new(file))?, class.trim().parse().ok()?))
                    });
                classes
                    .extend([entry
                        .with_context(|| format!("{name}: {line:?} is not a file and a class"))?]);
            }
        }
        Ok(Self { classes, run: lists.run })
    }

    fn class(&self, image: &Path) -> Option<String> {
        let number = number(image)?;
        let first = number - number % self.run;
        let of_run = || self.classes.range(first..first + self.run).map(|(_, class)| class).next();
        Some(format!("c{:03}", self.classes.get(&number).or_else(of_run)? + 1))
    }
}

fn number(image: &Path) -> Option<usize> {
    image.file_stem()?.to_str()?.parse().ok()
}
