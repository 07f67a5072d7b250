//! A model as plain data, ready for any file format.

use std::collections::BTreeMap;

use nalgebra::DMatrix;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::maths::Real;
use crate::{Error, Result};

/// The elements of an [`Array`], in row-major order.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Single precision.
    F32(Vec<f32>),
    /// Double precision.
    F64(Vec<f64>),
}

/// A type that [`Values`] can hold.
pub trait Element: Real {
    /// Tags values with their type.
    fn wrap(values: Vec<Self>) -> Values;

    /// The values, if they are of this type.
    fn unwrap(values: Values) -> Option<Vec<Self>>;
}

macro_rules! element {
    ($real:ty, $variant:ident) => {
        impl Element for $real {
            fn wrap(values: Vec<Self>) -> Values {
                Values::$variant(values)
            }

            fn unwrap(values: Values) -> Option<Vec<Self>> {
                if let Values::$variant(values) = values { Some(values) } else { None }
            }
        }
    };
}

element!(f32, F32);
element!(f64, F64);

/// A vector or matrix of a stored model.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// The elements.
    pub values: Values,
}

/// A fitted classifier as a JSON header and named arrays.
///
/// Every reading method checks what it reads, and fails with [`Error::Damaged`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stored {
    /// Settings and scalars. The key `classifier` names the kind of model.
    pub header: Map<String, Value>,
    /// The bulk of the model.
    pub arrays: BTreeMap<String, Array>,
}

impl Stored {
    /// An empty model of the given kind.
    pub fn new(classifier: &str) -> Self {
        let mut stored = Self::default();
        stored.set("classifier", classifier);
        stored
    }

    /// The kind of model, such as `conic` or `nearest`.
    pub fn classifier(&self) -> Result<String> {
        self.get("classifier")
    }

    /// Fails unless the model is of one of these kinds, of which a message names the first.
    pub fn expect_classifier(&self, names: &[&'static str]) -> Result<()> {
        match self.classifier()? {
            found if names.contains(&found.as_str()) => Ok(()),
            found => Err(Error::OtherClassifier { found, expected: names[0] }),
        }
    }

    /// Sets a header entry. A value that JSON cannot hold becomes null.
    pub fn set(&mut self, key: &str, value: impl Serialize) {
        self.header.insert(key.into(), serde_json::to_value(value).unwrap_or_default());
    }

    /// Reads a header entry.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        let value = self.header.get(key).ok_or_else(|| damaged(key, "is missing"))?;
        T::deserialize(value).map_err(|error| damaged(key, &format!("is wrong: {error}")))
    }

    /// Adds an array.
    pub fn put<T: Element>(&mut self, name: &str, shape: &[usize], values: &[T]) {
        let array = Array { shape: shape.to_vec(), values: T::wrap(values.to_vec()) };
        self.arrays.insert(name.into(), array);
    }

    /// Removes an array that must have this shape and only finite values.
    pub fn take<T: Element>(&mut self, name: &str, shape: &[usize]) -> Result<Vec<T>> {
        let array = self.arrays.remove(name).ok_or_else(|| damaged(name, "is missing"))?;
        let values = T::unwrap(array.values).ok_or_else(|| damaged(name, "has the wrong type"))?;
        let length = shape.iter().try_fold(1_usize, |length, &axis| length.checked_mul(axis));
        if array.shape != shape || length != Some(values.len()) {
            return Err(damaged(name, &format!("does not have the shape {shape:?}")));
        }
        // A fold vectorises, where `all` would not.
        if !values.iter().fold(true, |finite, &value| finite & value.into().is_finite()) {
            return Err(damaged(name, "holds a value that is not finite"));
        }
        Ok(values)
    }

    /// Adds a matrix. Its columns become the array's rows.
    pub fn put_matrix<T: Element>(&mut self, name: &str, matrix: &DMatrix<T>) {
        self.put(name, &[matrix.ncols(), matrix.nrows()], matrix.as_slice());
    }

    /// Removes a matrix of this size that [`put_matrix`](Self::put_matrix) added.
    pub fn take_matrix<T: Element>(
        &mut self,
        name: &str,
        rows: usize,
        columns: usize,
    ) -> Result<DMatrix<T>> {
        Ok(DMatrix::from_vec(rows, columns, self.take(name, &[columns, rows])?))
    }

    /// Fails with `fault` unless the condition holds.
    pub fn ensure(condition: bool, fault: &str) -> Result<()> {
        if condition { Ok(()) } else { Err(Error::Damaged(fault.into())) }
    }
}

fn damaged(name: &str, fault: &str) -> Error {
    Error::Damaged(format!("{name:?} {fault}"))
}
