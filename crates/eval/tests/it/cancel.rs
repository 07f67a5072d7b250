//! Every learner stops when it is asked to, wherever it has got to.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use chromarank_conic::Conic;
use chromarank_eval::{Protocol, evaluate};
use chromarank_learn::{Dataset, Error, Result, Scaling, synthetic};

use crate::learners;

/// Classes that overlap, so that searches and updates have work to do.
fn data() -> Dataset<'static> {
    synthetic::clouds(36, 4, 3, 1.5, 1).unwrap()
}

/// Runs `work` with a check that is true for the calls that `cancels` picks, and counts the calls.
fn run<T>(
    work: impl Fn(&Dataset) -> Result<T>,
    cancels: impl Fn(usize) -> bool + Sync,
) -> (Result<T>, usize) {
    let calls = AtomicUsize::new(0);
    let result = work(&data().cancellable(&|| cancels(calls.fetch_add(1, Relaxed))));
    (result, calls.into_inner())
}

/// Cancels at each check in turn, and returns their number. The check is true only once, so a
/// search that took the error for a failed trial would go on to succeed.
fn assert_stops<T: PartialEq>(name: &str, work: impl Fn(&Dataset) -> Result<T>) -> usize {
    let (result, checks) = run(&work, |_| false);
    assert!(result.unwrap() == work(&data()).unwrap(), "{name}");
    for nth in (0..checks).step_by(checks / 100 + 1) {
        let (result, _) = run(&work, |call| call == nth);
        assert_eq!(result.err(), Some(Error::Cancelled), "{name}, at check {nth} of {checks}");
    }
    checks
}

#[test]
fn a_fit_stops_at_any_of_its_checks() {
    for (name, learner) in learners(Scaling::Auto) {
        let checks = assert_stops(name, |data| Ok(learner.fit(&data.all())?.store()));
        let least = if name == "nearest" { 4 } else { 16 };
        assert!(checks >= least, "{name} checks only {checks} times");
    }
}

#[test]
fn a_fit_on_landmarks_stops_at_any_of_its_checks() {
    let fit = |data: &Dataset| Conic::default().train_on_landmarks(&data.all(), 12).map(drop);
    assert!(assert_stops("landmarks", fit) >= 16);
}

#[test]
fn an_evaluation_stops_at_any_of_its_checks() {
    let splits = Protocol::Half { repeats: 2 }.splits(&data(), 0).unwrap();
    for (name, learner) in [Scaling::Centre, Scaling::Tame].into_iter().flat_map(learners) {
        let checks = assert_stops(name, |data| evaluate(&*learner, data, &splits, &|| ()));
        assert!(checks > splits.len(), "{name}");
    }
}

#[test]
fn no_split_starts_after_a_cancellation() {
    let splits = Protocol::Loo.splits(&data(), 0).unwrap();
    for (name, learner) in learners(Scaling::Tame) {
        let work =
            |data: &Dataset| evaluate(&*learner, data, &splits, &|| panic!("{name} went on"));
        assert_eq!(run(work, |_| true), (Err(Error::Cancelled), splits.len()), "{name}");
    }
}
