//! Promises that hold for every learner.

use std::sync::atomic::{AtomicUsize, Ordering};

use chromarank_conic::Conic;
use chromarank_conic::tuned::Hyperparameters;
use chromarank_learn::{
    Copies, Dataset, Error, Kernel, Labels, Learner, Samples, Scaling, Split, Stored, Values,
    refit_splits, synthetic,
};
use serde_json::json;

use crate::{learners, restore};

fn clouds(rows: usize, seed: u64) -> Dataset<'static> {
    synthetic::clouds(rows, 25, 3, 4.0, seed).unwrap()
}

/// A `conic` whose model has every optional part.
fn shaped_conic() -> (&'static str, Box<dyn Learner>) {
    let setting = Some(Hyperparameters::new(Kernel::Rbf { gamma: 1.0 }, 0.1, 1.0).unwrap());
    ("conic", Box::new(Conic { fixed: setting, ..Default::default() }))
}

#[test]
fn a_restored_model_predicts_identically_in_any_batch() {
    let (train, test) = (clouds(45, 1), clouds(101, 2));
    for (name, learner) in learners(Scaling::Tame).into_iter().chain([shaped_conic()]) {
        let model = learner.fit(&train.all()).unwrap();
        let mut stored = model.store();
        stored.header =
            serde_json::from_str(&serde_json::to_string(&stored.header).unwrap()).unwrap();
        assert_eq!(stored.classifier().unwrap(), name);
        let restored = restore(name, stored).unwrap();
        assert_eq!(restored.store(), model.store());
        for (row, prediction) in test.samples().iter().zip(model.predict(test.samples()).unwrap()) {
            assert!((prediction.probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            assert!(prediction.probabilities.iter().all(|&p| p <= prediction.confidence()));
            assert_eq!(restored.predict(&Samples::new(row, 25).unwrap()).unwrap(), [prediction]);
        }
        assert!(matches!(
            model.predict(&Samples::new(vec![0.0], 1).unwrap()),
            Err(Error::Shape(_))
        ));
        assert_eq!(model.predict(&Samples::new(vec![], 25).unwrap()), Ok(vec![]));
    }
}

#[test]
fn a_damaged_model_gives_an_error_or_finite_predictions() {
    let data = clouds(18, 1);
    let junk = json!([null, 0, 1, -1, 1e300, u64::MAX, "x", [], [0], [[0], []], [u64::MAX], {}]);
    for (name, learner) in learners(Scaling::Tame).into_iter().chain([shaped_conic()]) {
        let stored = learner.fit(&data.all()).unwrap().store();
        let damaged = |damage: &dyn Fn(&mut Stored)| {
            let mut stored = stored.clone();
            damage(&mut stored);
            restore(name, stored)
        };
        let survives = |damage: &dyn Fn(&mut Stored)| {
            let predictions = damaged(damage).and_then(|model| model.predict(data.samples()));
            let mut values = predictions.iter().flatten().flat_map(|p| &p.probabilities);
            assert!(values.all(|value| value.is_finite()), "{name}");
        };
        for key in stored.header.keys() {
            assert!(
                damaged(&|stored| drop(stored.header.remove(key))).is_err(),
                "{name} without {key}"
            );
            junk.as_array()
                .unwrap()
                .iter()
                .for_each(|value| survives(&|stored| stored.set(key, value)));
        }
        for key in stored.arrays.keys() {
            let fill = |stored: &mut Stored, value: f64, drop: usize| match &mut stored
                .arrays
                .get_mut(key)
                .unwrap()
                .values
            {
                Values::F32(values) => *values = vec![value as f32; values.len() - drop],
                Values::F64(values) => *values = vec![value; values.len() - drop],
            };
            assert!(damaged(&|stored| drop(stored.arrays.remove(key))).is_err());
            assert!(damaged(&|stored| stored.arrays.get_mut(key).unwrap().shape[0] += 1).is_err());
            assert!(damaged(&|stored| fill(stored, f64::NAN, 0)).is_err());
            assert!(damaged(&|stored| fill(stored, 1.0, 1)).is_err());
            [0.0, -1e308, 1e308]
                .into_iter()
                .for_each(|value| survives(&|stored| fill(stored, value, 0)));
        }
    }
}

#[test]
fn fits_are_the_same_at_any_thread_count() {
    let data = clouds(420, 1);
    for (name, learner) in learners(Scaling::Auto) {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| learner.fit(&data.all()).unwrap().store())
        });
        assert!(one == three, "{name}");
    }
}

#[test]
fn shared_work_gives_what_refitting_gives() {
    let copies = Copies { samples: clouds(6, 3).samples().clone(), originals: (0..6).collect() };
    let groups = Labels::new((0..48).map(|row| row / 2));
    let data = clouds(48, 1).with_groups(&groups).unwrap().with_copies(copies).unwrap();
    let splits = Split::folds(&data, 4, 1, 0).unwrap();
    for (name, learner) in [Scaling::None, Scaling::Centre].into_iter().flat_map(learners) {
        let calls = AtomicUsize::new(0);
        let shared =
            learner.predict_splits(&data, &splits, &|| _ = calls.fetch_add(1, Ordering::Relaxed));
        assert_eq!(calls.into_inner(), 4);
        let refitted = refit_splits(&*learner, &data, &splits, &|| ()).unwrap().concat();
        for (a, b) in shared.unwrap().concat().iter().zip(refitted) {
            let close =
                (a.confidence - b.confidence).abs() < 1e-3 && (a.novelty - b.novelty).abs() < 1e-3;
            assert!(a.class == b.class && close, "{name}: {a:?} and {b:?}");
        }
    }
}

#[test]
fn confidence_is_calibrated_and_outliers_are_unknown() {
    let (train, test) = (clouds(300, 1), clouds(1500, 2));
    let outlier = Samples::new(vec![6.0; 25], 25).unwrap();
    for (name, learner) in learners(Scaling::Centre) {
        let model = learner.fit(&train.all()).unwrap();
        let predictions = model.predict(test.samples()).unwrap();
        let rows = predictions.iter().zip(test.labels().indices());
        let excess =
            rows.map(|(p, &class)| p.confidence() - f64::from(p.class == class)).sum::<f64>()
                / 1500.0;
        assert!(excess.abs() < 0.05, "{name}: {excess}");
        assert!(predictions.iter().filter(|p| p.unknown()).count() < 150, "{name}");
        assert!(model.predict(&outlier).unwrap()[0].unknown(), "{name}");
    }
}

#[test]
fn importance_points_at_the_telling_columns() {
    let data = clouds(150, 1);
    for (name, learner) in learners(Scaling::Standardise).into_iter().skip(1) {
        let shares = learner.fit(&data.all()).unwrap().importance().unwrap();
        assert!(
            shares[..3].iter().all(|telling| shares[3..].iter().all(|noise| noise < telling)),
            "{name}"
        );
    }
}
