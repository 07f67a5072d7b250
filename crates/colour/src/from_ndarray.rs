//! Conversions from the views of the `ndarray` crate.

use crate::{Image, Samples, ShapeError};
use ndarray::{ArrayView2, ArrayView3, Axis};

/// From rows, columns and bands, of which there must be at least one. No band is read as alpha.
///
/// A view in standard (C) order is borrowed, and any other is copied.
impl<'a, T: Copy> TryFrom<ArrayView3<'a, T>> for Image<'a>
where
    Samples<'a>: From<&'a [T]> + From<Vec<T>>,
{
    type Error = ShapeError;

    fn try_from(view: ArrayView3<'a, T>) -> Result<Self, ShapeError> {
        let (height, width, bands) = view.dim();
        match view.to_slice() {
            Some(samples) => Self::new(width, height, bands, samples),
            None => Self::new(width, height, bands, view.iter().copied().collect::<Vec<_>>()),
        }
    }
}

/// A grey image from rows and columns, borrowed if the view is in standard (C) order.
impl<'a, T: Copy> From<ArrayView2<'a, T>> for Image<'a>
where
    Samples<'a>: From<&'a [T]> + From<Vec<T>>,
{
    fn from(view: ArrayView2<'a, T>) -> Self {
        view.insert_axis(Axis(2)).try_into().expect("it has one band")
    }
}
