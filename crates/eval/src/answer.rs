//! One answer for each tested row, however many splits tested it.

use crate::{Evaluation, Outcome};
use chromarank_learn::Verdict;
use std::cmp::Ordering;

/// What the splits that tested a row said of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    /// The row of the data set.
    pub row: usize,
    /// Its true class.
    pub truth: usize,
    /// The class given most often, or else most confidently. The confidence is the mean of the
    /// splits that gave it, and the novelty is the mean of all.
    pub verdict: Verdict,
    /// The number of splits that got it wrong.
    pub wrong: usize,
    /// The number of splits that tested it.
    pub tested: usize,
}

impl Evaluation {
    /// Every tested row, the likeliest wrong labels first: those wrong most often, and among them
    /// the most confident. Right answers run from the least confident to the most.
    pub fn answers(&self) -> Vec<Answer> {
        let mut outcomes = self.outcomes.clone();
        outcomes.sort_by_key(|outcome| (outcome.row, outcome.verdict.class));
        let mut answers: Vec<_> =
            outcomes.chunk_by(|a, b| a.row == b.row).filter_map(Answer::of).collect();
        answers.sort_by(Answer::doubtful_first);
        answers
    }
}

impl Answer {
    /// `outcomes` are those of one row, sorted by their answers.
    fn of(outcomes: &[Outcome]) -> Option<Self> {
        let novelty = mean(outcomes, |verdict| verdict.novelty);
        let votes = outcomes.chunk_by(|a, b| a.verdict.class == b.verdict.class).map(|alike| {
            let confidence = mean(alike, |verdict| verdict.confidence);
            (alike.len(), Verdict { class: alike[0].verdict.class, confidence, novelty })
        });
        let (_, verdict) =
            votes.max_by(|a, b| a.0.cmp(&b.0).then(a.1.confidence.total_cmp(&b.1.confidence)))?;
        let Outcome { row, truth, .. } = outcomes[0];
        let wrong = outcomes.iter().filter(|outcome| !outcome.is_right()).count();
        Some(Self { row, truth, verdict, wrong, tested: outcomes.len() })
    }

    fn doubtful_first(&self, other: &Self) -> Ordering {
        let support = |Self { truth, verdict, .. }: &Self| match verdict.class == *truth {
            true => verdict.confidence,
            false => -verdict.confidence,
        };
        let by_share = (other.wrong * self.tested).cmp(&(self.wrong * other.tested));
        by_share.then(support(self).total_cmp(&support(other)))
    }
}

fn mean(outcomes: &[Outcome], value: fn(&Verdict) -> f64) -> f64 {
    outcomes.iter().map(|outcome| value(&outcome.verdict)).sum::<f64>() / outcomes.len() as f64
}
