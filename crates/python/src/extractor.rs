//! Features, counts and codes.

use crate::errors::{invalid, raised};
use crate::inputs::{Inputs, Mask, Pixels};
use crate::job::{self, Job};
use crate::keywords::Keywords;
use chromarank::colour::space::Moments;
use chromarank::colour::{Depth, Extremes, Image, Range, Rect};
use chromarank::texture::{self, CodeImage, Settings, TextureError, skimage};
use chromarank::{Description, Error, Format, Row, Survey};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use strum::VariantNames;

/// Counts or features, as a NumPy array.
#[derive(IntoPyObject)]
enum Numbers<'py> {
    Counts(Bound<'py, PyArray1<u64>>),
    Features(Bound<'py, PyArray1<f64>>),
}

/// A descriptor made ready for a number of bands.
#[pyclass(frozen, module = "chromarank._native")]
pub(crate) struct Extractor(texture::Extractor);

impl Extractor {
    /// Uses this extractor, or one with the image's own range if it lacks one. Fill is left out.
    fn with<T>(
        &self,
        image: Image,
        work: impl Fn(&texture::Extractor, &Image) -> Result<T, TextureError>,
    ) -> Result<T, TextureError> {
        let (settings, depth) = (self.0.settings(), image.depth());
        let is_unfit = settings.lacks_range(depth)
            || settings.range.is_some_and(|range| range != range.for_depth(depth));
        let own = is_unfit.then(|| texture::Extractor::for_image(settings, &image)).transpose()?;
        let extractor = own.as_ref().unwrap_or(&self.0);
        match extractor.settings().range {
            Some(range) => work(extractor, &image.without_fill(range).0),
            None => work(extractor, &image),
        }
    }
}

type Codes<'py> = (Bound<'py, PyArray2<u32>>, Option<Bound<'py, PyArray2<bool>>>);

#[pymethods]
impl Extractor {
    #[new]
    #[pyo3(signature = (texture, bands, fitted = None))]
    fn new(texture: Keywords, bands: usize, fitted: Option<Fitted>) -> PyResult<Self> {
        let mut settings: Settings = texture.options()?;
        settings.range = fitted.map(format).transpose()?.map(|it| it.range).or(settings.range);
        texture::Extractor::new(&settings, bands).map(Self).map_err(raised)
    }

    fn needs_range(&self, depth: usize) -> bool {
        self.0.settings().needs_range(DEPTHS[depth % DEPTHS.len()])
    }

    /// The lasting name of its descriptor.
    fn descriptor(&self) -> String {
        self.0.settings().descriptor.resolved().into()
    }

    fn names(&self, counts: bool) -> Vec<String> {
        if counts { self.0.count_names() } else { self.0.feature_names() }
    }

    /// The margin and the alignment of an image's parts, and whether they need its moments.
    fn layout(&self) -> (usize, usize, bool) {
        (self.0.margin(), self.0.alignment(), self.0.needs_moments())
    }

    fn describe<'py>(
        &self,
        py: Python<'py>,
        job: Option<&Job>,
        pixels: Pixels,
        mask: Mask,
        counts: bool,
    ) -> PyResult<Numbers<'py>> {
        let image = pixels.image(&mask)?;
        Ok(if counts {
            Numbers::Counts(
                job::run(job, py, || self.with(image, texture::Extractor::counts))?
                    .into_pyarray(py),
            )
        } else {
            Numbers::Features(
                job::run(job, py, || self.with(image, texture::Extractor::features))?
                    .into_pyarray(py),
            )
        })
    }

    fn moments(&self, py: Python, pixels: Pixels, mask: Mask) -> PyResult<[f64; 10]> {
        let image = pixels.image(&mask)?;
        Ok(job::run(None, py, || {
            self.with(image, |extractor, image| Ok(extractor.moments(image)))
        })?
        .sums)
    }

    /// `own` is the top, left, height and width of the pixels to count.
    fn count_part<'py>(
        &self,
        py: Python<'py>,
        job: &Job,
        pixels: Pixels,
        mask: Mask,
        own: [usize; 4],
        moments: [f64; 10],
    ) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let (image, [y, x, height, width]) = (pixels.image(&mask)?, own);
        let counts = job.run(py, || {
            let (own, moments) = (Rect { x, y, width, height }, Moments { sums: moments });
            self.with(image, |extractor, image| extractor.count_part(image, own, &moments))
        })?;
        Ok(counts.into_pyarray(py))
    }

    fn finish<'py>(
        &self,
        py: Python<'py>,
        counts: PyReadonlyArray1<u64>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(self.0.finish(counts.as_slice()?).map_err(raised)?.into_pyarray(py))
    }
}

/// One row for each image, in the `fitted` format if there is one.
#[pyfunction]
pub(crate) fn describe<'py>(
    py: Python<'py>,
    job: &Job,
    samples: Inputs,
    texture: Keywords,
    counts: bool,
    fitted: Option<Fitted>,
) -> PyResult<Bound<'py, PyAny>> {
    fn matrix<'py, T: numpy::Element + Copy + Send>(
        py: Python<'py>,
        job: &Job,
        samples: &Inputs,
        how: &Description,
        values: impl Fn(Row) -> Result<Vec<T>, Error> + Sync + Send,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (data, mut all) = (samples.pictures(py)?, Vec::new());
        job.run(py, || {
            how.run(data.pictures(), job, values, |row| row.map(|row| all.extend(row)))
        })?;
        let width = all.len().checked_div(data.pictures().len());
        let shape = [data.count(), width.ok_or_else(|| invalid("there are no images"))?];
        Ok(all.into_pyarray(py).reshape(shape)?.into_any())
    }
    let (settings, format) = (texture.options()?, fitted.map(format).transpose()?);
    let how = Description { settings, format, ..Description::default() };
    if counts {
        matrix(py, job, &samples, &how, |row| Ok(row.counts))
    } else {
        matrix(py, job, &samples, &how, |row| Ok(row.extractor.finish(&row.counts)?))
    }
}

/// A format: a number for the depth, the bands, and black and white.
type Fitted = (usize, usize, (f64, f64));

pub(crate) const DEPTHS: [Depth; 4] = [Depth::U8, Depth::U16, Depth::F32, Depth::F64];

fn format((depth, bands, ends): Fitted) -> PyResult<Format> {
    let range = Range::try_from(<[f64; 2]>::from(ends)).map_err(invalid)?;
    Ok(Format::new(DEPTHS[depth % DEPTHS.len()], bands, range))
}

/// What is seen of some images, as JSON for `fit`.
#[pyfunction]
pub(crate) fn survey(py: Python, job: &Job, samples: Inputs) -> PyResult<String> {
    let (data, range) = (samples.pictures(py)?, samples.reader()?.range);
    let survey = job.run(py, || Survey::of(data.pictures(), range, job))?;
    serde_json::to_string(&survey).map_err(invalid)
}

/// The format of the surveyed images together. Grey counts as three bands, so that colour stays.
#[pyfunction]
pub(crate) fn fit(surveys: Vec<String>, texture: Keywords) -> PyResult<Fitted> {
    let surveys = surveys.iter().map(|survey| serde_json::from_str::<Survey>(survey));
    let survey: Survey = surveys.collect::<Result<_, _>>().map_err(invalid)?;
    let Format { depth, bands, range, .. } = survey.format(texture.options::<Settings>()?.range);
    Ok((depth as usize, if bands == 1 { 3 } else { bands }, (range.low(), range.high())))
}

#[pyfunction]
pub(crate) fn codes<'py>(
    py: Python<'py>,
    job: &Job,
    samples: Inputs,
    texture: Keywords,
) -> PyResult<Codes<'py>> {
    let (data, settings) = (samples.pictures(py)?, texture.options()?);
    let CodeImage { rect, codes, valid } = job.run(py, || {
        let image =
            data.pictures().first().ok_or(Error::Invalid("there is no image".into()))?.load()?;
        Ok::<_, Error>(texture::Extractor::for_image(&settings, &image)?.codes(&image)?)
    })?;
    let shape = [rect.height, rect.width];
    Ok((
        codes.into_pyarray(py).reshape(shape)?,
        valid.map(|valid| valid.into_pyarray(py).reshape(shape)).transpose()?,
    ))
}

/// The rows or columns that a range is estimated from.
#[pyfunction]
pub(crate) fn lattice(length: usize) -> Vec<usize> {
    Extremes::lattice(length).collect()
}

#[pyfunction]
pub(crate) fn local_binary_pattern<'py>(
    py: Python<'py>,
    job: Option<&Job>,
    pixels: Pixels,
    points: usize,
    radius: f64,
    method: &str,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let known = || format!("method must be one of {}", skimage::Method::VARIANTS.join(", "));
    let (image, method) = (pixels.image(&None)?, method.parse().map_err(|_| invalid(known()))?);
    let values = PyArray2::zeros(py, [image.height(), image.width()], false);
    let mut writable = values.readwrite();
    let out = writable.as_slice_mut()?;
    job::run(job, py, || skimage::local_binary_pattern(&image, points, radius, method, out))?;
    Ok(values)
}
