use crate::Element;
use crate::simd::nearest;
use std::ops::{Add, Div, Mul, Sub};

/// A number that images can hold, with the types that keep arithmetic on it exact.
pub(crate) trait Sample: Element {
    /// Holds any weighted sum of a pixel's bands. Its division rounds down where samples are whole.
    type Wide: Copy
        + PartialOrd
        + From<u16>
        + Add<Output = Self::Wide>
        + Sub<Output = Self::Wide>
        + Mul<Output = Self::Wide>
        + Div<Output = Self::Wide>;
    /// Holds the sum of three samples.
    type Sum: Element + From<Self> + Add<Output = Self::Sum>;
    /// Holds the sum of three squares.
    type Square: Element + From<Self> + Add<Output = Self::Square> + Mul<Output = Self::Square>;
    /// Holds a coordinate of the bicone.
    type Cone: Element;

    /// The middle of the type's range, which signed differences are moved to.
    const MIDDLE: u16;

    /// The same value as a [`Self::Wide`].
    fn wide(self) -> Self::Wide;

    /// A wide value that lies in the sample's range.
    fn narrow(wide: Self::Wide) -> Self;

    /// The nearest `f32`.
    fn to_f32(self) -> f32;

    /// The nearest whole number to a coordinate of the bicone.
    fn cone(coordinate: f32) -> Self::Cone;
}

macro_rules! sample {
    ($type:ty, $wide:ty, $sum:ty, $square:ty, $cone:ty, $middle:literal, $round:expr) => {
        impl Sample for $type {
            type Wide = $wide;
            type Sum = $sum;
            type Square = $square;
            type Cone = $cone;
            const MIDDLE: u16 = $middle;

            #[inline(always)]
            fn wide(self) -> Self::Wide {
                self.into()
            }

            #[inline(always)]
            fn narrow(wide: Self::Wide) -> Self {
                wide as Self
            }

            #[inline(always)]
            fn to_f32(self) -> f32 {
                self as f32
            }

            #[inline(always)]
            fn cone(coordinate: f32) -> Self::Cone {
                $round(coordinate)
            }
        }
    };
}
sample!(u8, u32, u16, f32, i16, 128, nearest);
sample!(u16, u32, f32, f64, f32, 32768, f32::round_ties_even);
sample!(f32, f32, f32, f32, f32, 0, f32::round_ties_even);
sample!(f64, f64, f64, f64, f32, 0, f32::round_ties_even);
