//! A scaling, fitted to training rows.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use crate::maths::{Real, asinh};
use crate::{Error, Result, Scaling, Stored, Subset};

/// A column whose spread is below this share of its mean holds only rounding error.
const CONSTANT: f64 = 1e-13;

/// Spreads below this are taken as none, so that their reciprocals can be squared.
const TINY: f64 = 1e-100;

/// Maps column `j` to `(x - centre_j) × factor_j`, after an `asinh` for [`Scaling::Tame`].
#[derive(Clone, Debug, PartialEq)]
pub struct Scaler {
    scaling: Scaling,
    /// What multiplies each column inside the `asinh`. Empty for other scalings.
    gains: Vec<f64>,
    centres: Vec<f64>,
    factors: Vec<f64>,
    /// The training rows' standard deviation before the factor.
    deviations: Vec<f64>,
}

impl Scaler {
    /// Fits any scaling but [`Scaling::Auto`].
    pub(super) fn of_resolved(scaling: Scaling, train: &Subset) -> Self {
        let (rows, columns) = (train.rows(), train.columns());
        let reciprocal = |value: f64| if value > TINY { 1.0 / value } else { 0.0 };
        let mut scaler = Self {
            scaling,
            gains: Vec::new(),
            centres: vec![0.0; columns],
            factors: vec![1.0; columns],
            deviations: Vec::new(),
        };
        if scaler.scaling == Scaling::Tame {
            let mut sums = vec![0.0; columns];
            for row in rows {
                sums.iter_mut().zip(*row).for_each(|(sum, value)| *sum += value.abs());
            }
            scaler.gains =
                sums.iter().map(|sum| reciprocal(0.5 * sum / rows.len() as f64)).collect();
        }
        let (means, deviations) = scaler.moments(rows);
        if matches!(scaler.scaling, Scaling::Standardise | Scaling::Tame) {
            // A constant column cannot separate classes, but to a one-class model its change is news.
            let usual = deviations.iter().sum::<f64>() / columns as f64;
            let unit = |(&deviation, mean): (&f64, &f64)| match train.class_count() {
                1 if deviation == 0.0 => usual.max(mean.abs()),
                _ => deviation,
            };
            scaler.factors = deviations.iter().zip(&means).map(unit).map(reciprocal).collect();
        }
        if scaler.scaling != Scaling::None {
            scaler.centres = means;
        }
        Self { deviations, ..scaler }
    }

    /// Multiplies all columns alike, so that the training rows' total variance is 1.
    pub fn normalised(mut self) -> Result<Self> {
        let total = self.spreads().map(|spread| spread * spread).sum::<f64>().sqrt();
        if total <= TINY {
            return Err(Error::no_variation());
        }
        self.factors.iter_mut().for_each(|factor| *factor /= total);
        Ok(self)
    }

    /// Multiplies each column by a further weight.
    pub fn weighted(mut self, weights: &[f64]) -> Self {
        self.factors.iter_mut().zip(weights).for_each(|(factor, weight)| *factor *= weight);
        self
    }

    /// The scaling that was fitted. It is never [`Scaling::Auto`].
    pub fn scaling(&self) -> Scaling {
        self.scaling
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.centres.len()
    }

    /// What is subtracted from each column.
    pub fn centres(&self) -> &[f64] {
        &self.centres
    }

    /// What then multiplies each column.
    pub fn factors(&self) -> &[f64] {
        &self.factors
    }

    /// The standard deviation of each scaled column of the training rows.
    pub(crate) fn spreads(&self) -> impl Iterator<Item = f64> {
        self.deviations.iter().zip(&self.factors).map(|(deviation, factor)| deviation * factor)
    }

    /// Scales `values`, which are a row's columns from `start` on, into `scaled`.
    pub fn scale(&self, values: &[f64], start: usize, scaled: &mut [f64]) {
        let gains = self.gains.get(start..).unwrap_or_default();
        let columns = [&self.centres[start..], &self.factors[start..], gains];
        dispatch!(Level::new(), simd => scale(simd, values, columns, scaled));
    }

    /// Scales whole rows into one row-major matrix, cutting values off at ±`limit`.
    pub fn scale_rows<T: Real>(&self, rows: &[&[f64]], limit: f64) -> Vec<T> {
        let mut scaled = vec![0.0; self.columns()];
        let mut values = Vec::with_capacity(rows.len() * scaled.len());
        for row in rows {
            self.scale(row, 0, &mut scaled);
            values.extend(scaled.iter().map(|value| T::narrow(value.clamp(-limit, limit))));
        }
        values
    }

    /// Adds the scaler to a stored model.
    pub fn store(&self, stored: &mut Stored) {
        stored.set("scaling", self.scaling);
        stored.set("columns", self.columns());
        let parts = [&self.centres[..], &self.factors, &self.deviations, &self.gains].concat();
        stored.put("scaler", &[parts.len() / self.columns(), self.columns()], &parts);
    }

    /// Takes the scaler out of a stored model.
    pub fn restore(stored: &mut Stored) -> Result<Self> {
        let (scaling, columns) = (stored.get("scaling")?, stored.get("columns")?);
        Stored::ensure(scaling != Scaling::Auto && columns > 0, "its scaling is not fitted")?;
        let parts = if scaling == Scaling::Tame { 4 } else { 3 };
        let values: Vec<f64> = stored.take("scaler", &[parts, columns])?;
        let part = |index| values.chunks(columns).nth(index).unwrap_or_default().to_vec();
        Ok(Self {
            scaling,
            centres: part(0),
            factors: part(1),
            deviations: part(2),
            gains: part(3),
        })
    }

    /// Each scaled column's mean and deviation, summed about the first row to avoid cancellation.
    fn moments(&self, rows: &[&[f64]]) -> (Vec<f64>, Vec<f64>) {
        let [mut origin, mut scaled, mut sums, mut squares] =
            [(); 4].map(|()| vec![0.0; self.columns()]);
        for (index, row) in rows.iter().enumerate() {
            self.scale(row, 0, &mut scaled);
            if index == 0 {
                origin.copy_from_slice(&scaled);
            }
            let offsets = scaled.iter().zip(&origin).map(|(value, origin)| value - origin);
            for ((sum, square), offset) in sums.iter_mut().zip(&mut squares).zip(offsets) {
                *sum += offset;
                *square += offset * offset;
            }
        }
        let count = rows.len() as f64;
        let moments = origin.iter().zip(sums).zip(squares).map(|((origin, sum), square)| {
            let mean = origin + sum / count;
            let deviation = (square / count - (sum / count).powi(2)).max(0.0).sqrt();
            (mean, if deviation > CONSTANT * mean.abs() { deviation } else { 0.0 })
        });
        moments.unzip()
    }
}

#[simd]
fn scale<S: Simd>(_: S, values: &[f64], [centres, factors, gains]: [&[f64]; 3], out: &mut [f64]) {
    let columns = out.iter_mut().zip(values).zip(centres.iter().zip(factors));
    if gains.is_empty() {
        for ((out, value), (centre, factor)) in columns {
            *out = (value - centre) * factor;
        }
    } else {
        for (((out, value), (centre, factor)), gain) in columns.zip(gains) {
            *out = (asinh(value * gain) - centre) * factor;
        }
    }
}
