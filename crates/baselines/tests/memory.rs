//! Alone in its process, since it reads the process's peak memory. Only Linux keeps that record.
#![cfg(target_os = "linux")]

use chromarank_baselines::Nearest;
use chromarank_learn::{Learner, synthetic};

fn peak_kib() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    peak.split_whitespace().next().unwrap().parse().unwrap()
}

#[test]
fn memory_does_not_grow_with_the_pairs_of_rows() {
    let [train, queries] =
        [12_000, 24_000].map(|rows| synthetic::clouds(rows, 8, 2, 3.0, rows as u64).unwrap());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let before = peak_kib();
    let answers = pool.install(|| Nearest::default().fit(&train.all())?.predict(queries.samples()));
    assert_eq!(answers.unwrap().len(), 24_000);
    assert!(peak_kib() - before < 100_000, "all their distances would take over a gigabyte");
}
