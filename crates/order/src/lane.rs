//! Vectors of each element type.

use chromarank_colour::Element;
use fearless_simd::prelude::*;
use std::ops::Sub;

/// Whether `u ⪰ v` and whether `v ⪰ u`, for a vector of `T`.
pub(crate) type Verdicts<T, S> = [<<T as Lane>::Vector<S> as SimdBase<S>>::Mask; 2];

/// An element that rows can be compared in.
pub trait Lane: Element {
    /// The widest vector of it.
    type Vector<S: Simd>: SimdBase<S, Element = Self>;

    /// [`Element::minus`] in every lane.
    fn minus_lanes<S: Simd>(u: Self::Vector<S>, v: Self::Vector<S>) -> Self::Vector<S>;

    /// Runs `test` at as many offsets as fill one vector of bytes, and narrows its verdicts to those.
    fn narrowed<S: Simd>(at: usize, test: impl Fn(usize) -> Verdicts<Self, S>) -> [S::mask8s; 2];
}

/// A test of twice as many elements, in lanes half as wide.
#[inline(always)]
fn halved<S: Simd, M: MaskNarrow<S>>(
    len: usize,
    test: impl Fn(usize) -> [M; 2],
) -> impl Fn(usize) -> [M::Narrowed; 2] {
    #[inline(always)]
    move |at| {
        let (low, high) = (test(at), test(at + len));
        [low[0].narrow(high[0]), low[1].narrow(high[1])]
    }
}

macro_rules! lane {
    ($type:ty, $vector:ident, $minus:ident, |$at:ident, $test:ident| $narrowed:expr) => {
        impl Lane for $type {
            type Vector<S: Simd> = S::$vector;

            #[inline(always)]
            fn minus_lanes<S: Simd>(u: S::$vector, v: S::$vector) -> S::$vector {
                u.$minus(v)
            }

            #[inline(always)]
            fn narrowed<S: Simd>(
                $at: usize,
                $test: impl Fn(usize) -> Verdicts<Self, S>,
            ) -> [S::mask8s; 2] {
                $narrowed
            }
        }
    };
    ($type:ty, $vector:ident, $minus:ident, $narrower:ty) => {
        lane!($type, $vector, $minus, |at, test| {
            <$narrower>::narrowed::<S>(at, halved::<S, _>(S::$vector::LEN, test))
        });
    };
}
lane!(u8, u8s, saturating_sub, |at, test| test(at));
lane!(u16, u16s, saturating_sub, u8);
lane!(i16, i16s, saturating_sub, u8);
lane!(f32, f32s, sub, u16);
lane!(f64, f64s, sub, f32);
