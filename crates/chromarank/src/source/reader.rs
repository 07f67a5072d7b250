use super::{Content, Data, Matrix, Picture};
use crate::{Error, Misuse, Result};
use chromarank_colour::Range;
use chromarank_io::{self as io, Frame, GroupPattern, ReadOptions, Table, TableOptions};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How paths and data frames become [`Data`]. The default suits most.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Reader {
    /// How images are decoded.
    #[serde(flatten)]
    pub images: ReadOptions,
    /// How tables and manifests are laid out.
    #[serde(flatten)]
    pub table: TableOptions,
    /// One mask for all images, or a folder with a mask for each.
    #[serde(skip)]
    pub mask: Option<PathBuf>,
    /// What finds each sample's group in its path or name.
    #[serde(skip)]
    pub groups: Option<GroupPattern>,
    /// The black and white of the images.
    pub range: Option<Range>,
}

impl Reader {
    /// Opens a folder with one sub-folder a class, a manifest or a table.
    pub fn labelled(&self, path: impl AsRef<Path>) -> Result<Data<'static>> {
        self.listed(io::Data::labelled(path, &self.table)?).map(Data::by_label_masks)
    }

    /// Opens images, folders and manifests with their label masks. `masks` is the file of one
    /// image's, or a folder with one for each. Without it, manifests must list them.
    ///
    /// An image that lacks its mask is named in training, with the masks that do not fit.
    pub fn annotated(
        &self,
        images: &[impl AsRef<Path>],
        masks: Option<&Path>,
    ) -> Result<Data<'static>> {
        let Some(masks) = masks else {
            let data = Some(self.sources(images)?).filter(Data::is_annotated);
            return data.ok_or(Error::invalid("the images have no label masks"));
        };
        let mut listed = io::Data::inputs(images, &self.table)?;
        listed.set_label_masks(masks)?;
        let data = self.listed(listed)?;
        if data.count() > 1 && !masks.is_dir() {
            Err(Misuse::SharedLabelMask { images: data.count() })?;
        }
        Ok(data.by_label_masks())
    }

    /// Opens images, folders and manifests, or one table.
    pub fn inputs(&self, paths: &[impl AsRef<Path>]) -> Result<Data<'static>> {
        self.listed(io::Data::inputs(paths, &self.table)?)
    }

    /// Reads a data frame. `labels` and `groups` that are given replace its own.
    pub fn frame(
        &self,
        frame: &dyn Frame,
        labels: Option<&[String]>,
        groups: Option<&[String]>,
    ) -> Result<Data<'static>> {
        let table = Table::from_frame(frame, labels, groups, &self.table).map_err(Error::Table)?;
        self.listed(io::Data::Table(table))
    }

    /// One image file, and perhaps the file of its mask.
    pub fn picture(&self, path: impl Into<PathBuf>, mask: Option<PathBuf>) -> Picture<'static> {
        Picture::file(path, mask, self.images.clone().into()).with_range(self.range)
    }

    /// The reader for a test set of `training`: a table is read by the training table's columns.
    pub fn for_testing(mut self, training: &Data, path: Option<&Path>) -> Self {
        self.table.columns = training.table().map(|table| table.column_names().into());
        if path.is_some_and(Path::is_dir) {
            self.table = TableOptions::default();
        }
        self
    }

    pub(crate) fn listed(&self, mut listed: io::Data) -> Result<Data<'static>> {
        self.groups.iter().try_for_each(|pattern| listed.set_groups(pattern))?;
        self.mask.iter().try_for_each(|mask| listed.set_masks(mask))?;
        let mut data = match listed {
            io::Data::Table(Table { columns, rows, labels, groups, values, provenance }) => {
                let table = Matrix { columns: Some(columns), rows, values: values.into() };
                Data { content: Content::Table(table), labels, groups, provenance }
            }
            io::Data::Images(entries, provenance) => {
                let options = Arc::new(self.images.clone());
                let labels = entries.iter().map(|entry| entry.label.clone()).collect();
                let groups = entries.iter().map(|entry| entry.group.clone()).collect();
                let pictures = entries.into_iter().map(|entry| {
                    let picture = Picture::file(entry.path, entry.mask, options.clone());
                    entry
                        .label_mask
                        .into_iter()
                        .fold(picture.with_range(self.range), Picture::with_label_file)
                });
                Data { content: Content::Pictures(pictures.collect()), labels, groups, provenance }
            }
        };
        let named = self.groups.is_some() || self.table.group_column.is_some();
        data.provenance.groups_are_guessed = data.groups.is_some() && !named;
        Ok(data)
    }
}

impl Data<'static> {
    /// [`Reader::labelled`], with default options.
    pub fn labelled(path: impl AsRef<Path>) -> Result<Self> {
        Reader::default().labelled(path)
    }

    /// [`Reader::inputs`], with default options.
    pub fn inputs(paths: &[impl AsRef<Path>]) -> Result<Self> {
        Reader::default().inputs(paths)
    }

    /// Label masks take the place of any labels that sub-folders or a column gave.
    fn by_label_masks(mut self) -> Self {
        if self.is_annotated() {
            (self.labels, self.provenance.label) = (None, Some("the label masks".into()));
        }
        self
    }
}
