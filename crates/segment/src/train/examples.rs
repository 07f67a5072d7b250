//! The pixels that training looks at: a sample of those with labels, and a smaller one of all.

use super::Painting;
use crate::features::features_at;
use chromarank_texture::pyramid::CueStack;
use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::BTreeMap;

/// About how many labelled pixels are drawn, unless there are many classes.
const LABELLED: f64 = 20_000.0;
/// The least that a class is allowed.
const PER_CLASS: f64 = 1000.0;
/// About how many pixels are drawn without regard to labels.
const ANY: f64 = 2000.0;

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) picture: usize,
    pub(crate) x: usize,
    pub(crate) y: usize,
}

pub(crate) struct Examples {
    /// A column each.
    pub(crate) features: DMatrix<f32>,
    pub(crate) classes: Vec<u8>,
    pub(crate) places: Vec<Place>,
}

/// The mean distance between the pixels that are drawn, for each class and for any pixel.
pub(super) struct Quota {
    labelled: Vec<f64>,
    any: f64,
    seed: u64,
}

impl Quota {
    /// Each class's share is as the root of its pixels, which favours the rare.
    pub(super) fn new(counts: &[u64], area: u64, seed: u64) -> Self {
        let roots: f64 = counts.iter().map(|&count| (count as f64).sqrt()).sum();
        let gap = |&count: &u64| {
            let share = (count as f64).sqrt() / roots;
            count as f64 / (share * LABELLED).max(PER_CLASS)
        };
        Self { labelled: counts.iter().map(gap).collect(), any: area as f64 / ANY, seed }
    }

    /// Labelled pixels, and any pixels.
    pub(super) fn draw(&self, Painting { picture, tile, labels }: &Painting) -> [Examples; 2] {
        let (own, place) = (tile.own(), tile.place());
        assert!(labels.len() == own.area(), "a painting needs one label a pixel");
        let key = [self.seed, *picture as u64, place.x as u64, place.y as u64];
        let mut rng =
            ChaCha8Rng::from_seed(std::array::from_fn(|i| key[i / 8].to_le_bytes()[i % 8]));
        let mut skip =
            |gap: f64| (rng.random_range(0.0..1.0) * (2.0 * gap - 1.0).max(0.0)) as usize;

        let (mut labelled, mut start) = (Vec::new(), 0);
        let mut waits: Vec<_> = self.labelled.iter().map(|gap| skip(gap.midpoint(0.5))).collect();
        for run in labels.chunk_by(|a, b| a == b) {
            if let Some(wait) = waits.get_mut(usize::from(run[0])) {
                while *wait < run.len() {
                    labelled.push(start + *wait);
                    *wait += 1 + skip(self.labelled[usize::from(run[0])]);
                }
                *wait -= run.len();
            }
            start += run.len();
        }
        let first = skip(self.any.midpoint(0.5));
        let any = std::iter::successors(Some(first), |at| Some(at + 1 + skip(self.any)));
        [labelled, any.take_while(|&at| at < own.area()).collect()].map(|mut drawn: Vec<_>| {
            let pixel = |at: usize| [own.x + at % own.width, own.y + at / own.width];
            drawn.retain(|&at| tile.counts(pixel(at)[0], pixel(at)[1]));
            let pixels: Vec<_> = drawn.iter().map(|&at| pixel(at)).collect();
            let placed = |&[x, y]: &[usize; 2]| Place {
                picture: *picture,
                x: x - own.x + place.x,
                y: y - own.y + place.y,
            };
            Examples {
                features: features_at(tile.cues(), 0..CueStack::LEVELS, &pixels),
                classes: drawn.iter().map(|&at| labels[at]).collect(),
                places: pixels.iter().map(placed).collect(),
            }
        })
    }
}

impl Examples {
    pub(super) fn join(parts: Vec<Self>, features: usize) -> Self {
        let (mut values, mut classes, mut places) = (Vec::new(), Vec::new(), Vec::new());
        values.reserve(parts.iter().map(|part| part.features.len()).sum());
        for part in parts {
            assert!(part.features.nrows() == features, "a tile has other bands than the model");
            values.extend_from_slice(part.features.as_slice());
            classes.extend(part.classes);
            places.extend(part.places);
        }
        Self { features: DMatrix::from_vec(features, classes.len(), values), classes, places }
    }

    pub(crate) fn len(&self) -> usize {
        self.classes.len()
    }

    /// The indices of each class's examples.
    pub(super) fn by_class(&self, count: usize) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); count];
        (0..self.len()).for_each(|at| members[usize::from(self.classes[at])].push(at));
        members
    }

    /// The size and the mean of each group.
    pub(crate) fn means<K: Ord>(
        &self,
        group: impl Fn(usize) -> K,
    ) -> BTreeMap<K, (usize, nalgebra::DVector<f32>)> {
        let mut groups = BTreeMap::new();
        for (at, column) in self.features.column_iter().enumerate() {
            let (count, sum) = groups
                .entry(group(at))
                .or_insert_with(|| (0, nalgebra::DVector::zeros(column.len())));
            *count += 1;
            *sum += column;
        }
        groups.values_mut().for_each(|(count, sum)| *sum /= *count as f32);
        groups
    }
}
