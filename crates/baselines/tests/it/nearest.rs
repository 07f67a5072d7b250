use chromarank_baselines::{Nearest, l1_distances};
use chromarank_learn::{
    Dataset, Labels, Learner, Samples, Scaling, Split, Subset, refit_splits, synthetic,
};

const UNSCALED: Nearest = Nearest { scaling: Scaling::None };

fn plain_search(train: &Subset, query: &[f64]) -> usize {
    let distance = |row: &&[f64]| row.iter().zip(query).map(|(a, b)| (a - b).abs()).sum::<f64>();
    let neighbours = train.rows().iter().map(distance).zip(train.classes());
    *neighbours.min_by(|a, b| a.partial_cmp(b).unwrap()).unwrap().1
}

#[test]
fn every_path_finds_the_winner_of_a_plain_search() {
    // As they are; unsigned; with many ties; with differences below f32's precision; below its range.
    let distortions: [fn(f64) -> f64; 5] =
        [|x| x, f64::abs, f64::round, |x| 1e9 + x, |x| 1e-60 * x];
    for (rows, columns) in [(11, 1), (700, 7), (60, 1100)] {
        for distort in distortions {
            let noise = synthetic::clouds(rows, columns, 3, 0.0, 5).unwrap();
            let values: Vec<f64> = noise.samples().values().iter().map(|&x| distort(x)).collect();
            let data = Dataset::new(Samples::new(values, columns).unwrap(), noise.labels().clone())
                .unwrap();
            // Splits of the undistorted rows let identical rows meet, which gives exact ties.
            let splits = Split::halves(&noise, 2, 1).unwrap();
            let paths = [
                UNSCALED.predict_splits(&data, &splits, &|| ()),
                UNSCALED.predict_splits(&data, &splits[..1], &|| ()),
                refit_splits(&UNSCALED, &data, &splits, &|| ()),
            ];
            for (split, verdicts) in
                paths.into_iter().flat_map(|path| splits.iter().zip(path.unwrap()))
            {
                let train = split.train(&data).unwrap();
                let expected =
                    split.test().iter().map(|&row| plain_search(&train, data.samples().row(row)));
                assert!(
                    expected.eq(verdicts.iter().map(|verdict| verdict.class)),
                    "{rows} x {columns}"
                );
            }
        }
    }
}

#[test]
fn a_tie_goes_to_the_first_class_in_any_row_order() {
    for (values, labels) in [([0.0, 2.0], ["a", "b"]), ([2.0, 0.0], ["b", "a"])] {
        let data =
            Dataset::new(Samples::new(&values[..], 1).unwrap(), Labels::new(labels)).unwrap();
        let model = UNSCALED.fit(&data.all()).unwrap();
        assert_eq!(model.predict(&Samples::new(vec![1.0], 1).unwrap()).unwrap()[0].class, 0);
    }
}

#[test]
fn the_matrix_holds_every_distance() {
    let data = synthetic::clouds(200, 9, 1, 0.0, 1).unwrap();
    let (samples, matrix) = (data.samples(), l1_distances(data.samples()));
    assert_eq!(matrix.len(), 200 * 200);
    for (at, &found) in matrix.iter().enumerate() {
        let columns = samples.row(at / 200).iter().zip(samples.row(at % 200));
        assert!((columns.map(|(a, b)| (a - b).abs()).sum::<f64>() - f64::from(found)).abs() < 1e-4);
    }
}
