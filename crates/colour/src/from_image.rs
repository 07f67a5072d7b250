//! Conversions from the buffers of the `image` crate.

use crate::{Image, Samples};
use image::{DynamicImage, ImageBuffer, Pixel, Primitive};
use std::ops::Deref;

/// Borrows the samples, unless there is alpha. That is no band: the colours are then copied, and
/// fully transparent pixels are masked.
impl<'a, P, C> From<&'a ImageBuffer<P, C>> for Image<'a>
where
    P: Pixel,
    C: Deref<Target = [P::Subpixel]>,
    Samples<'a>: From<&'a [P::Subpixel]> + From<Vec<P::Subpixel>>,
{
    fn from(buffer: &'a ImageBuffer<P, C>) -> Self {
        let (width, height) = (buffer.width() as usize, buffer.height() as usize);
        let channels = usize::from(P::CHANNEL_COUNT);
        // The container may be longer than the image.
        let samples = &buffer.as_raw()[..width * height * channels];
        let image = if P::HAS_ALPHA {
            let (bands, pixels) = (channels - 1, samples.chunks_exact(channels));
            let mut colours = Vec::with_capacity(width * height * bands);
            pixels.clone().for_each(|pixel| colours.extend_from_slice(&pixel[..bands]));
            let transparent = P::Subpixel::DEFAULT_MIN_VALUE;
            let mask: Vec<_> = pixels.map(|pixel| pixel[bands] != transparent).collect();
            Self::new(width, height, bands, colours).and_then(|image| image.masked(mask))
        } else {
            Self::new(width, height, channels, samples)
        };
        image.expect("a buffer holds all its pixels")
    }
}

/// Converts the buffer that it holds, at that buffer's depth.
impl<'a> From<&'a DynamicImage> for Image<'a> {
    fn from(image: &'a DynamicImage) -> Self {
        match image {
            DynamicImage::ImageLuma8(buffer) => buffer.into(),
            DynamicImage::ImageLumaA8(buffer) => buffer.into(),
            DynamicImage::ImageRgb8(buffer) => buffer.into(),
            DynamicImage::ImageRgba8(buffer) => buffer.into(),
            DynamicImage::ImageLuma16(buffer) => buffer.into(),
            DynamicImage::ImageLumaA16(buffer) => buffer.into(),
            DynamicImage::ImageRgb16(buffer) => buffer.into(),
            DynamicImage::ImageRgba16(buffer) => buffer.into(),
            DynamicImage::ImageRgb32F(buffer) => buffer.into(),
            DynamicImage::ImageRgba32F(buffer) => buffer.into(),
            // Later versions of `image` may add types.
            other => {
                let floats = other.to_rgba32f();
                let image = Image::from(&floats);
                image.crop(image.bounds())
            }
        }
    }
}
