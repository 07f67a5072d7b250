//! Gathers rows into units, and deals the units to folds so that each class is spread evenly.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// Gathers the rows that have the same key.
pub(super) fn partition(keys: &[usize]) -> Vec<Vec<usize>> {
    let mut parts: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (row, &key) in keys.iter().enumerate() {
        parts.entry(key).or_default().push(row);
    }
    parts.into_values().collect()
}

/// Deals units, the largest first, each to the fold that has the least of its classes.
pub(super) fn deal(
    units: &[Vec<usize>],
    classes: &[usize],
    folds: usize,
    random: &mut ChaCha8Rng,
) -> Vec<Vec<usize>> {
    let mut sizes = vec![0_usize; classes.iter().max().map_or(0, |last| last + 1)];
    classes.iter().for_each(|&class| sizes[class] += 1);
    let mut order: Vec<&Vec<usize>> = units.iter().collect();
    order.shuffle(random);
    // Going class by class lets the odd rows of successive classes even out the folds.
    order.sort_by_key(|unit| (Reverse(unit.len()), classes[unit[0]]));
    let mut dealt = vec![Vec::new(); folds];
    let mut counts = vec![vec![0_usize; sizes.len()]; folds];
    for unit in order {
        let load = |fold: usize| {
            let share =
                |&row: &usize| counts[fold][classes[row]] as f64 / sizes[classes[row]] as f64;
            // Bits order non-negative floats as their values do.
            (unit.iter().map(share).sum::<f64>().to_bits(), dealt[fold].len())
        };
        let fold = (0..folds).min_by_key(|&fold| load(fold)).unwrap_or(0);
        unit.iter().for_each(|&row| counts[fold][classes[row]] += 1);
        dealt[fold].extend(unit);
    }
    dealt.iter_mut().for_each(|rows: &mut Vec<usize>| rows.sort_unstable());
    dealt
}
