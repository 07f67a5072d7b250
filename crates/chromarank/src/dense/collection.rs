//! The training pictures of a dense model, after one look at each.

use super::tiles::{Tiles, map_tiles};
use crate::augment::Light;
use crate::sample::{Look, fingerprint};
use crate::source::{Expected, OpenPicture, in_batches};
use crate::{Account, Data, Error, Format, Monitor, Options, Result, Survey};
use chromarank_colour::Rect;
use chromarank_duplicates::originals;
use chromarank_learn::{Dataset, Labels};
use chromarank_texture::pyramid::Tile;
use std::sync::OnceLock;

pub(crate) struct Collection<'a> {
    pub(super) data: &'a Data<'a>,
    pub(super) options: &'a Options,
    survey: Survey,
    looks: Vec<Look>,
    /// The pixels of each picture, and the first fill value that training met in it.
    areas: Vec<usize>,
    fills: Vec<OnceLock<f64>>,
    /// For each picture, the first that it is a near copy of. Empty unless they were sought.
    originals: Vec<usize>,
}

/// Some of its pictures, brought to the format that suits them.
pub(super) struct Subset<'a> {
    all: &'a Collection<'a>,
    pub(super) members: Vec<usize>,
    pub(super) format: Format,
    /// One for each member, or none to leave them as they are.
    pub(super) lights: Vec<Light>,
    monitor: &'a dyn Monitor,
}

impl<'a> Collection<'a> {
    pub(crate) fn new(
        data: &'a Data,
        options: &'a Options,
        seeks_copies: bool,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let pictures = data.pictures();
        monitor.begin("looking at the images", pictures.len());
        let look = |at: usize, open: &OpenPicture| {
            let print = seeks_copies.then(|| fingerprint(&pictures[at], open, None)).transpose()?;
            Ok((Survey::of_one(open)?, Look::of(open)?, open.bounds().area(), print))
        };
        let seen =
            Error::gather(in_batches(pictures, Expected::default(), monitor, look).flatten())?;
        let (surveys, looks, areas, prints): (Vec<_>, _, _, Vec<_>) = seen.into_iter().collect();
        let prints: Vec<_> = prints.into_iter().flatten().collect();
        let originals = originals(&prints, &|| monitor.is_cancelled());
        let (survey, fills) =
            (surveys.into_iter().collect(), vec![OnceLock::new(); pictures.len()]);
        monitor.check().map(|()| Self { data, options, survey, looks, areas, fills, originals })
    }

    /// A row for each picture. Those of one group are one unit, and so are near copies if asked.
    pub(crate) fn units(&self, joins_copies: bool) -> Result<Dataset<'static>> {
        let count = self.data.count();
        let mut dataset = Dataset::from_rows((0..count).map(|row| [row as f64]), vec![0; count])?;
        if let Some(groups) = &self.data.groups {
            dataset = dataset.with_groups(&Labels::new(groups))?;
        }
        if joins_copies && !self.originals.is_empty() {
            dataset = dataset.with_groups(&Labels::new(&self.originals))?;
        }
        Ok(dataset)
    }

    pub(super) fn subset<'s>(
        &'s self,
        members: Vec<usize>,
        monitor: &'s dyn Monitor,
    ) -> Subset<'s> {
        let format = self.survey.format_of(members.iter().copied(), self.options.texture.range);
        Subset {
            all: self,
            members,
            format: Format { ignores_specks: false, ..format },
            lights: Vec::new(),
            monitor,
        }
    }

    pub(super) fn picked_bands(&self) -> Vec<usize> {
        self.data.pictures()[0].bands().to_vec()
    }

    /// Call it after training, which finds any fill.
    pub(super) fn account(self, classes: usize) -> Account {
        let looks = self.looks.into_iter().zip(&self.fills);
        let looks: Vec<_> = looks.map(|(look, fill)| look.with_fill(fill.get())).collect();
        Account::new(
            self.data,
            classes,
            Some(self.survey.format(None).bands),
            &looks,
            &self.originals,
        )
    }
}

impl Subset<'_> {
    /// Each picture's results. `work` gets its index in the collection, the picture, the rectangle
    /// of a tile, and a way to make that tile if it is wanted.
    pub(super) fn map<T: Send>(
        &self,
        work: impl Fn(usize, &OpenPicture, Rect, &dyn Fn() -> Result<Tile>) -> Result<T> + Sync,
    ) -> Result<Vec<Vec<T>>> {
        let Self { all, members, format, lights, monitor } = self;
        let pictures: Vec<_> =
            members.iter().map(|&at| all.data.pictures()[at].borrowed()).collect();
        monitor.begin("learning", pictures.len());
        let of_picture = |at: usize, open: &OpenPicture| {
            let (picture, mut tiles) = (members[at], Tiles::new(open, *format)?);
            tiles.light = lights.get(at).cloned();
            let results = map_tiles(open.bounds(), *monitor, |rect| {
                work(picture, open, rect, &|| tiles.read(open, rect))
            });
            tiles.fill.get().map(|&fill| all.fills[picture].set(fill));
            results
        };
        Error::gather(in_batches(&pictures, Expected::default(), *monitor, of_picture).flatten())
    }

    pub(super) fn area(&self) -> u64 {
        self.members.iter().map(|&at| self.all.areas[at] as u64).sum()
    }
}
