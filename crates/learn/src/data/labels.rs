//! Names of classes or groups, as indices.

use std::collections::BTreeSet;

/// A name for each row, held as an index into the sorted distinct names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labels {
    names: Vec<String>,
    indices: Vec<usize>,
}

impl Labels {
    /// Takes one value a row. Text is sorted as text, and integers as numbers.
    pub fn new<T: Ord + ToString>(values: impl IntoIterator<Item = T>) -> Self {
        let values: Vec<T> = values.into_iter().collect();
        let distinct: Vec<&T> = values.iter().collect::<BTreeSet<_>>().into_iter().collect();
        Self {
            names: distinct.iter().map(|value| value.to_string()).collect(),
            indices: values.iter().map(|v| distinct.partition_point(|other| *other < v)).collect(),
        }
    }

    /// The distinct names, sorted.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// For each row, the position of its name in [`names`](Self::names).
    pub fn indices(&self) -> &[usize] {
        &self.indices
    }

    /// The labels of some rows, keeping only the names that they use.
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let used: BTreeSet<usize> = rows.iter().map(|&row| self.indices[row]).collect();
        Self {
            names: used.iter().map(|&index| self.names[index].clone()).collect(),
            indices: Self::new(rows.iter().map(|&row| self.indices[row])).indices,
        }
    }
}
