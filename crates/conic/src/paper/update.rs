//! Moves a focus or a directrix for one point, and for no other (sections 3.3 to 3.5).
//!
//! Let `u` be the unit normal, within the span of the data, of the affine hull of all points but
//! `j`, and `t` the height of point `j` over that hull. Holding the other points fixed leaves a
//! focus one circle to move on, in the plane of `u` and the ghost axis, and likewise a normal:
//!
//! ```text
//! focus       s = u·F + t/N    s' = clamp(s + (r² - r'²) / 2t)    s'² + ghost² stays
//! directrix   s = u·D          s' = clamp(s + (h' - h) / t)       b += (s' - s) t/N
//! ```
//!
//! As weights on the rows, `u` is `t` times column `j` of the centred Gram matrix's
//! pseudo-inverse, whose diagonal holds `1/t²`.

use chromarank_learn::Result;
use chromarank_learn::maths::{eigen, product};
use nalgebra::{DMatrix, DVector};

use super::section::eccentricity;

/// Shorter moves, relative to the data's radius or to a unit normal, are skipped.
const MIN_MOVE: f64 = 1e-6;

/// The directions in which points can be moved alone.
pub(super) struct Directions {
    pseudo_inverse: DMatrix<f64>,
    /// False for a point in the affine hull of the others.
    pub(super) movable: Vec<bool>,
}

impl Directions {
    pub(super) fn new(gram: &DMatrix<f64>) -> Result<Self> {
        let (values, mut vectors) = eigen(gram)?;
        let mean = 1.0 / gram.nrows() as f64;
        let movable =
            vectors.row_iter().map(|row| row.norm_squared() + mean > 1.0 - 1e-7).collect();
        for (mut vector, value) in vectors.column_iter_mut().zip(&values) {
            vector /= value.sqrt();
        }
        Ok(Self { pseudo_inverse: product(&vectors, &vectors.transpose()), movable })
    }

    fn height(&self, point: usize) -> f64 {
        self.pseudo_inverse[(point, point)].sqrt().recip()
    }
}

/// One class's focus and directrix, as weights on the centred rows that sum to zero.
#[derive(Clone, Debug)]
pub(super) struct DualSection {
    pub(super) focus: DVector<f64>,
    pub(super) focus_ghost: f64,
    pub(super) normal: DVector<f64>,
    pub(super) normal_ghost: f64,
    pub(super) offset: f64,
    /// Each point's squared distance to the focus.
    squared_radii: DVector<f64>,
    /// Each point's signed distance to the directrix.
    heights: DVector<f64>,
}

impl DualSection {
    pub(super) fn new(
        gram: &DMatrix<f64>,
        focus: DVector<f64>,
        normal: DVector<f64>,
        offset: f64,
    ) -> Self {
        let squared_radii = Self::squared_radii(gram, &focus);
        let heights = (gram * &normal).add_scalar(offset);
        Self { focus, focus_ghost: 0.0, normal, normal_ghost: 0.0, offset, squared_radii, heights }
    }

    /// Each point's squared distance to a weighted sum of the points.
    pub(super) fn squared_radii(gram: &DMatrix<f64>, weights: &DVector<f64>) -> DVector<f64> {
        let products = gram * weights;
        (gram.diagonal() - &products * 2.0).add_scalar(products.dot(weights))
    }

    pub(super) fn eccentricity(&self, point: usize) -> f64 {
        eccentricity(self.squared_radii[point], self.heights[point])
    }

    /// Brings a point's eccentricity as near to `target` as the focus can. True if it moved.
    pub(super) fn move_focus(
        &mut self,
        directions: &Directions,
        point: usize,
        target: f64,
        radius: f64,
    ) -> bool {
        let t = directions.height(point);
        let along = t * (self.focus[point] + 1.0 / self.focus.len() as f64);
        let wanted = (target * self.heights[point]).max(0.0);
        let step = (self.squared_radii[point] - wanted * wanted) / (2.0 * t);
        let Some(step) = turn(along, &mut self.focus_ghost, step, MIN_MOVE * radius) else {
            return false;
        };
        self.focus.axpy(step * t, &directions.pseudo_inverse.column(point), 1.0);
        self.squared_radii[point] -= 2.0 * t * step;
        true
    }

    /// Brings a point's eccentricity as near to `target` as the directrix can. True if it moved.
    pub(super) fn move_directrix(
        &mut self,
        directions: &Directions,
        point: usize,
        target: f64,
    ) -> bool {
        let (t, height) = (directions.height(point), self.heights[point]);
        // A target of the other sign lies beyond zero, which is approached by backing away.
        let wanted = match target * height > 0.0 {
            true => self.squared_radii[point].max(0.0).sqrt() / target,
            false => f64::INFINITY.copysign(height),
        };
        let (along, step) = (t * self.normal[point], (wanted - height) / t);
        let Some(step) = turn(along, &mut self.normal_ghost, step, MIN_MOVE) else {
            return false;
        };
        self.normal.axpy(step * t, &directions.pseudo_inverse.column(point), 1.0);
        self.offset += step * t / self.normal.len() as f64;
        self.heights[point] += step * t;
        true
    }
}

/// Turns `(along, ghost)` on its circle so that `along` grows by as much of `step` as it can.
/// Returns that growth, unless it is below `least`.
fn turn(along: f64, ghost: &mut f64, step: f64, least: f64) -> Option<f64> {
    let radius = along.hypot(*ghost);
    let moved = (along + step).max(-radius).min(radius);
    ((moved - along).abs() >= least).then(|| {
        *ghost = ((radius - moved) * (radius + moved)).sqrt();
        moved - along
    })
}
