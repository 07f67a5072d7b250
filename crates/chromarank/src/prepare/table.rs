use super::{Origin, Rows, dataset, labels};
use crate::{Data, Error, Matrix, Result};
use chromarank_learn::Samples;
use std::borrow::Cow;

/// The median of each column over some rows, missing values aside. It is 0 if all are missing.
pub(crate) fn medians(table: &Matrix, rows: impl Iterator<Item = usize> + Clone) -> Vec<f64> {
    let width = table.columns.len();
    let median = |column: usize| {
        let values = rows.clone().map(|row| table.values[row * width + column]);
        let mut values: Vec<_> = values.filter(|value| value.is_finite()).collect();
        values.sort_unstable_by(f64::total_cmp);
        let len = values.len();
        if len == 0 { 0.0 } else { values[(len - 1) / 2].midpoint(values[len / 2]) }
    };
    (0..width).map(median).collect()
}

/// Rows with each missing value replaced by its column's median.
fn filled(values: &[f64], medians: &[f64]) -> Vec<f64> {
    let pairs = values.iter().zip(medians.iter().cycle());
    pairs.map(|(&value, &median)| if value.is_finite() { value } else { median }).collect()
}

/// The table as a learner takes it, with missing values replaced by any `medians`.
pub(crate) fn samples<'a>(
    values: Cow<'a, [f64]>,
    columns: &[String],
    medians: Option<&[f64]>,
) -> Result<Samples<'a>> {
    let values = medians.map(|medians| filled(&values, medians).into()).unwrap_or(values);
    Samples::new(values, columns.len()).map_err(|error| match error {
        chromarank_learn::Error::Value { row, column, value } if !value.is_finite() => {
            let (row, name) = (row + 1, &columns[column]);
            Error::invalid(format!(
                "row {row}, column `{name}` holds {value}, a missing value; fill it in, or train with --impute"
            ))
        }
        other => other.into(),
    })
}

pub(crate) fn table_rows<'a>(
    data: &Data,
    table: &'a Matrix,
    medians: Option<&[f64]>,
) -> Result<Rows<'a>> {
    let samples = samples(table.values[..].into(), &table.columns, medians)?;
    Ok(Rows {
        dataset: dataset(samples, labels(data)?, data.groups.as_deref())?,
        origins: (0..table.rows.len()).map(|sample| Origin { sample, window: None }).collect(),
    })
}
