use crate::Invariance;
use crate::histogram::MAX_BINS;

/// The greatest radius, in pixels.
pub(crate) const MAX_RADIUS: usize = 256;

/// The most points on a circle.
pub(crate) const MAX_POINTS: usize = 32;

/// Settings that describe no pattern, or one past the limits.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum PatternError {
    #[error("a radius must be above 0 and at most {MAX_RADIUS}, not {0}")]
    Radius(f64),
    #[error("a circle has 1 to {MAX_POINTS} points, not {0}")]
    Points(usize),
    #[error("invariance `{0}` is only for binary patterns (lbp); use rotation or dihedral")]
    NotBinary(Invariance),
    #[error(
        "{points} points with invariance `{invariance}` need more than {MAX_BINS} bins; \
         use fewer points, or lbp with invariance riu2 or u2"
    )]
    TableSize { points: usize, invariance: Invariance },
}
