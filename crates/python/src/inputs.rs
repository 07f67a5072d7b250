//! Arrays and paths as the front door takes them. Arrays are borrowed.

use crate::errors::invalid;
use crate::frame;
use crate::job::Job;
use crate::keywords::Keywords;
use chromarank::colour::{Image, Samples};
use chromarank::{Content, Data, Matrix, Picture, Reader};
use numpy::{
    Element, PyArray3, PyArrayMethods, PyReadonlyArray, PyReadonlyArray2, PyReadonlyArray3,
    PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use std::path::{Path, PathBuf};

/// `as_slice` alone would also accept Fortran order, and so transpose the image.
fn slice<'a, T: Element, D: numpy::ndarray::Dimension>(
    array: &'a PyReadonlyArray<T, D>,
) -> PyResult<&'a [T]> {
    if array.is_c_contiguous() {
        Ok(array.as_slice()?)
    } else {
        Err(invalid("the array must be in C order"))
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

/// An array or a file, and its mask and its label mask of either kind.
#[derive(FromPyObject)]
struct Item<'py> {
    pixels: Option<Pixels<'py>>,
    path: Option<PathBuf>,
    mask: Mask<'py>,
    mask_path: Option<PathBuf>,
    labels: Option<Pixels<'py>>,
    labelled: Mask<'py>,
    label_path: Option<PathBuf>,
}

/// The package's `Samples`: a path to list, labelled sources, an array, a data frame, or else images.
#[derive(FromPyObject)]
pub(crate) struct Inputs<'py> {
    path: Option<PathBuf>,
    sources: Vec<PathBuf>,
    mask_path: Option<PathBuf>,
    label_path: Option<PathBuf>,
    table: Option<PyReadonlyArray2<'py, f64>>,
    frame: Option<Bound<'py, PyAny>>,
    rows: Option<Vec<String>>,
    images: Vec<Item<'py>>,
    labels: Option<Vec<String>>,
    groups: Option<Vec<String>>,
    group_pattern: Option<String>,
    pub(crate) keywords: Keywords,
}

impl Inputs<'_> {
    pub(crate) fn reader(&self) -> PyResult<Reader> {
        let groups = self.group_pattern.as_deref().map(str::parse).transpose().map_err(invalid)?;
        Ok(Reader { mask: self.mask_path.clone(), groups, ..self.keywords.options()? })
    }

    /// One of the paths that it lists: a sheet, if any is.
    pub(crate) fn listed_path(&self) -> Option<&Path> {
        self.path.iter().chain(&self.sources).map(PathBuf::as_path).min_by_key(|path| path.is_dir())
    }

    /// Test parts, with any masks of their faults. `good` is the class of the training parts.
    pub(crate) fn parts(&self, py: Python, good: &str) -> PyResult<Data<'_>> {
        let (reader, masks) = (self.reader()?, self.label_path.as_deref());
        match self.listed_path().filter(|_| self.labels.is_none() && self.sources.len() < 2) {
            Some(path) => Job::all_cores().run(py, || reader.test_parts(path, masks, good)),
            None => self.data(py, true, |reader| reader),
        }
    }

    /// Images to describe.
    pub(crate) fn pictures(&self, py: Python) -> PyResult<Data<'_>> {
        self.data(py, false, |reader| reader)
    }

    /// `adapt` is called only if a path or a frame has to be read.
    pub(crate) fn data(
        &self,
        py: Python,
        needs_labels: bool,
        adapt: impl FnOnce(Reader) -> Reader,
    ) -> PyResult<Data<'_>> {
        let reader = self.reader()?;
        let mut data = if let Some(path) = &self.path {
            let (reader, labelled) = (adapt(reader), needs_labels && self.labels.is_none());
            let read = || if labelled { reader.sources(&[path]) } else { reader.inputs(&[path]) };
            Job::all_cores().run(py, read)?
        } else if !self.sources.is_empty() {
            let (reader, sources, masks) = (adapt(reader), &self.sources, &self.label_path);
            Job::all_cores().run(py, || match masks {
                Some(masks) => reader.annotated(sources, Some(masks)),
                None => reader.sources(sources),
            })?
        } else if let Some(frame) = &self.frame {
            let mut data =
                frame::read(frame, self.labels.as_deref(), self.groups.as_deref(), &adapt(reader))?;
            if let Content::Table(table) = &mut data.content
                && table.rows.is_empty()
            {
                table.rows = self.row_names(table.values.len() / table.width());
            }
            data
        } else if let Some(table) = &self.table {
            let rows = self.row_names(table.shape()[0]);
            Matrix { columns: None, rows, values: slice(table)?.into() }.into()
        } else {
            let pictures = self.images.iter().enumerate().map(|(i, item)| item.picture(i, &reader));
            pictures.collect::<PyResult<Vec<_>>>()?.into()
        };
        if self.labels.is_some() {
            (data.labels, data.provenance.label) = (self.labels.clone(), None);
        }
        if self.groups.is_some() {
            (data.groups, data.provenance.groups) = (self.groups.clone(), Vec::new());
            data.provenance.groups_are_guessed = false;
        }
        Ok(data)
    }

    fn row_names(&self, count: usize) -> Vec<String> {
        self.rows.clone().unwrap_or_else(|| (1..=count).map(|row| row.to_string()).collect())
    }
}

impl Item<'_> {
    fn picture(&self, index: usize, reader: &Reader) -> PyResult<Picture<'_>> {
        let picture = match (&self.path, &self.pixels) {
            (Some(path), _) => reader.picture(path, self.mask_path.clone()),
            (_, Some(pixels)) => Picture::new(format!("image {index}"), pixels.image(&None)?)
                .with_bands(&reader.images.bands)
                .with_range(reader.range),
            _ => return Err(invalid("an image is an array or a path")),
        };
        let picture = match (&self.labels, &self.label_path) {
            (Some(labels), _) => picture.with_label_mask(labels.image(&self.labelled)?),
            (_, Some(path)) => picture.with_label_file(path),
            _ => picture,
        };
        Ok(match &self.mask {
            Some(mask) => picture.with_mask(slice(mask)?, mask.shape()[1], mask.shape()[0]),
            None => picture,
        })
    }
}
