//! Fisher's discriminant, linear or with a kernel.

use chromarank_learn::gram::{self, GramLearner, GramModel, Products, Scorer};
use chromarank_learn::maths::{
    Combine, add_to_diagonal, inverse, pairwise, product, solve, transposed_product,
};
use chromarank_learn::{Calibration, Kernel, KernelKind, Result, Scaling, Scores, Stored, Subset};
use nalgebra::DMatrix;

use crate::Grid;
use crate::tuning::MAX_ROWS;

/// A fitted [`Fisher`].
pub type FisherModel = GramModel<FisherScorer>;

/// Fisher's discriminant. It is `fisher` if its grid is linear, and otherwise `kernel-fisher`.
///
/// A row goes to the class whose mean `mu_k` is nearest in the metric `(S + λ I)⁻¹`, where `S` is
/// the within-class scatter. All classes are taken as equally likely. In terms of the Gram matrix
/// `G`, the class indicators `Y` and a row's kernel values `g`, the part of the squared distance
/// that differs between classes is, up to a factor,
///
/// ```text
/// C_kk - λ / n_k - 2 (g' U C)_k        U = (G + λ I)⁻¹ Y        C = (Y' U)⁻¹
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Fisher {
    /// How columns are scaled.
    pub scaling: Scaling,
    /// The settings to choose from. `λ` is the variance in the kernel's space over the strength.
    pub grid: Grid,
    /// The seed of the inner folds.
    pub seed: u64,
}

impl Fisher {
    /// The linear discriminant, with a tuned ridge.
    pub fn linear() -> Self {
        Self { grid: Grid::of_kind(KernelKind::Linear), ..Self::kernel() }
    }

    /// The kernel discriminant, tuned over linear and RBF kernels.
    pub fn kernel() -> Self {
        Self { scaling: Scaling::Auto, grid: Grid::default(), seed: 0 }
    }

    /// [`Learner::fit`](chromarank_learn::Learner::fit), giving a model whose type is known.
    pub fn train(&self, train: &Subset) -> Result<FisherModel> {
        self.fit_model(train)
    }

    fn fit_scorer(
        &self,
        gram: &Products,
        train: &Subset,
        kernel: Kernel,
        strength: f64,
    ) -> Result<FisherScorer> {
        train.check_cancelled()?;
        let gram = gram.through(kernel).into_owned();
        let lambda = gram.variance() / strength;
        let (mut system, indicators) = (gram.values, train.indicators());
        add_to_diagonal(&mut system, lambda);
        let solved = solve(system, indicators.clone())?;
        let corner = inverse(transposed_product(&indicators, &solved))?;
        let offset = |k: usize| corner[(k, k)] - lambda / indicators.column(k).sum();
        Ok(FisherScorer {
            linear: self.grid.is_linear(),
            kernel,
            strength,
            weights: product(&solved, &corner),
            offsets: (0..train.class_count()).map(offset).collect(),
        })
    }
}

/// One linear function of the kernel values for each class.
#[derive(Clone, Debug)]
pub struct FisherScorer {
    /// Whether only the linear kernel was allowed.
    linear: bool,
    kernel: Kernel,
    strength: f64,
    weights: DMatrix<f64>,
    offsets: Vec<f64>,
}

const fn name(linear: bool) -> &'static str {
    if linear { "fisher" } else { "kernel-fisher" }
}

impl Scorer for FisherScorer {
    type Precision = f64;
    const NAMES: &[&str] = &[name(true), name(false)];

    fn name(&self) -> &'static str {
        name(self.linear)
    }

    fn class_count(&self) -> usize {
        self.offsets.len()
    }

    fn scores(&self, products: &Products) -> Vec<Scores> {
        let (values, rows) = (products.through(self.kernel), self.weights.nrows());
        let sums =
            pairwise(Combine::Product, self.weights.as_slice(), values.values.as_slice(), rows);
        let scores = |(query, sums): (usize, &[f64])| Scores {
            costs: sums.iter().zip(&self.offsets).map(|(sum, offset)| offset - 2.0 * sum).collect(),
            novelty: products.nearest_distance(query, |_| true),
        };
        sums.chunks(self.class_count()).enumerate().map(scores).collect()
    }

    fn directions(&self) -> Option<DMatrix<f64>> {
        Some(gram::contrasts(&self.weights))
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        vec![("kernel", self.kernel.to_string()), ("ridge", self.strength.recip().to_string())]
    }

    fn store(&self, stored: &mut Stored) {
        stored.set("kernel", self.kernel);
        stored.set("strength", self.strength);
        stored.set("offsets", &self.offsets);
        stored.put_matrix("weights", &self.weights);
    }

    fn restore(stored: &mut Stored, rows: usize) -> Result<Self> {
        let (kernel, strength) = (stored.get("kernel")?, stored.get("strength")?);
        let offsets: Vec<f64> = stored.get("offsets")?;
        Stored::ensure(Grid::fixed(kernel, strength).is_ok(), "its settings are out of range")?;
        Stored::ensure(offsets.len() > 1, "it has fewer than two classes")?;
        let weights = stored.take_matrix("weights", rows, offsets.len())?;
        Ok(Self { linear: stored.classifier()? == name(true), kernel, strength, weights, offsets })
    }
}

impl GramLearner for Fisher {
    type Scorer = FisherScorer;
    const MAX_ROWS: usize = MAX_ROWS;

    fn name(&self) -> &'static str {
        name(self.grid.is_linear())
    }

    fn scaling(&self) -> Scaling {
        self.scaling
    }

    fn fit_gram(&self, gram: &Products, train: &Subset) -> Result<(FisherScorer, Calibration)> {
        let fit = |gram: &Products, rows: &Subset, kernel, strength| {
            self.fit_scorer(gram, rows, kernel, strength)
        };
        self.grid.tune(gram, train, self.seed, fit, |_| false)
    }
}
