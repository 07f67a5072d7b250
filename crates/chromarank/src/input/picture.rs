use crate::{Error, Result};
use chromarank_colour::{Depth, Extremes, Image, Range, Rect};
use chromarank_io::{Georeference, Mask, Raster, ReadOptions};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An image with a name. One in a file is opened only when it is needed.
#[derive(Clone, Debug)]
pub struct Picture<'a> {
    name: String,
    source: Source<'a>,
    /// A label mask, and how it is read.
    regions: Option<(PathBuf, Arc<ReadOptions>)>,
    range: Option<Range>,
}

#[derive(Clone, Debug)]
enum Source<'a> {
    /// With the bands that it was picked as.
    Memory(Image<'a>, Vec<usize>),
    File {
        path: PathBuf,
        mask: Option<PathBuf>,
        options: Arc<ReadOptions>,
    },
}

impl<'a> Picture<'a> {
    /// An image in memory.
    pub fn new(name: impl Into<String>, image: Image<'a>) -> Self {
        Self {
            name: name.into(),
            source: Source::Memory(image, Vec::new()),
            regions: None,
            range: None,
        }
    }

    /// An image file, and perhaps the file of its mask.
    pub fn file(
        path: impl Into<PathBuf>,
        mask: Option<PathBuf>,
        options: Arc<ReadOptions>,
    ) -> Self {
        let path = path.into();
        Self {
            name: path.display().to_string(),
            source: Source::File { path, mask, options },
            regions: None,
            range: None,
        }
    }

    /// Reads its mask file as a label mask: each value or colour but 0 marks one region.
    pub fn with_mask_as_regions(mut self) -> Result<Self> {
        let Source::File { mask: mask @ Some(_), options, .. } = &mut self.source else {
            return Err(Error::invalid("it has no label mask").about(self.name));
        };
        self.regions = mask.take().map(|mask| (mask, options.clone()));
        Ok(self)
    }

    /// States its black and white, so that a model of another depth or range can convert it.
    pub fn with_range(self, range: Option<Range>) -> Self {
        Self { range, ..self }
    }

    /// Records that an image in memory is these bands of another, for a model to pick them again.
    pub fn picked_as(mut self, bands: &[usize]) -> Self {
        if let Source::Memory(_, picked) = &mut self.source {
            *picked = bands.to_vec();
        }
        self
    }

    /// Whether it opens, and has one band.
    pub(crate) fn is_grey(&self) -> bool {
        self.open().is_ok_and(|opened| opened.depth_and_bands().1 == 1)
    }

    /// Its path, or the name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The files that it is read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let own = match &self.source {
            Source::Memory(..) => [None, None],
            Source::File { path, mask, .. } => [Some(path), mask.as_ref()],
        };
        own.into_iter()
            .flatten()
            .chain(self.regions.as_ref().map(|(path, _)| path))
            .map(PathBuf::as_path)
    }

    /// All of it, in memory.
    pub fn load(&self) -> Result<Image<'_>> {
        let opened = self.open()?;
        match opened.pixels {
            Pixels::Whole(image) => Ok(image),
            Pixels::Streamed(..) => opened.read(opened.bounds()),
        }
    }

    /// An 8-bit RGB copy of a part, or else of its middle, of at most `side` pixels each way.
    pub fn thumbnail(&self, part: Option<Rect>, side: usize) -> Result<Image<'static>> {
        let opened = self.open()?;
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

    /// The bands that are picked from its file.
    pub(crate) fn picked_bands(&self) -> &[usize] {
        match &self.source {
            Source::Memory(_, picked) => picked,
            Source::File { options, .. } => &options.bands,
        }
    }

    pub(crate) fn open(&self) -> Result<Opened<'_>> {
        let pixels = match &self.source {
            Source::Memory(image, _) => Pixels::Whole(image.view()),
            Source::File { path, mask, options } => {
                let raster = Raster::open(path, options)?;
                let (bounds, (width, height)) = (raster.bounds(), raster.piece_size());
                let mask =
                    mask.as_ref().map(|mask| Mask::open(mask, bounds, options)).transpose()?;
                if bounds.area() <= width * height && raster.georeference().is_none() {
                    Pixels::Whole(masked(raster.into_image()?, mask.as_ref(), bounds)?)
                } else {
                    Pixels::Streamed(raster.into(), mask.map(Box::new))
                }
            }
        };
        let mut opened = Opened { pixels, regions: None, range: self.range };
        if let Some((path, options)) = &self.regions {
            opened.regions = Some(Mask::open(path, opened.bounds(), options)?);
        }
        Ok(opened)
    }
}

fn masked<'a>(image: Image<'a>, mask: Option<&Mask>, rect: Rect) -> Result<Image<'a>> {
    let Some(mask) = mask else { return Ok(image) };
    image.masked(mask.read(rect)?).map_err(Error::invalid)
}

/// A picture that is ready to be read a rectangle at a time.
pub(crate) struct Opened<'a> {
    pixels: Pixels<'a>,
    pub(crate) regions: Option<Mask>,
    /// Its black and white, if the user stated them.
    pub(crate) range: Option<Range>,
}

enum Pixels<'a> {
    Whole(Image<'a>),
    Streamed(Box<Raster>, Option<Box<Mask>>),
}

impl Opened<'_> {
    pub(crate) fn bounds(&self) -> Rect {
        match &self.pixels {
            Pixels::Whole(image) => image.bounds(),
            Pixels::Streamed(raster, _) => raster.bounds(),
        }
    }

    pub(crate) fn depth_and_bands(&self) -> (Depth, usize) {
        match &self.pixels {
            Pixels::Whole(image) => (image.depth(), image.bands()),
            Pixels::Streamed(raster, _) => (raster.depth(), raster.bands()),
        }
    }

    /// The width and height of the parts in which it is best read.
    pub(crate) fn part_size(&self) -> (usize, usize) {
        match &self.pixels {
            Pixels::Whole(_) => (1024, 1024),
            Pixels::Streamed(raster, _) => raster.piece_size(),
        }
    }

    pub(crate) fn georeference(&self) -> Option<&Georeference> {
        match &self.pixels {
            Pixels::Whole(_) => None,
            Pixels::Streamed(raster, _) => raster.georeference(),
        }
    }

    /// All of it without a copy, if it is in memory.
    pub(crate) fn whole(&self) -> Option<&Image<'_>> {
        match &self.pixels {
            Pixels::Whole(image) => Some(image),
            Pixels::Streamed(..) => None,
        }
    }

    pub(crate) fn read(&self, rect: Rect) -> Result<Image<'static>> {
        match &self.pixels {
            Pixels::Whole(image) => Ok(image.crop(rect)),
            Pixels::Streamed(raster, mask) => masked(raster.read(rect)?, mask.as_deref(), rect),
        }
    }

    pub(crate) fn extremes(&self) -> Result<Extremes> {
        match &self.pixels {
            Pixels::Whole(image) => Ok(Extremes::of(image)),
            Pixels::Streamed(..) => Extremes::of_parts(self.bounds(), |rect| self.read(rect)),
        }
    }
}
