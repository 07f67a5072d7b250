//! Each space against its formula in plain arithmetic.

use chromarank_colour::space::Moments;
use chromarank_colour::{AnyPlanes, Depth, Extremes, Image, Level, Range, Space, with_planes};
use std::f64::consts::TAU;

fn convert(space: Space, image: &Image) -> Vec<Vec<f64>> {
    fn floats<T: Copy + Into<f64>>(plane: &[T]) -> Vec<f64> {
        plane.iter().map(|&value| value.into()).collect()
    }
    let mut planes = AnyPlanes::default();
    space.convert(Level::new(), image, image.bounds(), &mut planes);
    with_planes!(&planes, planes => (0..planes.bands()).map(|band| floats(planes.plane(band))).collect())
}

/// Colours spread over the whole cube, its corners included, at both whole depths.
fn cubes() -> [(Vec<[f64; 3]>, Image<'static>, f64); 2] {
    [(5, 255u32), (1285, 65535)].map(|(step, top)| {
        let levels = || (0..=top).step_by(step).chain([1, top - 1]);
        let colours: Vec<_> = levels()
            .flat_map(|r| levels().flat_map(move |g| levels().map(move |b| [r, g, b])))
            .collect();
        let samples = colours.iter().flatten();
        let image = match top {
            255 => Image::new(colours.len(), 1, 3, samples.map(|&v| v as u8).collect::<Vec<_>>()),
            _ => Image::new(colours.len(), 1, 3, samples.map(|&v| v as u16).collect::<Vec<_>>()),
        };
        (colours.iter().map(|colour| colour.map(f64::from)).collect(), image.unwrap(), top.into())
    })
}

#[test]
fn whole_samples_follow_the_formulas_exactly() {
    for (colours, image, top) in cubes() {
        let (range, full) = (Range::new(0.0, top).unwrap(), top + 1.0);
        let check = |space, formula: &dyn Fn(f64, f64, f64) -> Vec<f64>| {
            let planes = convert(space, &image);
            for (i, &[r, g, b]) in colours.iter().enumerate() {
                let expected: Vec<_> = formula(r, g, b).into_iter().map(f64::floor).collect();
                let found: Vec<_> = planes.iter().map(|plane| plane[i]).collect();
                assert_eq!(found, expected, "{space:?} of {r} {g} {b}");
            }
        };
        check(Space::Bands, &|r, g, b| vec![r, g, b]);
        check(Space::Luma, &|r, g, b| vec![(299.0 * r + 587.0 * g + 114.0 * b + 500.0) / 1000.0]);
        check(Space::Sum, &|r, g, b| vec![r + g + b]);
        check(Space::Norm, &|r, g, b| vec![r * r + g * g + b * b]);
        check(Space::Whiteness(range), &|r, g, b| {
            vec![-[r, g, b].map(|v| (top - v) * (top - v)).iter().sum::<f64>()]
        });
        check(Space::Ohta, &|r, g, b| {
            vec![(r + g + b + 1.0) / 3.0, (r - b + full) / 2.0, (2.0 * (g + full) - r - b) / 4.0]
        });
        check(Space::Opponent, &|r, g, b| {
            vec![(r + g + b + 1.0) / 3.0, (r - g + full) / 2.0, (r + g + 2.0 * (full - b)) / 4.0]
        });
        check(Space::OpponentClipped(range), &|r, g, b| {
            [r + g + b, r - g, 2.0 * b - r - g].map(|v| v.clamp(0.0, top)).to_vec()
        });
    }
}

#[test]
fn bicone_points_are_whole_and_next_to_the_true_point() {
    for (colours, image, top) in cubes() {
        let planes = convert(Space::Bicone(Range::new(0.0, top).unwrap()), &image);
        for (i, &[r, g, b]) in colours.iter().enumerate() {
            let (max, min) = (r.max(g).max(b), r.min(g).min(b));
            let chroma = max - min;
            let sixths = match max {
                _ if chroma == 0.0 => 0.0,
                _ if max == r => (g - b) / chroma,
                _ if max == g => (b - r) / chroma + 2.0,
                _ => (r - g) / chroma + 4.0,
            };
            let (sin, cos) = (TAU * sixths / 6.0).sin_cos();
            for (plane, exact) in planes.iter().zip([chroma * cos, chroma * sin, max + min - top]) {
                assert_eq!(plane[i].fract(), 0.0);
                assert!(
                    (plane[i] - 64.0 * exact).abs() <= 0.5 + 64.0 * chroma * 3e-7,
                    "{r} {g} {b}"
                );
            }
        }
    }
}

#[test]
fn the_principal_axis_follows_the_colours_that_count() {
    let line = (0..40u8).flat_map(|t| [200 - 4 * t, 3 * t, 7]).chain([0, 0, 255]);
    let image = Image::new(41, 1, 3, line.collect::<Vec<_>>()).unwrap();
    let image = image.masked((0..41).map(|i| i < 40).collect::<Vec<_>>()).unwrap();
    let axis = Moments::of(Level::new(), &image).axis();
    assert!(
        axis.iter().zip([0.8, -0.6, 0.0]).all(|(found, exact)| (found - exact).abs() < 1e-4),
        "{axis:?}"
    );

    let flat = Image::new(2, 1, 3, vec![9u8; 6]).unwrap();
    assert!(
        Moments::of(Level::new(), &flat).axis().iter().all(|weight| (weight - 0.577).abs() < 1e-3)
    );
}

#[test]
fn ranges_are_round_and_ignore_hot_pixels() {
    let range = |least: f32, greatest: f32, depth| {
        let mut samples: Vec<_> =
            (0..4096).map(|i| if i % 2 == 0 { least } else { greatest }).collect();
        (samples[5], samples[6]) = (60000.0, f32::NAN);
        <[f64; 2]>::from(Extremes::of(&Image::new(64, 64, 1, samples).unwrap()).range(depth))
    };
    assert_eq!(range(0.0, 9.0, Depth::U16), [0.0, 255.0]);
    assert_eq!(range(100.0, 900.0, Depth::U16), [0.0, 1023.0]);
    assert_eq!(range(0.1, 0.4, Depth::F32), [0.0, 1.0]);
    assert_eq!(range(3.0, 120.0, Depth::F32), [0.0, 255.0]);
    assert_eq!(range(-0.7, 0.9, Depth::F32), [-1.0, 1.0]);
    assert_eq!(range(290.0, 301.0, Depth::F32), [288.0, 320.0]);
}

#[test]
fn a_mask_that_misses_the_lattice_still_gives_a_range() {
    let image = Image::new(
        640,
        64,
        1,
        (0..640 * 64).map(|i| if i % 640 == 3 { 3000u16 } else { 60000 }).collect::<Vec<_>>(),
    );
    let image =
        image.unwrap().masked((0..640 * 64).map(|i| i % 640 == 3).collect::<Vec<_>>()).unwrap();
    assert_eq!(Extremes::of(&image), Extremes { least: 3000.0, greatest: 3000.0 });
}
