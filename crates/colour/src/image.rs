use crate::Rect;
use std::borrow::Cow;

/// The type of an image's samples.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    /// 0 to 255.
    #[strum(to_string = "8-bit")]
    U8,
    /// 0 to 65,535.
    #[strum(to_string = "16-bit")]
    U16,
    /// Single precision, in any unit. Also holds signed 8-bit and 16-bit data exactly.
    #[strum(to_string = "32-bit float")]
    F32,
    /// Double precision, in any unit. Also holds 32-bit integers exactly.
    #[strum(to_string = "64-bit float")]
    F64,
}

/// Interleaved samples, row by row, owned or borrowed. In floats, NaN and infinities are no-data.
#[derive(Clone, Debug, PartialEq)]
pub enum Samples<'a> {
    /// See [`Depth::U8`].
    U8(Cow<'a, [u8]>),
    /// See [`Depth::U16`].
    U16(Cow<'a, [u16]>),
    /// See [`Depth::F32`].
    F32(Cow<'a, [f32]>),
    /// See [`Depth::F64`].
    F64(Cow<'a, [f64]>),
}

impl Samples<'_> {
    /// Their type.
    pub fn depth(&self) -> Depth {
        match self {
            Self::U8(_) => Depth::U8,
            Self::U16(_) => Depth::U16,
            Self::F32(_) => Depth::F32,
            Self::F64(_) => Depth::F64,
        }
    }
}

/// Evaluates one expression for whichever slice a [`Samples`] holds.
///
/// ```
/// # use chromarank_colour::{Samples, with_samples};
/// let samples = Samples::from(vec![1u16, 2, 3]);
/// assert_eq!(with_samples!(&samples, values => values.len()), 3);
/// ```
#[macro_export]
macro_rules! with_samples {
    ($samples:expr, $values:ident => $body:expr) => {
        match $samples {
            $crate::Samples::U8($values) => $body,
            $crate::Samples::U16($values) => $body,
            $crate::Samples::F32($values) => $body,
            $crate::Samples::F64($values) => $body,
        }
    };
}

macro_rules! samples_from {
    ($($variant:ident $type:ty),*) => {$(
        impl From<Vec<$type>> for Samples<'_> {
            fn from(values: Vec<$type>) -> Self {
                Self::$variant(values.into())
            }
        }
        impl<'a> From<&'a [$type]> for Samples<'a> {
            fn from(values: &'a [$type]) -> Self {
                Self::$variant(values.into())
            }
        }
    )*};
}
samples_from!(U8 u8, U16 u16, F32 f32, F64 f64);

/// A buffer whose length does not fit the stated size.
#[derive(Debug, thiserror::Error)]
#[error("{found} values do not fill {width} x {height} pixels of {bands} band(s)")]
pub struct ShapeError {
    width: usize,
    height: usize,
    bands: usize,
    found: usize,
}

/// Pixels as decoders and NumPy hold them, with the mask of those that count.
///
/// One band is grey and three are red, green and blue. Alpha is not a band: it belongs in the mask.
#[derive(Clone, Debug, PartialEq)]
pub struct Image<'a> {
    width: usize,
    height: usize,
    bands: usize,
    samples: Samples<'a>,
    mask: Option<Cow<'a, [bool]>>,
}

impl<'a> Image<'a> {
    /// An image of at least one band, without a mask.
    pub fn new(
        width: usize,
        height: usize,
        bands: usize,
        samples: impl Into<Samples<'a>>,
    ) -> Result<Self, ShapeError> {
        let samples = samples.into();
        let found = with_samples!(&samples, values => values.len());
        if bands == 0 || width.saturating_mul(height).saturating_mul(bands) != found {
            return Err(ShapeError { width, height, bands, found });
        }
        Ok(Self { width, height, bands, samples, mask: None })
    }

    /// Keeps only the pixels that are `true` in `mask`, and in any mask that it has already.
    pub fn masked(mut self, mask: impl Into<Cow<'a, [bool]>>) -> Result<Self, ShapeError> {
        let (mask, Self { width, height, .. }) = (mask.into(), &self);
        if mask.len() != width * height {
            return Err(ShapeError { width: *width, height: *height, bands: 1, found: mask.len() });
        }
        self.mask = Some(match &self.mask {
            Some(own) => own.iter().zip(mask.iter()).map(|(a, b)| a & b).collect(),
            None => mask,
        });
        Ok(self)
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of samples in a pixel.
    pub fn bands(&self) -> usize {
        self.bands
    }

    /// The rectangle of all its pixels.
    pub fn bounds(&self) -> Rect {
        Rect::of_size(self.width, self.height)
    }

    /// The type of its samples.
    pub fn depth(&self) -> Depth {
        self.samples.depth()
    }

    /// Its samples.
    pub fn samples(&self) -> &Samples<'a> {
        &self.samples
    }

    /// One flag a pixel, `true` where it counts. `None` means that all do.
    pub fn mask(&self) -> Option<&[bool]> {
        self.mask.as_deref()
    }

    /// Which pixels of `rect` are in the mask and finite in every band. `None` means that all are.
    pub fn validity<'v>(&self, rect: Rect, flags: &'v mut Vec<bool>) -> Option<&'v [bool]> {
        flags.clear();
        if let Some(mask) = self.mask() {
            self.rows(mask, 1, rect).for_each(|row| flags.extend_from_slice(row));
        }
        match &self.samples {
            Samples::F32(values) => self.strike_no_data(values, rect, f32::is_finite, flags),
            Samples::F64(values) => self.strike_no_data(values, rect, f64::is_finite, flags),
            Samples::U8(_) | Samples::U16(_) => {}
        }
        (!flags.iter().fold(true, |all, flag| all & flag)).then_some(flags)
    }

    fn strike_no_data<T: Copy>(
        &self,
        values: &[T],
        rect: Rect,
        is_data: impl Fn(T) -> bool,
        flags: &mut Vec<bool>,
    ) {
        let all_data = |values: &[T]| values.iter().fold(true, |all, &value| all & is_data(value));
        for (y, row) in self.rows(values, self.bands, rect).enumerate() {
            if !all_data(row) {
                flags.resize(rect.area(), true);
                for (flag, pixel) in flags[y * rect.width..].iter_mut().zip(row.chunks(self.bands))
                {
                    *flag &= all_data(pixel);
                }
            }
        }
    }

    /// The same image, borrowed.
    pub fn view(&self) -> Image<'_> {
        let samples = with_samples!(&self.samples, values => values[..].into());
        Image { samples, mask: self.mask().map(Cow::from), ..*self }
    }

    /// A copy of the part that lies in `rect`.
    pub fn crop(&self, rect: Rect) -> Image<'static> {
        let rect = rect.intersect(self.bounds());
        Image {
            width: rect.width,
            height: rect.height,
            bands: self.bands,
            samples: with_samples!(&self.samples, values => self.cut(values, self.bands, rect).into()),
            mask: self.mask().map(|mask| self.cut(mask, 1, rect).into()),
        }
    }

    fn cut<T: Copy>(&self, values: &[T], bands: usize, rect: Rect) -> Vec<T> {
        let mut part = Vec::with_capacity(rect.area() * bands);
        self.rows(values, bands, rect).for_each(|row| part.extend_from_slice(row));
        part
    }

    fn rows<'v, T>(
        &self,
        values: &'v [T],
        bands: usize,
        rect: Rect,
    ) -> impl Iterator<Item = &'v [T]> {
        let rows = rect.rows().filter(move |_| rect.width > 0);
        rows.map(move |y| &values[(y * self.width + rect.x) * bands..][..rect.width * bands])
    }
}
