use std::ops::Sub;

/// Spare elements after each plane, so that a whole vector can be read at any pixel.
const SLACK: usize = 128;

/// A number that planes can hold.
pub trait Element:
    bytemuck::Pod + Default + PartialOrd + Sub<Output = Self> + Into<f64> + Send + Sync
{
    /// Whether only whole numbers can be held.
    const WHOLE: bool;

    /// The nearest element, rounding towards zero where it is whole.
    fn from_f64(value: f64) -> Self;

    /// `self - other`, held within the type's range.
    fn minus(self, other: Self) -> Self;

    /// The planes of this type in `any`, which is replaced if it holds another type.
    fn planes(any: &mut AnyPlanes) -> &mut Planes<Self>;
}

/// One plane a band, each stored row after row with no gap.
///
/// A neighbour is then a constant offset away, and a kernel can treat a plane as one long row.
#[derive(Clone, Debug, Default)]
pub struct Planes<T> {
    width: usize,
    height: usize,
    bands: usize,
    values: Vec<T>,
}

impl<T: Element> Planes<T> {
    /// Planes filled with `value(band, x, y)`.
    pub fn from_fn(
        width: usize,
        height: usize,
        bands: usize,
        mut value: impl FnMut(usize, usize, usize) -> T,
    ) -> Self {
        let mut planes = Self::default();
        planes.reshape(width, height, bands);
        for (band, plane) in planes.iter_mut().enumerate() {
            for (i, slot) in plane.iter_mut().enumerate() {
                *slot = value(band, i % width, i / width);
            }
        }
        planes
    }

    /// Changes the size and keeps the memory. The values are then arbitrary.
    pub fn reshape(&mut self, width: usize, height: usize, bands: usize) {
        (self.width, self.height, self.bands) = (width, height, bands);
        let needed = self.stride() * bands;
        if self.values.len() < needed {
            self.values.resize(needed, T::default());
        }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of planes.
    pub fn bands(&self) -> usize {
        self.bands
    }

    /// One plane, followed by 128 arbitrary values, so that a whole vector can be read at any pixel.
    #[inline]
    pub fn padded(&self, band: usize) -> &[T] {
        &self.values[band * self.stride()..][..self.stride()]
    }

    /// One plane.
    #[inline]
    pub fn plane(&self, band: usize) -> &[T] {
        &self.padded(band)[..self.width * self.height]
    }

    /// Every plane, to write to.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        let (stride, area) = (self.stride(), self.width * self.height);
        self.values.chunks_exact_mut(stride).take(self.bands).map(move |plane| &mut plane[..area])
    }

    #[inline]
    fn stride(&self) -> usize {
        self.width * self.height + SLACK
    }
}

/// Planes of whichever type a colour space needs to stay exact.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each variant is named after its element")]
pub enum AnyPlanes {
    U8(Planes<u8>),
    U16(Planes<u16>),
    I16(Planes<i16>),
    F32(Planes<f32>),
    F64(Planes<f64>),
}

impl Default for AnyPlanes {
    fn default() -> Self {
        Self::U8(Planes::default())
    }
}

/// Evaluates one expression for whichever planes an [`AnyPlanes`] holds.
#[macro_export]
macro_rules! with_planes {
    ($any:expr, $planes:ident => $body:expr) => {
        match $any {
            $crate::AnyPlanes::U8($planes) => $body,
            $crate::AnyPlanes::U16($planes) => $body,
            $crate::AnyPlanes::I16($planes) => $body,
            $crate::AnyPlanes::F32($planes) => $body,
            $crate::AnyPlanes::F64($planes) => $body,
        }
    };
}

macro_rules! element {
    ($type:ty, $variant:ident, whole: $whole:literal, $minus:ident) => {
        impl Element for $type {
            const WHOLE: bool = $whole;

            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.$minus(other)
            }

            fn planes(any: &mut AnyPlanes) -> &mut Planes<Self> {
                if !matches!(any, AnyPlanes::$variant(_)) {
                    *any = AnyPlanes::$variant(Planes::default());
                }
                let AnyPlanes::$variant(planes) = any else { unreachable!("set just above") };
                planes
            }
        }
    };
}
element!(u8, U8, whole: true, saturating_sub);
element!(u16, U16, whole: true, saturating_sub);
element!(i16, I16, whole: true, saturating_sub);
element!(f32, F32, whole: false, sub);
element!(f64, F64, whole: false, sub);
