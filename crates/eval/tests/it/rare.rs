//! `conic` on classes of very unequal size.

use chromarank_baselines::Fisher;
use chromarank_conic::Conic;
use chromarank_eval::{Metrics, Outcome};
use chromarank_learn::{Classifier, Dataset, Labels, Learner, synthetic};

/// Gaussian noise, with each row then changed by `shape`, which is given its class.
fn table(sizes: &[usize], columns: usize, seed: u64, shape: Shape) -> Dataset<'static> {
    let classes: Vec<_> = sizes.iter().enumerate().flat_map(|(k, &size)| vec![k; size]).collect();
    let noise = synthetic::clouds(classes.len(), columns, 1, 0.0, seed).unwrap();
    let mut rows: Vec<_> = noise.samples().iter().map(Vec::from).collect();
    rows.iter_mut().zip(&classes).for_each(|(row, &class)| shape(row, class));
    Dataset::from_rows(rows, classes).unwrap()
}

type Shape<'a> = &'a dyn Fn(&mut [f64], usize);

/// Moves each class but the first that far, along every third column.
fn apart(distance: f64) -> impl Fn(&mut [f64], usize) {
    move |row, class| {
        let step = distance / (row.len() as f64 / 3.0).sqrt() * f64::from(class > 0);
        row.iter_mut().skip(class % 3).step_by(3).for_each(|value| *value += step);
    }
}

/// Each class's outcomes on 200 new rows.
fn outcomes(model: &dyn Classifier, shape: Shape) -> Vec<Outcome> {
    let test = table(&vec![200; model.class_count()], model.columns(), 99, shape);
    let answers = model.predict(test.samples()).unwrap();
    let outcome =
        |row: usize| Outcome { split: 0, row, truth: row / 200, verdict: answers[row].verdict() };
    (0..test.rows()).map(outcome).collect()
}

fn metrics(model: &dyn Classifier, shape: Shape) -> Metrics {
    let outcomes = outcomes(model, shape);
    Metrics::of_units(model.class_count(), &Vec::from_iter(0..outcomes.len()), &outcomes).unwrap()
}

fn assert_finds_all(model: &dyn Classifier, shape: Shape, least: f64) {
    let recall = metrics(model, shape).recall;
    assert!(recall.iter().all(|recall| recall.unwrap() > least), "{recall:?}");
}

fn conic(train: &Dataset) -> Box<dyn Classifier> {
    Conic::default().fit(&train.all()).unwrap()
}

#[test]
fn it_is_level_with_fisher() {
    let shape = &apart(1.8);
    let train = table(&[475, 25], 9, 1, shape);
    let fisher = metrics(&*Fisher::linear().fit(&train.all()).unwrap(), shape);
    let conic = metrics(&*conic(&train), shape);
    assert!(conic.balanced_accuracy > fisher.balanced_accuracy - 0.02, "{conic:?} {fisher:?}");
    assert!(conic.roc_auc.unwrap() > fisher.roc_auc.unwrap() - 0.01, "{conic:?} {fisher:?}");
    assert!((conic.mean_confidence - conic.accuracy).abs() < 0.06, "{conic:?}");
}

#[test]
fn many_columns_hide_no_rare_class() {
    let shape = &apart(9.0);
    for sizes in [&[60, 3][..], &[60, 8, 4]] {
        assert_finds_all(&*conic(&table(sizes, 900, 1, shape)), shape, 0.7);
    }
}

#[test]
fn a_rare_class_is_found_around_a_common_one() {
    let shape: Shape = &|row, class| {
        let stretch = 0.6 + f64::from(class == 1) * 1.5 / row[0].hypot(row[1]);
        row[..2].iter_mut().for_each(|value| *value *= stretch);
    };
    assert_finds_all(&*conic(&table(&[300, 15], 4, 1, shape)), shape, 0.8);
}

#[test]
fn a_focus_is_as_certain_as_its_groups_make_it() {
    let shape = &apart(7.0);
    let subjects = table(&[40, 4], 300, 1, shape);
    let jitter = table(&[220], 300, 2, &|_, _| ());
    let visit = |row: usize| {
        let values = subjects.samples().row(row / 5).iter().zip(jitter.samples().row(row));
        values.map(|(value, noise)| value + 0.1 * noise).collect::<Vec<_>>()
    };
    let train = Dataset::from_rows((0..220).map(visit), (0..220).map(|row| row >= 200)).unwrap();
    let train = train.with_groups(&Labels::new((0..220).map(|row| row / 5))).unwrap();
    assert_finds_all(&*conic(&train), shape, 0.85);
}

#[test]
fn landmarks_find_a_rare_class() {
    let shape = &apart(5.0);
    let train = table(&[600, 8], 240, 1, shape);
    assert_finds_all(&Conic::default().train_on_landmarks(&train.all(), 300).unwrap(), shape, 0.8);
}

#[test]
fn a_stray_row_hands_nothing_to_its_class() {
    let shape = &apart(6.0);
    let clean = table(&[100, 8], 300, 1, shape);
    let mut rows: Vec<_> = clean.samples().iter().map(Vec::from).collect();
    rows[100].iter_mut().for_each(|value| *value *= 100.0);
    let train = Dataset::from_rows(rows, clean.labels().indices()).unwrap();
    assert_finds_all(&*conic(&train), shape, 0.8);
}

#[test]
fn ordinary_rows_of_a_rare_class_are_seldom_unknown() {
    let shape = &apart(3.0);
    let mut flagged = [0; 2];
    for seed in 0..5 {
        for outcome in outcomes(&*conic(&table(&[200, 10], 60, seed, shape)), shape) {
            flagged[outcome.truth] += usize::from(outcome.verdict.unknown());
        }
    }
    assert!(flagged.iter().all(|count| (15..100).contains(count)), "{flagged:?} of 1000 each");
}

#[test]
fn noise_gets_chance_and_little_confidence() {
    let shape = &apart(0.0);
    let noise = metrics(&*conic(&table(&[200, 10], 30, 1, shape)), shape);
    assert!((noise.balanced_accuracy - 0.5).abs() < 0.06, "{noise:?}");
    assert!(noise.mean_confidence < 0.7, "{noise:?}");
}
