use crate::Data;
use crate::sample::Rows;
use chromarank_colour::Rect;
use chromarank_eval::{Evaluation, Mistake};
use chromarank_learn::Split;
use serde::Serialize;

const SHOWN: usize = 12;

/// A sample, or a window of one.
#[derive(Clone, Debug, Serialize)]
pub struct Example {
    /// Its path or row name.
    pub name: String,
    /// Its class.
    pub label: String,
    /// Its index in the data.
    #[serde(skip)]
    pub sample: usize,
    /// The window, unless it is the whole sample.
    #[serde(skip)]
    pub window: Option<Rect>,
}

impl Example {
    pub(super) fn of(data: &Data, rows: &Rows, row: usize, window: Option<usize>) -> Self {
        let (origin, labels) = (rows.origins[row], rows.dataset.labels());
        Self {
            name: data.name(origin.sample).into(),
            label: labels.names()[labels.indices()[row]].clone(),
            sample: origin.sample,
            window: window.and(origin.rect),
        }
    }
}

/// A sample that was classified wrongly, beside what it was mistaken for.
#[derive(Clone, Debug, Serialize)]
pub struct Misclassified {
    /// The sample.
    #[serde(flatten)]
    pub example: Example,
    /// Its most confident wrong answer.
    pub predicted: String,
    /// The confidence of that answer.
    pub confidence: f64,
    /// The number of splits that got it wrong.
    pub wrong: usize,
    /// The number of splits that tested it.
    pub tested: usize,
    /// The nearest training sample of the predicted class, then of its own class.
    pub nearest: Vec<Example>,
}

pub(super) fn worst(
    data: &Data,
    rows: &Rows,
    splits: &[Split],
    evaluation: &Evaluation,
    window: Option<usize>,
) -> Vec<Misclassified> {
    let (samples, labels) = (rows.dataset.samples(), rows.dataset.labels());
    let example = |row| Example::of(data, rows, row, window);
    let misclassified = |Mistake { outcome, wrong, tested }: Mistake| {
        let distance = |row: usize| {
            samples
                .row(row)
                .iter()
                .zip(samples.row(outcome.row))
                .map(|(a, b)| (a - b).abs())
                .sum::<f64>()
        };
        let nearest = |class: usize| {
            let trained = |row: &usize| {
                labels.indices()[*row] == class
                    && splits[outcome.split].test().binary_search(row).is_err()
            };
            let distances = (0..samples.rows()).filter(trained).map(|row| (distance(row), row));
            distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, row)| example(row))
        };
        Misclassified {
            example: example(outcome.row),
            predicted: labels.names()[outcome.verdict.class].clone(),
            confidence: outcome.verdict.confidence,
            wrong,
            tested,
            nearest: [outcome.verdict.class, outcome.truth]
                .into_iter()
                .filter_map(nearest)
                .collect(),
        }
    };
    evaluation.mistakes().into_iter().take(SHOWN).map(misclassified).collect()
}
