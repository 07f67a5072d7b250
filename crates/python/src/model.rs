//! Evaluating, training and using models.

use crate::inputs::{Inputs, Purpose};
use crate::job::Job;
use crate::options::{Learning, one_of};
use crate::raised;
use chromarank::eval::{Protocol, ProtocolKind};
use chromarank::{Error, Input, MapOptions, Plan};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::path::PathBuf;

#[derive(FromPyObject)]
pub(crate) struct Comparison<'py> {
    descriptors: Vec<String>,
    classifiers: Vec<String>,
    protocol: String,
    folds: Option<usize>,
    repeats: Option<usize>,
    test: Option<Inputs<'py>>,
}

/// The report, as JSON.
#[pyfunction]
pub(crate) fn evaluate(
    py: Python,
    job: &Job,
    samples: Inputs,
    learning: Learning,
    comparison: Comparison,
) -> PyResult<String> {
    let options = learning.options()?;
    let purpose =
        Purpose { needs_labels: true, allow_missing: options.impute, ..Purpose::default() };
    let mut data = samples.data(py, &purpose)?;
    let mut protocol = one_of::<ProtocolKind>("protocol", &comparison.protocol)?
        .with(comparison.folds, comparison.repeats)
        .map_err(raised)?;
    if let Some(test) = &comparison.test {
        protocol = Protocol::Fixed { training_rows: data.count() };
        let test = test.data(py, &Purpose { columns: data.columns(), ..purpose })?;
        data = data.followed_by(test).map_err(raised)?;
    }
    let plan = Plan {
        options,
        descriptors: comparison
            .descriptors
            .iter()
            .map(|name| name.parse().map_err(raised))
            .collect::<PyResult<_>>()?,
        classifiers: comparison
            .classifiers
            .iter()
            .map(|name| one_of("classifier", name))
            .collect::<PyResult<_>>()?,
        protocol,
    };
    let report = job.run(py, || chromarank::evaluate(&data, &plan, job))?;
    Ok(serde_json::to_string(&report).expect("keys are text"))
}

#[pyfunction]
pub(crate) fn train(py: Python, job: &Job, samples: Inputs, learning: Learning) -> PyResult<Model> {
    let options = learning.options()?;
    let data = samples.data(
        py,
        &Purpose { needs_labels: true, allow_missing: options.impute, ..Purpose::default() },
    )?;
    job.run(py, || chromarank::train(&data, &options, job)).map(Model)
}

#[pyclass(frozen, module = "chromarank._native")]
pub(crate) struct Model(chromarank::Model);

type Floats<'py> = Bound<'py, PyArray1<f64>>;

/// Names, classes, probabilities, novelties and unknown flags.
type Answers<'py> = (
    Vec<String>,
    Bound<'py, PyArray1<usize>>,
    Bound<'py, PyArray2<f64>>,
    Floats<'py>,
    Bound<'py, PyArray1<bool>>,
);

/// Labels and confidences.
type Layers<'py> = (Bound<'py, PyArray2<u16>>, Option<Bound<'py, PyArray2<f32>>>);

impl Model {
    fn purpose(&self) -> Purpose<'_> {
        Purpose {
            needs_labels: false,
            allow_missing: self.0.imputes(),
            columns: self.0.columns(),
            bands: self.0.picked_bands(),
        }
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python, bytes: &[u8]) -> PyResult<Self> {
        Job::all_cores().run(py, || chromarank::Model::from_bytes(bytes)).map(Self)
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        Job::all_cores().run(py, || chromarank::Model::load(path)).map(Self)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        Job::all_cores().run(py, || self.0.save(path))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        Ok((PyBytes::new(py, &Job::all_cores().run(py, || Ok::<_, Error>(self.0.to_bytes()))?),))
    }

    fn classes(&self) -> Vec<String> {
        self.0.classes().to_vec()
    }

    /// The side of a map's windows and its usual stride; `None` for a model of a table.
    fn windows(&self) -> Option<(usize, usize)> {
        self.0.window().zip(self.0.default_stride().ok())
    }

    /// A number for the depth of its images, as from `survey`, and the bands that it picks.
    fn pixels(&self) -> Option<(usize, Vec<usize>)> {
        let Input::Images { format, picked_bands, .. } = self.0.input() else { return None };
        Some((format.depth as usize, picked_bands.clone()))
    }

    fn columns(&self) -> Option<Vec<String>> {
        self.0.columns().map(<[_]>::to_vec)
    }

    fn importance(&self, py: Python) -> PyResult<Option<Vec<f64>>> {
        Job::all_cores().run(py, || Ok::<_, Error>(self.0.importance()))
    }

    /// As JSON.
    fn overview(&self, py: Python) -> PyResult<String> {
        Job::all_cores().run(py, || {
            Ok::<_, Error>(serde_json::to_string(&self.0.overview()).expect("keys are text"))
        })
    }

    fn predict<'py>(&self, py: Python<'py>, job: &Job, samples: Inputs) -> PyResult<Answers<'py>> {
        let data = samples.data(py, &self.purpose())?;
        let answers = job.run(py, || self.0.predict(&data, job))?;
        let probabilities = PyArray1::from_iter(
            py,
            answers.iter().flat_map(|answer| answer.probabilities.iter().copied()),
        );
        Ok((
            (0..data.count()).map(|sample| data.name(sample).into()).collect(),
            PyArray1::from_iter(py, answers.iter().map(|answer| answer.class)),
            probabilities.reshape([answers.len(), self.0.classes().len()])?,
            PyArray1::from_iter(py, answers.iter().map(|answer| answer.novelty)),
            PyArray1::from_iter(py, answers.iter().map(|answer| answer.unknown())),
        ))
    }

    fn map<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        samples: Inputs,
        stride: Option<usize>,
        novelty_limit: f64,
        confidence: bool,
    ) -> PyResult<Layers<'py>> {
        let data = samples.data(py, &self.purpose())?;
        let [picture] = data.pictures() else {
            return Err(raised(Error::Invalid("a map is of one image".into())));
        };
        let (mut labels, mut confidences) = (Vec::new(), Vec::new());
        let bounds = job.run(py, || {
            let map = self.0.map(picture, MapOptions { stride, novelty_limit }, job)?;
            for band in map.bounds().tiles(map.bounds().width, 64) {
                let cells = map.pixels(band)?;
                labels.extend(cells.iter().map(|cell| cell.label));
                confidences.extend(cells.iter().filter(|_| confidence).map(|cell| cell.confidence));
            }
            Ok::<_, Error>(map.bounds())
        })?;
        let shape = [bounds.height, bounds.width];
        let confidences = confidence.then(|| PyArray1::from_vec(py, confidences).reshape(shape));
        Ok((PyArray1::from_vec(py, labels).reshape(shape)?, confidences.transpose()?))
    }
}
