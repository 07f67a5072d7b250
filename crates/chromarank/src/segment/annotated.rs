//! Pictures with label masks, of which any subset can train a pixel model.

use super::tiles::{Tiles, map_tiles};
use crate::sample::{Look, fingerprint};
use crate::source::{Annotations, Expected, OpenPicture, UNLABELLED, in_batches};
use crate::{Account, Data, Error, Format, Lighting, Model, Monitor, Options, Result, Survey};
use chromarank_duplicates::originals;
use chromarank_segment::{NO_CLASS, Painting, Paintings, Segmenter, Training};
use std::sync::OnceLock;

const _: () = assert!(UNLABELLED == NO_CLASS);

pub(crate) struct Annotated<'a> {
    data: &'a Data<'a>,
    options: &'a Options,
    /// Those of the training pictures, which come first.
    pub(crate) annotations: Annotations,
    survey: Survey,
    looks: Vec<Look>,
    /// The pixels of each picture, and the first fill value that training met in it.
    areas: Vec<usize>,
    fills: Vec<OnceLock<f64>>,
    /// For each picture, the first that it is a near copy of. Empty unless they were sought.
    pub(crate) originals: Vec<usize>,
}

impl<'a> Annotated<'a> {
    /// Judges the label masks of the first `training` pictures, and looks at every picture.
    pub(crate) fn new(
        data: &'a Data,
        training: usize,
        options: &'a Options,
        seeks_copies: bool,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let pictures = data.pictures();
        let annotations = Annotations::judge(&pictures[..training], options, monitor)?;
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
        monitor.check().map(|()| Self {
            data,
            options,
            annotations,
            survey,
            looks,
            areas,
            fills,
            originals,
        })
    }

    /// A pixel model of the pictures with these indices.
    pub(crate) fn train(&self, members: &[usize], monitor: &dyn Monitor) -> Result<Model> {
        let format = self.format(members);
        let is_labelled = |&at: &usize| self.annotations.is_labelled(at);
        let members = members.iter().copied().filter(is_labelled).collect();
        let subset = Subset { all: self, members, format, monitor };
        let has_varied_light = self.options.lighting == Lighting::Varied;
        let training = Training { bands: format.bands, has_varied_light, seed: self.options.seed };
        let segmenter = Segmenter::train(&subset, training)?;
        let picked_bands = self.data.pictures()[0].bands().to_vec();
        let samples = subset.counts().into_iter().map(|count| count as usize).collect();
        let legend = self.annotations.classes().to_vec();
        Model::of_pixels(format, picked_bands, legend, samples, segmenter)
    }

    fn format(&self, members: &[usize]) -> Format {
        let format = self.survey.format_of(members.iter().copied(), self.options.texture.range);
        Format { ignores_specks: false, ..format }
    }

    /// Call it after training, which finds any fill.
    pub(crate) fn account(self) -> Account {
        let looks = self.looks.into_iter().zip(&self.fills);
        let looks: Vec<_> = looks.map(|(look, fill)| look.with_fill(fill.get())).collect();
        let (bands, classes) = (self.survey.format(None).bands, self.annotations.classes().len());
        let mut account = Account::new(self.data, classes, Some(bands), &looks, &self.originals);
        account.notes.extend(self.annotations.notes());
        Account { meanings: self.annotations.meanings(), ..account }
    }
}

struct Subset<'a> {
    all: &'a Annotated<'a>,
    members: Vec<usize>,
    format: Format,
    monitor: &'a dyn Monitor,
}

impl Paintings for Subset<'_> {
    type Error = Error;

    fn map<T: Send>(&self, work: impl Fn(&Painting) -> T + Sync) -> Result<Vec<T>> {
        let Self { all, members, format, monitor } = self;
        let pictures: Vec<_> =
            members.iter().map(|&at| all.data.pictures()[at].borrowed()).collect();
        monitor.begin("learning", pictures.len());
        let of_picture = |at: usize, open: &OpenPicture| {
            let (picture, tiles) = (members[at], Tiles::new(open, *format)?);
            let results = map_tiles(open.bounds(), *monitor, |rect| {
                let labels = all.annotations.read(open, rect)?;
                if labels.iter().all(|&label| label == UNLABELLED) {
                    return Ok(None);
                }
                Ok(Some(work(&Painting { picture, tile: tiles.read(open, rect)?, labels })))
            });
            tiles.fill.get().map(|&fill| all.fills[picture].set(fill));
            results
        };
        let results = in_batches(&pictures, Expected::default(), *monitor, of_picture).flatten();
        Ok(Error::gather(results)?.into_iter().flatten().flatten().collect())
    }

    fn counts(&self) -> Vec<u64> {
        let of =
            |class| self.members.iter().map(|&at| self.all.annotations.counts(at)[class]).sum();
        (0..self.all.annotations.classes().len()).map(|class: usize| of(class)).collect()
    }

    fn area(&self) -> u64 {
        self.members.iter().map(|&at| self.all.areas[at] as u64).sum()
    }
}
