use super::tags::Tags;
use chromarank_file::{Problem, Result};
use tiff::tags::Tag;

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
}
