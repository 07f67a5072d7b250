use crate::{Georeference, PixelSize};

/// What a written image says about its pixels. The default says nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    /// Where it lies on the Earth. Only a TIFF keeps this.
    pub georeference: Option<Georeference>,
    /// The size of its pixels. Only a TIFF keeps this.
    pub pixel_size: Option<PixelSize>,
    /// The value of grey pixels that have no data: GDAL's tag in a TIFF, and transparent in a PNG.
    pub no_data: Option<f64>,
    /// The colour that each value is shown in. Only 8-bit grey keeps this.
    pub palette: Option<Box<[[u8; 3]; 256]>>,
}
