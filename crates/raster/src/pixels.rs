use crate::limits::{check_image, check_memory, zeros};
use chromarank_colour::{Depth, Image, Rect, Samples, with_samples};
use chromarank_file::{Problem, Result};

/// One of the four types in [`Samples`].
pub(crate) trait Sample: bytemuck::Pod + Into<f64> {
    /// Full intensity, and full opacity.
    const FULL: f64;
    /// The nearest value of this type.
    fn nearest(value: f64) -> Self;
}

macro_rules! sample {
    ($($type:ty, $full:expr, $rounding:expr;)*) => {$(
        impl Sample for $type {
            const FULL: f64 = $full;
            fn nearest(value: f64) -> Self {
                (value + $rounding) as Self
            }
        }
    )*};
}
sample! { u8, 255.0, 0.5; u16, 65535.0, 0.5; f32, 1.0, 0.0; f64, 1.0, 0.0; }

pub(crate) fn bytes_per_sample(depth: Depth) -> usize {
    match depth {
        Depth::U8 => 1,
        Depth::U16 => 2,
        Depth::F32 => 4,
        Depth::F64 => 8,
    }
}

/// Interleaved channels. Unlike the bands of an `Image`, they may be indices, inks or alpha.
pub(crate) struct Pixels {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    pub samples: Samples<'static>,
}

impl Pixels {
    /// Zeros for a decoder to fill, if the size is within the limits.
    pub(crate) fn zeroed(
        (width, height): (usize, usize),
        channels: usize,
        depth: Depth,
        memory_limit: usize,
    ) -> Result<Self, Problem> {
        check_image(width, height, channels)?;
        check_memory(&[width, height, channels, bytes_per_sample(depth)], memory_limit)?;
        let count = width * height * channels;
        let samples = match depth {
            Depth::U8 => zeros::<u8>(count)?.into(),
            Depth::U16 => zeros::<u16>(count)?.into(),
            Depth::F32 => zeros::<f32>(count)?.into(),
            Depth::F64 => zeros::<f64>(count)?.into(),
        };
        Ok(Self { width, height, channels, samples })
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        with_samples!(&self.samples, values => bytemuck::cast_slice(values))
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        with_samples!(&mut self.samples, values => bytemuck::cast_slice_mut(values.to_mut()))
    }

    /// A copy of `rect`, which lies inside.
    pub(crate) fn crop(&self, rect: Rect) -> Self {
        let (width, channels) = (self.width, self.channels);
        let samples = with_samples!(&self.samples, values => {
            let row = |y| &values[(y * width + rect.x) * channels..][..rect.width * channels];
            rect.rows().map(row).collect::<Vec<_>>().concat().into()
        });
        Self { width: rect.width, height: rect.height, channels, samples }
    }

    /// Only the `chosen` channels, in that order.
    pub(crate) fn pick(&self, chosen: &[usize]) -> Self {
        let samples = with_samples!(&self.samples, values => {
            let pixels = values.chunks_exact(self.channels);
            match *chosen {
                [a, b, c] => pixels.flat_map(|pixel| [pixel[a], pixel[b], pixel[c]]).collect::<Vec<_>>(),
                [only] => pixels.map(|pixel| pixel[only]).collect(),
                _ => pixels.flat_map(|pixel| chosen.iter().map(|&channel| pixel[channel])).collect(),
            }
            .into()
        });
        Self { channels: chosen.len(), samples, ..*self }
    }

    pub(crate) fn into_image(self, mask: Option<Vec<bool>>) -> Result<Image<'static>, Problem> {
        let image = Image::new(self.width, self.height, self.channels, self.samples);
        match mask.filter(|mask| !mask.iter().fold(true, |all, flag| all & flag)) {
            Some(mask) => image.and_then(|image| image.masked(mask)),
            None => image,
        }
        .map_err(Problem::damaged)
    }
}

/// The samples of `bits` each, 16 at most, that a row packs from the high bit down.
pub(crate) fn unpack(row: &[u8], bits: usize) -> impl Iterator<Item = u16> {
    let mut bytes = row.iter();
    let (mut buffer, mut held) = (0u32, 0);
    std::iter::from_fn(move || {
        while held < bits {
            buffer = buffer << 8 | u32::from(*bytes.next()?);
            held += 8;
        }
        held -= bits;
        Some((buffer >> held & ((1 << bits) - 1)) as u16)
    })
}
