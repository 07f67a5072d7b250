mod metadata;
mod pixel_format;
mod png;
mod tiff;

pub use metadata::Metadata;
pub use pixel_format::PixelFormat;
pub use png::{marked_png_bytes, png_bytes};

use crate::tiff::Georeference;
use chromarank_colour::Samples;
use chromarank_file::{Output, Problem, Result, in_file, refuse};
use pixel_format::checked_size;
use png::PngEncoder;
use tiff::TiffEncoder;

/// Writes a PNG or a compressed TIFF some rows at a time, so that it may be larger than memory.
///
/// The file carries a mark, by which [`mark_of`](crate::mark_of) knows it.
pub struct ImageWriter {
    output: Output,
    encoder: Encoder,
    format: PixelFormat,
    bytes_left: u64,
}

enum Encoder {
    Png(Box<PngEncoder>),
    Tiff(Box<TiffEncoder>),
}

impl ImageWriter {
    /// Starts the image that the extension of `output` names. Only a TIFF keeps `georeference`.
    pub fn new(
        output: Output,
        width: usize,
        height: usize,
        format: PixelFormat,
        georeference: Option<&Georeference>,
    ) -> Result<Self> {
        let metadata = Metadata { georeference: georeference.cloned(), ..Metadata::default() };
        Self::with_metadata(output, width, height, format, metadata)
    }

    /// The same, for an image that says more about its pixels.
    pub fn with_metadata(
        mut output: Output,
        width: usize,
        height: usize,
        format: PixelFormat,
        mut metadata: Metadata,
    ) -> Result<Self> {
        metadata.palette.take_if(|_| format != PixelFormat::Grey8);
        let size = in_file(output.path(), || checked_size(width, height))?;
        let extension = output.path().extension().unwrap_or_default().to_ascii_lowercase();
        let encoder = if extension == "png" {
            Encoder::Png(PngEncoder::new(&output, size, format, &metadata)?.into())
        } else if extension == "tif" || extension == "tiff" {
            Encoder::Tiff(TiffEncoder::new(&mut output, size, format, metadata)?.into())
        } else {
            let message = "the name does not tell the format; end it in .png or .tif";
            return Err(Problem::Invalid(message.into()).at(output.path()));
        };
        let bytes_left = width as u64 * height as u64 * format.bytes() as u64;
        Ok(Self { output, encoder, format, bytes_left })
    }

    /// Names the kind of image in its mark, in one word such as `labels`. The default is `image`.
    ///
    /// `labels:0` also tells a [`LabelMask`](crate::LabelMask) that only 0 and no-data are no class.
    pub fn set_kind(&mut self, kind: &str) -> Result<()> {
        let mark = match &mut self.encoder {
            Encoder::Png(encoder) => &mut encoder.mark,
            Encoder::Tiff(encoder) => &mut encoder.mark,
        };
        in_file(self.output.path(), || mark.set_kind(kind))
    }

    /// Appends the next rows: a slice or vector of `u8`, `u16` or `f32`, as the format has it.
    pub fn write_rows<'a>(&mut self, rows: impl Into<Samples<'a>>) -> Result<()> {
        let rows = rows.into();
        let bytes = in_file(self.output.path(), || {
            let bytes = self.format.bytes_of(&rows)?;
            if bytes.len() as u64 > self.bytes_left {
                refuse!("was given more rows than its height");
            }
            Ok(bytes)
        })?;
        self.bytes_left -= bytes.len() as u64;
        match &mut self.encoder {
            Encoder::Png(encoder) => encoder.write(&mut self.output, bytes),
            Encoder::Tiff(encoder) => encoder.write(&mut self.output, bytes),
        }
    }

    /// Ends the image after its last row, and puts the file in its place.
    pub fn finish(self) -> Result<()> {
        if self.bytes_left > 0 {
            let message = "was given fewer rows than its height";
            return Err(Problem::Invalid(message.into()).at(self.output.path()));
        }
        match self.encoder {
            Encoder::Png(encoder) => encoder.finish(self.output),
            Encoder::Tiff(encoder) => encoder.finish(self.output),
        }
    }
}
