//! Missing values in a table.

use crate::{Error, Matrix, Result};
use chromarank_io::Problem;
use chromarank_learn::Samples;

/// The median of each column over some rows, missing values aside. It is 0 if all are missing.
pub(crate) fn medians(table: &Matrix, rows: impl Iterator<Item = usize> + Clone) -> Vec<f64> {
    let width = table.width();
    let median = |column: usize| {
        let values = rows.clone().map(|row| table.values[row * width + column]);
        let mut values: Vec<_> = values.filter(|value| value.is_finite()).collect();
        values.sort_unstable_by(f64::total_cmp);
        let len = values.len();
        if len == 0 { 0.0 } else { values[(len - 1) / 2].midpoint(values[len / 2]) }
    };
    (0..width).map(median).collect()
}

/// The `wanted` columns as a learner takes them, with missing values replaced by any `medians`.
pub(crate) fn filled<'a>(
    table: &'a Matrix,
    wanted: &[String],
    medians: Option<&[f64]>,
) -> Result<Samples<'a>> {
    let mut values = table.values_of(wanted)?;
    if let Some(medians) = medians {
        let pairs = values.to_mut().iter_mut().zip(medians.iter().cycle());
        pairs.filter(|(value, _)| !value.is_finite()).for_each(|(value, median)| *value = *median);
    }
    Samples::new(values, wanted.len()).map_err(|error| match error {
        chromarank_learn::Error::Value { row, column, value } if !value.is_finite() => {
            let cell = format!("row {}, column `{}` holds {value}", row + 1, wanted[column]);
            Error::Table(Problem::MissingValue(cell))
        }
        other => other.into(),
    })
}
