//! What each label mask holds.

use super::OpenLabels;
use crate::{Error, Monitor, Picture, Result};
use chromarank_colour::Rect;
use chromarank_io::Label;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// More labels than the soft edges between many colours give.
const MOST_LABELS: usize = 1 << 15;

#[derive(Clone, Copy, Default)]
pub(super) struct Count {
    pub all: u64,
    /// Those that no ordinary mask leaves out.
    pub kept: u64,
}

impl std::ops::AddAssign for Count {
    fn add_assign(&mut self, more: Self) {
        (self.all, self.kept) = (self.all + more.all, self.kept + more.kept);
    }
}

pub(super) struct Tally {
    pub pixels: BTreeMap<Label, Count>,
    /// Whether the mask has its own way to leave pixels unlabelled.
    pub declares_blanks: bool,
    /// The property that was chosen for the classes of its shapes.
    pub property: Option<String>,
}

/// Does `work` on the labels of each picture and its index. If any fail, they are all named.
pub(super) fn of_each<T: Send>(
    pictures: &[Picture],
    monitor: &dyn Monitor,
    work: impl Fn(usize, &OpenLabels) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let of_one = |(index, picture): (usize, &Picture)| {
        let grid = monitor.check().and_then(|()| picture.grid());
        let result = grid.and_then(|grid| work(index, &OpenLabels::new(picture, grid)));
        monitor.step();
        result.map_err(|error| error.about(picture.name()))
    };
    Error::gather(pictures.par_iter().enumerate().map(of_one).collect::<Vec<_>>())
}

impl OpenLabels<'_> {
    /// Gives `visit` each piece of the mask, and its runs.
    pub(super) fn walk(
        &self,
        monitor: &dyn Monitor,
        mut visit: impl FnMut(Rect, Vec<(Label, usize)>) -> Result<()>,
    ) -> Result<()> {
        self.with(|labels| Ok(labels.pieces()))?.try_for_each(|piece| {
            monitor.check()?;
            visit(piece, self.with(|labels| labels.runs(piece))?)
        })
    }
}

impl Tally {
    pub(super) fn of(open: &OpenLabels, monitor: &dyn Monitor) -> Result<Self> {
        let mut pixels = BTreeMap::<_, Count>::new();
        open.walk(monitor, |piece, runs| {
            let (flags, mut start) = (open.flags(piece)?, 0);
            for (label, length) in runs {
                let kept =
                    |flags: &[bool]| flags[start..][..length].iter().filter(|&&it| it).count();
                let kept = flags.as_deref().map_or(length, kept) as u64;
                *pixels.entry(label).or_default() += Count { all: length as u64, kept };
                start += length;
                if pixels.len() > MOST_LABELS {
                    return Err(photograph(open.picture, format!("over {MOST_LABELS}")));
                }
            }
            Ok(())
        })?;
        let declares_blanks = pixels.contains_key(&Label::Blank)
            || open.with(|labels| Ok(labels.declares_blanks()))?;
        let property = open.with(|labels| Ok(labels.class_property().map(String::from)))?;
        Ok(Self { pixels, declares_blanks, property })
    }
}

/// The refusal of a picture whose mask has that many values.
pub(super) fn photograph(picture: &Picture, values: impl std::fmt::Display) -> Error {
    let file = picture.label_file().map(|path| format!(" {}", path.display())).unwrap_or_default();
    let error = Error::invalid(format!(
        "its label mask{file} has {values} values, as a photograph or a mask that numbers each \
         object has; check that image and mask are not swapped, and give each class one flat \
         colour or number"
    ));
    error.about(picture.name())
}
