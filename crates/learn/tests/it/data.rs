use chromarank_learn::{Copies, Dataset, Error, Labels, Samples, Split, synthetic};

fn column(values: &[f64], labels: &str) -> Dataset<'static> {
    Dataset::new(Samples::new(values.to_vec(), 1).unwrap(), Labels::new(labels.chars())).unwrap()
}

#[test]
fn bad_samples_are_refused_with_their_place() {
    for value in [f64::NAN, f64::NEG_INFINITY, 1e31] {
        let error = Samples::new(vec![0.0, 1.0, value, 3.0], 2).unwrap_err();
        assert!(error.to_string().starts_with("row 2, column 1"), "{error}");
    }
    assert!(Samples::new(vec![0.0; 3], 2).is_err() && Samples::new(vec![], 0).is_err());
    assert!(Samples::from_rows([&[1.0][..], &[1.0, 2.0]]).is_err());
    assert!(Dataset::new(Samples::new(vec![0.0; 3], 1).unwrap(), Labels::new([1, 2])).is_err());
}

#[test]
fn labels_stay_distinct_and_sorted() {
    let labels = Labels::new(["NA", "01", "001", "01"]);
    assert_eq!(labels.names(), ["001", "01", "NA"]);
    assert_eq!(labels.indices(), [2, 1, 0, 1]);
}

#[test]
fn folds_are_seeded_stratified_and_test_each_row_once() {
    let data = synthetic::clouds(53, 2, 4, 0.0, 0).unwrap();
    let splits = Split::folds(&data, 5, 2, 7).unwrap();
    assert_eq!(splits, Split::folds(&data, 5, 2, 7).unwrap());
    assert_ne!(splits, Split::folds(&data, 5, 2, 8).unwrap());
    assert_ne!(splits[..5], splits[5..]);
    let mut tested: Vec<usize> = splits[..5].iter().flat_map(Split::test).copied().collect();
    tested.sort_unstable();
    assert!(tested.into_iter().eq(0..53));
    for split in splits {
        assert!((10..=11).contains(&split.test().len()));
        for class in 0..4 {
            assert!((2..=3).contains(&split.test().iter().filter(|&row| row % 4 == class).count()));
        }
    }
}

#[test]
fn identical_rows_and_groups_join_into_units_that_no_split_divides() {
    let data = column(&[0.0, 1.0, -0.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0], "aaaabbbbb");
    assert_eq!(data.units()[..3], [0, 1, 0]);
    let data = data.with_groups(&Labels::new("pqqrrsstu".chars())).unwrap();
    assert_eq!(data.units(), [0, 0, 0, 3, 3, 5, 5, 7, 8]);
    let all =
        [Split::halves(&data, 20, 0), Split::folds(&data, 3, 20, 0), Split::leave_one_out(&data)];
    for split in all.into_iter().flat_map(Result::unwrap) {
        assert_eq!(split.leaks(&data), Ok(0));
        assert_eq!(split.train(&data).unwrap().expect_classes(2), Ok(()));
    }
    assert_eq!(Split::fixed(&data, [2, 8]).unwrap().leaks(&data), Ok(1));
}

#[test]
fn impossible_splits_name_their_cause() {
    let message = |result: Result<Vec<Split>, Error>| result.unwrap_err().to_string();
    let lonely = column(&[1.0, 2.0, 3.0], "aab");
    assert!(message(Split::leave_one_out(&lonely)).contains("class \"b\" has only one sample"));
    assert!(
        Split::fixed(&lonely, [2]).unwrap_err().to_string().contains("\"b\" is only in the test")
    );
    let data = column(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], "ababab");
    let grouped = |groups: &str| data.clone().with_groups(&Labels::new(groups.chars())).unwrap();
    assert!(message(Split::folds(&grouped("ppqqrr"), 5, 1, 0)).contains("5 folds need 5 groups"));
    assert!(
        message(Split::halves(&grouped("pqprps"), 1, 0)).contains("\"a\" has all 3 samples in one")
    );
    assert!(Split::folds(&data, 1, 1, 0).is_err() && Split::halves(&data, usize::MAX, 0).is_err());
    assert!(Split::halves(&data, 1, 0).unwrap()[0].train(&lonely).is_err());
}

#[test]
fn failures_that_groups_cause_have_their_own_type() {
    let data = column(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], "ababab");
    let grouped = |groups: &str| data.clone().with_groups(&Labels::new(groups.chars())).unwrap();
    // Each class lies in two of three groups, and two groups must share one of two folds.
    let ring = column(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], "abbcca");
    let ring = ring.with_groups(&Labels::new("ppqqrr".chars())).unwrap();
    for (data, folds) in [(grouped("ppqqrr"), 5), (grouped("pqprps"), 2), (ring, 2)] {
        let error = Split::folds(&data, folds, 1, 0).unwrap_err();
        assert!(matches!(error, Error::Groups(_)), "{error}");
        assert!(error.to_string().starts_with("cannot split the samples: "));
    }
    assert!(matches!(Split::folds(&data, 7, 1, 0), Err(Error::Split(_))));
    let lonely = column(&[1.0, 2.0, 3.0], "aab");
    assert!(matches!(Split::leave_one_out(&lonely), Err(Error::Split(_))));
}

#[test]
fn copies_follow_their_originals() {
    let copies =
        |originals| Copies { samples: Samples::new(vec![10.0, 30.0], 1).unwrap(), originals };
    let data = column(&[1.0, 2.0, 3.0, 4.0, 5.0], "aabbb");
    assert!(data.clone().with_copies(copies(vec![0, 5])).is_err());
    let data = data.with_copies(copies(vec![0, 2])).unwrap();
    let train = Split::fixed(&data, [0]).unwrap().train(&data).unwrap();
    assert_eq!(train.rows().concat(), [2.0, 3.0, 4.0, 5.0, 30.0]);
    // Row 0 is all that is left of its class, and row 4 is the copy of row 1.
    assert_eq!(train.leave_out_sets(), [vec![1, 4], vec![2], vec![3]]);
    assert!(train.inner_folds(3, 0).iter().all(|fold| fold.contains(&1) == fold.contains(&4)));
}

#[test]
fn a_sample_keeps_the_classes_in_proportion() {
    let data = synthetic::clouds(900, 1, 3, 0.0, 0).unwrap();
    let sample = data.all().select(&data.all().sample(90, 1));
    assert!(sample.members().iter().all(|rows| rows.len() == 30));
}

#[test]
fn a_sample_keeps_a_rare_class() {
    let values: Vec<_> = (0..1000).map(f64::from).collect();
    let data = column(&values, &("a".repeat(990) + &"b".repeat(10)));
    let sample = data.all().select(&data.all().sample(100, 1));
    assert_eq!(sample.members().iter().map(Vec::len).collect::<Vec<_>>(), [90, 10]);
}

#[test]
fn inner_folds_keep_groups_whole() {
    let values: Vec<_> = (0..24).map(f64::from).collect();
    let groups = Labels::new((0..24).map(|row| row / 3));
    let data = column(&values, "aaaaaaaaaaaabbbbbbbbbbbb").with_groups(&groups).unwrap();
    let folds = data.all().inner_folds(3, 0);
    assert_eq!(folds.concat().len(), 24);
    for fold in &folds {
        assert!(fold.iter().all(|row| (0..3).all(|i| fold.contains(&(row / 3 * 3 + i)))));
    }
}
