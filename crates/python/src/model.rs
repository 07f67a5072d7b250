//! Evaluating, training and using models.

use crate::errors::{invalid, raised};
use crate::extractor::DEPTHS;
use crate::inputs::Inputs;
use crate::job::Job;
use crate::keywords::{Keywords, fields};
use chromarank::eval::ProtocolKind;
use chromarank::texture::Descriptor;
use chromarank::{
    ClassifierKind, Data, Error, Example, Fault, MapOptions, Options, OutputKind, Plan, Prediction,
    Reader, Wanted,
};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Default, Serialize, Deserialize)]
struct Comparison {
    descriptors: Vec<Descriptor>,
    classifiers: Vec<ClassifierKind>,
    protocol: ProtocolKind,
    folds: Option<usize>,
    repeats: Option<usize>,
}

/// Samples to learn from, and the options among their keywords. A test set has `training` data.
fn labelled<'a>(
    py: Python,
    samples: &'a Inputs,
    training: Option<&Data>,
) -> PyResult<(Data<'a>, Options)> {
    samples.keywords.expect_among(&[fields::<Options>, fields::<Reader>])?;
    let options: Options = samples.keywords.options()?;
    let adapt = |mut reader: Reader| {
        reader.table.allow_missing = options.impute;
        training.into_iter().fold(reader, |it, data| it.for_testing(data, samples.listed_path()))
    };
    Ok((samples.data(py, true, adapt)?, options))
}

/// The package's `HeldOut`.
#[derive(IntoPyObject)]
pub(crate) struct HeldOut {
    name: String,
    label: String,
    predicted: String,
    confidence: f64,
    unknown: bool,
    novelty: f64,
    wrong: usize,
    tested: usize,
    window: Option<(usize, usize, usize, usize)>,
}

impl From<chromarank::HeldOut> for HeldOut {
    fn from(answer: chromarank::HeldOut) -> Self {
        let chromarank::HeldOut { example, predicted, confidence, unknown, novelty, wrong, tested } =
            answer;
        let Example { name, label, window, .. } = example;
        let window = window.map(|rect| (rect.x, rect.y, rect.width, rect.height));
        Self { name, label, predicted, confidence, unknown, novelty, wrong, tested, window }
    }
}

/// The report as JSON, and its predictions unless it is of maps or parts.
#[pyfunction]
pub(crate) fn evaluate(
    py: Python,
    job: &Job,
    samples: Inputs,
    test: Option<Inputs>,
    comparison: Keywords,
) -> PyResult<(String, Option<Vec<HeldOut>>)> {
    let Comparison { descriptors, classifiers, protocol, folds, repeats } = comparison.options()?;
    let mut protocol = protocol.with(folds, repeats).map_err(raised)?;
    let (mut data, options) = labelled(py, &samples, None)?;
    let is_plain = descriptors.iter().all(|&it| it == Descriptor::Default)
        && classifiers.iter().all(|&it| it == ClassifierKind::default());
    if let Some((test, good)) = test.as_ref().zip(options.good_class(&data)).filter(|_| is_plain) {
        let parts = test.parts(py, good)?;
        let report = job.run(py, || chromarank::evaluate_parts(&data, &parts, &options, job))?;
        return Ok((serde_json::to_string(&report).map_err(invalid)?, None));
    }
    if let Some(test) = &test {
        let (test, _) = labelled(py, test, Some(&data))?;
        (data, protocol) = data.with_test_set(test).map_err(raised)?;
    }
    let plan = Plan { options, descriptors, classifiers, protocol };
    if data.is_annotated() {
        let report = job.run(py, || chromarank::evaluate_maps(&data, &plan, job))?;
        return Ok((serde_json::to_string(&report).map_err(invalid)?, None));
    }
    let report = job.run(py, || chromarank::evaluate(&data, &plan, job))?;
    let figures = serde_json::to_string(&report).map_err(invalid)?;
    Ok((figures, Some(report.predictions.into_iter().map(HeldOut::from).collect())))
}

#[pyfunction]
pub(crate) fn train(py: Python, job: &Job, samples: Inputs) -> PyResult<Model> {
    let (data, options) = labelled(py, &samples, None)?;
    job.run(py, || chromarank::train(&data, &options, job)).map(Model)
}

#[pyclass(frozen, module = "chromarank._native")]
pub(crate) struct Model(chromarank::Model);

type Floats<'py> = Bound<'py, PyArray1<f64>>;

/// Names, classes, probabilities, novelties, unknown flags and the worst places of parts.
type Answers<'py> = (
    Vec<String>,
    Bound<'py, PyArray1<usize>>,
    Bound<'py, PyArray2<f64>>,
    Floats<'py>,
    Bound<'py, PyArray1<bool>>,
    Vec<[usize; 2]>,
);

/// Labels, and the other layers that were wanted.
type Layers<'py> = (Bound<'py, PyArray2<u16>>, Vec<Bound<'py, PyArray2<f32>>>);

impl Model {
    fn data<'a>(&self, py: Python, samples: &'a Inputs) -> PyResult<Data<'a>> {
        samples.keywords.expect_among(&[fields::<Reader>])?;
        samples.data(py, false, |reader| self.0.reader(reader))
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

    fn save(&self, py: Python, path: PathBuf, overwrite: bool) -> PyResult<()> {
        let output = || OutputKind::Model.create(&path, None::<PathBuf>, overwrite);
        Job::all_cores().run(py, || self.0.write(output()?))
    }

    /// As JSON.
    fn account(&self) -> PyResult<String> {
        serde_json::to_string(&self.0.account()).map_err(invalid)
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>,)> {
        Ok((PyBytes::new(py, &Job::all_cores().run(py, || Ok::<_, Error>(self.0.to_bytes()))?),))
    }

    fn classes(&self) -> Vec<String> {
        self.0.classes().to_vec()
    }

    fn legend(&self) -> Vec<(String, u16, (u8, u8, u8))> {
        self.0
            .legend()
            .into_iter()
            .map(|class| (class.name, class.value, class.colour.into()))
            .collect()
    }

    /// A number for the depth of its images; `None` for a model of a table.
    fn depth(&self) -> Option<usize> {
        self.0.input().format().map(|format| format.depth as usize)
    }

    /// The stride and the margin for mapping chunks of that depth, and whether they need no range.
    fn chunking(&self, stride: Option<usize>, depth: usize) -> PyResult<(usize, usize, bool)> {
        let (stride, margin) = self.0.stride_and_margin(stride).map_err(raised)?;
        let depth = DEPTHS[depth % DEPTHS.len()];
        let is_clear = self.0.input().format().is_some_and(|format| format.is_clear(depth));
        Ok((stride, margin, is_clear))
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
        let data = self.data(py, &samples)?;
        let (answers, places): (Vec<Prediction>, _) = job.run(py, || match self.0.inspects() {
            true => self
                .0
                .examine_each(&data, job)?
                .map(|it| it.map(|it| (Prediction::from(it), [it.x, it.y])))
                .collect(),
            false => self.0.predict(&data, job).map(|answers| (answers, Vec::new())),
        })?;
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
            places,
        ))
    }

    /// The x, y, width, height, pixels and score of each fault.
    fn faults(
        &self,
        py: Python,
        job: &Job,
        samples: Inputs,
        novelty_limit: f64,
    ) -> PyResult<Vec<([usize; 4], u64, f32)>> {
        let data = self.data(py, &samples)?;
        let ([picture], true) = (data.pictures(), self.0.inspects()) else {
            return Err(invalid("an inspection model lists faults, in one image at a time"));
        };
        let options = MapOptions { stride: None, novelty_limit };
        let areas = job.run(py, || self.0.map(picture, options, job)?.measure(Vec::new(), job))?;
        let row = |Fault { bounds, pixels, score, .. }| {
            ([bounds.x, bounds.y, bounds.width, bounds.height], pixels, score)
        };
        Ok(areas.faults.into_iter().map(row).collect())
    }

    fn map<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        samples: Inputs,
        stride: Option<usize>,
        novelty_limit: Option<f64>,
        wanted: (bool, bool),
    ) -> PyResult<Layers<'py>> {
        let data = self.data(py, &samples)?;
        let [picture] = data.pictures() else {
            return Err(invalid("a map is of one image"));
        };
        let novelty_limit = novelty_limit.unwrap_or(self.0.map_options().novelty_limit);
        let (bounds, planes) = job.run(py, || {
            let map = self.0.map(picture, MapOptions { stride, novelty_limit }, job)?;
            let wanted = Wanted { confidence: wanted.0, novelty: wanted.1 };
            Ok::<_, Error>((map.bounds(), map.planes(wanted, job)?))
        })?;
        let shape = [bounds.height, bounds.width];
        let layers = [planes.confidence, planes.novelty].into_iter().filter(|it| !it.is_empty());
        let layers = layers.map(|layer| PyArray1::from_vec(py, layer).reshape(shape));
        Ok((
            PyArray1::from_vec(py, planes.labels).reshape(shape)?,
            layers.collect::<PyResult<_>>()?,
        ))
    }
}
