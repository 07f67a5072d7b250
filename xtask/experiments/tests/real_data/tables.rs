//! Accuracy floors on real tables.

use chromarank::eval::{Protocol, evaluate};
use chromarank::io::{Table, TableOptions};
use chromarank::learn::{Dataset, Labels, Learner, Samples};
use chromarank_baselines::Svm;
use chromarank_conic::{Conic, ConicPaper};
use std::path::Path;

fn table(path: &Path) -> Dataset<'static> {
    let Table { values, columns, labels, .. } =
        Table::read(path, &TableOptions::default()).unwrap();
    Dataset::new(Samples::new(values, columns.len()).unwrap(), Labels::new(labels.unwrap()))
        .unwrap()
}

fn accuracy(learner: &dyn Learner, data: &Dataset, protocol: Protocol) -> f64 {
    evaluate(learner, data, &protocol.splits(data, 0).unwrap(), &|| ()).unwrap().metrics.accuracy
}

fn paper_accuracy(data: &Dataset) -> f64 {
    accuracy(&ConicPaper { calibrate: false, ..Default::default() }, data, Protocol::Loo)
}

pub(crate) fn conic_paper_on_colon(path: &Path) {
    let colon = table(path);
    assert!(paper_accuracy(&colon) >= 0.871);
}

pub(crate) fn conic_paper_on_pairs_of_faces(path: &Path) {
    let faces = table(path);
    let people = faces.all().members();
    let pairs = (0..20).flat_map(|first| (0..first).map(move |second| (first, second)));
    let score = |(a, b): (usize, usize)| {
        paper_accuracy(&faces.select(&[&people[a][..], &people[b]].concat()).unwrap())
    };
    assert!(pairs.map(score).sum::<f64>() / 190.0 >= 0.9774);
}

pub(crate) fn conic_is_ahead_of_a_tuned_svm_on_eight_tables(path: &Path) {
    let mut lead = 0.0;
    for name in ["colon", "glioma", "golub", "khan", "orl", "shipp", "sorlie", "west"] {
        let data = table(&path.with_file_name(format!("{name}.csv")));
        let score = |learner: &dyn Learner| accuracy(learner, &data, Protocol::default());
        lead += score(&Conic::default()) - score(&Svm::default());
    }
    assert!(lead >= 0.0, "{lead}");
}
