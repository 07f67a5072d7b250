//! Accuracy floors. Those on real tables need the folder in `CHROMARANK_DATA`.

use std::path::PathBuf;

use chromarank_baselines::Svm;
use chromarank_conic::{Conic, ConicPaper};
use chromarank_eval::{Protocol, evaluate};
use chromarank_learn::{Dataset, Labels, Learner, Samples, Scaling, synthetic};

use crate::learners;

fn table(name: &str) -> Option<Dataset<'static>> {
    let beside = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
    let folder = std::env::var_os("CHROMARANK_DATA").map_or_else(beside, PathBuf::from);
    let path = folder.join(format!("tables/{name}.csv"));
    let Ok(text) = std::fs::read_to_string(&path) else {
        eprintln!("NOT CHECKED: {} is absent; set CHROMARANK_DATA", path.display());
        return None;
    };
    let (labels, rows): (Vec<_>, Vec<_>) =
        text.lines().skip(1).map(|line| line.split_once(',').unwrap()).unzip();
    let parse = |row: &str| row.split(',').map(|value| value.parse().unwrap()).collect::<Vec<_>>();
    Some(
        Dataset::new(Samples::from_rows(rows.into_iter().map(parse)).unwrap(), Labels::new(labels))
            .unwrap(),
    )
}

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
fn conic_paper_on_colon() {
    let Some(colon) = table("colon") else { return };
    assert!(paper_accuracy(&colon) >= 0.871);
}

#[test]
fn conic_paper_on_pairs_of_faces() {
    let Some(faces) = table("umist32") else { return };
    let people = faces.all().members();
    let pairs = (0..20).flat_map(|first| (0..first).map(move |second| (first, second)));
    let score = |(a, b): (usize, usize)| {
        paper_accuracy(&faces.select(&[&people[a][..], &people[b]].concat()).unwrap())
    };
    assert!(pairs.map(score).sum::<f64>() / 190.0 >= 0.9774);
}

#[test]
fn conic_is_ahead_of_a_tuned_svm_on_eight_tables() {
    let mut lead = 0.0;
    for name in ["colon", "glioma", "golub", "khan", "orl", "shipp", "sorlie", "west"] {
        let Some(data) = table(name) else { return };
        let score = |learner: &dyn Learner| accuracy(learner, &data, Protocol::default());
        lead += score(&Conic::default()) - score(&Svm::default());
    }
    assert!(lead >= 0.0, "{lead}");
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
