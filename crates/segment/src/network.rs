//! A network with one hidden layer.

use chromarank_learn::maths::product;
use chromarank_learn::{Result, Stored};
use nalgebra::DMatrix;

/// The units of the hidden layer. Twice as many gained little.
pub(crate) const UNITS: usize = 32;

/// Each layer has a row for each output, a column for each input, and a last column of biases.
#[derive(Clone)]
pub(crate) struct Network {
    pub(crate) hidden: DMatrix<f32>,
    pub(crate) output: DMatrix<f32>,
}

impl Network {
    /// The activations and the scores of `inputs`, which have a column a pixel and a last row of 1.
    pub(crate) fn forward(&self, inputs: &DMatrix<f32>) -> [DMatrix<f32>; 2] {
        let active = product(&self.hidden, inputs).map(|sum| sum.max(0.0)).insert_row(UNITS, 1.0);
        let scores = product(&self.output, &active);
        [active, scores]
    }

    pub(crate) fn store(&self, stored: &mut Stored) {
        stored.put_matrix("hidden", &self.hidden);
        stored.put_matrix("output", &self.output);
    }

    pub(crate) fn restore(stored: &mut Stored, features: usize, classes: usize) -> Result<Self> {
        Ok(Self {
            hidden: stored.take_matrix("hidden", UNITS, features + 1)?,
            output: stored.take_matrix("output", classes, UNITS + 1)?,
        })
    }
}
