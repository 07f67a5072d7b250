use super::labels::{LabelSource, OpenLabels};
use super::open::{OpenPicture, Pixels};
use crate::{Error, Result};
use chromarank_colour::{Extremes, Image, Range, Rect, Samples, with_samples};
use chromarank_io::{Grid, Mask, Note, Raster, ReadOptions};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An image with a name. One in a file is opened only when it is needed.
#[derive(Clone, Debug)]
pub struct Picture<'a> {
    name: String,
    source: Source<'a>,
    options: Arc<ReadOptions>,
    /// The file of a mask.
    pub(super) mask: Option<PathBuf>,
    /// A mask in memory, and its bounds.
    flags: Option<(&'a [bool], Rect)>,
    /// The file of a mask that divides it into regions.
    regions: Option<PathBuf>,
    /// What gives the class of each pixel.
    pub(super) labels: Option<LabelSource<'a>>,
    range: Option<Range>,
}

#[derive(Clone, Debug)]
enum Source<'a> {
    Memory(Image<'a>),
    File(PathBuf),
}

/// The bands that a model expects of a picture which has chosen none itself.
#[derive(Clone, Copy, Default)]
pub(crate) struct Expected<'a> {
    pub(crate) picked: &'a [usize],
    pub(crate) count: usize,
}

impl<'a> Picture<'a> {
    /// An image in memory.
    pub fn new(name: impl Into<String>, image: Image<'a>) -> Self {
        Self::of(name.into(), Source::Memory(image), Arc::default())
    }

    /// An image file, and perhaps the file of its mask.
    pub fn file(
        path: impl Into<PathBuf>,
        mask: Option<PathBuf>,
        options: Arc<ReadOptions>,
    ) -> Self {
        let path = path.into();
        Self { mask, ..Self::of(path.display().to_string(), Source::File(path), options) }
    }

    fn of(name: String, source: Source<'a>, options: Arc<ReadOptions>) -> Self {
        Self {
            name,
            source,
            options,
            mask: None,
            flags: None,
            regions: None,
            labels: None,
            range: None,
        }
    }

    /// Counts only the pixels that are `true` in a mask of that width and height.
    pub fn with_mask(self, flags: &'a [bool], width: usize, height: usize) -> Self {
        Self { flags: Some((flags, Rect::of_size(width, height))), ..self }
    }

    /// Reads its mask file as a label mask: each value or colour but 0 marks one region.
    pub fn with_mask_as_regions(self) -> Result<Self> {
        match self.mask.as_deref().or(self.label_file()).map(PathBuf::from) {
            regions @ Some(_) => Ok(Self { regions, mask: None, labels: None, ..self }),
            None => Err(Error::invalid("it has no label mask").about(self.name)),
        }
    }

    /// Gives its pixels their classes, by one band of whole numbers, or RGB or RGBA colours. Pixels
    /// that `mask` itself hides are as the transparent ones of a file.
    pub fn with_label_mask(self, mask: Image<'a>) -> Self {
        Self { labels: Some(LabelSource::Memory(mask)), ..self }
    }

    /// Gives its pixels their classes, by an image or a GeoJSON file.
    pub fn with_label_file(self, path: impl Into<PathBuf>) -> Self {
        Self { labels: Some(LabelSource::File(path.into())), ..self }
    }

    /// States its black and white, so that a model of another depth or range can convert it.
    pub fn with_range(self, range: Option<Range>) -> Self {
        Self { range, ..self }
    }

    /// Keeps these bands, counted from 1. Otherwise a model picks those that it was trained on.
    pub fn with_bands(mut self, bands: &[usize]) -> Self {
        Arc::make_mut(&mut self.options).bands = bands.to_vec();
        self
    }

    /// Its path, or the name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The files that it is read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let own = if let Source::File(path) = &self.source { Some(path) } else { None };
        own.into_iter()
            .chain(&self.mask)
            .chain(&self.regions)
            .map(PathBuf::as_path)
            .chain(self.label_file())
    }

    /// All of it, in memory.
    pub fn load(&self) -> Result<Image<'_>> {
        self.open(Expected::default())?.pixels.into_image()
    }

    /// An 8-bit RGB copy of a part, or else of its middle, of at most `side` pixels each way.
    pub fn thumbnail(&self, part: Option<Rect>, side: usize) -> Result<Image<'static>> {
        let opened = self.open(Expected::default())?;
        let Rect { width, height, .. } = opened.bounds();
        let middle = Rect { x: width / 2, y: height / 2, width: 0, height: 0 }
            .grow_within(2 * side, opened.bounds());
        let image = opened.read(part.unwrap_or(middle))?;
        let step = image.width().max(image.height()).div_ceil(side).max(1);
        let (small, range) = (image.every(step), Extremes::of(&image).range(image.depth()));
        Image::new(small.width(), small.height(), 3, small.to_rgb8(range)).map_err(Error::invalid)
    }

    pub(super) fn label_file(&self) -> Option<&Path> {
        if let Some(LabelSource::File(path)) = &self.labels { Some(path) } else { None }
    }

    /// What its masks must fit. Most pictures are not decoded for it.
    pub(super) fn grid(&self) -> Result<Grid> {
        Ok(match &self.source {
            Source::Memory(image) => Grid::new(image.bounds(), &self.options),
            Source::File(path) => Grid::read(path, &self.options)?,
        })
    }

    /// Its mask in memory, which must have these bounds.
    pub(super) fn flags_for(&self, own: Rect) -> Result<Option<&'a [bool]>> {
        let Some((flags, bounds)) = self.flags else { return Ok(None) };
        let [mask, own] = [bounds, own].map(|rect| [rect.height, rect.width]);
        if mask != own {
            Err(Error::invalid(format!("the mask's shape {mask:?} is not the image's, {own:?}")))
        } else if flags.len() != bounds.area() {
            Err(Error::invalid(format!("{} flags do not fill the shape {mask:?}", flags.len())))
        } else {
            Ok(Some(flags))
        }
    }

    /// Itself, without a copy of any pixels.
    pub(crate) fn borrowed(&self) -> Picture<'_> {
        let source = match &self.source {
            Source::Memory(image) => Source::Memory(image.view()),
            Source::File(path) => Source::File(path.clone()),
        };
        let labels = self.labels.as_ref().map(|labels| match labels {
            LabelSource::Memory(image) => LabelSource::Memory(image.view()),
            LabelSource::File(path) => LabelSource::File(path.clone()),
        });
        let (mask, regions) = (self.mask.clone(), self.regions.clone());
        let plain = Picture::of(self.name.clone(), source, self.options.clone());
        Picture { labels, mask, regions, flags: self.flags, range: self.range, ..plain }
    }

    pub(crate) fn has_regions(&self) -> bool {
        self.regions.is_some()
    }

    /// Itself without the mask that it was given, if there is one.
    pub(crate) fn unmasked(&self) -> Option<Self> {
        (self.mask.is_some() || self.flags.is_some()).then(|| Self {
            mask: None,
            flags: None,
            ..self.clone()
        })
    }

    /// The bands that it picks. Empty for all.
    pub(crate) fn bands(&self) -> &[usize] {
        &self.options.bands
    }

    pub(crate) fn open(&self, expected: Expected) -> Result<OpenPicture<'_>> {
        let bands = if self.bands().is_empty() { expected.picked } else { self.bands() };
        let mut pixel_size = None;
        let (mut pixels, grid, regions, notes) = match &self.source {
            Source::Memory(image) => {
                (Pixels::Whole(picked(image, bands)?), self.grid()?, None, Vec::new())
            }
            Source::File(path) => {
                let raster = self.raster(path, bands.to_vec(), expected.count)?;
                let grid = Grid::of(&raster);
                pixel_size = raster.pixel_size();
                let open = |mask: &Option<PathBuf>| {
                    mask.as_ref().map(|it| Mask::open_on(it, &grid)).transpose()
                };
                let (mask, regions, notes) =
                    (open(&self.mask)?, open(&self.regions)?, raster.notes());
                (Pixels::of_file(raster, mask)?, grid, regions, notes)
            }
        };
        if let Some(flags) = self.flags_for(grid.bounds())? {
            pixels = Pixels::Whole(pixels.into_image()?.masked(flags).map_err(Error::invalid)?);
        }
        let labels = OpenLabels::new(self, grid);
        Ok(OpenPicture { pixels, regions, labels, notes, range: self.range, pixel_size })
    }

    /// A model that needs more bands gets those that were left out on a mere guess.
    fn raster(&self, path: &Path, bands: Vec<usize>, needed: usize) -> Result<Raster> {
        let open =
            |bands| Raster::open(path, &ReadOptions { bands, ..ReadOptions::clone(&self.options) });
        let is_guess = |note: &Note| matches!(note, Note::AssumedAlpha(_) | Note::DisplayPalette);
        let (is_whole, raster) = (bands.is_empty(), open(bands)?);
        if is_whole && raster.bands() < needed && raster.notes().iter().any(is_guess) {
            return Ok(open((1..=needed).collect()).unwrap_or(raster));
        }
        Ok(raster)
    }
}

/// Those bands of an image, counted from 1, or all if none are given.
pub(crate) fn picked<'a>(image: &'a Image, bands: &[usize]) -> Result<Image<'a>> {
    let all = image.bands();
    if bands.is_empty() {
        return Ok(image.view());
    } else if let Some(band) = bands.iter().find(|band| !(1..=all).contains(band)) {
        let reason = format!("it has no band {band}; its bands are counted from 1 to {all}");
        return Err(Error::Invalid(reason));
    }
    let samples: Samples = with_samples!(image.samples(), values => {
        let pixels = values.chunks(all).flat_map(|pixel| bands.iter().map(|band| pixel[band - 1]));
        pixels.collect::<Vec<_>>().into()
    });
    let picked = Image::new(image.width(), image.height(), bands.len(), samples);
    let masked = picked.and_then(|picked| image.mask().into_iter().try_fold(picked, Image::masked));
    masked.map_err(Error::invalid)
}
