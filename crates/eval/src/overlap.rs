//! Scores of a segmentation.

use std::ops::AddAssign;

/// How the classes of a map overlap the true ones. Shares of no pixels are NaN.
///
/// ```
/// let mut overlap = chromarank_eval::Overlap::new(2);
/// overlap.add(&[0, 0, 1, 1, 255], &[0, 1, 1, 1, 0]);
/// assert_eq!(overlap.iou(), [Some(1.0 / 2.0), Some(2.0 / 3.0)]);
/// assert_eq!(overlap.mapped_shares(), [0.25, 0.75]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overlap(Vec<Vec<u64>>);

impl Overlap {
    /// That of no pixels yet.
    pub fn new(classes: usize) -> Self {
        Self(vec![vec![0; classes]; classes])
    }

    /// Counts each pixel whose two indices are both those of classes.
    pub fn add(&mut self, truth: &[u8], mapped: &[u8]) {
        for (&truth, &mapped) in truth.iter().zip(mapped) {
            let row = self.0.get_mut(usize::from(truth));
            if let Some(count) = row.and_then(|row| row.get_mut(usize::from(mapped))) {
                *count += 1;
            }
        }
    }

    /// The counts, by true class and then by mapped class.
    pub fn confusion(&self) -> &[Vec<u64>] {
        &self.0
    }

    /// The pixels that were counted.
    pub fn pixels(&self) -> u64 {
        self.0.iter().flatten().sum()
    }

    /// The share that are right.
    pub fn accuracy(&self) -> f64 {
        (0..self.0.len()).map(|class| self.0[class][class]).sum::<u64>() as f64
            / self.pixels() as f64
    }

    /// The intersection over the union, for each class that has true pixels.
    pub fn iou(&self) -> Vec<Option<f64>> {
        let of = |class: usize| {
            let (both, truth) = (self.0[class][class], self.truly(class));
            (truth > 0).then(|| both as f64 / (truth + self.mapped(class) - both) as f64)
        };
        (0..self.0.len()).map(of).collect()
    }

    /// Their mean.
    pub fn mean_iou(&self) -> f64 {
        let scores: Vec<_> = self.iou().into_iter().flatten().collect();
        // The sign of 0 / 0 differs between machines, and decides where it is sorted.
        (scores.iter().sum::<f64>() / scores.len() as f64).abs()
    }

    /// Each class's share of the pixels, in truth.
    pub fn true_shares(&self) -> Vec<f64> {
        self.shares(Self::truly)
    }

    /// The same in the map.
    pub fn mapped_shares(&self) -> Vec<f64> {
        self.shares(Self::mapped)
    }

    fn shares(&self, count: fn(&Self, usize) -> u64) -> Vec<f64> {
        let pixels = self.pixels() as f64;
        (0..self.0.len()).map(|class| count(self, class) as f64 / pixels).collect()
    }

    fn truly(&self, class: usize) -> u64 {
        self.0[class].iter().sum()
    }

    fn mapped(&self, class: usize) -> u64 {
        self.0.iter().map(|row| row[class]).sum()
    }
}

impl AddAssign<&Self> for Overlap {
    fn add_assign(&mut self, other: &Self) {
        let counts = self.0.iter_mut().flatten().zip(other.0.iter().flatten());
        counts.for_each(|(count, more)| *count += more);
    }
}
