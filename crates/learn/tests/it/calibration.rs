use chromarank_learn::{Calibration, Error, Scores};

#[test]
fn confidence_matches_accuracy_and_a_twentieth_is_unknown() {
    let row = |at: usize| {
        let costs = vec![0.0, 1.0 + (at % 7) as f64, 9.0];
        (Scores { costs, novelty: at as f64 }, usize::from(at.is_multiple_of(5)))
    };
    let left_out: Vec<_> = (0..999).map(row).collect();
    let calibration = Calibration::fit(&left_out);
    let predictions: Vec<_> =
        left_out.into_iter().map(|row| calibration.predict(row.0).unwrap()).collect();
    let confidence = predictions.iter().map(|p| p.confidence()).sum::<f64>() / 999.0;
    assert!((confidence - 0.8).abs() < 0.002, "{confidence}");
    assert_eq!(predictions.iter().filter(|p| p.unknown()).count(), 49);
    let broken = Scores { costs: vec![0.0, f64::NAN], novelty: 0.0 };
    assert_eq!(calibration.predict(broken), Err(Error::Overflow));
}
