//! Data at the edges: every learner works, or says why it cannot.

use chromarank_learn::{Dataset, Labels, Samples, Scaling, synthetic};

use crate::{learners, restore};

const SCALINGS: [Scaling; 3] = [Scaling::Auto, Scaling::None, Scaling::Tame];

fn table(values: &[f64], labels: &str) -> Dataset<'static> {
    let samples = Samples::new(values.to_vec(), values.len() / labels.len()).unwrap();
    Dataset::new(samples, Labels::new(labels.chars())).unwrap()
}

#[test]
fn separable_tables_are_learned() {
    let tables = [
        ("one sample a class", table(&[0.0, 1.0], "ab")),
        ("a lone sample", table(&[0.0, 0.1, 0.2, 5.0], "aaab")),
        ("a constant column", table(&[7.0, 0.0, 7.0, 0.1, 7.0, 5.0, 7.0, 5.1], "aabb")),
        ("duplicates", table(&[1.0, 1.0, 1.0, 5.0, 5.0, 5.0], "aaabbb")),
        ("huge values", table(&[1e29, 1.1e29, 9e29, 9.1e29], "aabb")),
        ("tiny values", table(&[1e-60, 1.1e-60, 9e-60, 9.1e-60], "aabb")),
        (
            "a group a class",
            table(&[0.0, 0.1, 5.0, 5.1], "aabb").with_groups(&Labels::new([0, 0, 1, 1])).unwrap(),
        ),
    ];
    for (what, data) in tables {
        for (name, learner) in SCALINGS.into_iter().flat_map(learners) {
            let model =
                learner.fit(&data.all()).unwrap_or_else(|error| panic!("{name}, {what}: {error}"));
            let predictions =
                restore(name, model.store()).unwrap().predict(data.samples()).unwrap();
            let classes: Vec<usize> =
                predictions.iter().map(|prediction| prediction.class).collect();
            assert_eq!(classes, data.labels().indices(), "{name}, {what}");
        }
    }
}

#[test]
fn tiny_random_tables_never_panic_or_give_nan() {
    for seed in 0..150 {
        let (rows, columns, classes) = (1 + seed % 9, 1 + seed % 2, 1 + seed % 4);
        let noise = synthetic::clouds(rows, columns, classes, 0.0, seed as u64).unwrap();
        // Rounding makes duplicates, conflicting labels and coinciding means common.
        let values: Vec<f64> = noise.samples().values().iter().map(|value| value.round()).collect();
        let data =
            Dataset::new(Samples::new(values, columns).unwrap(), noise.labels().clone()).unwrap();
        let queries =
            Samples::from_rows([0.0, 1.0, -1e30].map(|value| vec![value; columns])).unwrap();
        for (name, learner) in learners(SCALINGS[seed % 3]) {
            match learner
                .fit(&data.all())
                .and_then(|model| restore(name, model.store())?.predict(&queries))
            {
                Ok(predictions) => {
                    assert!(predictions.iter().all(|p| p.confidence() > 0.0 && p.novelty >= 0.0))
                }
                Err(error) => {
                    let causes = ["one class", "every column is constant", "the same one row"];
                    assert!(
                        causes.iter().any(|cause| error.to_string().contains(cause)),
                        "{name}, {seed}: {error}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_group_that_is_a_whole_class_does_not_blunt_novelty() {
    let plain = synthetic::clouds(60, 10, 3, 30.0, 0).unwrap();
    let grouped = plain.clone().with_groups(plain.labels()).unwrap();
    let outlier = plain.samples().row(0).iter().map(|value| value + 4.0);
    let outlier = Samples::from_rows([outlier.collect::<Vec<_>>()]).unwrap();
    for (name, learner) in learners(Scaling::Centre) {
        let model = learner.fit(&grouped.all()).unwrap();
        assert!(model.predict(&outlier).unwrap()[0].unknown(), "{name}");
        assert!(model.predict(plain.samples()).unwrap()[0].confidence() > 0.9, "{name}");
    }
}
