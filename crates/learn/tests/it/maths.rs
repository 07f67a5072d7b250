use chromarank_learn::gram::Products;
use chromarank_learn::maths::{self, Combine, Real, pairwise, pairwise_at};
use chromarank_learn::{Scaler, Scaling, synthetic};
use fearless_simd::Level;
use nalgebra::DMatrix;

fn noise(rows: usize, columns: usize, seed: u64) -> Vec<f64> {
    synthetic::clouds(rows, columns, 1, 0.0, seed).unwrap().samples().values().to_vec()
}

fn check_pairwise<T: Real>(tolerance: f64) {
    let shapes = (1..=18).map(|n| (n, 19 - n, n)).chain([(5, 100, 3), (3, 2, 512), (6, 17, 1030)]);
    for (height, width, columns) in shapes {
        let narrow = |values: Vec<f64>| values.into_iter().map(T::narrow).collect::<Vec<_>>();
        let (left, right) = (narrow(noise(height, columns, 1)), narrow(noise(width, columns, 2)));
        for combine in [Combine::Product, Combine::Minimum] {
            let sums = pairwise(combine, &left, &right, columns);
            assert_eq!(sums, pairwise_at(Level::baseline(), combine, &left, &right, columns));
            for (b, sums) in right.chunks(columns).zip(sums.chunks(height)) {
                assert_eq!(sums, pairwise(combine, &left, b, columns), "a row alone");
                for (a, sum) in left.chunks(columns).zip(sums) {
                    let terms =
                        a.iter().zip(b).map(|(&a, &b)| -> (f64, f64) { (a.into(), b.into()) });
                    let term = |(a, b): (f64, f64)| {
                        if combine == Combine::Product { a * b } else { a.min(b) }
                    };
                    assert!(
                        (terms.map(term).sum::<f64>() - sum).abs() < tolerance * columns as f64
                    );
                }
            }
        }
    }
}

#[test]
fn pairwise_sums_equal_plain_ones_at_every_tail_and_level() {
    check_pairwise::<f32>(1e-6);
    check_pairwise::<f64>(1e-14);
}

#[test]
fn blocked_algebra_equals_nalgebra() {
    let data = synthetic::clouds(400, 530, 1, 0.0, 3).unwrap();
    let rows = DMatrix::from_row_slice(400, 530, data.samples().values());
    let scaler = Scaler::fit(Scaling::None, &data.all()).unwrap();
    let gram = Products::gram::<f64>(&scaler, &data.all()).unwrap().values;
    let close = |a: DMatrix<f64>, b: &DMatrix<f64>| assert!((a - b).amax() < 1e-9);
    close(&rows * rows.transpose(), &gram);
    close(maths::product(&rows, &rows.transpose()), &gram);
    close(
        maths::product(&maths::inverse(gram.clone()).unwrap(), &gram),
        &DMatrix::identity(400, 400),
    );
    close(&gram * maths::solve(gram.clone(), rows.clone()).unwrap(), &rows);
    let lower = maths::cholesky(gram.clone()).unwrap().lower_triangle();
    close(&lower * lower.transpose(), &gram);
    close(&lower * maths::solve_lower(&lower, rows.clone()), &rows);
    assert!(maths::inverse(-&gram).is_err());
    let single = Products::gram::<f32>(&scaler, &data.all()).unwrap();
    assert!((single.values - &gram).amax() < 1e-3);
    // Orders that end within a tile, and within a second run of columns.
    for (order, count) in [(1, 1), (7, 3), (530, 9)] {
        let (x, all) = (rows.view((0, 0), (count, order)).transpose(), rows.columns(0, order));
        let symmetric = all.transpose() * all / 400.0;
        let forms = maths::quadratic_forms(symmetric.as_slice(), x.as_slice(), order);
        let plain = (x.transpose() * &symmetric * &x).diagonal();
        close(DMatrix::from_vec(count, 1, forms), &DMatrix::from_vec(count, 1, plain.data.into()));
    }
}

#[test]
fn eigen_drops_the_null_space() {
    let factor = DMatrix::from_vec(9, 4, noise(9, 4, 4));
    let matrix = &factor * factor.transpose();
    let (values, vectors) = maths::eigen(&matrix).unwrap();
    assert_eq!(values.len(), 4);
    assert!(
        (&vectors * DMatrix::from_diagonal(&values) * vectors.transpose() - matrix).amax() < 1e-12
    );
}
