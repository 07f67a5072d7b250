//! A picture's label mask, from where it lies to runs of labels.

use crate::source::OpenPicture;
use crate::{Error, Picture, Result};
use chromarank_colour::{Image, Rect};
use chromarank_io::{Grid, Label, LabelMask, Mask, Problem};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone, Debug)]
pub(crate) enum LabelSource<'a> {
    Memory(Image<'a>),
    File(PathBuf),
}

/// A picture's label mask, with the ordinary masks that say which of its pixels count.
///
/// Their files are opened when they are first read, since most work on a picture needs none.
pub(crate) struct OpenLabels<'a> {
    pub(super) picture: &'a Picture<'a>,
    grid: Grid,
    files: Mutex<Option<Arc<Files>>>,
}

struct Files {
    labels: Option<LabelMask<'static>>,
    mask: Option<Mask>,
}

impl<'a> OpenLabels<'a> {
    pub(crate) fn new(picture: &'a Picture<'a>, grid: Grid) -> Self {
        Self { picture, grid, files: Mutex::default() }
    }

    /// Does `work` on the label mask, and names the mask in any error.
    pub(super) fn with<T>(&self, work: impl FnOnce(&LabelMask) -> Result<T, Problem>) -> Result<T> {
        match (&self.picture.labels, &self.files()?.labels) {
            (Some(LabelSource::File(path)), Some(labels)) => {
                work(labels).map_err(|problem| problem.at(path).into())
            }
            (Some(LabelSource::Memory(image)), _) => LabelMask::new(image.view(), &self.grid)
                .and_then(|labels| work(&labels))
                .map_err(Error::invalid),
            _ => Err(Error::invalid("it has no label mask")),
        }
    }

    /// Which pixels of `rect` count. `None` means that all do.
    pub(super) fn flags(&self, rect: Rect) -> Result<Option<Vec<bool>>> {
        let mut all = self.files()?.mask.as_ref().map(|mask| mask.read(rect)).transpose()?;
        if let Some(flags) = self.picture.flags_for(self.grid.bounds())? {
            let width = self.grid.bounds().width;
            let own = rect.rows().flat_map(|y| &flags[y * width..][rect.columns()]);
            let all = all.get_or_insert_with(|| vec![true; rect.area()]);
            all.iter_mut().zip(own).for_each(|(flag, own)| *flag &= own);
        }
        Ok(all)
    }

    fn files(&self) -> Result<Arc<Files>> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(files) = &*files {
            return Ok(files.clone());
        }
        let labels = self.picture.label_file().map(|path| LabelMask::open(path, &self.grid));
        let mask = self.picture.mask.as_ref().map(|path| Mask::open_on(path, &self.grid));
        let opened = Files { labels: labels.transpose()?, mask: mask.transpose()? };
        Ok(files.insert(opened.into()).clone())
    }
}

impl OpenPicture<'_> {
    /// Which pixels of `rect` its label mask marks with anything but 0, if it has such a mask.
    pub(crate) fn marked(&self, rect: Rect) -> Result<Option<Vec<bool>>> {
        let flags = |(label, length)| {
            let is_marked = match label {
                Label::Blank | Label::Ignored | Label::Number(0) | Label::Colour([0, 0, 0, _]) => {
                    false
                }
                Label::Entry { is_background, .. } => !is_background,
                _ => true,
            };
            std::iter::repeat_n(is_marked, length)
        };
        let read = |_| {
            Ok(self.labels.with(|labels| labels.runs(rect))?.into_iter().flat_map(flags).collect())
        };
        self.labels.picture.labels.as_ref().map(read).transpose()
    }
}
