//! What the user points at: folders, manifests, single images or a table.

use crate::folder::{self, is_image};
use crate::{GroupPattern, masks};
use chromarank_file::{Problem, Result, in_file, refuse};
use chromarank_raster::has_image_extension;
use chromarank_table::{Contents, Entry, Provenance, Table, TableOptions};
use std::path::Path;

/// Samples to describe, learn from or predict.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// At least one image.
    Images(Vec<Entry>, Provenance),
    /// Rows of numbers.
    Table(Table),
}

impl Data {
    /// Opens a folder with a sub-folder a class, a manifest or a table. Every sample has a label,
    /// unless a manifest gives label masks.
    pub fn labelled(path: impl AsRef<Path>, options: &TableOptions) -> Result<Self> {
        let path = path.as_ref();
        if path.is_dir() && options.describes_a_sheet() {
            return Err(Problem::NotASheet.at(path));
        } else if path.is_dir() {
            return folder::classes(path)
                .map(|(entries, provenance)| Self::Images(entries, provenance));
        }
        in_file(path, || {
            path.metadata().map_err(Problem::Read)?;
            if is_image(path) {
                refuse!("is one image; give a folder with a sub-folder a class, or a manifest");
            }
            Ok(())
        })?;
        let mut data = Self::from_sheet(path, options)?;
        data.take_masks_as_labels();
        if !data.has_labels() && !data.has_label_masks() {
            return Err(Problem::NoLabels.at(path));
        }
        Ok(data)
    }

    /// Opens images, folders and manifests in the order given, or one table.
    ///
    /// A folder is searched to any depth, in sorted order. If all its images lie in sub-folders,
    /// those give the labels.
    pub fn inputs(paths: &[impl AsRef<Path>], options: &TableOptions) -> Result<Self> {
        let (mut entries, mut provenance) = (Vec::new(), Provenance::default());
        for path in paths.iter().map(AsRef::as_ref) {
            if path.is_dir() {
                entries.extend(folder::images(path)?.0);
            } else if is_image(path) || (paths.len() > 1 && !folder::has_table_extension(path)) {
                // Whatever is wrong with it shows when it is read, and spares the rest of a batch.
                let relative = path.file_name().unwrap_or_default().into();
                entries.push(Entry { path: path.to_owned(), relative, ..Entry::default() });
            } else {
                match Self::from_sheet(path, options)? {
                    Self::Images(listed, own) => {
                        entries.extend(listed);
                        provenance.groups.extend(own.groups);
                    }
                    table if paths.len() == 1 => return Ok(table),
                    _ => return in_file(path, || refuse!("is a table; give it as the only input")),
                }
            }
        }
        if entries.is_empty() {
            return in_file("input".as_ref(), || refuse!("is missing; give an image or a folder"));
        }
        provenance.groups.dedup();
        Ok(Self::Images(entries, provenance))
    }

    /// Makes label masks of the masks of images that have no label, since there is nothing else to
    /// learn from. It does nothing if there are label masks already, and says whether it made any.
    pub fn take_masks_as_labels(&mut self) -> bool {
        if self.has_label_masks() {
            return false;
        }
        if let Self::Images(entries, _) = self {
            let unlabelled = entries.iter_mut().filter(|entry| entry.label.is_none());
            unlabelled.for_each(|entry| entry.label_mask = entry.mask.take());
        }
        self.has_label_masks()
    }

    /// Whether every sample has a label.
    pub fn has_labels(&self) -> bool {
        match self {
            Self::Images(entries, _) => entries.iter().all(|entry| entry.label.is_some()),
            Self::Table(table) => table.labels.is_some(),
        }
    }

    /// Whether any image has a label mask.
    pub fn has_label_masks(&self) -> bool {
        matches!(self, Self::Images(all, _) if all.iter().any(|entry| entry.label_mask.is_some()))
    }

    /// Sets each group to the first capture of `pattern` in the image's path or the row's name.
    pub fn set_groups(&mut self, pattern: &GroupPattern) -> Result<()> {
        match self {
            Self::Images(entries, provenance) => {
                provenance.groups = vec!["the pattern".into()];
                for entry in entries {
                    entry.group = Some(pattern.group_of(&entry.path)?);
                }
            }
            Self::Table(table) => {
                table.provenance.groups = vec!["the pattern".into()];
                let groups = table.rows.iter().map(|name| pattern.group_of(name.as_ref()));
                table.groups = Some(groups.collect::<Result<_>>()?);
            }
        }
        Ok(())
    }

    /// Gives every image the mask at `path`, or its own from the folder at `path`.
    ///
    /// Masks that were listed among the images are taken out of them.
    pub fn set_masks(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        match self {
            Self::Images(entries, _) => masks::assign(entries, path),
            Self::Table(_) => in_file(path, || refuse!("is a mask, but a table has no pixels")),
        }
    }

    /// As [`set_masks`](Self::set_masks), for label masks, which may also be GeoJSON. An image that
    /// has none in the folder is left without.
    pub fn set_label_masks(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        match self {
            Self::Images(entries, _) => masks::assign_labels(entries, path),
            Self::Table(_) => in_file(path, || refuse!("labels pixels, but a table has none")),
        }
    }

    fn from_sheet(path: &Path, options: &TableOptions) -> Result<Self> {
        Ok(match Contents::read(path, options, has_image_extension)? {
            Contents::Manifest(entries, provenance) => Self::Images(entries, provenance),
            Contents::Table(table) => Self::Table(table),
        })
    }
}
