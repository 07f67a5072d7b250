//! Accuracy on synthetic data.

use chromarank_conic::{Conic, ConicPaper};
use chromarank_eval::{Protocol, evaluate};
use chromarank_learn::{Dataset, Labels, Learner, Samples, Scaling, synthetic};

use crate::learners;

fn accuracy(learner: &dyn Learner, data: &Dataset, protocol: Protocol) -> f64 {
    evaluate(learner, data, &protocol.splits(data, 0).unwrap(), &|| ()).unwrap().metrics.accuracy
}

fn paper_accuracy(data: &Dataset) -> f64 {
    accuracy(&ConicPaper { calibrate: false, ..Default::default() }, data, Protocol::Loo)
}

fn mean_over_seeds(score: impl Fn(u64) -> f64) -> f64 {
    (0..20).map(score).sum::<f64>() / 20.0
}

#[test]
fn conic_paper_on_the_synthetic_sets() {
    assert!(mean_over_seeds(|seed| paper_accuracy(&synthetic::two_gaussians(seed))) >= 0.995);
    assert!(mean_over_seeds(|seed| paper_accuracy(&synthetic::two_paraboloids(seed))) >= 0.85);
}

#[test]
fn pure_noise_scores_chance() {
    let noise = |seed| synthetic::clouds(62, 2000, 2, 0.0, seed).unwrap();
    let mean =
        mean_over_seeds(|seed| accuracy(&Conic::default(), &noise(seed), Protocol::default()));
    eprintln!("pure noise: {mean}");
    assert!((0.45..=0.55).contains(&mean), "{mean}");
}

#[test]
fn random_labels_on_groups_of_near_copies_score_chance() {
    let tiles = |seed| {
        let patients = synthetic::clouds(60, 100, 2, 0.0, seed).unwrap();
        let jitter = synthetic::clouds(180, 100, 2, 0.0, seed + 100).unwrap();
        let tile = |(row, jitter): (usize, &[f64])| {
            patients
                .samples()
                .row(row % 60)
                .iter()
                .zip(jitter)
                .map(|(x, e)| x + 0.01 * e)
                .collect::<Vec<_>>()
        };
        let samples = Samples::from_rows(jitter.samples().iter().enumerate().map(tile)).unwrap();
        let groups = Labels::new((0..180).map(|row| row % 60));
        Dataset::new(samples, jitter.labels().clone()).unwrap().with_groups(&groups).unwrap()
    };
    for (name, learner) in learners(Scaling::Auto) {
        let mean = mean_over_seeds(|seed| accuracy(&*learner, &tiles(seed), Protocol::default()));
        eprintln!("{name} on random groups: {mean}");
        assert!((0.45..=0.55).contains(&mean), "{name}: {mean}");
    }
}
