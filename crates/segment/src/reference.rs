//! The fast paths against plain ones.

use crate::features::features_at;
use crate::network::{Network, UNITS};
use crate::smooth::{CELL, for_each_run};
use crate::sweep::vote;
use crate::{NO_CLASS, Tile};
use chromarank_colour::{Image, Level, Range, Rect};
use chromarank_texture::pyramid::CueStack;
use chromarank_texture::synthetic::Material;
use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Single pixels, thin strips, and widths on both sides of a run.
const SIZES: [[usize; 2]; 6] = [[1, 1], [2, 37], [63, 1], [64, 33], [65, 18], [141, 70]];
const CLASSES: usize = 5;

fn picture([width, height]: [usize; 2]) -> Image<'static> {
    let flags = (0..width * height).map(|at| width < 100 || at % width / 20 + at / width / 30 != 3);
    Material::Granite.picture(width, height, 1).masked(flags.collect::<Vec<_>>()).unwrap()
}

fn pixels(rect: Rect) -> Vec<[usize; 2]> {
    rect.tiles(1, 1).map(|pixel| [pixel.x, pixel.y]).collect()
}

fn network() -> Network {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut random = |rows, columns, size: f32| {
        DMatrix::from_fn(rows, columns, |_, _| rng.random_range(-size..size))
    };
    let mut hidden = random(UNITS, CueStack::layout(3).len() + 1, 0.004);
    hidden.columns_mut(0, 8).scale_mut(10.0);
    Network { hidden, output: random(CLASSES, UNITS + 1, 0.3) }
}

/// A cue at a pixel of a finer level, by enlarging it one level at a time.
fn enlarged(cues: &CueStack, (own, index): (usize, usize), level: usize, at: [isize; 2]) -> f64 {
    let Rect { width, height, .. } = cues.brightness(level).bounds();
    let [x, y] = [at[0].clamp(0, width as isize - 1), at[1].clamp(0, height as isize - 1)];
    if level == own {
        return cues.level(own).nth(index).unwrap().row(y as usize)[x as usize].into();
    }
    let taps = |at: isize| [(at / 2, 0.75), (at / 2 + 2 * (at % 2) - 1, 0.25)];
    let all = taps(x).into_iter().flat_map(|x| taps(y).map(|y| ([x.0, y.0], x.1 * y.1)));
    all.map(|(at, weight)| weight * enlarged(cues, (own, index), level + 1, at)).sum()
}

#[test]
fn a_pixels_features_are_the_enlarged_cues() {
    for size in SIZES {
        let tile = Tile::new(&picture(size), Range::BYTE);
        let (cues, own) = (tile.cues(), tile.own());
        let mut some: Vec<_> = pixels(own).into_iter().step_by(own.area() / 7 + 1).collect();
        some.push([own.width - 1, own.height - 1]);
        let found = features_at(cues, 0..CueStack::LEVELS, &some);
        for (column, pixel) in found.column_iter().zip(some) {
            let all =
                (0..CueStack::LEVELS).flat_map(|l| (0..cues.level(l).len()).map(move |i| (l, i)));
            for (&found, cue) in column.iter().zip(all) {
                let expected = enlarged(cues, cue, 0, pixel.map(|at| at as isize));
                assert!((f64::from(found) - expected).abs() < 1e-2, "{size:?} {pixel:?} {cue:?}");
            }
        }
    }
}

#[test]
fn the_sweep_is_the_network_at_each_pixel() {
    let network = network();
    for size in SIZES {
        let tile = Tile::new(&picture(size), Range::BYTE);
        let (votes, all) = (vote(&network, &tile, true), pixels(tile.own()));
        let features = features_at(tile.cues(), 0..CueStack::LEVELS, &all);
        let [_, scores] = network.forward(&features.clone().insert_row(features.nrows(), 1.0));
        for (at, (scores, &[x, y])) in scores.column_iter().zip(&all).enumerate() {
            assert_eq!(votes.classes[at] != NO_CLASS, tile.counts(x, y));
            if let Some(own) = scores.get(usize::from(votes.classes[at])) {
                let softmax = 1.0 / scores.iter().map(|it| (it - own).exp()).sum::<f32>();
                assert!(scores.max() - own < 1e-3 && (votes.strengths[at] - softmax).abs() < 0.02);
            }
        }
    }
}

#[test]
fn every_simd_level_gives_the_same_bits() {
    let (network, best) = (network(), Level::new());
    let mut levels = vec![Level::fallback(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(best.as_avx2().map(Level::Avx2));
    for size in SIZES {
        let all_of = |simd| {
            let tile = Tile::at_level(simd, &picture(size), Range::BYTE);
            let (votes, mut support) = (vote(&network, &tile, true), Vec::new());
            for_each_run(&tile, &votes, CLASSES, |run| support.extend(&run.top[..run.length]));
            (votes.classes, votes.strengths, support as Vec<f32>)
        };
        assert!(levels.iter().all(|&level| all_of(level) == all_of(best)), "{size:?}");
    }
}

#[test]
fn the_support_is_a_guided_filter_of_the_votes() {
    let tile = Tile::new(&picture(SIZES[5]), Range::BYTE);
    let (votes, all) = (vote(&network(), &tile, false), pixels(tile.own()));
    let grid = Rect::of_size(tile.own().width.div_ceil(CELL), tile.own().height.div_ceil(CELL));
    let kernel = |a: [usize; 2], b: [usize; 2]| {
        (0..2).map(|axis| 2_usize.saturating_sub(a[axis].abs_diff(b[axis])) as f64).product::<f64>()
    };
    let brightness = |[x, y]: [usize; 2]| f64::from(tile.cues().brightness(0).row(y)[x]);
    // A cell's line for each class, unless no vote is near it.
    let fit = |cell| {
        let voters = all.iter().zip(&votes.classes).filter(|(_, vote)| **vote != NO_CLASS);
        let near =
            voters.map(|(&at, &vote)| (kernel(cell, at.map(|it| it / CELL)), brightness(at), vote));
        let near: Vec<_> = near.filter(|voter| voter.0 > 0.0).collect();
        let mean = |f: &dyn Fn(f64, u8) -> f64| {
            near.iter().map(|it| it.0 * f(it.1, it.2)).sum::<f64>()
                / near.iter().map(|it| it.0).sum::<f64>()
        };
        let centre = mean(&|value, _| value);
        let line = |class: usize| {
            let is = |vote: u8| f64::from(usize::from(vote) == class);
            let slope = mean(&|value, vote| is(vote) * (value - centre))
                / (mean(&|value, _| (value - centre).powi(2)) + 80.0);
            [mean(&|_, vote| is(vote)) - slope * centre, slope]
        };
        (!near.is_empty()).then(|| (cell, std::array::from_fn::<_, CLASSES, _>(line)))
    };
    let lines: Vec<_> = pixels(grid).into_iter().filter_map(fit).collect();
    let support = |pixel: [usize; 2], class: usize| {
        let at = |axis: usize, cells: usize| {
            ((pixel[axis] as f64 + 0.5) / CELL as f64 - 0.5).clamp(0.0, cells as f64 - 1.0)
        };
        let at = [at(0, grid.width), at(1, grid.height)];
        let share = |cell: [usize; 2]| {
            (0..2).map(|i| (1.0 - (at[i] - cell[i] as f64).abs()).max(0.0)).product::<f64>()
        };
        let blurred = |cell| {
            let value = |[offset, slope]: [f64; 2]| offset + slope * brightness(pixel);
            lines.iter().map(|it| kernel(cell, it.0) * value(it.1[class])).sum::<f64>()
                / lines.iter().map(|it| kernel(cell, it.0)).sum::<f64>()
        };
        pixels(grid)
            .into_iter()
            .filter(|&it| share(it) > 0.0)
            .map(|it| share(it) * blurred(it))
            .sum::<f64>()
    };
    let mut overruled = 0;
    for_each_run(&tile, &votes, CLASSES, |run| {
        for i in (0..run.length).step_by(5).filter(|&i| run.voted[i] != u32::from(NO_CLASS)) {
            let expected: [_; CLASSES] =
                std::array::from_fn(|class| support(all[run.start + i], class));
            assert!((f64::from(run.own[i]) - expected[run.voted[i] as usize]).abs() < 1e-3);
            assert!((f64::from(run.top[i]) - expected[run.best[i] as usize]).abs() < 1e-3);
            assert!(expected.iter().all(|&other| other < f64::from(run.top[i]) + 1e-3));
            overruled += usize::from(run.best[i] != run.voted[i]);
        }
    });
    assert!(overruled > 20, "the votes are too even to test the filter");
}
