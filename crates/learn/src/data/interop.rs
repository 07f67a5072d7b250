//! [`Samples`] from the matrices of other crates. Their rows are the samples.

use nalgebra::{Dim, Matrix, RawStorage, Scalar};

use crate::{Error, Result, Samples};

/// Copies the values, since nalgebra keeps them column after column.
impl<T, R, C, S> TryFrom<&Matrix<T, R, C, S>> for Samples<'_>
where
    T: Scalar + Copy + Into<f64>,
    R: Dim,
    C: Dim,
    S: RawStorage<T, R, C>,
{
    type Error = Error;

    fn try_from(matrix: &Matrix<T, R, C, S>) -> Result<Self> {
        let (rows, columns) = matrix.shape();
        let mut values = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            values.extend((0..columns).map(|column| matrix[(row, column)].into()));
        }
        Self::new(values, columns)
    }
}

#[cfg(feature = "ndarray")]
mod arrays {
    use ndarray::{Array2, ArrayView2};

    use crate::{Error, Result, Samples};

    /// Borrows the values if they are in standard layout, and copies them otherwise.
    impl<'a> TryFrom<ArrayView2<'a, f64>> for Samples<'a> {
        type Error = Error;

        fn try_from(view: ArrayView2<'a, f64>) -> Result<Self> {
            match view.to_slice() {
                Some(values) => Self::new(values, view.ncols()),
                None => Self::new(Vec::from_iter(view.iter().copied()), view.ncols()),
            }
        }
    }

    /// Copies the values into double precision.
    impl TryFrom<ArrayView2<'_, f32>> for Samples<'_> {
        type Error = Error;

        fn try_from(view: ArrayView2<f32>) -> Result<Self> {
            Self::new(Vec::from_iter(view.iter().copied().map(f64::from)), view.ncols())
        }
    }

    /// Converts the array's view.
    impl<'a, T> TryFrom<&'a Array2<T>> for Samples<'a>
    where
        Self: TryFrom<ArrayView2<'a, T>, Error = Error>,
    {
        type Error = Error;

        fn try_from(array: &'a Array2<T>) -> Result<Self> {
            array.view().try_into()
        }
    }
}
