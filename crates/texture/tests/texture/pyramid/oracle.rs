//! The cue pyramid as `docs/cross-scale.md` defines it, one pixel at a time in wide integers.

use crate::quick::counts::{channels, fixed_point, rounded};
use chromarank_colour::{Image, Range};

/// Clockwise on screen from the north-west, as steps right and down.
const RING: [(isize, isize); 8] =
    [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)];

/// A value for each pixel of a level.
#[derive(Clone)]
pub(crate) struct Grid<T = i64> {
    pub(crate) level: usize,
    pub(crate) width: isize,
    pub(crate) height: isize,
    pub(crate) values: Vec<T>,
}

impl<T> Grid<T> {
    fn new(level: usize, width: isize, height: isize, f: impl Fn(isize, isize) -> T) -> Self {
        let values = (0..width * height).map(|i| f(i % width, i / width)).collect();
        Self { level, width, height, values }
    }

    /// Beyond the edge, the nearest pixel.
    pub(crate) fn at(&self, x: isize, y: isize) -> &T {
        &self.values
            [(y.clamp(0, self.height - 1) * self.width + x.clamp(0, self.width - 1)) as usize]
    }

    /// Another of the same level.
    pub(crate) fn like<U>(&self, f: impl Fn(isize, isize) -> U) -> Grid<U> {
        Grid::new(self.level, self.width, self.height, f)
    }
}

impl<const N: usize> Grid<[i64; N]> {
    pub(crate) fn split(&self) -> [Grid; N] {
        std::array::from_fn(|i| self.like(|x, y| self.at(x, y)[i]))
    }
}

pub(crate) struct Pyramid {
    pub(crate) masks: Vec<Grid<bool>>,
    /// The bands of each level, filled.
    bands: Vec<Vec<Grid>>,
}

impl Pyramid {
    pub(crate) fn new(image: &Image, range: Range, bands: usize, levels: usize) -> Self {
        let values = fixed_point(image, range, bands).concat();
        let (width, height) = (image.width() as isize, image.height() as isize);
        let pixels = Grid { level: 0, width, height, values };
        let mut masks = vec![pixels.like(|x, y| pixels.at(x, y).is_some())];
        for level in 1..levels {
            let finer = &masks[level - 1];
            let any = |x, y| (0..4).any(|i| *finer.at(2 * x + i % 2, 2 * y + i / 2));
            masks.push(Grid::new(level, (finer.width + 1) / 2, (finer.height + 1) / 2, any));
        }
        let mut pyramid = Self { masks, bands: vec![Vec::new(); levels] };
        for band in 0..bands {
            let mut grid = pixels.like(|x, y| pixels.at(x, y).as_ref().map_or(0, |all| all[band]));
            for level in 0..levels {
                grid = pyramid.resample(&grid, level);
                let filled = pyramid.filled(&grid);
                pyramid.bands[level].push(filled);
            }
        }
        pyramid
    }

    /// The weighted sum of those of some pixels that count, and the sum of their weights.
    fn gather(&self, grid: &Grid, columns: &[(isize, i64)], rows: &[(isize, i64)]) -> (i64, i64) {
        let (mut sum, mut weight) = (0, 0);
        for &(y, down) in rows {
            for &(x, across) in columns {
                if *self.masks[grid.level].at(x, y) {
                    sum += across * down * grid.at(x, y);
                    weight += across * down;
                }
            }
        }
        (sum, weight)
    }

    fn filled(&self, band: &Grid) -> Grid {
        band.like(|x, y| {
            if *self.masks[band.level].at(x, y) {
                return *band.at(x, y);
            }
            let taps = |at: isize| [(at - 1, 1), (at, 1), (at + 1, 1)];
            let (sum, count) = self.gather(band, &taps(x), &taps(y));
            rounded(sum, count.max(1))
        })
    }

    /// A pixel that does not count becomes 0.
    pub(crate) fn resample(&self, grid: &Grid, level: usize) -> Grid {
        if grid.level == level {
            return grid.clone();
        }
        let is_halved = grid.level < level;
        let mask = &self.masks[if is_halved { grid.level + 1 } else { grid.level - 1 }];
        let next = mask.like(|x, y| {
            if !mask.at(x, y) {
                0
            } else if is_halved {
                let taps = |at| [(2 * at - 1, 1), (2 * at, 3), (2 * at + 1, 3), (2 * at + 2, 1)];
                let (sum, weight) = self.gather(grid, &taps(x), &taps(y));
                rounded(64 * rounded(sum, 64), weight)
            } else {
                let taps =
                    |at: isize| [(at / 2, 3), (at / 2 + if at % 2 == 0 { -1 } else { 1 }, 1)];
                let (sum, weight) = self.gather(grid, &taps(x), &taps(y));
                rounded(16 * (sum + 8).div_euclid(16), weight)
            }
        });
        self.resample(&next, level)
    }

    fn channels(&self, level: usize) -> Vec<Grid> {
        let bands = &self.bands[level];
        let pixel = |x, y| bands.iter().map(|band| *band.at(x, y)).collect::<Vec<_>>();
        let all = bands[0].like(|x, y| channels(&pixel(x, y)));
        (0..bands.len()).map(|i| all.like(|x, y| all.at(x, y)[i])).collect()
    }

    /// In the order of [`shape`].
    pub(crate) fn shapes(&self, level: usize) -> [Grid; 13] {
        let brightness = &self.channels(level)[0];
        brightness.like(|x, y| shape(brightness, x, y)).split()
    }

    /// The value, gradient and Laplacian of each channel.
    pub(crate) fn colours(&self, level: usize) -> Vec<[Grid; 3]> {
        let cues = |channel: &Grid, x, y| {
            let [gradient, laplacian, ..] = shape(channel, x, y);
            [channel.at(x, y).div_euclid(2), gradient, laplacian]
        };
        self.channels(level).iter().map(|each| each.like(|x, y| cues(each, x, y)).split()).collect()
    }

    /// The balance, the unranked and the changes.
    pub(crate) fn ranks(&self, level: usize) -> [Grid; 3] {
        let bands = &self.bands[level];
        let cues = |x: isize, y: isize| {
            let signs = RING.map(|(right, down)| {
                let steps =
                    || bands.iter().map(|band| band.at(x + right, y + down) - band.at(x, y));
                i64::from(steps().all(|step| step >= 0)) - i64::from(steps().all(|step| step <= 0))
            });
            let unranked = signs.iter().filter(|&&sign| sign == 0).count();
            let changes = (0..8).filter(|&i| signs[i] != signs[(i + 1) % 8]).count();
            [signs.iter().sum(), unranked as i64, changes as i64].map(|count| 32 * count)
        };
        bands[0].like(cues).split()
    }
}

pub(crate) fn round(value: f32) -> i64 {
    value.round_ties_even() as i64
}

fn compress(size: f32) -> i64 {
    let (mut rest, mut exponent) = (1.0 + size * (3.0 / 32.0), 0);
    while rest >= 2.0 {
        (rest, exponent) = (rest / 2.0, exponent + 1);
    }
    128 * exponent + (128.0 * (rest - 1.0)) as i64
}

/// The seven scalar cues, then both parts of `stripes`, of `grid` and of `lines`.
fn shape(channel: &Grid, x: isize, y: isize) -> [i64; 13] {
    let [nw, n, ne, e, se, s, sw, w] = RING.map(|(right, down)| *channel.at(x + right, y + down));
    let gx = (ne + 2 * e + se - nw - 2 * w - sw) as f32 / 8.0;
    let gy = (sw + 2 * s + se - nw - 2 * n - ne) as f32 / 8.0;
    let l = (n + e + s + w - 4 * channel.at(x, y)) as f32;
    let (p, q) = ((e + w - n - s) as f32, (se + nw - ne - sw) as f32 / 2.0);

    let (g, t) = ((gx * gx + gy * gy).sqrt(), (p * p + q * q).sqrt());
    let (gradient, saddle) = (compress(g), compress(t));
    let laplacian = l.signum() as i64 * compress(l.abs());
    let r = 1.0 / (gx * gx + gy * gy + 1e-6);
    let (cos, sin) = ((gx * gx - gy * gy) * r, 2.0 * gx * gy * r);
    let (u, v) = (p * (saddle as f32 / (t + 1e-6)), q * (saddle as f32 / (t + 1e-6)));
    let k = l.abs() + t + 8.0;
    let share = 512.0 / (2.0 * g + k);
    [
        gradient,
        laplacian,
        laplacian.max(0),
        saddle,
        round(u * cos + v * sin),
        round(l * share),
        round(t * share),
        round(gradient as f32 * cos),
        round(gradient as f32 * sin),
        round(gradient as f32 * (cos * cos - sin * sin)),
        round(gradient as f32 * (2.0 * cos * sin)),
        round(u * (l / k)),
        round(v * (l / k)),
    ]
}
