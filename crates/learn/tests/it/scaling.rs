use chromarank_learn::{Dataset, Samples, Scaler, Scaling, synthetic};

/// Two clouds, with each value mapped by its column and itself.
fn clouds(columns: usize, distance: f64, map: impl Fn(usize, f64) -> f64) -> Dataset<'static> {
    let data = synthetic::clouds(100, columns, 2, distance, 1).unwrap();
    let values = data.samples().values().iter().enumerate().map(|(at, &x)| map(at % columns, x));
    Dataset::new(Samples::new(values.collect::<Vec<_>>(), columns).unwrap(), data.labels().clone())
        .unwrap()
}

#[test]
fn standardised_columns_have_unit_variance_and_constant_ones_vanish() {
    let data = clouds(3, 1.0, |column, x| [1e9 + x, 1e-9 * x.exp(), 0.1][column]);
    for scaling in [Scaling::Standardise, Scaling::Tame] {
        let (scaler, mut scaled, mut squares) =
            (Scaler::fit(scaling, &data.all()).unwrap(), [0.0; 3], [0.0; 3]);
        for row in data.samples().iter() {
            scaler.scale(row, 0, &mut scaled);
            (0..3).for_each(|column| squares[column] += scaled[column].powi(2) / 100.0);
        }
        assert!(
            (squares[0] - 1.0).abs() < 1e-6 && (squares[1] - 1.0).abs() < 1e-6 && squares[2] == 0.0
        );
    }
}

#[test]
fn the_automatic_scaling_suits_the_data() {
    let choice = |data: Dataset| Scaling::Auto.resolve(&data.all()).unwrap();
    assert_ne!(
        choice(clouds(30, 4.0, |column, x| if column < 2 { 1e-3 * x } else { x })),
        Scaling::Centre
    );
    assert_eq!(
        choice(clouds(200, 4.0, |column, x| if column < 2 { x } else { 1e-3 * x })),
        Scaling::Centre
    );
    assert_eq!(choice(clouds(4, 4.0, |_, x| (2.0 * x).exp())), Scaling::Tame);
}
