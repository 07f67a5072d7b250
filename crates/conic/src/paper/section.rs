//! One conic section, in the input's own coordinates.

use chromarank_learn::{Error, Result};

/// The least distance from a directrix that is divided by, in units of the data's spread.
const MIN_HEIGHT: f64 = 1e-12;

/// A focus, a directrix and an eccentricity, in any number of dimensions.
#[derive(Clone, Debug, PartialEq)]
pub struct ConicSection {
    /// The focus `F`.
    pub focus: Vec<f64>,
    /// The focus's distance from the input space, along the ghost axis.
    pub focus_ghost: f64,
    /// The directrix's normal `D`. What it lacks of unit length lies along the ghost axis.
    pub normal: Vec<f64>,
    /// The directrix is where `offset + D·x` is zero.
    pub offset: f64,
    /// The class's eccentricity.
    pub eccentricity: f64,
}

impl ConicSection {
    /// A section whose directrix is `offset + normal·x = 0`. The normal can have any length.
    pub fn new(focus: &[f64], normal: &[f64], offset: f64, eccentricity: f64) -> Result<Self> {
        let length = normal.iter().map(|value| value * value).sum::<f64>().sqrt();
        let finite = focus.iter().chain([&offset, &eccentricity]).all(|value| value.is_finite());
        if focus.len() != normal.len() || !length.is_normal() || !finite {
            let cause =
                "a conic section needs finite values and a non-zero normal as long as its focus";
            return Err(Error::Setting(cause.into()));
        }
        let normal = normal.iter().map(|value| value / length).collect();
        Ok(Self {
            focus: focus.to_vec(),
            focus_ghost: 0.0,
            normal,
            offset: offset / length,
            eccentricity,
        })
    }

    /// The point's distance to the focus over its signed distance to the directrix.
    ///
    /// Panics if the point has another number of coordinates than the focus.
    pub fn eccentricity_of(&self, point: &[f64]) -> f64 {
        assert_eq!(point.len(), self.focus.len(), "the point and the focus differ in dimension");
        let squared: f64 = point.iter().zip(&self.focus).map(|(x, f)| (x - f).powi(2)).sum();
        let along: f64 = point.iter().zip(&self.normal).map(|(x, d)| x * d).sum();
        eccentricity(squared + self.focus_ghost.powi(2), self.offset + along)
    }

    /// How far the point's eccentricity is from the class's. The class with the least wins.
    pub fn deviation(&self, point: &[f64]) -> f64 {
        (self.eccentricity_of(point) - self.eccentricity).abs()
    }
}

/// Equation (1), kept finite on the directrix.
pub(super) fn eccentricity(squared_radius: f64, height: f64) -> f64 {
    squared_radius.max(0.0).sqrt() / height.abs().max(MIN_HEIGHT).copysign(height)
}
