//! Labelled samples, and which of them must stay together.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use super::cancel::Cancel;
use crate::{Error, Labels, Result, Samples, Subset};

/// Extra rows for training only, such as relit images.
///
/// A copy trains exactly when its original does, and is never tested. Copies count when a learner
/// tunes and calibrates itself.
#[derive(Clone, Debug)]
pub struct Copies<'a> {
    /// The extra rows.
    pub samples: Samples<'a>,
    /// For each of them, the row of the data set that it was made from.
    pub originals: Vec<usize>,
}

/// Labelled samples.
///
/// Rows that share a group or are identical, directly or through other rows, form one *unit*.
/// No split, outer or inner, divides a unit.
#[derive(Clone, Debug)]
pub struct Dataset<'a> {
    samples: Samples<'a>,
    labels: Labels,
    /// For each row, the first row that equals it.
    duplicate_of: Vec<usize>,
    /// For each row, the first row of its unit.
    units: Vec<usize>,
    copies: Vec<Copies<'a>>,
    cancel: Cancel<'a>,
}

impl<'a> Dataset<'a> {
    /// Pairs samples with one label each.
    pub fn new(samples: Samples<'a>, labels: Labels) -> Result<Self> {
        expect_one_each(labels.indices().len(), "labels", samples.rows())?;
        if samples.rows() == 0 {
            return Err(Error::Shape("there are no samples".into()));
        }
        let mut first = HashMap::new();
        let rows = samples.iter().enumerate();
        let duplicate_of: Vec<_> =
            rows.map(|(at, row)| *first.entry(Row(row)).or_insert(at)).collect();
        let (units, copies, cancel) = (duplicate_of.clone(), Vec::new(), Cancel(None));
        Ok(Self { samples, labels, duplicate_of, units, copies, cancel })
    }

    /// Copies rows of equal length, such as a `Vec<Vec<f64>>`, and pairs each with its label.
    pub fn from_rows(
        rows: impl IntoIterator<Item = impl AsRef<[f64]>>,
        labels: impl IntoIterator<Item = impl Ord + ToString>,
    ) -> Result<Self> {
        Self::new(Samples::from_rows(rows)?, Labels::new(labels))
    }

    /// Keeps rows of the same group together.
    pub fn with_groups(mut self, groups: &Labels) -> Result<Self> {
        expect_one_each(groups.indices().len(), "groups", self.rows())?;
        let mut first_of_group = vec![None; groups.names().len()];
        for (row, &group) in groups.indices().iter().enumerate() {
            let first = *first_of_group[group].get_or_insert(row);
            let (a, b) = (root(&mut self.units, row), root(&mut self.units, first));
            self.units[a.max(b)] = a.min(b);
        }
        for row in 0..self.rows() {
            self.units[row] = root(&mut self.units, row);
        }
        Ok(self)
    }

    /// Adds rows for training only. It can be called more than once.
    pub fn with_copies(mut self, copies: Copies<'a>) -> Result<Self> {
        expect_one_each(copies.originals.len(), "originals", copies.samples.rows())?;
        copies.samples.expect_columns(self.samples.columns())?;
        self.expect_rows(&copies.originals)?;
        self.copies.push(copies);
        Ok(self)
    }

    /// Makes learners stop with [`Error::Cancelled`] once `is_cancelled` returns true.
    ///
    /// They call it often and from any thread, so it should be as quick as reading an atomic.
    pub fn cancellable(self, is_cancelled: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { cancel: Cancel(Some(is_cancelled)), ..self }
    }

    /// The samples, without copies.
    pub fn samples(&self) -> &Samples<'a> {
        &self.samples
    }

    /// The classes.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// The number of samples, without copies.
    pub fn rows(&self) -> usize {
        self.samples.rows()
    }

    /// For each sample, the first row of its unit.
    pub fn units(&self) -> &[usize] {
        &self.units
    }

    /// Every sample and every copy, to train on.
    pub fn all(&self) -> Subset<'_> {
        self.training(&[])
    }

    /// A new data set of some rows, with their groups and only their classes. It has no copies,
    /// and is not cancellable.
    pub fn select(&self, rows: &[usize]) -> Result<Dataset<'static>> {
        self.expect_rows(rows)?;
        let samples = Samples::from_rows(rows.iter().map(|&row| self.samples.row(row)))?;
        Dataset::new(samples, self.labels.select(rows))?
            .with_groups(&Labels::new(rows.iter().map(|&row| self.units[row])))
    }

    /// Everything but the given samples and their copies.
    pub(crate) fn training(&self, held_out: &[usize]) -> Subset<'_> {
        let mut trains = vec![true; self.rows()];
        for &row in held_out {
            trains[row] = false;
        }
        let originals = self.samples.iter().enumerate().map(|(row, values)| (values, row));
        let copies = self.copies.iter().flat_map(|set| {
            set.samples.iter().zip(&set.originals).map(|(values, &row)| (values, row))
        });
        let mut subset =
            Subset { names: self.labels.names(), cancel: self.cancel, ..Subset::default() };
        for (position, (values, row)) in originals.chain(copies).enumerate() {
            if trains[row] {
                subset.rows.push(values);
                subset.positions.push(position);
                subset.sources.push(row);
                subset.classes.push(self.labels.indices()[row]);
                subset.units.push(self.units[row]);
                subset.duplicate_of.push(self.duplicate_of[row]);
            }
        }
        subset
    }

    pub(crate) fn expect_rows(&self, rows: &[usize]) -> Result<()> {
        match rows.iter().find(|&&row| row >= self.rows()) {
            Some(row) => Err(Error::Shape(format!("no row {row} among {} samples", self.rows()))),
            None => Ok(()),
        }
    }
}

fn expect_one_each(found: usize, what: &str, rows: usize) -> Result<()> {
    if found == rows {
        return Ok(());
    }
    Err(Error::Shape(format!("there are {found} {what} for {rows} samples")))
}

/// The find of union-find, with path halving.
fn root(parents: &mut [usize], mut row: usize) -> usize {
    while parents[row] != row {
        parents[row] = parents[parents[row]];
        row = parents[row];
    }
    row
}

/// A row as a hash key. It holds no NaN, so equality is total.
#[derive(PartialEq)]
struct Row<'a>(&'a [f64]);

impl Eq for Row<'_> {}

impl Hash for Row<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding zero turns -0 into 0, which it equals.
        let mix = |hash: u64, value: &f64| {
            (hash.rotate_left(23) ^ (value + 0.0).to_bits()).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        state.write_u64(self.0.iter().fold(0, mix));
    }
}
