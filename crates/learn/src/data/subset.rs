//! The rows that a learner may see.

use std::collections::{BTreeMap, BTreeSet};

use nalgebra::DMatrix;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::cancel::Cancel;
use super::stratify::{deal, partition};
use crate::{Balance, Error, Result};

/// Training rows of a [`Dataset`](crate::Dataset), copies included, borrowed from it.
///
/// Its methods count rows from 0 within the subset.
#[derive(Clone, Debug, Default)]
pub struct Subset<'a> {
    pub(crate) names: &'a [String],
    pub(super) cancel: Cancel<'a>,
    pub(super) rows: Vec<&'a [f64]>,
    pub(super) positions: Vec<usize>,
    /// The position of the sample that each row is, or is a copy of.
    pub(super) sources: Vec<usize>,
    pub(super) classes: Vec<usize>,
    pub(super) units: Vec<usize>,
    pub(super) duplicate_of: Vec<usize>,
}

impl<'a> Subset<'a> {
    /// The values of each row.
    pub fn rows(&self) -> &[&'a [f64]] {
        &self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.rows.first().map_or(0, |row| row.len())
    }

    /// Where each row is in [`Dataset::all`](crate::Dataset::all): samples first, then copies.
    pub fn positions(&self) -> &[usize] {
        &self.positions
    }

    /// Each row that is a copy of another of its rows, paired with that original.
    pub fn copies(&self) -> Vec<(usize, usize)> {
        let row_at: BTreeMap<usize, usize> = self.positions.iter().copied().zip(0..).collect();
        let original = |(row, source)| Some((row, *row_at.get(source)?));
        self.sources.iter().enumerate().filter_map(original).filter(|(row, of)| row != of).collect()
    }

    /// The rows that are not among those [copies](Self::copies).
    pub fn originals(&self) -> Vec<usize> {
        self.complement(&Vec::from_iter(self.copies().into_iter().map(|(copy, _)| copy)))
    }

    /// The class of each row.
    pub fn classes(&self) -> &[usize] {
        &self.classes
    }

    /// The number of classes in the data set.
    pub fn class_count(&self) -> usize {
        self.names.len()
    }

    /// For each row, a number that it shares with the rest of its unit.
    pub fn units(&self) -> &[usize] {
        &self.units
    }

    /// Pairs one value a row with the row's class.
    pub fn label<T>(&self, values: impl IntoIterator<Item = T>) -> Vec<(T, usize)> {
        values.into_iter().zip(self.classes.iter().copied()).collect()
    }

    /// One column a class, with 1 in that class's rows and 0 in the others.
    pub fn indicators(&self) -> DMatrix<f64> {
        let is_in = |row: usize, class| f64::from(self.classes[row] == class);
        DMatrix::from_fn(self.rows.len(), self.class_count(), is_in)
    }

    /// The rows of each class.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.class_count()];
        for (row, &class) in self.classes.iter().enumerate() {
            members[class].push(row);
        }
        members
    }

    /// The weights under which the classes count equally.
    pub fn balance(&self) -> Balance {
        Balance::of(self.classes.iter().copied())
    }

    /// Some of the rows, in the order given.
    pub fn select(&self, rows: &[usize]) -> Self {
        fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| values[row]).collect()
        }
        Self {
            rows: pick(&self.rows, rows),
            positions: pick(&self.positions, rows),
            sources: pick(&self.sources, rows),
            classes: pick(&self.classes, rows),
            units: pick(&self.units, rows),
            duplicate_of: pick(&self.duplicate_of, rows),
            ..*self
        }
    }

    /// The rows that are not in the list.
    pub fn complement(&self, rows: &[usize]) -> Vec<usize> {
        let mut kept = vec![true; self.rows.len()];
        for &row in rows {
            kept[row] = false;
        }
        (0..kept.len()).filter(|&row| kept[row]).collect()
    }

    /// Fails if the work was [cancelled](crate::Dataset::cancellable). Call it between long steps.
    pub fn check_cancelled(&self) -> Result<()> {
        match self.cancel.0 {
            Some(is_cancelled) if is_cancelled() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    /// Fails if there are fewer classes than `least`, or if a class has no row.
    pub fn expect_classes(&self, least: usize) -> Result<()> {
        if self.class_count() < least {
            let cause = format!("all samples are of one class, and this classifier needs {least}");
            return Err(Error::Training(cause));
        }
        match self.missing_class(&[]) {
            Some(name) => Err(Error::Training(format!("class {name:?} has no training sample"))),
            None => Ok(()),
        }
    }

    /// For each row, a number that it shares with the rows that must be left out with it.
    ///
    /// Those are its unit. But a unit that holds a whole class cannot be left out, so it falls
    /// apart into samples, each with its duplicates and copies.
    pub fn leave_out_ids(&self) -> Vec<usize> {
        let broken = self.classes_within(&self.units);
        let id =
            |(unit, sample): (&usize, &usize)| *if broken.contains(unit) { sample } else { unit };
        self.units.iter().zip(&self.duplicate_of).map(id).collect()
    }

    /// The sets of rows with one [id](Self::leave_out_ids), which a learner may leave out in turn
    /// to judge itself. One that is a whole class is not listed.
    pub fn leave_out_sets(&self) -> Vec<Vec<usize>> {
        let ids = self.leave_out_ids();
        let mut sets = partition(&ids);
        let needed = self.classes_within(&ids);
        sets.retain(|rows| !needed.contains(&ids[rows[0]]));
        sets
    }

    /// The keys that all rows of some class share.
    fn classes_within(&self, keys: &[usize]) -> BTreeSet<usize> {
        let shared = |rows: &Vec<usize>| {
            let key = keys[*rows.first()?];
            rows.iter().all(|&row| keys[row] == key).then_some(key)
        };
        self.members().iter().filter_map(shared).collect()
    }

    /// The held-out rows of at most `folds` stratified folds of those [sets](Self::leave_out_sets).
    ///
    /// No fold is empty or holds a whole class, so tiny data get fewer folds, or none.
    pub fn inner_folds(&self, folds: usize, seed: u64) -> Vec<Vec<usize>> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut held_out = deal(&self.leave_out_sets(), &self.classes, folds, &mut random);
        held_out.retain(|rows| !rows.is_empty() && self.missing_class(rows).is_none());
        held_out
    }

    /// At most about `limit` rows, in order, with the classes in proportion. But a rare class
    /// gives up to a quarter of an equal share, and at least two rows.
    ///
    /// Whole units are taken while they fit, so that they can still be left out.
    pub fn sample(&self, limit: usize, seed: u64) -> Vec<usize> {
        let total = self.rows.len();
        if total <= limit {
            return (0..total).collect();
        }
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut units = partition(&self.units);
        // A few huge units would use up a class's share, and leave nothing to compare them with.
        let quarter = limit / self.class_count() / 4;
        let largest = quarter.max(1);
        if units.iter().any(|unit| unit.len() > largest) {
            units = units.iter().flat_map(|unit| unit.chunks(largest).map(Vec::from)).collect();
        }
        rand::seq::SliceRandom::shuffle(&mut units[..], &mut random);
        let sizes: Vec<usize> = self.members().iter().map(Vec::len).collect();
        let shares =
            |of: usize| sizes.iter().map(move |&size| (size * of / total).max(size.min(quarter)));
        let fitting = (0..=limit).rfind(|&of| shares(of).sum::<usize>() <= limit).unwrap_or(0);
        let mut room: Vec<usize> = shares(fitting).map(|share| share.max(2)).collect();
        let mut rows = units.concat();
        rows.retain(|&row| {
            let room = &mut room[self.classes[row]];
            room.checked_sub(1).map(|left| *room = left).is_some()
        });
        rows.sort_unstable();
        rows
    }

    /// The name of a class that has no row outside `held_out`.
    pub(super) fn missing_class(&self, held_out: &[usize]) -> Option<&'a str> {
        let mut left = vec![0_usize; self.class_count()];
        self.classes.iter().for_each(|&class| left[class] += 1);
        held_out.iter().for_each(|&row| left[self.classes[row]] -= 1);
        left.iter().position(|&count| count == 0).map(|class| self.names[class].as_str())
    }
}
