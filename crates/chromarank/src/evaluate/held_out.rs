use super::Example;
use crate::Data;
use crate::sample::Rows;
use chromarank_eval::{Answer, Evaluation};

/// What was predicted for a sample by the models that had not seen it.
#[derive(Clone, Debug)]
pub struct HeldOut {
    /// The sample.
    pub example: Example,
    /// The class that it got most often, or else most confidently.
    pub predicted: String,
    /// The mean confidence of the splits that gave that class.
    pub confidence: f64,
    /// Whether the novelty is above 1.
    pub unknown: bool,
    /// The mean novelty of all the splits that tested it.
    pub novelty: f64,
    /// The number of splits that got it wrong.
    pub wrong: usize,
    /// The number of splits that tested it.
    pub tested: usize,
}

impl HeldOut {
    /// The columns of its CSV, after `path` or `row`.
    pub const COLUMNS: [&str; 7] =
        ["label", "predicted", "confidence", "unknown", "novelty", "wrong", "tested"];
    /// The columns that follow for a window.
    pub const PLACE_COLUMNS: [&str; 4] = ["x", "y", "width", "height"];
}

pub(super) fn all(
    data: &Data,
    rows: &Rows,
    evaluation: &Evaluation,
    window: Option<usize>,
) -> Vec<HeldOut> {
    let held_out = |Answer { row, verdict, wrong, tested, .. }| HeldOut {
        example: Example::of(data, rows, row, window),
        predicted: rows.dataset.labels().names()[verdict.class].clone(),
        confidence: verdict.confidence,
        unknown: verdict.unknown(),
        novelty: verdict.novelty,
        wrong,
        tested,
    };
    evaluation.answers().into_iter().map(held_out).collect()
}
