use super::open::{OpenPicture, Pixels};
use crate::{Error, Result};
use chromarank_colour::{Extremes, Image, Range, Rect, Samples, with_samples};
use chromarank_io::{Mask, Raster, ReadOptions};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An image with a name. One in a file is opened only when it is needed.
#[derive(Clone, Debug)]
pub struct Picture<'a> {
    name: String,
    source: Source<'a>,
    options: Arc<ReadOptions>,
    /// The file of a mask.
    mask: Option<PathBuf>,
    /// A mask in memory, and its bounds.
    flags: Option<(&'a [bool], Rect)>,
    /// The file of a label mask.
    regions: Option<PathBuf>,
    range: Option<Range>,
}

#[derive(Clone, Debug)]
enum Source<'a> {
    Memory(Image<'a>),
    File(PathBuf),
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
        Self { name, source, options, mask: None, flags: None, regions: None, range: None }
    }

    /// Counts only the pixels that are `true` in a mask of that width and height.
    pub fn with_mask(self, flags: &'a [bool], width: usize, height: usize) -> Self {
        Self { flags: Some((flags, Rect::of_size(width, height))), ..self }
    }

    /// Reads its mask file as a label mask: each value or colour but 0 marks one region.
    pub fn with_mask_as_regions(self) -> Result<Self> {
        match self.mask {
            Some(_) => Ok(Self { regions: self.mask, mask: None, ..self }),
            None => Err(Error::invalid("it has no label mask").about(self.name)),
        }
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
        own.into_iter().chain(&self.mask).chain(&self.regions).map(PathBuf::as_path)
    }

    /// All of it, in memory.
    pub fn load(&self) -> Result<Image<'_>> {
        self.open(&[])?.into_image()
    }

    /// An 8-bit RGB copy of a part, or else of its middle, of at most `side` pixels each way.
    pub fn thumbnail(&self, part: Option<Rect>, side: usize) -> Result<Image<'static>> {
        let opened = self.open(&[])?;
        let Rect { width, height, .. } = opened.bounds();
        let middle = Rect { x: width / 2, y: height / 2, width: 0, height: 0 }
            .grow_within(2 * side, opened.bounds());
        let image = opened.read(part.unwrap_or(middle))?;
        let step = image.width().max(image.height()).div_ceil(side).max(1);
        let (small, range) = (image.every(step), Extremes::of(&image).range(image.depth()));
        Image::new(small.width(), small.height(), 3, small.to_rgb8(range)).map_err(Error::invalid)
    }

    pub(crate) fn has_regions(&self) -> bool {
        self.regions.is_some()
    }

    /// The bands that it picks. Empty for all.
    pub(crate) fn bands(&self) -> &[usize] {
        &self.options.bands
    }

    /// `bands` are picked unless it has chosen its own.
    pub(crate) fn open(&self, bands: &[usize]) -> Result<OpenPicture<'_>> {
        let bands = if self.bands().is_empty() { bands } else { self.bands() };
        let options = ReadOptions { bands: bands.to_vec(), ..ReadOptions::clone(&self.options) };
        let mask = |path: &Option<PathBuf>, bounds| {
            path.as_ref().map(|path| Mask::open(path, bounds, &options)).transpose()
        };
        let pixels = match &self.source {
            Source::Memory(image) => Pixels::Whole(picked(image, bands)?),
            Source::File(path) => {
                let raster = Raster::open(path, &options)?;
                let mask = mask(&self.mask, raster.bounds())?;
                Pixels::of_file(raster, mask)?
            }
        };
        let mut open = OpenPicture { pixels, regions: None, range: self.range };
        let regions = mask(&self.regions, open.bounds())?;
        if let Some((flags, bounds)) = self.flags {
            let image = open.into_image()?;
            if bounds != image.bounds() {
                let [mask, own] = [bounds, image.bounds()].map(|rect| [rect.height, rect.width]);
                let reason = format!("the mask's shape {mask:?} is not the image's, {own:?}");
                return Err(Error::Invalid(reason));
            }
            let pixels = Pixels::Whole(image.masked(flags).map_err(Error::invalid)?);
            open = OpenPicture { pixels, regions: None, range: self.range };
        }
        Ok(OpenPicture { regions, ..open })
    }
}

/// Those bands of an image, counted from 1, or all if none are given.
fn picked<'a>(image: &'a Image, bands: &[usize]) -> Result<Image<'a>> {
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
