use crate::Provenance;
use chromarank_file::{Problem, refuse};

/// Samples in rows, however the file had them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The name of each numeric column; `1`, `2` and so on if the file has no header.
    pub columns: Vec<String>,
    /// The name of each sample; `1`, `2` and so on if the file has no ID column.
    pub rows: Vec<String>,
    /// The class of each sample, as text.
    pub labels: Option<Vec<String>>,
    /// The group of each sample.
    pub groups: Option<Vec<String>>,
    /// The numbers, row by row. All are finite, but for NaN where missing values are allowed.
    pub values: Vec<f64>,
    /// Which columns gave the labels and groups, and which were left out.
    pub provenance: Provenance,
}

impl Table {
    /// The number of samples.
    pub(crate) fn count(&self) -> usize {
        self.values.len() / self.columns.len().max(1)
    }

    pub(crate) fn column(&self, column: usize) -> impl ExactSizeIterator<Item = f64> + Clone {
        self.values.iter().copied().skip(column).step_by(self.columns.len())
    }

    /// Keeps the columns at these places, in that order.
    pub(crate) fn keep(&mut self, order: &[usize]) {
        let (rows, width, mut row) = (self.count(), self.columns.len(), Vec::new());
        if order.iter().copied().eq(0..width) {
            return;
        }
        for index in 0..rows {
            row.clear();
            row.extend(order.iter().map(|place| self.values[index * width + place]));
            self.values[index * order.len()..][..order.len()].copy_from_slice(&row);
        }
        self.values.truncate(rows * order.len());
        self.columns = order.iter().map(|&place| self.columns[place].clone()).collect();
    }
}

pub(crate) fn numbered(count: usize) -> Vec<String> {
    (1..=count).map(|number| number.to_string()).collect()
}

/// The columns of a row-major matrix, as rows.
pub(crate) fn transposed(values: &[f64], width: usize) -> Vec<f64> {
    let mut turned = Vec::with_capacity(values.len());
    (0..width).for_each(|column| turned.extend(values.iter().skip(column).step_by(width)));
    turned
}

/// The texts, if all samples have a `what`. That only some do is an error.
pub(crate) fn all_or_none(
    texts: Vec<String>,
    what: &str,
    place: impl Fn(usize) -> String,
) -> Result<Option<Vec<String>>, Problem> {
    match texts.iter().position(String::is_empty) {
        _ if texts.iter().all(String::is_empty) => Ok(None),
        Some(index) => refuse!("{} has no {what}; fill it in, or remove it", place(index)),
        None => Ok(Some(texts)),
    }
}
