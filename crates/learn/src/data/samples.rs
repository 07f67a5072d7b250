//! The matrix of samples.

use std::borrow::Cow;

use crate::{Error, Result};

/// Keeps sums of values within `f32`, and their squares far within `f64`.
const MAX_MAGNITUDE: f64 = 1e30;

/// A row-major matrix of finite values, one row a sample. It owns or borrows them.
#[derive(Clone, Debug, PartialEq)]
pub struct Samples<'a> {
    values: Cow<'a, [f64]>,
    columns: usize,
}

impl<'a> Samples<'a> {
    /// Wraps a `Vec<f64>` or a `&[f64]` without copying it.
    ///
    /// Fails unless the values fill whole rows and lie within ±1e30.
    pub fn new(values: impl Into<Cow<'a, [f64]>>, columns: usize) -> Result<Self> {
        let values = values.into();
        if columns == 0 {
            return Err(Error::Shape("samples need at least one column".into()));
        }
        if values.len() % columns != 0 {
            let count = values.len();
            return Err(Error::Shape(format!("{count} values do not fill rows of {columns}")));
        }
        let is_valid = |value: &f64| value.abs() <= MAX_MAGNITUDE;
        // A fold vectorises, where a search would not.
        let suspects =
            if values.iter().fold(true, |all, v| all & is_valid(v)) { &[] } else { &values[..] };
        match suspects.iter().position(|value| !is_valid(value)) {
            Some(at) => {
                Err(Error::Value { row: at / columns, column: at % columns, value: values[at] })
            }
            None => Ok(Self { values, columns }),
        }
    }

    /// Copies rows of equal length. There must be at least one.
    pub fn from_rows(rows: impl IntoIterator<Item = impl AsRef<[f64]>>) -> Result<Self> {
        let (mut values, mut columns) = (Vec::new(), None);
        for (index, row) in rows.into_iter().enumerate() {
            let (found, expected) =
                (row.as_ref().len(), *columns.get_or_insert(row.as_ref().len()));
            if found != expected {
                let row = index + 1;
                return Err(Error::Shape(format!("row {row} has {found} columns, not {expected}")));
            }
            values.extend_from_slice(row.as_ref());
        }
        Self::new(values, columns.ok_or_else(|| Error::Shape("there are no samples".into()))?)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One row. Panics if there is no such row.
    pub fn row(&self, index: usize) -> &[f64] {
        &self.values[index * self.columns..][..self.columns]
    }

    /// The rows in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.values.chunks_exact(self.columns)
    }

    /// All values, row after row.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Fails unless there are exactly this many columns.
    pub fn expect_columns(&self, expected: usize) -> Result<()> {
        match self.columns {
            found if found == expected => Ok(()),
            found => Err(Error::Shape(format!("expected {expected} columns, found {found}"))),
        }
    }
}
