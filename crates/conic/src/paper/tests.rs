//! The updates' invariants, and their closed form against the paper's recursion.

use chromarank_learn::synthetic;
use nalgebra::{DMatrix, DVector};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::optimiser::Optimiser;
use super::update::{Directions, DualSection};
use super::{Directrices, Normals};

/// Centred noise, one point a column. The last coordinate is zero, and serves as the ghost axis.
fn points(count: usize, dimensions: usize, seed: u64) -> DMatrix<f64> {
    let noise = synthetic::clouds(count, dimensions, 1, 0.0, seed).unwrap();
    let points = DMatrix::from_column_slice(dimensions, count, noise.samples().values());
    let mean = points.column_mean();
    points.map_with_location(|row, _, value| value - mean[row]).insert_row(dimensions, 0.0)
}

/// A section's focus and normal as explicit vectors.
fn explicit(points: &DMatrix<f64>, section: &DualSection) -> [DVector<f64>; 2] {
    let (mut focus, mut normal) = (points * &section.focus, points * &section.normal);
    focus[points.nrows() - 1] = section.focus_ghost;
    normal[points.nrows() - 1] = section.normal_ghost;
    [focus, normal]
}

/// Each point's distance to the focus, and to the directrix.
fn distances(points: &DMatrix<f64>, section: &DualSection) -> Vec<(f64, f64)> {
    let [focus, normal] = explicit(points, section);
    points.column_iter().map(|x| ((x - &focus).norm(), section.offset + x.dot(&normal))).collect()
}

/// A sphere within the subspace through its centre that is orthogonal to `normals`.
struct NullSpace {
    centre: DVector<f64>,
    radius: f64,
    normals: Vec<DVector<f64>>,
}

impl NullSpace {
    /// Section 3.4: meets the first sphere with each other in turn, within the plane found so far.
    fn of(mut spheres: impl Iterator<Item = (DVector<f64>, f64)>) -> Self {
        let (centre, radius) = spheres.next().unwrap();
        spheres.fold(Self { centre, radius, normals: Vec::new() }, |mut space, (centre, radius)| {
            let (within, outside) = space.split(&(centre - &space.centre));
            let (gap, squared) = (within.norm(), radius.powi(2) - outside.powi(2));
            let shift = (space.radius.powi(2) - squared + gap * gap) / (2.0 * gap);
            space.centre += &within * (shift / gap);
            space.radius = (space.radius.powi(2) - shift * shift).max(0.0).sqrt();
            space.normals.push(within / gap);
            space
        })
    }

    /// A vector's part within the subspace, and the length of the rest.
    fn split(&self, vector: &DVector<f64>) -> (DVector<f64>, f64) {
        let within = self.normals.iter().fold(vector.clone(), |v, n| &v - n * n.dot(&v));
        let outside = (vector - &within).norm();
        (within, outside)
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn moves_go_as_far_as_the_intersection_of_spheres_allows(
        seed: u64,
        count in 4..10_usize,
        factors in prop::collection::vec(0.6..1.6_f64, 4),
    ) {
        let points = points(count, 14, seed);
        let gram = points.transpose() * &points;
        let classes: Vec<usize> = (0..count).map(|point| point % 2).collect();
        let directions = Directions::new(&gram).unwrap();
        let start = Optimiser::start(&gram, &classes, Normals::Fisher, Directrices::Outside);
        let [mut conic, _] = start.unwrap().sections;
        let x = |point: usize| -> DVector<f64> { points.column(point).into() };
        for (j, factor) in factors.into_iter().enumerate() {
            let others = || (0..count).filter(|&other| other != j);
            let before = distances(&points, &conic);
            let space = NullSpace::of(others().map(|i| (x(i), before[i].0)));
            let (within, outside) = space.split(&(x(j) - &space.centre));
            let [least, most] = [-1.0, 1.0].map(|side| outside.hypot(within.norm() + side * space.radius));
            conic.move_focus(&directions, j, factor * conic.eccentricity(j), 1.0);
            let (radius, height) = distances(&points, &conic)[j];
            prop_assert!((radius - (factor * before[j].0).clamp(least, most)).abs() < 1e-5);

            // Section 3.5: on the unit sphere, each plane of equation 11 acts as a sphere.
            let first = others().next().unwrap();
            let planes = others().skip(1).map(|i| {
                let (direction, rise) = (x(i) - x(first), before[i].1 - before[first].1);
                (direction.normalize(), (2.0 - 2.0 * rise / direction.norm()).sqrt())
            });
            let space = NullSpace::of([(x(0) * 0.0, 1.0)].into_iter().chain(planes));
            let middle = before[first].1 + space.centre.dot(&(x(j) - x(first)));
            let reach = space.radius * space.split(&(x(j) - x(first))).0.norm();
            conic.move_directrix(&directions, j, factor * conic.eccentricity(j));
            let after = distances(&points, &conic);
            prop_assert!((after[j].1 - (height / factor).clamp(middle - reach, middle + reach)).abs() < 1e-5);
            prop_assert!((explicit(&points, &conic)[1].norm() - 1.0).abs() < 1e-9);
        }
    }

    #[test]
    fn a_step_adds_no_error_and_moves_only_misclassified_points(
        seed: u64,
        count in 8..24_usize,
        dimensions in 6..40_usize,
    ) {
        let points = points(count, dimensions, seed);
        let gram = points.transpose() * &points;
        let classes: Vec<usize> = (0..count).map(|point| point % 2).collect();
        let directions = Directions::new(&gram).unwrap();
        prop_assert!(directions.movable.iter().all(|&movable| movable == (count <= dimensions + 1)));
        // This start makes many errors, so that there is something to update.
        let mut optimiser =
            Optimiser::start(&gram, &classes, Normals::Means, Directrices::Centre).unwrap();
        let eccentricities = |optimiser: &Optimiser| {
            let all = optimiser.sections.iter().flat_map(|conic| distances(&points, conic));
            all.map(|(radius, height)| radius / height).collect::<Vec<_>>()
        };
        for step in 0..8 {
            let (before, wrong) = (eccentricities(&optimiser), optimiser.misclassified());
            optimiser.step(&directions, step);
            prop_assert!(optimiser.misclassified().len() <= wrong.len());
            for (at, (before, after)) in before.iter().zip(eccentricities(&optimiser)).enumerate() {
                prop_assert!(wrong.contains(&(at % count)) || (after / before - 1.0).abs() < 1e-9);
            }
        }
    }
}
