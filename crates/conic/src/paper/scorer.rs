//! Fitted conic sections, as weights on the training rows.

use chromarank_learn::gram::{GramModel, OneVsOne, Products, Scorer};
use chromarank_learn::{Error, Result, Scaling, Scores, Stored};
use nalgebra::DMatrix;

use super::section::eccentricity;
use super::{ConicSection, FitSummary};

/// A fitted [`ConicPaper`](super::ConicPaper).
pub type PaperModel = GramModel<PaperScorer>;

/// Two conic sections for each pair of classes.
#[derive(Clone, Debug)]
pub struct PaperScorer {
    /// The weights are those of the first focus and normal, then of the second. The constants
    /// are the first section's [`Scalars`], then the second's.
    pub(super) pairs: OneVsOne<4, 8>,
    pub(super) fit: FitSummary,
}

/// The numbers of one section that are not weights.
pub(super) struct Scalars {
    /// `|F|²`, without the ghost.
    pub(super) focus_norm: f64,
    pub(super) focus_ghost: f64,
    pub(super) offset: f64,
    pub(super) eccentricity: f64,
}

impl Scalars {
    pub(super) fn pack(pair: [Self; 2]) -> [f64; 8] {
        let values = pair.map(|s| [s.focus_norm, s.focus_ghost, s.offset, s.eccentricity]);
        std::array::from_fn(|at| values[at / 4][at % 4])
    }

    fn unpack(constants: &[f64; 8], conic: usize) -> Self {
        let [focus_norm, focus_ghost, offset, eccentricity] = constants.as_chunks().0[conic];
        Self { focus_norm, focus_ghost, offset, eccentricity }
    }
}

impl PaperScorer {
    /// How learning went.
    pub fn fit_summary(&self) -> FitSummary {
        self.fit
    }
}

/// The sections that tell two classes apart, in the input's coordinates and the order asked.
///
/// Fails if the model scales columns unequally, as its boundaries are then not conic there.
pub fn sections(model: &PaperModel, classes: [usize; 2]) -> Result<[ConicSection; 2]> {
    let (basis, pairs) = (model.basis(), &model.scorer().pairs);
    let scaler = basis.scaler();
    if !matches!(scaler.scaling(), Scaling::None | Scaling::Centre) {
        return Err(Error::Setting(
            "only unscaled columns give conic sections of the input".into(),
        ));
    }
    let sorted = [classes[0].min(classes[1]), classes[0].max(classes[1])];
    let Some((pair, binary)) = pairs.iter().find(|(pair, _)| *pair == sorted) else {
        return Err(Error::Setting(format!("{classes:?} are not two of the model's classes")));
    };
    let mut weights = DMatrix::zeros(basis.rows(), 4);
    for (row, values) in pairs.rows(pair).zip(&binary.weights) {
        weights.row_mut(row).copy_from_slice(values);
    }
    let (vectors, centres, factor) =
        (basis.combine(&weights), scaler.centres(), scaler.factors()[0]);
    Ok(classes.map(|class| {
        let conic = usize::from(class == pair[1]);
        let scalars = Scalars::unpack(&binary.constants, conic);
        let (focus, normal) = (vectors.column(2 * conic), vectors.column(2 * conic + 1));
        let shift: f64 = normal.iter().zip(centres).map(|(d, centre)| d * centre).sum();
        ConicSection {
            focus: focus.iter().zip(centres).map(|(f, centre)| f / factor + centre).collect(),
            focus_ghost: scalars.focus_ghost / factor,
            normal: normal.iter().copied().collect(),
            offset: scalars.offset / factor - shift,
            eccentricity: scalars.eccentricity,
        }
    }))
}

impl Scorer for PaperScorer {
    type Precision = f64;
    const NAMES: &[&str] = &["conic-paper"];

    fn class_count(&self) -> usize {
        self.pairs.class_count()
    }

    fn scores(&self, products: &Products) -> Vec<Scores> {
        let scores = |(query, norm): (usize, &f64)| {
            let margin = |sums: [f64; 4], constants: &[f64; 8]| {
                let [first, second] = [0, 1].map(|conic| {
                    let s = Scalars::unpack(constants, conic);
                    let squared =
                        norm - 2.0 * sums[2 * conic] + s.focus_norm + s.focus_ghost.powi(2);
                    (eccentricity(squared, s.offset + sums[2 * conic + 1]) - s.eccentricity).abs()
                });
                second - first
            };
            let costs = self.pairs.costs(products, query, margin);
            Scores { costs, novelty: products.nearest_distance(query, |_| true) }
        };
        products.query_norms.iter().enumerate().map(scores).collect()
    }

    fn directions(&self) -> Option<DMatrix<f64>> {
        Some(self.pairs.directions(1))
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        vec![
            ("training errors at the start", self.fit.errors_at_start.to_string()),
            ("training errors", self.fit.errors.to_string()),
            ("errors on affinely dependent rows", self.fit.immovable_errors.to_string()),
            ("moves", self.fit.moves.to_string()),
        ]
    }

    fn store(&self, stored: &mut Stored) {
        stored.set("fit", self.fit);
        self.pairs.store(stored);
    }

    fn restore(stored: &mut Stored, rows: usize) -> Result<Self> {
        Ok(Self { pairs: OneVsOne::restore(stored, rows)?, fit: stored.get("fit")? })
    }
}
