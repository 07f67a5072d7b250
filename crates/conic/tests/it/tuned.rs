use chromarank_conic::tuned::Hyperparameters;
use chromarank_conic::{Conic, ConicModel};
use chromarank_learn::{
    Classifier, Copies, Dataset, Kernel, Labels, Samples, Scaling, Subset, synthetic,
};
use nalgebra::{DMatrix, DVector};

fn fixed(kernel: Kernel, alpha: f64) -> Conic {
    let setting = Some(Hyperparameters::new(kernel, 0.2, alpha).unwrap());
    Conic { scaling: Scaling::Centre, fixed: setting, ..Default::default() }
}

/// Rows as explicit vectors in a kernel's space, scaled as the learner scales `train`, and the
/// learner's `λ`. The rows of `extra` follow those of `train`.
fn embed(train: &Subset, extra: &[&[f64]], kernel: Kernel) -> (Vec<DVector<f64>>, f64) {
    let count = train.rows().len();
    let variance = |x: &DMatrix<f64>| x.columns(0, count).column_variance().sum();
    let mut x = DMatrix::from_vec(
        train.columns(),
        count + extra.len(),
        [train.rows(), extra].concat().concat(),
    );
    x /= variance(&x).sqrt();
    if let Kernel::Rbf { gamma } = kernel {
        let value = |i, j| (-gamma * (x.column(i) - x.column(j)).norm_squared()).exp();
        x = DMatrix::from_fn(x.ncols(), x.ncols(), value).cholesky().unwrap().l().transpose();
    }
    (x.column_iter().map(Into::into).collect(), 0.2 * variance(&x))
}

/// Equation (1), as written.
fn definition(
    x: &[DVector<f64>],
    members: &[Vec<usize>],
    lambda: f64,
    alpha: f64,
    query: usize,
) -> Vec<f64> {
    let mean =
        |rows: &Vec<usize>| rows.iter().map(|&i| &x[i]).sum::<DVector<f64>>() / rows.len() as f64;
    let scatter = |rows: &Vec<usize>| {
        rows.iter().map(|&i| &x[i] - mean(rows)).map(|r| &r * r.transpose()).sum::<DMatrix<f64>>()
    };
    let shared = members.iter().map(scatter).sum::<DMatrix<f64>>()
        + DMatrix::identity(x[0].len(), x[0].len()) * lambda;
    let distance = |rows| {
        let (metric, offset) =
            (&shared + scatter(rows) * (alpha * members.len() as f64), &x[query] - mean(rows));
        lambda * offset.dot(&metric.cholesky().unwrap().solve(&offset))
    };
    members.iter().map(distance).collect()
}

fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let close = found.iter().zip(expected).all(|(a, b)| (a / b - 1.0).abs() < tolerance);
    assert!(close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

fn assert_defined(model: &ConicModel, train: &Subset, members: &[Vec<usize>], tolerance: f64) {
    let (queries, setting) = (
        synthetic::clouds(4, train.columns(), 2, 1.0, 9).unwrap(),
        model.scorer().hyperparameters(),
    );
    let (x, lambda) = embed(train, queries.all().rows(), setting.kernel());
    for (query, scores) in (train.rows().len()..).zip(model.scores(queries.samples()).unwrap()) {
        let squares: Vec<f64> = scores.costs.iter().map(|cost| cost.exp()).collect();
        assert_close(&squares, &definition(&x, members, lambda, setting.alpha(), query), tolerance);
    }
}

fn settings() -> impl Iterator<Item = (Kernel, f64)> {
    [Kernel::Linear, Kernel::Rbf { gamma: 1.0 }]
        .into_iter()
        .flat_map(|kernel| [(kernel, 0.0), (kernel, 0.7)])
}

#[test]
fn distances_follow_the_definition() {
    for ((kernel, alpha), columns) in settings().flat_map(|setting| [(setting, 4), (setting, 30)]) {
        let data = synthetic::clouds(20, columns, 3, 2.0, 1).unwrap();
        let model = fixed(kernel, alpha).train(&data.all()).unwrap();
        assert_defined(&model, &data.all(), &data.all().members(), 1e-4);
    }
}

#[test]
fn leaving_out_rows_groups_and_copies_equals_refitting() {
    for (rows, columns, classes) in [(19, 4, 3), (19, 25, 2), (30, 6, 10)] {
        let plain = synthetic::clouds(rows, columns, classes, 2.0, 1).unwrap();
        let samples = synthetic::clouds(3, columns, 1, 0.0, 2).unwrap().samples().clone();
        let copies = Copies { samples, originals: vec![0, 0, 5] };
        let groups = Labels::new((0..rows).map(|row| row / 4));
        let grouped = plain.clone().with_groups(&groups).unwrap().with_copies(copies).unwrap();
        for (train, (kernel, alpha)) in
            settings().flat_map(|setting| [(plain.all(), setting), (grouped.all(), setting)])
        {
            let (x, lambda) = embed(&train, &[], kernel);
            let left_out = fixed(kernel, alpha).left_out_distances(&train).unwrap();
            assert_eq!(left_out.len(), train.rows().len());
            for (row, squares) in left_out {
                let mut members = train.members();
                members
                    .iter_mut()
                    .for_each(|rows| rows.retain(|&i| train.units()[i] != train.units()[row]));
                assert_close(&squares, &definition(&x, &members, lambda, alpha, row), 1e-9);
            }
        }
    }
}

#[test]
fn the_many_rows_path_follows_the_definition() {
    for (kernel, alpha) in settings() {
        // The primal form takes several blocks of rows, which drift so that their means differ.
        let rows = if kernel == Kernel::Linear { 1700 } else { 60 };
        let still = synthetic::clouds(rows, 8, 2, 2.0, 1).unwrap();
        let drift = |(at, x): (usize, &f64)| x + at as f64 / 4000.0;
        let values: Vec<f64> = still.samples().values().iter().enumerate().map(drift).collect();
        let data = Dataset::new(Samples::new(values, 8).unwrap(), still.labels().clone()).unwrap();
        let (train, mut members) = (data.all(), data.all().members());
        let held_back = &train.inner_folds(20, 0)[0];
        members.iter_mut().for_each(|rows| rows.retain(|row| !held_back.contains(row)));
        let model = fixed(kernel, alpha).train_on_landmarks(&train, 100).unwrap();
        // It estimates `λ` from a sample, and adds a jitter to its landmarks.
        assert_defined(&model, &train, &members, 2e-2);
    }
}

fn accuracy(model: &ConicModel, test: &Dataset) -> f64 {
    let predictions = model.predict(test.samples()).unwrap();
    let right =
        predictions.iter().zip(test.labels().indices()).filter(|(p, class)| p.class == **class);
    right.count() as f64 / test.rows() as f64
}

#[test]
fn many_rows_take_the_primal_form_by_themselves() {
    let [train, test] = [1, 2].map(|seed| synthetic::clouds(5000, 20, 3, 4.0, seed).unwrap());
    let model = fixed(Kernel::Linear, 0.0).train(&train.all()).unwrap();
    assert_eq!(model.basis().rows(), 20);
    assert!(accuracy(&model, &test) > 0.95);
}

#[test]
fn a_tall_table_keeps_no_rows_and_has_the_same_distances() {
    let data = synthetic::clouds(200, 6, 3, 3.0, 1).unwrap();
    for alpha in [0.0, 0.3] {
        let model = fixed(Kernel::Linear, alpha).train(&data.all()).unwrap();
        assert_eq!(model.basis().rows(), 6);
        assert_defined(&model, &data.all(), &data.all().members(), 1e-4);
    }
}

#[test]
fn landmarks_flag_one_ordinary_row_in_twenty() {
    let [train, test] = [1, 2].map(|seed| synthetic::clouds(3000, 30, 60, 8.0, seed).unwrap());
    let learner = fixed(Kernel::Rbf { gamma: 0.25 }, 0.0);
    let answers = learner.train_on_landmarks(&train.all(), 300).unwrap().predict(test.samples());
    let flagged = answers.unwrap().iter().filter(|answer| answer.unknown()).count();
    assert!((30..300).contains(&flagged), "{flagged} of 3000");
}

#[test]
fn tuning_finds_a_curved_boundary() {
    let ring = |seed| {
        let samples = synthetic::clouds(300, 2, 1, 0.0, seed).unwrap().samples().clone();
        let labels = Labels::new(samples.iter().map(|point| point[0].hypot(point[1]) > 1.2));
        Dataset::new(samples, labels).unwrap()
    };
    assert!(accuracy(&Conic::default().train(&ring(1).all()).unwrap(), &ring(2)) > 0.93);
}

#[test]
fn weighting_finds_a_few_telling_columns() {
    let [train, test] = [(60, 1), (400, 2)]
        .map(|(rows, seed)| synthetic::clouds(rows, 3000, 2, 4.0, seed).unwrap());
    let score = |scaling| {
        accuracy(&Conic { scaling, ..Default::default() }.train(&train.all()).unwrap(), &test)
    };
    assert!(score(Scaling::Auto) > 0.93 && score(Scaling::Centre) < 0.8);
}

#[test]
fn one_class_flags_what_differs() {
    let good = synthetic::clouds(200, 30, 1, 0.0, 1).unwrap();
    let model = Conic::default().train(&good.all()).unwrap();
    let flagged = |distance| {
        let parts = synthetic::clouds(400, 30, 1, distance, 2).unwrap();
        model.predict(parts.samples()).unwrap().iter().filter(|p| p.unknown()).count()
    };
    assert!(flagged(0.0) < 40 && flagged(12.0) > 380);
}

#[test]
fn one_class_notices_a_change_in_a_column_that_never_varied() {
    let good = Samples::from_rows((0..30).map(|part| [f64::from(part), 0.0])).unwrap();
    let model = Conic::default().train(&Dataset::new(good, Labels::new([0; 30])).unwrap().all());
    let parts = Samples::from_rows([[14.5, 0.0], [14.5, 5.0]]).unwrap();
    let predictions = model.unwrap().predict(&parts).unwrap();
    assert!(!predictions[0].unknown() && predictions[1].unknown());
}
