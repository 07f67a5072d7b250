//! Seeded, stratified divisions of a data set that keep every unit whole.

use rand::SeedableRng;

use rand_chacha::ChaCha8Rng;

use super::stratify::{deal, partition};
use crate::{Dataset, Error, Result, Subset};

const MAX_REPEATS: usize = 10_000;

/// Groups that mix classes can be dealt so that one fold gets a whole class.
const MAX_DEALS: usize = 20;

/// The rows to test. All others train.
///
/// A split holds only row numbers, so it applies to any features of the same samples.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Split {
    test: Vec<usize>,
    rows: usize,
}

impl Split {
    /// Stratified halves, one split a repeat.
    pub fn halves(data: &Dataset, repeats: usize, seed: u64) -> Result<Vec<Self>> {
        Ok(Self::folds(data, 2, repeats, seed)?.into_iter().skip(1).step_by(2).collect())
    }

    /// Stratified folds: `folds` splits a repeat, which together test every row once.
    pub fn folds(data: &Dataset, folds: usize, repeats: usize, seed: u64) -> Result<Vec<Self>> {
        if folds < 2 {
            return Err(Error::Setting(format!("there must be at least 2 folds, not {folds}")));
        }
        if !(1..=MAX_REPEATS).contains(&repeats) {
            let cause = format!("repeats must be from 1 to {MAX_REPEATS}, not {repeats}");
            return Err(Error::Setting(cause));
        }
        let (units, originals) = divisible_units(data)?;
        if units.len() < folds {
            let cause =
                |kind| format!("{folds} folds need {folds} {kind}, and there are {}", units.len());
            return Err(match units.len() == data.rows() {
                true => Error::Split(cause("samples")),
                false => Error::Groups(cause("groups or distinct samples")),
            });
        }
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut splits = Vec::new();
        for _ in 0..repeats {
            let tests = deal_keeping_classes(&units, &originals, folds, &mut random)?;
            splits.extend(tests.into_iter().map(|test| Self { test, rows: data.rows() }));
        }
        Ok(splits)
    }

    /// One split for each unit: a sample with its duplicates, or a group.
    pub fn leave_one_out(data: &Dataset) -> Result<Vec<Self>> {
        let (units, _) = divisible_units(data)?;
        Ok(units.into_iter().map(|test| Self { test, rows: data.rows() }).collect())
    }

    /// The caller's own test rows. This is the one kind of split that can [leak](Self::leaks).
    pub fn fixed(data: &Dataset, test: impl IntoIterator<Item = usize>) -> Result<Self> {
        let mut test: Vec<usize> = test.into_iter().collect();
        test.sort_unstable();
        test.dedup();
        data.expect_rows(&test)?;
        if test.is_empty() {
            return Err(Error::Split("the test set is empty".into()));
        }
        match originals(data).missing_class(&test) {
            Some(name) => Err(Error::Split(format!(
                "class {name:?} is only in the test set; to try unknown classes, train a model and predict them"
            ))),
            None => Ok(Self { test, rows: data.rows() }),
        }
    }

    /// The rows to test, in order.
    pub fn test(&self) -> &[usize] {
        &self.test
    }

    /// The other rows and their copies. Fails if the split was made for other samples.
    pub fn train<'a>(&self, data: &'a Dataset) -> Result<Subset<'a>> {
        self.expect_data(data)?;
        Ok(data.training(&self.test))
    }

    /// The number of test rows whose unit also has a training row.
    pub fn leaks(&self, data: &Dataset) -> Result<usize> {
        self.expect_data(data)?;
        let units = data.units();
        let mut training = vec![0; data.rows()];
        units.iter().for_each(|&unit| training[unit] += 1);
        self.test.iter().for_each(|&row| training[units[row]] -= 1);
        Ok(self.test.iter().filter(|&&row| training[units[row]] > 0).count())
    }

    fn expect_data(&self, data: &Dataset) -> Result<()> {
        if self.rows == data.rows() {
            return Ok(());
        }
        Err(Error::Shape(format!("the split is of {} samples, not {}", self.rows, data.rows())))
    }
}

fn originals<'a>(data: &'a Dataset) -> Subset<'a> {
    data.all().select(&(0..data.rows()).collect::<Vec<_>>())
}

/// The units and the samples, unless some class lies within one unit.
fn divisible_units<'a>(data: &'a Dataset) -> Result<(Vec<Vec<usize>>, Subset<'a>)> {
    let (originals, units) = (originals(data), data.units());
    for (rows, name) in originals.members().iter().zip(data.labels().names()) {
        if rows.iter().all(|&row| units[row] == units[rows[0]]) {
            let cause = |has: &str| {
                format!("class {name:?} has {has}, so it cannot be both learned and tested")
            };
            return Err(match rows.len() {
                1 => Error::Split(cause("only one sample")),
                all => {
                    Error::Groups(cause(&format!("all {all} samples in one group, or identical")))
                }
            });
        }
    }
    Ok((partition(units), originals))
}

fn deal_keeping_classes(
    units: &[Vec<usize>],
    rows: &Subset,
    folds: usize,
    random: &mut ChaCha8Rng,
) -> Result<Vec<Vec<usize>>> {
    let mut missing = "";
    for _ in 0..MAX_DEALS {
        let tests = deal(units, rows.classes(), folds, random);
        match tests.iter().find_map(|test| rows.missing_class(test)) {
            Some(name) => missing = name,
            None => return Ok(tests),
        }
    }
    Err(Error::Groups(format!("whole groups leave class {missing:?} out of a training set")))
}
