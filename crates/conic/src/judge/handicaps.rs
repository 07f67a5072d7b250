//! Keeps the error in a rare class's focus from counting against that class.
//!
//! A focus is the mean of a class's rows, so it misses the true mean, and squared distances to it
//! are too long by that mean's variance `v_k`. With many columns or a kernel, this can outweigh the
//! difference between the classes. Taking `v_k` away could make a square negative, so each class
//! gets a handicap of `max(v) - v_k` instead. All estimates are medians, so that a stray row cannot
//! hand everything to one class.

use statrs::statistics::{Data, Median};

use super::LeftOut;

/// What is added to each class's squared distance. By default, nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Handicaps {
    excesses: Vec<f64>,
    cushion: f64,
    most: f64,
}

impl Handicaps {
    /// Those for classes whose squared distances are too long by these amounts. Every class
    /// also gets the cushion.
    pub(crate) fn new(excesses: Vec<f64>, cushion: f64) -> Self {
        Self { most: excesses.iter().copied().fold(f64::MIN, f64::max), excesses, cushion }
    }

    /// Those under which one class leads another on its own rows by as much as it trails on the
    /// other's rows, as nearly as can be for all pairs. A class with no rows is taken as average.
    pub(crate) fn of_leads(left_out: &LeftOut, classes: usize) -> Self {
        let mut rows = vec![Vec::new(); classes];
        left_out.iter().for_each(|(squares, class)| rows[*class].push(squares));
        let seen: Vec<usize> = (0..classes).filter(|&class| !rows[class].is_empty()).collect();
        let lead = |class: usize, rival: usize| {
            median(rows[class].iter().map(|squares| squares[rival] - squares[class])).unwrap_or(0.0)
        };
        let mut excesses = vec![0.0; classes];
        for &class in &seen {
            let gaps = seen.iter().map(|&rival| lead(rival, class) - lead(class, rival));
            excesses[class] = gaps.sum::<f64>() / (2 * seen.len()) as f64;
        }
        Self::new(excesses, 0.0)
    }

    /// Those for all rows, given these for a sample that has this share of each class. With all
    /// rows, squared distances are `scale` times as long.
    pub(crate) fn beyond_sample(&self, share: impl Fn(usize) -> f64, scale: f64) -> Self {
        let excess = |(class, excess)| excess * share(class) * scale;
        Self::new(self.excesses.iter().enumerate().map(excess).collect(), self.cushion * scale)
    }

    pub(crate) fn of(&self, class: usize) -> f64 {
        self.excesses.get(class).map_or(0.0, |excess| self.most - excess + self.cushion)
    }

    pub(crate) fn add_to(&self, left_out: &mut LeftOut) {
        for (squares, _) in left_out {
            squares.iter_mut().enumerate().for_each(|(class, square)| *square += self.of(class));
        }
    }
}

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let values: Vec<f64> = values.into_iter().collect();
    (!values.is_empty()).then(|| Data::new(values).median())
}
