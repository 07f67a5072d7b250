//! `cargo bench -p benches`: the hot paths, for comparing one revision with another.
//! `cargo xtask bench` compares them with other tools.

use chromarank::learn::synthetic::clouds;
use chromarank::texture::synthetic::Material;
use chromarank::texture::{Descriptor, Extractor};
use chromarank::{ClassifierKind, Options};
use criterion::{BenchmarkId, Criterion, Throughput};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for side in [128, 512] {
        let image = Material::Granite.picture(side, side, 0);
        let mut group = criterion.benchmark_group("features");
        group.throughput(Throughput::Elements((side * side) as u64));
        for descriptor in Descriptor::all() {
            let extractor = Extractor::new(&descriptor.into(), 3).expect("default settings");
            let id = BenchmarkId::new(descriptor.to_string(), side);
            group.bench_function(id, |bencher| bencher.iter(|| extractor.features(&image)));
        }
    }
    let table = clouds(100, 2000, 4, 3.0, 0).expect("a valid size");
    for classifier in [ClassifierKind::Conic, ClassifierKind::ConicPaper, ClassifierKind::Svm] {
        let learner = classifier.learner(&Options::default(), None);
        criterion.bench_function(&format!("fit/{classifier}"), |bencher| {
            bencher.iter(|| learner.fit(&table.all()))
        });
    }
    criterion.final_summary();
}
