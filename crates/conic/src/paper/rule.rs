//! Fitted conic sections, as weights on the training rows.

use chromarank_learn::gram::{Duels, Model, Products, Rule};
use chromarank_learn::{Error, Result, Scaling, Scores, Stored};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::ConicSection;
use super::section::eccentricity;

pub(super) const NAME: &str = "conic-paper";

/// A fitted [`ConicPaper`](super::ConicPaper).
pub type PaperModel = Model<PaperRule>;

/// How learning went, summed over all pairs of classes. Duplicate rows count once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FitSummary {
    /// Training errors before any update.
    pub errors_at_start: usize,
    /// Training errors at the end.
    pub errors: usize,
    /// Those that no update can touch, as the point is in the affine hull of the others.
    pub immovable_errors: usize,
    /// Turns taken by a focus or a directrix.
    pub steps: usize,
    /// Moves made for single points.
    pub moves: usize,
}

impl FitSummary {
    pub(super) fn add(&mut self, other: Self) {
        self.errors_at_start += other.errors_at_start;
        self.errors += other.errors;
        self.immovable_errors += other.immovable_errors;
        self.steps += other.steps;
        self.moves += other.moves;
    }
}

/// Two conic sections for each pair of classes.
#[derive(Clone, Debug)]
pub struct PaperRule {
    /// The weights are those of the first focus and normal, then of the second. The constants
    /// are the first section's [`Scalars`], then the second's.
    pub(super) duels: Duels<4, 8>,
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

impl PaperRule {
    /// How learning went.
    pub fn fit_summary(&self) -> FitSummary {
        self.fit
    }
}

/// The sections that tell two classes apart, in the input's coordinates and the order asked.
///
/// Fails if the model scales columns unequally, as its boundaries are then not conic there.
pub fn sections(model: &PaperModel, classes: [usize; 2]) -> Result<[ConicSection; 2]> {
    let (basis, duels) = (model.basis(), &model.rule().duels);
    let scaler = basis.scaler();
    if !matches!(scaler.scaling(), Scaling::None | Scaling::Centre) {
        return Err(Error::Setting(
            "only unscaled columns give conic sections of the input".into(),
        ));
    }
    let sorted = [classes[0].min(classes[1]), classes[0].max(classes[1])];
    let Some((pair, duel)) = duels.iter().find(|(pair, _)| *pair == sorted) else {
        return Err(Error::Setting(format!("{classes:?} are not two of the model's classes")));
    };
    let mut weights = DMatrix::zeros(basis.rows(), 4);
    for (row, values) in duels.rows(pair).zip(&duel.weights) {
        weights.row_mut(row).copy_from_slice(values);
    }
    let (vectors, centres, factor) =
        (basis.combine(&weights), scaler.centres(), scaler.factors()[0]);
    Ok(classes.map(|class| {
        let conic = usize::from(class == pair[1]);
        let scalars = Scalars::unpack(&duel.constants, conic);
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

impl Rule for PaperRule {
    type Precision = f64;

    fn name(&self) -> &'static str {
        NAME
    }

    fn class_count(&self) -> usize {
        self.duels.class_count()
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
            let costs = self.duels.costs(products, query, margin);
            Scores { costs, novelty: products.nearest_distance(query, |_| true) }
        };
        products.query_norms.iter().enumerate().map(scores).collect()
    }

    fn directions(&self) -> Option<DMatrix<f64>> {
        Some(self.duels.directions(1))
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
        self.duels.store(stored);
    }

    fn restore(stored: &mut Stored, rows: usize) -> Result<Self> {
        Ok(Self { duels: Duels::restore(stored, rows)?, fit: stored.get("fit")? })
    }
}
