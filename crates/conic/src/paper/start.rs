//! Where learning begins (section 3.6).
//!
//! With class means `m1` and `m2`, their midpoint `c`, the unit vector `a` along `m1 - m2` and
//! the largest distance `R` of a point from `c`, the foci are `c ± R a`.

use chromarank_learn::maths::{add_to_diagonal, solve};
use chromarank_learn::{Error, Result};
use nalgebra::{DMatrix, DVector};

use super::update::DualSection;

/// The first direction of the directrices' normals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Normals {
    /// The Fisher direction, with the total variance as its ridge.
    #[default]
    Fisher,
    /// The line through the class means.
    Means,
}

/// The first position of the directrices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Directrices {
    /// Each lies `R` outside the data, on the side away from its own class.
    #[default]
    Outside,
    /// Both pass through the midpoint of the class means.
    Centre,
}

/// The two starting sections for a centred Gram matrix and classes of 0 or 1, and `R`.
pub(super) fn start(
    gram: &DMatrix<f64>,
    classes: &[usize],
    normals: Normals,
    directrices: Directrices,
) -> Result<([DualSection; 2], f64)> {
    let (count, trace) = (classes.len(), gram.trace());
    if trace <= 1e-20 {
        return Err(Error::Training("two classes consist of the same one row".into()));
    }
    let second = classes.iter().sum::<usize>();
    let shares = [1.0 / (count - second) as f64, 1.0 / second as f64];
    let by_class = |values: [f64; 2]| DVector::from_fn(count, |row, _| values[classes[row]]);
    let centre = by_class(shares.map(|share| share / 2.0 - 1.0 / count as f64));
    let mut difference = by_class([shares[0], -shares[1]]);
    if difference.dot(&(gram * &difference)) <= 1e-14 * trace {
        // The means coincide, so any direction within the data will do.
        difference.fill(-1.0 / count as f64);
        difference[gram.diagonal().imax()] += 1.0;
    }
    let unit = |weights: &DVector<f64>| weights / weights.dot(&(gram * weights)).sqrt();
    let axis = unit(&difference);
    let normal = match normals {
        Normals::Means => axis.clone(),
        Normals::Fisher => unit(&ridge_solve(gram, trace / count as f64, difference)?),
    };
    let radius = DualSection::squared_radii(gram, &centre).max().sqrt();
    let along = gram * &normal;
    let at_centre = along.dot(&centre);
    let clearance = match directrices {
        Directrices::Outside => along.add_scalar(-at_centre).amax() + radius,
        Directrices::Centre => 0.0,
    };
    let sections = [1.0, -1.0].map(|side| {
        let focus = &centre + &axis * (side * radius);
        DualSection::new(gram, focus, &normal * side, clearance - side * at_centre)
    });
    Ok((sections, radius))
}

/// `(G + ridge I)⁻¹ b`.
fn ridge_solve(gram: &DMatrix<f64>, ridge: f64, b: DVector<f64>) -> Result<DVector<f64>> {
    let mut system = gram.clone();
    add_to_diagonal(&mut system, ridge);
    Ok(solve(system, DMatrix::from_column_slice(b.len(), 1, b.as_slice()))?.column(0).into())
}
