use chromarank_learn::{Error, Samples};
use nalgebra::{DMatrix, Matrix2x3};

const VALUES: [f64; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];

#[test]
fn the_rows_of_nalgebra_matrices_and_views_are_the_samples() {
    let matrix = DMatrix::from_row_slice(2, 3, &VALUES);
    assert_eq!(Samples::try_from(&matrix), Samples::new(&VALUES[..], 3));
    assert_eq!(
        Samples::try_from(&matrix.columns(1, 2)),
        Samples::from_rows([[2.0, 3.0], [5.0, 6.0]])
    );
    assert_eq!(Samples::try_from(&matrix.row(1)), Samples::new(&VALUES[3..], 3));
    let single = Matrix2x3::new(1.0_f32, 2.0, 3.0, 4.0, 5.0, 6.0);
    assert_eq!(Samples::try_from(&single), Samples::new(&VALUES[..], 3));
}

#[test]
fn a_bad_value_of_a_matrix_is_refused_with_its_place() {
    let matrix = Matrix2x3::new(0.0, 0.0, f64::NAN, 0.0, 0.0, 0.0);
    assert!(matches!(Samples::try_from(&matrix), Err(Error::Value { row: 0, column: 2, .. })));
    assert!(matches!(Samples::try_from(&DMatrix::<f64>::zeros(2, 0)), Err(Error::Shape(_))));
}

#[cfg(feature = "ndarray")]
#[test]
fn an_array_in_standard_layout_is_borrowed() {
    let array = ndarray::Array2::from_shape_vec((3, 2), VALUES.into()).unwrap();
    let samples = Samples::try_from(&array).unwrap();
    assert_eq!((samples.values(), samples.columns()), (&VALUES[..], 2));
    assert_eq!(samples.values().as_ptr(), array.as_ptr());
    let tail = Samples::try_from(array.slice_axis(ndarray::Axis(0), (1..).into())).unwrap();
    assert!(std::ptr::eq(tail.values(), &samples.values()[2..]));
}

#[cfg(feature = "ndarray")]
#[test]
fn arrays_of_other_layouts_and_precisions_keep_their_rows() {
    use ndarray::{Array2, Axis, Slice};

    let array = Array2::from_shape_vec((3, 2), VALUES.into()).unwrap();
    let steps = [(0, 2), (0, -1), (1, 2), (1, -1)];
    let views = steps.map(|(axis, step)| array.slice_axis(Axis(axis), Slice::new(0, None, step)));
    for view in views.into_iter().chain([array.t()]) {
        let expected = Samples::from_rows(view.rows().into_iter().map(|row| row.to_vec()));
        assert_eq!(Samples::try_from(view), expected);
        assert_eq!(Samples::try_from(&view.mapv(|value| value as f32)), expected);
    }
}
