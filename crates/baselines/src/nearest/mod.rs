//! The nearest neighbour in the L1 distance.
//!
//! Distances are screened in `f32`, as `Σa + Σb - 2 Σ min(a, b)`, with a bound on their error.
//! Where more than one class is within that bound of the best, those classes are measured again
//! in `f64`. The winner is thus always that of a plain `f64` search, with the first class taking
//! a tie, whatever the CPU, the threads or the order of the rows.

mod model;
mod screen;
mod search;
mod shared;

use std::convert::Infallible;

use chromarank_learn::{
    Classifier, Dataset, Learner, Progress, Result, Samples, Scaling, Split, Subset, Verdict,
    refit_splits,
};

pub use model::NearestModel;

/// The L1 distance of every row to every row, as a row-major square matrix.
///
/// An entry is off by at most 1e-4 of the summed magnitudes of its two rows' values.
pub fn l1_distances(samples: &Samples) -> Vec<f32> {
    if samples.rows() == 0 {
        return Vec::new();
    }
    let rows: Vec<_> = samples.iter().collect();
    let Ok(distances) = screen::all_distances(&rows, || Ok::<_, Infallible>(()));
    distances
}

/// The 1-nearest-neighbour classifier.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Nearest {
    /// How columns are scaled. Histograms want `none`, with which splits share their distances.
    pub scaling: Scaling,
}

impl Nearest {
    /// [`Learner::fit`], giving a model whose type is known.
    pub fn train(&self, train: &Subset) -> Result<NearestModel> {
        NearestModel::fit(self.scaling, train)
    }
}

impl Learner for Nearest {
    fn fit(&self, train: &Subset) -> Result<Box<dyn Classifier>> {
        Ok(Box::new(self.train(train)?))
    }

    fn predict_splits(
        &self,
        data: &Dataset,
        splits: &[Split],
        progress: Progress,
    ) -> Result<Vec<Vec<Verdict>>> {
        match self.scaling {
            // A shift changes no distance.
            Scaling::None | Scaling::Centre => shared::predict_splits(data, splits, progress),
            _ => refit_splits(self, data, splits, progress),
        }
    }
}
