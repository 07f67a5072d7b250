//! Counts and accuracy on real textures.

use chromarank::eval::Protocol;
use chromarank::io::{ReadOptions, read_image};
use chromarank::texture::{Descriptor, Extractor, Settings};
use chromarank::{Data, Plan, Reader};
use std::path::Path;

pub(crate) fn counts_equal_those_of_an_independent_program(expected: &Path) {
    let rows: Vec<_> = csv::Reader::from_path(expected).unwrap().into_records().flatten().collect();
    assert!(!rows.is_empty());
    for row in rows {
        let path = expected.ancestors().nth(3).unwrap().join(&row[0]);
        let image = read_image(path, &ReadOptions::default()).unwrap();
        let descriptor: Descriptor = row[1].parse().unwrap();
        let settings = Settings { invariance: row[2].parse().unwrap(), ..descriptor.into() };
        let counts = Extractor::for_image(&settings, &image).unwrap().counts(&image).unwrap();
        let listed: Vec<u64> = row[3].split(' ').map(|count| count.parse().unwrap()).collect();
        assert!(counts == listed, "{} {} {}", &row[0], &row[1], &row[2]);
    }
}

fn assert_accurate_and_calibrated(folder: &Path, groups: Option<&str>, floor: f64) {
    let groups = groups.map(|pattern| pattern.parse().unwrap());
    let data = Reader { groups, ..Reader::default() }.labelled(folder).unwrap();
    let plan = Plan { protocol: Protocol::Half { repeats: 2 }, ..Plan::default() };
    let metrics = chromarank::evaluate(&data, &plan, &()).unwrap().results.remove(0).metrics;
    let (accuracy, confidence) = (metrics.accuracy, metrics.mean_confidence);
    assert!(accuracy >= floor && (accuracy - confidence).abs() < 0.03, "{accuracy} {confidence}");
}

pub(crate) fn the_default_keeps_its_accuracy_on_outex(folder: &Path) {
    assert_accurate_and_calibrated(folder, None, 0.945);
}

pub(crate) fn the_default_keeps_its_accuracy_on_leaves(folder: &Path) {
    assert_accurate_and_calibrated(folder, None, 0.925);
    assert_accurate_and_calibrated(folder, Some(r"(c\d+_\d+)"), 0.87);
}

pub(crate) fn the_default_learns_from_few_photographs(sheet: &Path) {
    let rows: Vec<_> = csv::Reader::from_path(sheet).unwrap().into_records().flatten().collect();
    let part = |side: &str| {
        let rows = rows.iter().filter(|row| &row[2] == side);
        let picture = |path| Reader::default().picture(sheet.with_file_name(path), None);
        let (pictures, labels): (Vec<_>, _) =
            rows.map(|row| (picture(&row[0]), row[1].to_owned())).unzip();
        Data::from(pictures).with_labels(labels)
    };
    let (data, protocol) = part("train").with_test_set(part("test")).unwrap();
    let report = chromarank::evaluate(&data, &Plan { protocol, ..Plan::default() }, &()).unwrap();
    assert!(report.results[0].metrics.accuracy > 0.82, "{:?}", report.results[0].metrics);
}
