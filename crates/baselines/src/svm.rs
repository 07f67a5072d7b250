//! The support vector machine, solved by libsvm-rs on a precomputed kernel.
//!
//! Classes meet one against one, and a tied vote goes to the first class, as in scikit-learn.

use chromarank_learn::gram::{BinaryModel, GramLearner, GramModel, OneVsOne, Products, Scorer};
use chromarank_learn::{Calibration, Kernel, Result, Scaling, Scores, Stored, Subset};
use libsvm_rs::train::svm_train;
use libsvm_rs::{KernelType, SvmNode, SvmParameter, SvmProblem};
use nalgebra::DMatrix;

use crate::Grid;

/// A fitted [`Svm`].
pub type SvmModel = GramModel<SvmScorer>;

/// A support vector classifier with a soft margin.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Svm {
    /// How columns are scaled.
    pub scaling: Scaling,
    /// The settings to choose from. The strength is `C`.
    pub grid: Grid,
    /// The seed of the inner folds.
    pub seed: u64,
}

impl Svm {
    /// [`Learner::fit`](chromarank_learn::Learner::fit), giving a model whose type is known.
    pub fn train(&self, train: &Subset) -> Result<SvmModel> {
        self.fit_model(train)
    }
}

/// One decision function for each pair of classes.
#[derive(Clone, Debug)]
pub struct SvmScorer {
    kernel: Kernel,
    strength: f64,
    /// The signed dual coefficients, and the threshold.
    pairs: OneVsOne<1, 1>,
}

impl SvmScorer {
    fn fit(gram: &Products, train: &Subset, kernel: Kernel, strength: f64) -> Result<Self> {
        libsvm_rs::set_quiet(true);
        let gram = gram.through(kernel);
        let pairs =
            OneVsOne::fit(train, |first, second| Ok(solve(&gram, first, second, strength)))?;
        Ok(Self { kernel, strength, pairs })
    }

    /// Whether no coefficient is held back by `C`, so that a greater one would change nothing.
    fn has_hard_margin(&self) -> bool {
        let mut weights = self.pairs.iter().flat_map(|(_, binary)| binary.weights.as_flattened());
        weights.all(|weight| weight.abs() < self.strength)
    }
}

/// The decision function that is positive for the rows `first` and negative for `second`.
fn solve(gram: &Products, first: &[usize], second: &[usize], c: f64) -> BinaryModel<1, 1> {
    let rows = [first, second].concat();
    // libsvm wants each row's number, from 1, before its kernel values.
    let instance = |(&row, number): (&usize, i32)| {
        let products = gram.query(row);
        let values =
            std::iter::once(number.into()).chain(rows.iter().map(|&other| products[other]));
        values.enumerate().map(|(index, value)| SvmNode { index: index as i32, value }).collect()
    };
    let problem = SvmProblem {
        labels: (0..rows.len()).map(|at| if at < first.len() { 1.0 } else { -1.0 }).collect(),
        instances: rows.iter().zip(1..).map(instance).collect(),
    };
    let parameters = SvmParameter { kernel_type: KernelType::Precomputed, c, ..Default::default() };
    let model = svm_train(&problem, &parameters);
    let mut weights = vec![[0.0]; rows.len()];
    for (&number, &coefficient) in model.sv_indices.iter().zip(&model.sv_coef[0]) {
        weights[number - 1] = [coefficient];
    }
    BinaryModel { weights, constants: [model.rho[0]] }
}

impl Scorer for SvmScorer {
    type Precision = f64;
    const NAMES: &[&str] = &["svm"];

    fn class_count(&self) -> usize {
        self.pairs.class_count()
    }

    fn scores(&self, products: &Products) -> Vec<Scores> {
        let values = products.through(self.kernel);
        let scores = |query| Scores {
            costs: self.pairs.costs(&values, query, |[sum], [threshold]| sum - threshold),
            novelty: products.nearest_distance(query, |_| true),
        };
        (0..products.query_norms.len()).map(scores).collect()
    }

    fn directions(&self) -> Option<DMatrix<f64>> {
        Some(self.pairs.directions(0))
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        vec![("kernel", self.kernel.to_string()), ("C", self.strength.to_string())]
    }

    fn store(&self, stored: &mut Stored) {
        stored.set("kernel", self.kernel);
        stored.set("strength", self.strength);
        self.pairs.store(stored);
    }

    fn restore(stored: &mut Stored, rows: usize) -> Result<Self> {
        let (kernel, strength) = (stored.get("kernel")?, stored.get("strength")?);
        Stored::ensure(Grid::fixed(kernel, strength).is_ok(), "its settings are out of range")?;
        Ok(Self { kernel, strength, pairs: OneVsOne::restore(stored, rows)? })
    }
}

impl GramLearner for Svm {
    type Scorer = SvmScorer;
    /// libsvm holds several copies of the kernel, at 16 bytes a value.
    const MAX_ROWS: usize = 5000;

    fn scaling(&self) -> Scaling {
        self.scaling
    }

    fn fit_gram(&self, gram: &Products, train: &Subset) -> Result<(SvmScorer, Calibration)> {
        self.grid.tune(gram, train, self.seed, SvmScorer::fit, SvmScorer::has_hard_margin)
    }
}
