use chromarank_baselines::{Fisher, Grid, Svm};
use chromarank_learn::{Dataset, Error, Kernel, Labels, Learner, Samples, Scaling, synthetic};
use serde::Deserialize;

#[derive(Deserialize)]
struct Fixture {
    problems: Vec<Problem>,
}

#[derive(Deserialize)]
struct Problem {
    train: Vec<Vec<f64>>,
    labels: Vec<usize>,
    test: Vec<Vec<f64>>,
    cases: Vec<Case>,
}

#[derive(Debug, Deserialize)]
struct Case {
    classifier: String,
    kernel: Kernel,
    strength: f64,
    classes: Vec<usize>,
    leads: Vec<f64>,
}

#[test]
fn svm_and_fisher_agree_with_scikit_learn() {
    let text = include_str!("../../../../fixtures/learners/scikit-learn.json");
    let problems = serde_json::from_str::<Fixture>(text).unwrap().problems;
    assert_eq!(problems.iter().map(|problem| problem.cases.len()).sum::<usize>(), 24);
    for problem in problems {
        let samples = Samples::from_rows(&problem.train).unwrap();
        let data = Dataset::new(samples, Labels::new(&problem.labels)).unwrap();
        let test = Samples::from_rows(&problem.test).unwrap();
        for case in problem.cases {
            let (scaling, grid) =
                (Scaling::Centre, Grid::fixed(case.kernel, case.strength).unwrap());
            // libsvm stops within 1e-3 of the optimum, by a path that depends on the classes' order.
            let (scores, tolerance) = match case.classifier.as_str() {
                "svm" => {
                    (Svm { scaling, grid, seed: 0 }.train(&data.all()).unwrap().scores(&test), 2e-2)
                }
                _ => (
                    Fisher { scaling, grid, seed: 0 }.train(&data.all()).unwrap().scores(&test),
                    1e-7,
                ),
            };
            let scores = scores.unwrap();
            assert_eq!(
                scores.iter().map(|s| s.best()).collect::<Vec<_>>(),
                case.classes,
                "{case:?}"
            );
            for (scores, lead) in scores.iter().zip(&case.leads) {
                let found = scores.costs[0] - scores.costs[1];
                assert!((found - lead).abs() < tolerance, "{found} is not {lead} in {case:?}");
            }
        }
    }
}

#[test]
fn settings_and_sizes_out_of_range_are_refused() {
    assert!(Grid::fixed(Kernel::Linear, f64::NAN).is_err());
    assert!(Grid::fixed(Kernel::Rbf { gamma: 0.0 }, 1.0).is_err());
    assert!(Grid::fixed(Kernel::Polynomial { degree: 0 }, 1.0).is_err());
    let data = synthetic::clouds(6001, 2, 2, 1.0, 0).unwrap();
    assert!(matches!(Svm::default().fit(&data.all()), Err(Error::Limit { limit: 5000, .. })));
    assert!(matches!(Fisher::linear().fit(&data.all()), Err(Error::Limit { limit: 6000, .. })));
}
