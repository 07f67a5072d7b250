//! Features, counts and codes.

use crate::inputs::{Inputs, Mask, Pixels, Purpose};
use crate::job::{self, Job};
use crate::options::{Texture, one_of};
use crate::raised;
use chromarank::colour::space::Moments;
use chromarank::colour::{Depth, Extremes, Image, Rect};
use chromarank::texture::{self, CodeImage, TextureError, skimage};
use chromarank::{Cut, Error, Row, Survey};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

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
    /// Uses this extractor, or one with the image's own range if it lacks one.
    fn with<T>(
        &self,
        image: &Image,
        work: impl Fn(&texture::Extractor) -> Result<T, TextureError>,
    ) -> Result<T, TextureError> {
        let (settings, depth) = (self.0.settings(), image.depth());
        if settings.lacks_range(depth)
            || settings.range.is_some_and(|range| range != range.for_depth(depth))
        {
            work(&texture::Extractor::for_image(self.0.settings(), image)?)
        } else {
            work(&self.0)
        }
    }
}

type Codes<'py> = (Bound<'py, PyArray2<u32>>, Option<Bound<'py, PyArray2<bool>>>);

#[pymethods]
impl Extractor {
    #[new]
    fn new(texture: Texture, bands: usize) -> PyResult<Self> {
        texture::Extractor::new(&texture.settings()?, bands).map(Self).map_err(raised)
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
                job::run(job, py, || self.with(&image, |extractor| extractor.counts(&image)))?
                    .into_pyarray(py),
            )
        } else {
            Numbers::Features(
                job::run(job, py, || self.with(&image, |extractor| extractor.features(&image)))?
                    .into_pyarray(py),
            )
        })
    }

    fn moments(&self, py: Python, pixels: Pixels, mask: Mask) -> PyResult<[f64; 10]> {
        let image = pixels.image(&mask)?;
        Ok(py.detach(|| self.0.moments(&image)).sums)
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
            self.0.count_part(&image, Rect { x, y, width, height }, &Moments { sums: moments })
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

/// One row for each image.
#[pyfunction]
pub(crate) fn describe<'py>(
    py: Python<'py>,
    job: &Job,
    samples: Inputs,
    texture: Texture,
    counts: bool,
) -> PyResult<Bound<'py, PyAny>> {
    fn matrix<'py, T: numpy::Element + Copy + Send>(
        py: Python<'py>,
        job: &Job,
        samples: &Inputs,
        texture: &Texture,
        values: impl Fn(Row) -> Result<Vec<T>, Error> + Sync + Send,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (data, settings) = (samples.data(py, &Purpose::default())?, texture.settings()?);
        let (mut all, mut width) = (Vec::new(), None);
        job.run(py, || {
            chromarank::describe(data.pictures(), &settings, Cut::Whole, job, values, |row| {
                let row = row?;
                all.extend_from_slice(&row);
                let is_even = *width.get_or_insert(row.len()) == row.len();
                is_even
                    .then_some(())
                    .ok_or(Error::Invalid("the images do not all have the same bands".into()))
            })
        })?;
        let width = width.ok_or_else(|| raised(Error::Invalid("there are no images".into())))?;
        Ok(all.into_pyarray(py).reshape([data.count(), width])?.into_any())
    }
    if counts {
        matrix(py, job, &samples, &texture, |row| Ok(row.counts))
    } else {
        matrix(py, job, &samples, &texture, |row| Ok(row.extractor.finish(&row.counts)?))
    }
}

const DEPTHS: [Depth; 4] = [Depth::U8, Depth::U16, Depth::F32, Depth::F64];

/// The images' bands, a number for their depth, and their extremes.
#[pyfunction]
pub(crate) fn survey(py: Python, job: &Job, samples: Inputs) -> PyResult<(usize, usize, f64, f64)> {
    let data = samples.data(py, &Purpose::default())?;
    let survey = job.run(py, || Survey::of(data.pictures(), None, job))?;
    let ((depth, bands), extremes) = (survey.depth_and_bands(), survey.extremes(0..data.count()));
    Ok((bands, depth as usize, extremes.least, extremes.greatest))
}

/// The range that a survey suggests.
#[pyfunction]
pub(crate) fn estimate_range(depth: usize, least: f64, greatest: f64) -> (f64, f64) {
    let range = Extremes { least, greatest }.range(DEPTHS[depth % DEPTHS.len()]);
    (range.low(), range.high())
}

#[pyfunction]
pub(crate) fn codes<'py>(
    py: Python<'py>,
    job: &Job,
    samples: Inputs,
    texture: Texture,
) -> PyResult<Codes<'py>> {
    let (data, settings) = (samples.data(py, &Purpose::default())?, texture.settings()?);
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
    let (image, method) = (pixels.image(&None)?, one_of("method", method)?);
    let values = PyArray2::zeros(py, [image.height(), image.width()], false);
    let mut writable = values.readwrite();
    let out = writable.as_slice_mut()?;
    job::run(job, py, || skimage::local_binary_pattern(&image, points, radius, method, out))?;
    Ok(values)
}
