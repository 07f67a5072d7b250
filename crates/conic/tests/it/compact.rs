//! The compact `conic`: its size, its tolerance, and its choice of weights.

use chromarank_conic::{Classifier, Compact, CompactModel, Dataset, Error, Prediction, Samples};
use chromarank_learn::synthetic::clouds;
use chromarank_learn::{Copies, Values};

fn share(answers: &[Prediction], test: impl Fn(usize, &Prediction) -> bool) -> f64 {
    answers.iter().enumerate().filter(|(row, answer)| test(*row, answer)).count() as f64
        / answers.len() as f64
}

/// The shares that are right and that are flagged, of rows that take the classes in turn.
fn scores(model: &CompactModel, samples: &Samples) -> [f64; 2] {
    let answers = model.predict(samples).unwrap();
    let right = share(&answers, |row, answer| answer.class == row % model.class_count());
    [right, share(&answers, |_, answer| answer.unknown())]
}

fn changed(data: &Dataset, change: impl Fn(usize, &mut [f64])) -> Samples<'static> {
    let mut rows: Vec<_> = data.samples().iter().map(Vec::from).collect();
    rows.iter_mut().enumerate().for_each(|(row, values)| change(row, values));
    Samples::from_rows(rows).unwrap()
}

/// A spread of values from -1 to 1.
fn wobble(row: usize) -> f64 {
    (row * 37 % 101) as f64 / 50.0 - 1.0
}

#[test]
fn its_size_stops_growing_and_it_stays_calibrated() {
    let test = clouds(900, 300, 3, 5.0, 2).unwrap();
    let sizes = [600, 1500, 4500].map(|rows| {
        let model = Compact::default().train(&clouds(rows, 300, 3, 5.0, 1).unwrap().all()).unwrap();
        let [right, flagged] = scores(&model, test.samples());
        let answers = model.predict(test.samples()).unwrap();
        let confidence = answers.iter().map(Prediction::confidence).sum::<f64>() / 900.0;
        assert!(right > 0.95 && (right - confidence).abs() < 0.03, "{rows}: {right} {confidence}");
        assert!((0.01..0.1).contains(&flagged), "{rows}: {flagged}");
        let length = |values: &Values| match values {
            Values::F32(values) => values.len(),
            Values::F64(values) => values.len(),
        };
        model.store().arrays.values().map(|array| length(&array.values)).sum::<usize>()
    });
    assert!(sizes[0] < sizes[1] && sizes[1].abs_diff(sizes[2]) < 1000, "{sizes:?}");
}

#[test]
fn what_copies_change_is_tolerated_and_other_things_are_not() {
    let (data, test) = (clouds(120, 20, 4, 9.0, 1).unwrap(), clouds(400, 20, 4, 9.0, 2).unwrap());
    let shift = |column: usize| move |row, values: &mut [f64]| values[column] += 25.0 * wobble(row);
    let copies = Copies { samples: changed(&data, shift(10)), originals: (0..120).collect() };
    let plain = Compact::default().train(&data.all()).unwrap();
    let tolerant = Compact::default().train(&data.with_copies(copies).unwrap().all()).unwrap();

    assert!(scores(&plain, &changed(&test, shift(10)))[1] > 0.5);
    let [right, flagged] = scores(&tolerant, &changed(&test, shift(10)));
    assert!(right > 0.99 && flagged < 0.1, "{right} {flagged}");
    assert!(scores(&tolerant, &changed(&test, shift(11)))[1] > 0.5);
}

#[test]
fn a_class_that_was_never_seen_is_unknown() {
    let all = clouds(220, 200, 11, 12.0, 1).unwrap();
    let (new, known): (Vec<_>, Vec<_>) = (0..220).partition(|row| row % 11 == 10);
    let model = Compact::default().train(&all.select(&known).unwrap().all()).unwrap();
    assert!(scores(&model, all.select(&new).unwrap().samples())[1] > 0.9);
}

#[test]
fn tolerance_is_given_up_where_the_classes_differ_by_the_change() {
    let (data, test) = (clouds(60, 20, 2, 0.0, 1).unwrap(), clouds(200, 20, 2, 0.0, 2).unwrap());
    let mark = |row: usize, values: &mut [f64]| values[0] += 8.0 * (row % 2) as f64;
    let data = Dataset::new(changed(&data, mark), data.labels().clone()).unwrap();
    let samples = changed(&data, |row, values| values[0] += 8.0 * wobble(row));
    let data = data.with_copies(Copies { samples, originals: (0..60).collect() }).unwrap();
    let model = Compact::default().train(&data.all()).unwrap();
    assert!(scores(&model, &changed(&test, mark))[0] > 0.95);
    assert!(model.summary().contains(&("tolerates changes", "false".into())));
}

#[test]
fn the_first_weighting_is_left_only_for_a_clear_gain() {
    let learner = Compact {
        blocks: vec![10, 30],
        weightings: vec![vec![0.01, 1.0], vec![10.0, 1.0]],
        ..Compact::default()
    };
    let data = clouds(90, 40, 3, 8.0, 1).unwrap();
    assert_eq!(learner.train(&data.all()).unwrap().scorer().weights(), [10.0, 1.0]);
    let both = changed(&data, |row, values| values[20 + row % 3] += 6.0);
    let both = Dataset::new(both, data.labels().clone()).unwrap();
    assert_eq!(learner.train(&both.all()).unwrap().scorer().weights(), [0.01, 1.0]);
}

#[test]
fn blocks_and_weights_must_fit() {
    let data = clouds(12, 6, 2, 8.0, 1).unwrap();
    for (blocks, weights) in [
        (vec![2, 3], vec![1.0, 1.0]),
        (vec![0, 6], vec![1.0, 1.0]),
        (vec![3, 3], vec![1.0]),
        (vec![3, 3], vec![1.0, f64::NAN]),
    ] {
        let learner = Compact { blocks, weightings: vec![weights], ..Compact::default() };
        assert!(matches!(learner.train(&data.all()), Err(Error::Setting(_))), "{learner:?}");
    }
}

#[test]
fn a_group_that_holds_every_landmark_is_not_left_out() {
    let groups = chromarank_conic::Labels::new((0..2300).map(|row| row == 0));
    let data = clouds(2300, 4, 1, 0.0, 1).unwrap().with_groups(&groups).unwrap();
    for seed in 0..3 {
        let model = Compact { seed, ..Compact::default() }.train(&data.all()).unwrap();
        assert!(CompactModel::restore(model.store()).is_ok(), "{seed}");
    }
}
