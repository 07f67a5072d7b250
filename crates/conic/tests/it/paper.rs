use chromarank_conic::paper::{Directrices, Normals, sections};
use chromarank_conic::{ConicPaper, ConicSection, CrossHair};
use chromarank_learn::{Classifier, Dataset, Samples, Scaling, synthetic};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_cross_hair_beats_the_chosen_one(
        // Whole numbers give ties on both axes.
        points in prop::collection::vec(([-4..4, -4..4], 0..2_usize), 0..25),
    ) {
        let points: Vec<_> = points.into_iter().map(|(point, k)| (point.map(f64::from), k)).collect();
        let cuts = || (-10..10).map(|cut| f64::from(cut) + 0.5);
        let rivals = cuts().flat_map(|u| cuts().map(move |v| [(u + v) / 2.0, (u - v) / 2.0]));
        let fewest = rivals.map(|rival| CrossHair::at(rival, &points).errors).min();
        prop_assert_eq!(Some(CrossHair::fit(&points).errors), fewest);
    }

    /// Figure 1(a): one directrix, foci mirrored in it, and equal eccentricities.
    #[test]
    fn mirrored_conics_give_a_straight_boundary(e in 0.0..=1.0, x in -9.0..9.0_f64, y in -9.0..9.0) {
        let [right, left] = [1.0, -1.0].map(|side| {
            ConicSection::new(&[side, 0.0], &[side, 0.0], 0.0, e).unwrap().deviation(&[x, y])
        });
        prop_assert_eq!(right < left, x > 0.0);
    }
}

fn poor_start() -> ConicPaper {
    ConicPaper { normals: Normals::Means, directrices: Directrices::Centre, ..Default::default() }
}

#[test]
fn sections_in_input_coordinates_give_the_models_margins() {
    let noise = synthetic::clouds(30, 40, 2, 0.0, 2).unwrap();
    let rows = noise.samples().iter().map(|row| {
        row.iter().zip(1..).map(|(x, j)| 50.0 + 90.0 * x / f64::from(j * j)).collect::<Vec<_>>()
    });
    let data = Dataset::new(Samples::from_rows(rows).unwrap(), noise.labels().clone()).unwrap();
    let model = poor_start().train(&data.all()).unwrap();
    let summary = model.scorer().fit_summary();
    assert!(summary.moves > 0 && summary.errors <= summary.errors_at_start, "{summary:?}");

    let [second, first] = sections(&model, [1, 0]).unwrap();
    for samples in [data.samples(), noise.samples()] {
        for (point, scores) in samples.iter().zip(model.scores(samples).unwrap()) {
            let margin = second.deviation(point) - first.deviation(point);
            assert!((margin / scores.costs[1] - 1.0).abs() < 1e-5, "{margin} and {scores:?}");
        }
    }
    let predictions = model.predict(data.samples()).unwrap();
    let wrong =
        predictions.iter().zip(data.labels().indices()).filter(|(p, class)| p.class != **class);
    assert_eq!(wrong.count(), summary.errors);

    assert!(sections(&model, [0, 2]).is_err());
    let scaled = ConicPaper { scaling: Scaling::Standardise, ..poor_start() };
    assert!(sections(&scaled.train(&data.all()).unwrap(), [0, 1]).is_err());
}

#[test]
fn the_summary_reports_affinely_dependent_rows() {
    let data = synthetic::clouds(40, 3, 2, 1.0, 0).unwrap();
    let summary = poor_start().train(&data.all()).unwrap().scorer().fit_summary();
    assert!(summary.errors > 0 && summary.immovable_errors == summary.errors && summary.moves == 0);
}
