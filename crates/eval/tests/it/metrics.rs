use chromarank_baselines::{Fisher, Nearest};
use chromarank_eval::{Comparison, Evaluation, Interval, Metrics, Outcome, Protocol, evaluate};
use chromarank_learn::{Error, Learner, Verdict, synthetic};

fn outcome(row: usize, truth: usize, class: usize, confidence: f64) -> Outcome {
    Outcome { split: 0, row, truth, verdict: Verdict { class, confidence, novelty: row as f64 } }
}

fn assert_near(interval: Interval, [low, high]: [f64; 2]) {
    assert!(
        (interval.low - low).abs() < 2e-3 && (interval.high - high).abs() < 2e-3,
        "{interval:?}"
    );
}

#[test]
fn metrics_of_a_worked_example() {
    let rows = [(0, 0, 0.9), (0, 0, 0.6), (0, 1, 0.8), (1, 1, 0.8), (1, 0, 0.7)];
    let outcomes: Vec<_> =
        (0..).zip(rows).map(|(row, (truth, class, p))| outcome(row, truth, class, p)).collect();
    let metrics = Metrics::of_units(2, &[0, 1, 2, 3, 4], &outcomes).unwrap();
    assert_eq!(metrics.confusion, [[2, 1], [1, 1]]);
    assert_eq!(metrics.recall, [Some(2.0 / 3.0), Some(0.5)]);
    assert_eq!((metrics.accuracy, metrics.majority_baseline, metrics.unknown), (0.6, 0.6, 0.6));
    assert!((metrics.balanced_accuracy - 7.0 / 12.0).abs() < 1e-12);
    assert_eq!(metrics.roc_auc, Some(3.5 / 6.0));
    assert!(
        Metrics::of_units(2, &[0], &outcomes).is_err() && Metrics::of_units(2, &[0], &[]).is_err()
    );
}

#[test]
fn answers_combine_splits_and_put_doubtful_labels_first() {
    // Every row is of class 0.
    let said: [&[(usize, f64)]; 6] = [
        &[(0, 0.9), (0, 0.7)],
        &[(0, 0.6)],
        &[(1, 0.5), (2, 0.9), (1, 0.7)],
        &[(0, 0.6), (1, 0.8)],
        &[(2, 0.9)],
        &[(0, 0.8), (1, 0.6)],
    ];
    let of_row = |row: usize| said[row].iter().map(move |&(class, p)| outcome(row, 0, class, p));
    let outcomes: Vec<_> = (0..6).flat_map(of_row).collect();
    let metrics = Metrics::of_units(3, &[0, 1, 2, 3, 4, 5], &outcomes).unwrap();
    let evaluation =
        Evaluation { metrics, split_accuracies: vec![], split_interval: None, leaks: 0, outcomes };
    let answers = evaluation.answers();
    assert_eq!(Vec::from_iter(answers.iter().map(|answer| answer.row)), [4, 2, 3, 5, 1, 0]);
    assert_eq!(answers[1].verdict, Verdict { class: 1, confidence: 0.6, novelty: 2.0 });
    assert_eq!((answers[2].verdict.class, answers[2].wrong, answers[2].tested), (1, 1, 2));
}

#[test]
fn the_interval_counts_groups_and_not_repeats() {
    let interval = |repeats: usize, group: usize, wrong: usize| {
        let rows = (0..repeats * 400).map(|at| at % 400);
        let outcomes: Vec<_> =
            rows.map(|row| outcome(row, 0, usize::from(row < wrong), 1.0)).collect();
        let units: Vec<usize> = (0..400).map(|row| row / group).collect();
        Metrics::of_units(2, &units, &outcomes).unwrap().new_sample_interval
    };
    // Wilson's intervals for 80% of 400, for 80% of 19 (20 groups, less one), and for 20 of 20.
    assert_near(interval(1, 1, 80), [0.758, 0.836]);
    assert_near(interval(30, 1, 80), [0.758, 0.836]);
    assert_near(interval(1, 20, 80), [0.578, 0.921]);
    assert_near(interval(1, 20, 0), [0.839, 1.0]);
}

#[test]
fn an_evaluation_reports_splits_mistakes_and_paired_differences() {
    let data = synthetic::clouds(100, 60, 2, 3.0, 1).unwrap();
    let splits = Protocol::Half { repeats: 10 }.splits(&data, 0).unwrap();
    let fisher = evaluate(&Fisher::linear(), &data, &splits, &|| ()).unwrap();
    let nearest = evaluate(&Nearest::default(), &data, &splits, &|| ()).unwrap();

    let mean = fisher.metrics.accuracy;
    let variance = fisher.split_accuracies.iter().map(|a| (a - mean).powi(2)).sum::<f64>() / 9.0;
    let half = 1.96 * (variance / 10.0).sqrt();
    assert_near(fisher.split_interval.unwrap(), [mean - half, mean + half]);

    let mistakes = fisher.mistakes();
    assert_eq!(
        mistakes.iter().map(|m| m.wrong).sum::<usize>(),
        ((1.0 - mean) * 500.0).round() as usize
    );
    assert!(mistakes.is_sorted_by(|a, b| a.wrong * b.tested >= b.wrong * a.tested));

    let comparison = Comparison::new(&data, &fisher, &nearest).unwrap();
    assert!((comparison.difference - (mean - nearest.metrics.accuracy)).abs() < 1e-12);
    assert!(comparison.is_significant() && comparison.interval.low > 0.0);
    assert_eq!(Comparison::new(&data, &fisher, &fisher).unwrap().p_value, 1.0);

    let fixed = Protocol::Fixed { training_rows: 70 }.splits(&data, 0).unwrap();
    let other = evaluate(&Nearest::default(), &data, &fixed, &|| ()).unwrap();
    assert!(other.outcomes.len() == 30 && other.split_interval.is_none());
    assert!(Comparison::new(&data, &fisher, &other).is_err());

    let restored: Evaluation =
        serde_json::from_str(&serde_json::to_string(&fisher).unwrap()).unwrap();
    assert_eq!(restored, Evaluation { outcomes: Vec::new(), ..fisher });
}

#[test]
fn a_caller_can_make_the_verdicts_once_the_checks_pass() {
    let [data, other] = [40, 41].map(|rows| synthetic::clouds(rows, 5, 2, 3.0, 1).unwrap());
    let (learner, splits) = (Nearest::default(), Protocol::default().splits(&data, 0).unwrap());
    let mut verdicts = learner.predict_splits(&data, &splits, &|| ()).unwrap();
    let own = Evaluation::of(&data, &splits, || Ok(verdicts.clone()));
    assert_eq!(own, evaluate(&learner, &data, &splits, &|| ()));

    let failure = |data| {
        let fail = || Err::<_, Box<dyn std::error::Error>>("no pictures".into());
        Evaluation::of(data, &splits, fail).unwrap_err().to_string()
    };
    assert_eq!(failure(&data), "no pictures");
    assert_eq!(failure(&other), "the split is of 40 samples, not 41");

    verdicts[1].pop();
    assert!(matches!(Evaluation::of(&data, &splits, || Ok(verdicts)), Err(Error::Shape(_))));
}
