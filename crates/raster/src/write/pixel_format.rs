use crate::limits::check_image;
use chromarank_colour::{Image, Samples};
use chromarank_file::{Problem, Result, refuse};

/// The kinds of pixel that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelFormat {
    /// One `u8`.
    Grey8,
    /// One `u16`.
    Grey16,
    /// Three `u8`.
    Rgb8,
    /// One `f32`, in a TIFF only.
    Float32,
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
            Self::Float32 => 4,
        }
    }

    /// The bytes of `samples`, in this machine's order.
    pub(super) fn bytes_of<'a>(self, samples: &'a Samples) -> Result<&'a [u8], Problem> {
        match (self, samples) {
            (Self::Grey8 | Self::Rgb8, Samples::U8(values)) => Ok(values),
            (Self::Grey16, Samples::U16(values)) => Ok(bytemuck::cast_slice(values)),
            (Self::Float32, Samples::F32(values)) => Ok(bytemuck::cast_slice(values)),
            _ => refuse!("the samples are not those of {self:?} pixels"),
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
