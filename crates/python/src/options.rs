//! Keywords, from the attributes of the package's own records.

use chromarank::colour::Range;
use chromarank::io::TableOptions;
use chromarank::texture::Settings;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::str::FromStr;
use strum::VariantNames;

/// An enum by its name.
pub(crate) fn one_of<T: FromStr + VariantNames>(what: &str, name: &str) -> PyResult<T> {
    let refusal = |_| {
        PyValueError::new_err(format!(
            "{what} must be one of {}, not {name:?}",
            T::VARIANTS.join(", ")
        ))
    };
    name.parse().map_err(refusal)
}

pub(crate) fn range(ends: Option<[f64; 2]>) -> PyResult<Option<Range>> {
    ends.map(Range::try_from).transpose().map_err(PyValueError::new_err)
}

#[derive(FromPyObject)]
pub(crate) struct Texture {
    descriptor: String,
    radii: Vec<f64>,
    points: Vec<usize>,
    invariance: String,
    threshold: f64,
    range: Option<[f64; 2]>,
}

impl Texture {
    pub(crate) fn settings(&self) -> PyResult<Settings> {
        Ok(Settings {
            descriptor: self.descriptor.parse().map_err(crate::raised)?,
            radii: self.radii.clone(),
            points: self.points.clone(),
            invariance: one_of("invariance", &self.invariance)?,
            threshold: self.threshold,
            range: range(self.range)?,
        })
    }
}

#[derive(FromPyObject)]
pub(crate) struct Layout {
    label_column: Option<String>,
    group_column: Option<String>,
    id_column: Option<String>,
    ignore_columns: Vec<String>,
    label_sheet: Option<PathBuf>,
    samples_in_columns: bool,
    sheet: Option<String>,
}

impl Layout {
    pub(crate) fn options(&self) -> TableOptions {
        TableOptions {
            label_column: self.label_column.clone(),
            group_column: self.group_column.clone(),
            id_column: self.id_column.clone(),
            ignore_columns: self.ignore_columns.clone(),
            label_sheet: self.label_sheet.clone(),
            samples_in_columns: self.samples_in_columns,
            sheet: self.sheet.clone(),
            ..TableOptions::default()
        }
    }
}

#[derive(FromPyObject)]
pub(crate) struct Learning {
    texture: Texture,
    classifier: String,
    kernel: Option<String>,
    scale: Option<String>,
    lighting: String,
    window: Option<usize>,
    impute: bool,
    seed: u64,
}

impl Learning {
    pub(crate) fn options(&self) -> PyResult<chromarank::Options> {
        Ok(chromarank::Options {
            texture: self.texture.settings()?,
            classifier: one_of("classifier", &self.classifier)?,
            kernel: self.kernel.as_deref().map(|name| one_of("kernel", name)).transpose()?,
            scale: self.scale.as_deref().map(|name| one_of("scale", name)).transpose()?,
            lighting: one_of("lighting", &self.lighting)?,
            window: self.window,
            impute: self.impute,
            seed: self.seed,
        })
    }
}
