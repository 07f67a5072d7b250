use super::labels::OpenLabels;
use crate::{Error, Result};
use chromarank_colour::{Depth, Extremes, Image, Range, Rect};
use chromarank_io::{Georeference, Mask, Note, PixelSize, Raster};

/// A picture that is ready to be read a rectangle at a time.
pub(crate) struct OpenPicture<'a> {
    pub(super) pixels: Pixels<'a>,
    pub(crate) regions: Option<Mask>,
    pub(super) labels: OpenLabels<'a>,
    pub(crate) notes: Vec<Note>,
    /// Its black and white, if the user stated them.
    pub(crate) range: Option<Range>,
    pub(crate) pixel_size: Option<PixelSize>,
}

pub(super) enum Pixels<'a> {
    Whole(Image<'a>),
    Streamed(Box<Raster>, Option<Box<Mask>>),
}

impl<'a> Pixels<'a> {
    pub(super) fn into_image(self) -> Result<Image<'a>> {
        match self {
            Self::Whole(image) => Ok(image),
            Self::Streamed(raster, mask) => {
                masked(raster.read(raster.bounds())?, mask.as_deref(), raster.bounds())
            }
        }
    }

    /// A small file is decoded at once, and any other as it is read.
    pub(super) fn of_file(raster: Raster, mask: Option<Mask>) -> Result<Self> {
        let (bounds, (width, height)) = (raster.bounds(), raster.piece_size());
        Ok(if bounds.area() <= width * height && raster.georeference().is_none() {
            Self::Whole(masked(raster.into_image()?, mask.as_ref(), bounds)?)
        } else {
            Self::Streamed(raster.into(), mask.map(Box::new))
        })
    }
}

impl<'a> OpenPicture<'a> {
    pub(crate) fn bounds(&self) -> Rect {
        match &self.pixels {
            Pixels::Whole(image) => image.bounds(),
            Pixels::Streamed(raster, _) => raster.bounds(),
        }
    }

    /// Its depth and its number of bands.
    pub(crate) fn layout(&self) -> (Depth, usize) {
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

    /// If not, every pixel is known to count without being read.
    pub(crate) fn may_have_gaps(&self) -> bool {
        matches!(self.layout().0, Depth::F32 | Depth::F64)
            || match &self.pixels {
                Pixels::Whole(image) => image.mask().is_some(),
                Pixels::Streamed(raster, mask) => mask.is_some() || raster.can_mask(),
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

fn masked<'a>(image: Image<'a>, mask: Option<&Mask>, rect: Rect) -> Result<Image<'a>> {
    let Some(mask) = mask else { return Ok(image) };
    image.masked(mask.read(rect)?).map_err(Error::invalid)
}
