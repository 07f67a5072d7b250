//! The cue pyramid against a scalar oracle that shares no code with it.

pub(crate) mod oracle;

use crate::{cases, holed, levels, noise};
use chromarank_colour::{Depth, Image, Level, Range, Rect};
use chromarank_texture::pyramid::{CuePyramid, CueStack, Plane, Ranks};
use chromarank_texture::synthetic::Material;
use oracle::{Grid, Pyramid};
use std::panic::{AssertUnwindSafe, catch_unwind};

const LEVELS: usize = 5;

/// Every cue of a level, in the oracle's order.
fn cues(pyramid: &CuePyramid, level: usize) -> Vec<Plane> {
    let (shape, Ranks { balance, unranked, changes }) =
        (pyramid.shape(level), pyramid.ranks(level));
    let mut cues = vec![shape.gradient, shape.laplacian, shape.pit, shape.saddle, shape.bend];
    cues.extend([shape.spot_share, shape.saddle_share]);
    cues.extend([shape.stripes, shape.grid, shape.lines].concat());
    cues.extend([balance, unranked, changes]);
    let colours = pyramid.colours(level).into_iter();
    cues.extend(colours.flat_map(|colour| [colour.value, colour.gradient, colour.laplacian]));
    cues
}

fn pixels(plane: &Plane) -> impl Iterator<Item = i64> {
    plane.bounds().rows().flat_map(|y| plane.row(y)).map(|&value| value.into())
}

/// Whether the pixels that count are equal, and all are within the promised bounds.
fn agree(found: &Plane, expected: &Grid, oracle: &Pyramid) -> bool {
    let mut each = pixels(found).zip(&expected.values).zip(&oracle.masks[expected.level].values);
    found.level() == expected.level
        && found.bounds() == Rect::of_size(expected.width as usize, expected.height as usize)
        && each.all(|((found, &expected), counts)| {
            found.abs() <= 2047 && (!counts || found == expected)
        })
}

/// Asserts that every cue of every level is equal at every SIMD level, also when resampled.
fn assert_matched(image: Image) {
    let (range, case) = (Range::of(image.depth()), cases::label(&image));
    let oracle = Pyramid::new(&image, range, image.bands().min(10), LEVELS);
    let build = |simd| (simd, CuePyramid::of_part(simd, &image, image.bounds(), range, LEVELS));
    let pyramids: Vec<_> = levels().into_iter().map(build).collect();
    for level in 0..LEVELS {
        let (shapes, ranks) = (oracle.shapes(level), oracle.ranks(level));
        let expected = [&shapes[..], &ranks, oracle.colours(level).as_flattened()].concat();
        let moved: Vec<_> =
            expected.iter().zip(0..).map(|(cue, i)| oracle.resample(cue, i % LEVELS)).collect();
        let counts = &oracle.masks[level].values;
        for (simd, pyramid) in &pyramids {
            let case = format!("level {level} of {case} at {simd:?}");
            let mask = pyramid.mask(level).map(|mask| pixels(mask).map(|on| on > 0).collect());
            assert!(mask.unwrap_or(vec![true; counts.len()]) == *counts, "the mask of {case}");
            let found = cues(pyramid, level);
            assert_eq!(found.len(), expected.len(), "{case}");
            for (i, cue) in found.into_iter().enumerate() {
                assert!(agree(&cue, &expected[i], &oracle), "cue {i} of {case}");
                let cue = pyramid.resample(cue, moved[i].level);
                assert!(agree(&cue, &moved[i], &oracle), "cue {i} resampled from {case}");
            }
        }
    }
}

#[test]
fn every_width_and_tail_matches() {
    cases::sizes().for_each(assert_matched);
}

#[test]
fn any_number_of_bands_matches_at_any_depth() {
    cases::samples().for_each(assert_matched);
}

#[test]
fn masks_and_no_data_match() {
    cases::gaps().for_each(assert_matched);
}

#[test]
fn the_greatest_contrasts_overflow_no_lane() {
    cases::extremes().for_each(assert_matched);
}

#[test]
fn a_part_is_as_if_cut_out() {
    let image = holed(noise(60, 50, 3, Depth::U8, 1));
    let part = Rect { x: 7, y: 5, width: 41, height: 30 };
    let found = CuePyramid::of_part(Level::new(), &image, part, Range::BYTE, LEVELS);
    let expected = CuePyramid::new(&image.crop(part), Range::BYTE, LEVELS);
    for level in 0..LEVELS {
        let [found, expected] = [&found, &expected].map(|pyramid| cues(pyramid, level));
        assert!(found.iter().flat_map(pixels).eq(expected.iter().flat_map(pixels)));
    }
}

#[test]
fn misuse_panics_and_gives_no_stray_values() {
    let image = noise(20, 10, 3, Depth::U8, 1);
    let of_part =
        |part, levels| CuePyramid::of_part(Level::new(), &image, part, Range::BYTE, levels);
    let (pyramid, other) = (of_part(image.bounds(), 2), of_part(Rect::of_size(18, 10), 2));
    let misuses: [&dyn Fn(); 7] = [
        &|| _ = of_part(image.bounds(), 0),
        &|| _ = of_part(Rect::of_size(20, 0), 1),
        &|| _ = of_part(Rect { x: 15, y: 0, width: 10, height: 5 }, 1),
        &|| _ = pyramid.mask(2),
        &|| _ = pyramid.resample(pyramid.shape(0).pit, 2),
        &|| _ = pyramid.resample(other.shape(1).pit, 0),
        &|| _ = pyramid.shape(0).pit.row(10),
    ];
    for (i, misuse) in misuses.into_iter().enumerate() {
        assert!(catch_unwind(AssertUnwindSafe(misuse)).is_err(), "misuse {i}");
    }
}

#[test]
fn a_stack_holds_each_levels_cues_and_those_pooled_from_finer_ones() {
    let image = Material::Granite.picture(75, 50, 1);
    let pyramid = CuePyramid::new(&image, Range::BYTE, CueStack::LEVELS);
    let stack = CueStack::new(Level::new(), &image, Range::BYTE);
    let values = |plane: &Plane| Vec::from_iter(pixels(plane));
    for level in 0..CueStack::LEVELS {
        let (shape, colours) = (pyramid.shape(level), pyramid.colours(level));
        let mut expected = Vec::from_iter(colours.iter().map(|colour| values(&colour.value)));
        let contrasts = colours.iter().take(if level == 0 { 1 } else { 3 });
        expected.extend(contrasts.flat_map(|it| [&it.gradient, &it.laplacian]).map(values));
        expected.extend([&shape.saddle, &shape.bend, &pyramid.ranks(level).balance].map(values));
        let found = Vec::from_iter(stack.level(level).map(values));
        let (own, pooled) = found.split_at(expected.len());
        assert!(own == expected);
        let finer = if level < 2 { 0..0 } else { level.saturating_sub(3)..level };
        assert_eq!(pooled.len(), 13 * finer.len());
        for (pooled, finer) in pooled.chunks(13).zip(finer) {
            let (shape, ranks) = (pyramid.shape(finer), pyramid.ranks(finer));
            let mean = |cue| values(&pyramid.resample(cue, level));
            let gradients = pyramid.colours(finer).into_iter().map(|it| mean(it.gradient));
            assert!(
                pooled.iter().step_by(2).zip(gradients).all(|(found, expected)| *found == expected)
            );
            let rest = [
                shape.spot_share,
                shape.saddle_share,
                ranks.unranked,
                ranks.changes,
                shape.saddle,
                shape.bend,
                ranks.balance,
            ];
            assert!(pooled[6..] == rest.map(mean));
        }
    }
    assert_eq!([1, 3].map(|bands| CueStack::layout(bands).len()), [135, 211]);
}
