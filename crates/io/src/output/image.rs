use super::png::PngEncoder;
use super::tiff::TiffEncoder;
use crate::error::{in_file, refuse};
use crate::limits::check_image;
use crate::{Georeference, Output, Problem, Result};
use chromarank_colour::{Image, Samples};
use std::borrow::Cow;

/// The kinds of pixel that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelFormat {
    /// One `u8`.
    Grey8,
    /// One `u16`.
    Grey16,
    /// Three `u8`.
    Rgb8,
}

impl PixelFormat {
    pub(super) fn of(image: &Image) -> Result<Self, Problem> {
        match (image.samples(), image.bands()) {
            (Samples::U8(_), 1) => Ok(Self::Grey8),
            (Samples::U16(_), 1) => Ok(Self::Grey16),
            (Samples::U8(_), 3) => Ok(Self::Rgb8),
            (_, bands) => refuse!("{bands} {} bands cannot be written as a picture", image.depth()),
        }
    }

    pub(super) fn bytes(self) -> usize {
        match self {
            Self::Grey8 => 1,
            Self::Grey16 => 2,
            Self::Rgb8 => 3,
        }
    }

    /// The samples with the high byte first, as both encoders take them.
    pub(super) fn encode<'a>(self, samples: &'a Samples) -> Result<Cow<'a, [u8]>, Problem> {
        match (self, samples) {
            (Self::Grey8 | Self::Rgb8, Samples::U8(values)) => Ok(values[..].into()),
            (Self::Grey16, Samples::U16(values)) => {
                Ok(values.iter().flat_map(|value| value.to_be_bytes()).collect())
            }
            _ => refuse!("the samples are not those of {self:?} pixels"),
        }
    }
}

/// Writes a PNG or a compressed TIFF some rows at a time, so that it may be larger than memory.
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
        mut output: Output,
        width: usize,
        height: usize,
        format: PixelFormat,
        georeference: Option<&Georeference>,
    ) -> Result<Self> {
        let size = in_file(output.path(), || checked_size(width, height))?;
        let extension = output.path().extension().unwrap_or_default().to_ascii_lowercase();
        let encoder = if extension == "png" {
            Encoder::Png(PngEncoder::new(&output, size, format)?.into())
        } else if extension == "tif" || extension == "tiff" {
            Encoder::Tiff(TiffEncoder::new(&mut output, size, format, georeference)?.into())
        } else {
            let message = "the name does not tell the format; end it in .png or .tif";
            return Err(Problem::Invalid(message.into()).at(output.path()));
        };
        let bytes_left = width as u64 * height as u64 * format.bytes() as u64;
        Ok(Self { output, encoder, format, bytes_left })
    }

    /// Tells GIS programs that 0 is no-data, if the image is a TIFF.
    pub fn mark_zero_as_no_data(&mut self) {
        if let Encoder::Tiff(encoder) = &mut self.encoder {
            encoder.mark_zero_as_no_data();
        }
    }

    /// Appends the next rows: a slice or vector of `u8`, or of `u16` for 16-bit grey.
    pub fn write_rows<'a>(&mut self, rows: impl Into<Samples<'a>>) -> Result<()> {
        let rows = rows.into();
        let bytes = in_file(self.output.path(), || {
            let bytes = self.format.encode(&rows)?;
            if bytes.len() as u64 > self.bytes_left {
                refuse!("was given more rows than its height");
            }
            Ok(bytes)
        })?;
        self.bytes_left -= bytes.len() as u64;
        match &mut self.encoder {
            Encoder::Png(encoder) => encoder.write(&mut self.output, &bytes),
            Encoder::Tiff(encoder) => encoder.write(&mut self.output, &bytes),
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

pub(super) fn checked_size(width: usize, height: usize) -> Result<(u32, u32), Problem> {
    check_image(width, height, 1)?;
    match (width.try_into(), height.try_into()) {
        (Ok(width), Ok(height)) => Ok((width, height)),
        _ => refuse!("{width} x {height} pixels are too long a side for PNG and TIFF"),
    }
}
