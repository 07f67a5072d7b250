//! Many splits of unscaled rows, from one matrix of distances and with no copy of the data.

use chromarank_learn::{Dataset, Progress, Result, Split, Subset, Verdict, map_splits};

use super::screen::{all_distances, error_bound};
use super::search::{Neighbours, calibrate};

/// The most rows whose distances are all kept: they then take 1 GiB.
const MAX_ROWS: usize = 16_384;

/// Test rows that are scored at once when there is no matrix.
const BATCH_ROWS: usize = 6144;

pub(super) fn predict_splits(
    data: &Dataset,
    splits: &[Split],
    progress: Progress,
) -> Result<Vec<Vec<Verdict>>> {
    let all = data.all();
    let count = all.rows().len();
    let errors: Vec<f64> = all.rows().iter().map(|row| error_bound(row)).collect();
    let error = errors.iter().copied().fold(0.0, f64::max);
    let shares = splits.len() > 1
        && count <= MAX_ROWS
        && splits.iter().all(|split| split.leaks(data) == Ok(0));
    let matrix = shares.then(|| distances_between_units(&all)).transpose()?;
    map_splits(data, splits, 16 * count * all.class_count(), progress, |train, test| {
        train.expect_classes(1)?;
        let (classes, class_count) = (train.classes(), train.class_count());
        let neighbours = Neighbours { rows: train.rows(), classes, class_count, error };
        // The matrix hides whole units, which is too much where a unit holds a class.
        let Some(matrix) = matrix.as_ref().filter(|_| train.leave_out_ids() == train.units())
        else {
            let (calibration, mut verdicts) = (neighbours.calibrate(train), Vec::new());
            for batch in test.chunks(BATCH_ROWS) {
                train.check_cancelled()?;
                let scores = neighbours.scores(all.select(batch).rows(), |_, _| true);
                verdicts.extend(calibration.verdicts(scores)?);
            }
            return Ok(verdicts);
        };
        let minima = class_minima(matrix, count, train);
        let score = |query: usize| {
            let distances = minima[query..].iter().step_by(count).map(|&minimum| minimum.into());
            let within = |row: usize, limit| {
                f64::from(matrix[query * count + train.positions()[row]]) <= limit
            };
            neighbours.settle(all.rows()[query], errors[query], distances.collect(), within)
        };
        let calibration = calibrate(train, |rows| {
            rows.iter().map(|&row| score(train.positions()[row])).collect()
        });
        calibration.verdicts(test.iter().map(|&row| score(row)))
    })
}

/// All distances, with infinity within a unit so that no row finds itself or its unit.
fn distances_between_units(all: &Subset) -> Result<Vec<f32>> {
    let (mut matrix, units) = (all_distances(all.rows(), || all.check_cancelled())?, all.units());
    for (distances, unit) in matrix.chunks_mut(units.len()).zip(units) {
        let within = distances.iter_mut().zip(units).filter(|(_, other)| *other == unit);
        within.for_each(|(distance, _)| *distance = f32::INFINITY);
    }
    Ok(matrix)
}

/// For each class, every row's distance to its nearest training row. Going by training row makes
/// this a minimum of whole vectors.
fn class_minima(matrix: &[f32], count: usize, train: &Subset) -> Vec<f32> {
    let mut minima = vec![f32::INFINITY; train.class_count() * count];
    for (&position, &class) in train.positions().iter().zip(train.classes()) {
        let distances = &matrix[position * count..][..count];
        for (minimum, &distance) in minima[class * count..].iter_mut().zip(distances) {
            *minimum = if distance < *minimum { distance } else { *minimum };
        }
    }
    minima
}
