use super::tags::Tags;
use chromarank_file::{Problem, Result};
use tiff::tags::Tag;

/// The key that says whether a place is that of a pixel's corner or of its centre.
const RASTER_TYPE: u16 = 1025;
const PIXEL_IS_POINT: u16 = 2;

/// The GeoTIFF tags of an image. They hold for any other image on the same grid of pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Georeference {
    /// `ModelPixelScaleTag`: the size of a pixel along x, y and z, in the map's unit.
    pub pixel_scale: Vec<f64>,
    /// `ModelTiepointTag`: pixels and their places, six numbers each.
    pub tie_points: Vec<f64>,
    /// `ModelTransformationTag`: a 4 x 4 matrix from pixels to places.
    pub transformation: Vec<f64>,
    /// `GeoKeyDirectoryTag`: the coordinate system.
    pub keys: Vec<u16>,
    /// `GeoDoubleParamsTag`: the numbers that the keys point to.
    pub key_numbers: Vec<f64>,
    /// `GeoAsciiParamsTag`: the text that the keys point to, with its final NUL.
    pub key_text: Vec<u8>,
}

impl Georeference {
    pub(super) fn read(tags: &Tags) -> Result<Option<Self>, Problem> {
        let found = Self {
            pixel_scale: tags.floats(Tag::ModelPixelScaleTag)?,
            tie_points: tags.floats(Tag::ModelTiepointTag)?,
            transformation: tags.floats(Tag::ModelTransformationTag)?,
            keys: tags.numbers(Tag::GeoKeyDirectoryTag)?,
            key_numbers: tags.floats(Tag::GeoDoubleParamsTag)?,
            key_text: tags.bytes(Tag::GeoAsciiParamsTag)?,
        };
        Ok((found != Self::default()).then_some(found))
    }

    /// That of a pyramid's level of that size. Only the full level has the tags.
    pub(super) fn of_level(
        full: &Tags,
        (width, height): (usize, usize),
    ) -> Result<Option<Self>, Problem> {
        let factor =
            |tag, side| full.number_or(tag, 0u32).map(|full| f64::from(full) / side as f64);
        let factors = [factor(Tag::ImageWidth, width)?, factor(Tag::ImageLength, height)?];
        Ok(Self::read(full)?.map(|found| found.coarser(factors)))
    }

    /// The value of a key that has one short number.
    pub(super) fn key(&self, id: u16) -> Option<u16> {
        let mut entries = self.keys.as_chunks::<4>().0.iter().skip(1);
        entries.find(|entry| entry[..3] == [id, 0, 1]).map(|entry| entry[3])
    }

    pub(super) fn is_by_centres(&self) -> bool {
        self.key(RASTER_TYPE) == Some(PIXEL_IS_POINT)
    }

    /// The same place on a grid whose pixels are larger by `factors` along x and y.
    fn coarser(mut self, factors: [f64; 2]) -> Self {
        let by_centres = self.is_by_centres();
        for (axis, factor) in factors.into_iter().enumerate() {
            // Position `p` of the new grid is `factor * p + shift` of the old.
            let shift = if by_centres { (factor - 1.0) / 2.0 } else { 0.0 };
            if let Some(size) = self.pixel_scale.get_mut(axis) {
                *size *= factor;
            }
            for point in self.tie_points.as_chunks_mut::<6>().0 {
                point[axis] = (point[axis] - shift) / factor;
            }
            for row in self.transformation.as_chunks_mut::<4>().0 {
                row[3] += row[axis] * shift;
                row[axis] *= factor;
            }
        }
        self
    }
}
