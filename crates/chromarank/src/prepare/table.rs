use super::{Origin, Rows, dataset, labels};
use crate::{Data, Error, Lighting, Matrix, Options, Result};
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
pub(crate) fn filled(values: &[f64], medians: &[f64]) -> Vec<f64> {
    let pairs = values.iter().zip(medians.iter().cycle());
    pairs.map(|(&value, &median)| if value.is_finite() { value } else { median }).collect()
}

pub(crate) fn table_rows<'a>(
    data: &Data,
    table: &'a Matrix,
    options: &Options,
    medians: Option<&[f64]>,
) -> Result<Rows<'a>> {
    let is_for_images = options.texture != Default::default()
        || options.window.is_some()
        || options.lighting == Lighting::Varied;
    if is_for_images {
        return Err(Error::invalid(
            "a descriptor, a range, a window and varied lighting apply to images, not to a table",
        ));
    }
    let values = medians
        .map_or(Cow::from(&table.values[..]), |medians| filled(&table.values, medians).into());
    Ok(Rows {
        dataset: dataset(
            Samples::new(values, table.columns.len())?,
            labels(data)?,
            data.groups.as_deref(),
        )?,
        origins: (0..table.rows.len()).map(|sample| Origin { sample, window: None }).collect(),
    })
}
