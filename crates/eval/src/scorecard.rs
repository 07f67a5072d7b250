//! Scores of a finished model, kept as its answers arrive.

use chromarank_learn::Verdict;

/// How some samples were answered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// How many there were.
    pub samples: usize,
    /// How many got their own class.
    pub right: usize,
    /// How many were flagged as unlike the training data.
    pub unknown: usize,
}

/// A running score, whose memory does not grow with the samples.
#[derive(Clone, Debug, Default)]
pub struct Scorecard {
    /// Samples of the model's classes.
    pub known: Counts,
    /// Samples of any other class.
    pub other_classes: Counts,
    of_class: Vec<Counts>,
}

impl Scorecard {
    /// Adds the answer for a sample of that class, or of none that the model knows.
    pub fn add(&mut self, truth: Option<usize>, verdict: Verdict) {
        let add = |counts: &mut Counts| {
            counts.samples += 1;
            counts.right += usize::from(Some(verdict.class) == truth);
            counts.unknown += usize::from(verdict.unknown());
        };
        let Some(class) = truth else { return add(&mut self.other_classes) };
        self.of_class.resize(self.of_class.len().max(class + 1), Counts::default());
        add(&mut self.of_class[class]);
        add(&mut self.known);
    }

    /// The mean recall of the classes that had samples; NaN if none did.
    pub fn balanced_accuracy(&self) -> f64 {
        let tested = self.of_class.iter().filter(|counts| counts.samples > 0);
        let recalls = tested.map(|counts| counts.right as f64 / counts.samples as f64);
        recalls.clone().sum::<f64>() / recalls.count() as f64
    }
}
