//! Arrays and paths as the front door takes them. Arrays are borrowed.

use crate::options::Layout;
use crate::raised;
use chromarank::colour::{Image, Samples};
use chromarank::io::{self, ReadOptions, TableOptions};
use chromarank::{Data, Matrix, Picture};
use numpy::{
    Element, PyArray3, PyArrayMethods, PyReadonlyArray, PyReadonlyArray2, PyReadonlyArray3,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;

/// `as_slice` alone would also accept Fortran order, and so transpose the image.
fn slice<'a, T: Element, D: numpy::ndarray::Dimension>(
    array: &'a PyReadonlyArray<T, D>,
) -> PyResult<&'a [T]> {
    if array.is_c_contiguous() {
        Ok(array.as_slice()?)
    } else {
        Err(PyValueError::new_err("the array must be in C order"))
    }
}

/// Rows, columns and bands.
pub(crate) enum Pixels<'py> {
    U8(PyReadonlyArray3<'py, u8>),
    U16(PyReadonlyArray3<'py, u16>),
    F32(PyReadonlyArray3<'py, f32>),
    F64(PyReadonlyArray3<'py, f64>),
}

impl<'py> FromPyObject<'_, 'py> for Pixels<'py> {
    type Error = PyErr;

    // By hand, since the derived one builds an exception for each type that does not match.
    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(if let Ok(array) = object.cast::<PyArray3<u8>>() {
            Self::U8(array.try_readonly()?)
        } else if let Ok(array) = object.cast::<PyArray3<u16>>() {
            Self::U16(array.try_readonly()?)
        } else if let Ok(array) = object.cast::<PyArray3<f32>>() {
            Self::F32(array.try_readonly()?)
        } else {
            Self::F64(object.cast::<PyArray3<f64>>()?.try_readonly()?)
        })
    }
}

pub(crate) type Mask<'py> = Option<PyReadonlyArray2<'py, bool>>;

impl Pixels<'_> {
    pub(crate) fn image<'a>(&'a self, mask: &'a Mask) -> PyResult<Image<'a>> {
        let (shape, samples): (_, Samples) = match self {
            Self::U8(array) => (array.shape(), slice(array)?.into()),
            Self::U16(array) => (array.shape(), slice(array)?.into()),
            Self::F32(array) => (array.shape(), slice(array)?.into()),
            Self::F64(array) => (array.shape(), slice(array)?.into()),
        };
        masked(Image::new(shape[1], shape[0], shape[2], samples).map_err(invalid)?, mask)
    }
}

fn invalid(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn masked<'a>(image: Image<'a>, mask: &'a Mask) -> PyResult<Image<'a>> {
    let Some(mask) = mask else { return Ok(image) };
    if mask.shape() != [image.height(), image.width()] {
        return Err(invalid(format!(
            "the mask's shape {:?} is not the image's, {:?}",
            mask.shape(),
            [image.height(), image.width()]
        )));
    }
    image.masked(slice(mask)?).map_err(invalid)
}

/// An array or a file, and its mask of either kind.
#[derive(FromPyObject)]
struct Item<'py> {
    pixels: Option<Pixels<'py>>,
    path: Option<PathBuf>,
    mask: Mask<'py>,
    mask_path: Option<PathBuf>,
}

/// The package's `Samples`: a path to list, a table, or else images.
#[derive(FromPyObject)]
pub(crate) struct Inputs<'py> {
    path: Option<PathBuf>,
    mask_path: Option<PathBuf>,
    table: Option<PyReadonlyArray2<'py, f64>>,
    columns: Option<Vec<String>>,
    rows: Option<Vec<String>>,
    images: Vec<Item<'py>>,
    labels: Option<Vec<String>>,
    groups: Option<Vec<String>>,
    group_pattern: Option<String>,
    layout: Layout,
    bands: Vec<usize>,
    page: Option<usize>,
    range: Option<[f64; 2]>,
}

/// What the samples are for.
#[derive(Default)]
pub(crate) struct Purpose<'a> {
    pub(crate) needs_labels: bool,
    pub(crate) allow_missing: bool,
    /// The columns or bands of the model that they will be given to.
    pub(crate) columns: Option<&'a [String]>,
    pub(crate) bands: &'a [usize],
}

impl Inputs<'_> {
    pub(crate) fn data(&self, py: Python, purpose: &Purpose) -> PyResult<Data<'_>> {
        let bands = if self.bands.is_empty() { purpose.bands } else { &self.bands };
        let read = Arc::new(ReadOptions {
            bands: bands.to_vec(),
            page: self.page,
            ..ReadOptions::default()
        });
        let mut data = match (&self.path, &self.table) {
            (Some(path), _) => Data::listed(self.listed(py, path, purpose)?, &read),
            (None, Some(table)) => self.matrix(table, purpose.columns)?.into(),
            (None, None) => self
                .images
                .iter()
                .enumerate()
                .map(|(i, item)| item.picture(i, &read))
                .collect::<PyResult<Vec<_>>>()?
                .into(),
        };
        data.labels = self.labels.clone().or(data.labels);
        data.groups = self.groups.clone().or(data.groups);
        Ok(data.with_range(crate::options::range(self.range)?))
    }

    fn listed(&self, py: Python, path: &PathBuf, purpose: &Purpose) -> PyResult<io::Data> {
        let columns = purpose.columns.map(<[_]>::to_vec);
        let options =
            TableOptions { allow_missing: purpose.allow_missing, columns, ..self.layout.options() };
        let (labelled, pattern, masks) =
            (purpose.needs_labels && self.labels.is_none(), &self.group_pattern, &self.mask_path);
        crate::job::Job::all_cores().run(py, || {
            let mut listed = if labelled {
                io::Data::labelled(path, &options)
            } else {
                io::Data::inputs(&[path], &options)
            }?;
            pattern.iter().try_for_each(|pattern| listed.set_groups(pattern))?;
            masks.iter().try_for_each(|masks| listed.set_masks(masks))?;
            Ok::<_, io::Error>(listed)
        })
    }

    fn matrix<'a>(
        &self,
        table: &'a PyReadonlyArray2<f64>,
        expected: Option<&[String]>,
    ) -> PyResult<Matrix<'a>> {
        let numbers = |count: usize| (1..=count).map(|i| i.to_string()).collect::<Vec<_>>();
        let (rows, width) = (table.shape()[0], table.shape()[1]);
        let columns = match (&self.columns, expected) {
            (Some(named), _) => named.clone(),
            (None, Some(expected)) if expected.len() == width => expected.to_vec(),
            (None, Some(expected)) => {
                return Err(invalid(format!(
                    "the model needs {} columns, not {width}",
                    expected.len()
                )));
            }
            (None, None) => numbers(width),
        };
        Ok(Matrix {
            columns,
            rows: self.rows.clone().unwrap_or_else(|| numbers(rows)),
            values: slice(table)?.into(),
        })
    }
}

impl Item<'_> {
    fn picture(&self, index: usize, read: &Arc<ReadOptions>) -> PyResult<Picture<'_>> {
        let Some(path) = &self.path else {
            let pixels = self.pixels.as_ref().ok_or(invalid("an image is an array or a path"))?;
            return Ok(Picture::new(format!("image {index}"), pixels.image(&self.mask)?)
                .picked_as(&read.bands));
        };
        let file = Picture::file(path, self.mask_path.clone(), read.clone());
        if self.mask.is_none() {
            return Ok(file);
        }
        Ok(Picture::new(
            file.name(),
            masked(
                file.load().map(|image| image.crop(image.bounds())).map_err(raised)?,
                &self.mask,
            )?,
        )
        .picked_as(&read.bands))
    }
}

#[pyfunction]
pub(crate) fn is_identifier(column: &str) -> bool {
    io::is_identifier(column)
}

#[pyfunction]
pub(crate) fn is_remark(column: &str, has_paths: bool, has_numbers: bool) -> bool {
    io::is_remark(column, has_paths, || has_numbers)
}

#[pyfunction]
pub(crate) fn is_subject(column: &str) -> bool {
    io::is_subject(column)
}
