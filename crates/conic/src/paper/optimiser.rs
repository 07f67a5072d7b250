//! The loop of Algorithm 1, for two classes.

use chromarank_learn::Result;
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::start::start;
use super::update::{Directions, DualSection};
use super::{CrossHair, Directrices, Normals};

/// The margin, as a share of the range of all eccentricities.
const MARGIN: f64 = 0.05;

/// A cycle updates the two foci and then the two directrices.
const STEPS_A_CYCLE: usize = 4;

const MAX_CYCLES: usize = 50;

/// How learning went, summed over all pairs of classes. Duplicate rows count once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FitSummary {
    /// Training errors before any update.
    pub errors_at_start: usize,
    /// Training errors at the end.
    pub errors: usize,
    /// Those that no update can touch, as the point is in the affine hull of the others.
    pub immovable_errors: usize,
    /// Turns taken by a focus or a directrix.
    pub steps: usize,
    /// Moves made for single points.
    pub moves: usize,
}

impl FitSummary {
    pub(super) fn add(&mut self, other: Self) {
        self.errors_at_start += other.errors_at_start;
        self.errors += other.errors;
        self.immovable_errors += other.immovable_errors;
        self.steps += other.steps;
        self.moves += other.moves;
    }
}

/// Two sections and their cross-hair, while they are learned.
pub(super) struct Optimiser<'a> {
    classes: &'a [usize],
    radius: f64,
    pub(super) sections: [DualSection; 2],
    pub(super) cross_hair: CrossHair,
}

impl<'a> Optimiser<'a> {
    /// Starts on a centred Gram matrix, whose rows are of class 0 or 1.
    pub(super) fn start(
        gram: &DMatrix<f64>,
        classes: &'a [usize],
        normals: Normals,
        directrices: Directrices,
    ) -> Result<Self> {
        let (sections, radius) = start(gram, classes, normals, directrices)?;
        let cross_hair = CrossHair::fit(&points(&sections, classes));
        Ok(Self { classes, radius, sections, cross_hair })
    }

    /// Updates until there is nothing more to gain, or until `check` fails.
    pub(super) fn run(
        &mut self,
        gram: &DMatrix<f64>,
        check: impl Fn() -> Result<()>,
    ) -> Result<FitSummary> {
        let mut summary =
            FitSummary { errors_at_start: self.cross_hair.errors, ..Default::default() };
        if self.cross_hair.errors == 0 {
            return Ok(summary);
        }
        check()?;
        let directions = Directions::new(gram)?;
        let mut idle = 0;
        while self.cross_hair.errors > 0
            && idle < STEPS_A_CYCLE
            && summary.steps < MAX_CYCLES * STEPS_A_CYCLE
        {
            check()?;
            let before = self.cross_hair.errors;
            summary.moves += self.step(&directions, summary.steps);
            summary.steps += 1;
            idle = if self.cross_hair.errors < before { 0 } else { idle + 1 };
        }
        summary.errors = self.cross_hair.errors;
        summary.immovable_errors =
            self.misclassified().iter().filter(|&&j| !directions.movable[j]).count();
        Ok(summary)
    }

    /// Moves every misclassified point with one focus or directrix, and counts the moves.
    pub(super) fn step(&mut self, directions: &Directions, step: usize) -> usize {
        let (conic, is_focus) = (step % 2, step % STEPS_A_CYCLE < 2);
        let all = points(&self.sections, self.classes).into_iter().flat_map(|point| point.0);
        let (low, high) =
            all.fold((f64::MAX, f64::MIN), |(low, high), e| (low.min(e), high.max(e)));
        let mut moves = 0;
        for point in self.misclassified().into_iter().filter(|&point| directions.movable[point]) {
            let target = self.target(point, conic, MARGIN * (high - low));
            let section = &mut self.sections[conic];
            moves += usize::from(match is_focus {
                true => section.move_focus(directions, point, target, self.radius),
                false => section.move_directrix(directions, point, target),
            });
        }
        if moves > 0 {
            let points = points(&self.sections, self.classes);
            // The old cross-hair may now lie in a cell too narrow for the search to consider.
            let old = CrossHair::at(self.cross_hair.eccentricities, &points);
            self.cross_hair =
                std::cmp::min_by_key(CrossHair::fit(&points), old, |hair| hair.errors);
        }
        moves
    }

    pub(super) fn misclassified(&self) -> Vec<usize> {
        let points = points(&self.sections, self.classes);
        (0..points.len()).filter(|&j| self.cross_hair.class(points[j].0) != points[j].1).collect()
    }

    /// The eccentricity under one conic that puts a point right by a margin (section 3.2).
    fn target(&self, point: usize, conic: usize, margin: f64) -> f64 {
        let centres = self.cross_hair.eccentricities;
        let offset = |k: usize| self.sections[k].eccentricity(point) - centres[k];
        let rival = offset(1 - conic).abs();
        let reach =
            if self.classes[point] == conic { (rival - margin).max(0.0) } else { rival + margin };
        centres[conic] + reach.copysign(offset(conic))
    }
}

/// Each point in eccentricity space, with its class.
fn points(sections: &[DualSection; 2], classes: &[usize]) -> Vec<([f64; 2], usize)> {
    let at = |point| sections.each_ref().map(|section| section.eccentricity(point));
    classes.iter().enumerate().map(|(point, &class)| (at(point), class)).collect()
}
