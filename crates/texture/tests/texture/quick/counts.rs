//! The counts of `quick` as `docs/quick.md` defines them, one pixel at a time in wide integers.

use chromarank_colour::{Image, Range};
use std::sync::LazyLock;

/// From the east, anticlockwise on screen, as steps right and down.
const NEIGHBOURS: [(isize, isize); 8] =
    [(1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1)];

pub(super) struct Block {
    pub(super) name: String,
    pub(super) scale: usize,
    pub(super) counts: Vec<i64>,
}

/// Rows of pixels, each with its values unless it does not count.
type Rows = Vec<Vec<Option<Vec<i64>>>>;

pub(super) fn blocks(image: &Image, range: Range) -> Vec<Block> {
    let bands = if image.bands() == 1 { 3 } else { image.bands().min(10) };
    let (mut rows, mut blocks) = (fixed_point(image, range, bands), Vec::new());
    for scale in [1, 2, 4] {
        let mut add = |name: String, counts| blocks.push(Block { name, scale, counts });
        let channel_rows: Rows = rows
            .iter()
            .map(|row| row.iter().map(|pixel| pixel.as_deref().map(channels)).collect())
            .collect();
        let [lbp, grain, covariance, ltp] = channel_counts(&channel_rows, bands, scale);
        add("lbp-contrast".into(), lbp);
        add("grain".into(), grain);
        add("covariance".into(), covariance);
        if scale <= 2 {
            add("pots".into(), pots(&rows));
            add("ltp".into(), ltp);
        }
        if scale == 2 {
            for i in 0..bands {
                let name = if i == 0 { "brightness".into() } else { format!("opponent{i}") };
                add(name, colours(&channel_rows, |pixel| (pixel[i] + 4).div_euclid(8)));
            }
            for i in 1..bands {
                let hue = |pixel: &[i64]| rounded(128 * pixel[i], pixel[0].max(0) + 8);
                add(format!("hue{i}"), colours(&channel_rows, hue));
            }
        }
        rows = halved(&rows);
    }
    blocks
}

/// The nearest whole number to a fraction, and the even one in a tie.
pub(crate) fn rounded(above: i64, below: i64) -> i64 {
    let (floor, rest) = (above.div_euclid(below), above.rem_euclid(below));
    floor + i64::from(2 * rest > below || (2 * rest == below && floor % 2 != 0))
}

/// The only step that is defined in floats.
pub(crate) fn fixed_point(image: &Image, range: Range, bands: usize) -> Rows {
    let (samples, given) = (crate::values(image), image.bands());
    let above_black = |sample: f64| match image.depth() {
        chromarank_colour::Depth::F64 => (sample - range.low()) as f32,
        _ => sample as f32 - range.low() as f32,
    };
    let pixel = |at: usize| {
        let samples = &samples[at * given..][..given];
        let band = |i: usize| {
            let run = if given == 1 {
                samples
            } else {
                &samples[i * given / bands..(i + 1) * given / bands]
            };
            let gain = 2040.0 / (range.high() - range.low()) / run.len() as f64;
            let sum: f32 = run.iter().map(|&sample| above_black(sample)).sum();
            ((sum * gain as f32).round_ties_even() as i64).clamp(-512, 2552)
        };
        let counts = image.mask().is_none_or(|mask| mask[at]);
        (counts && samples.iter().all(|sample| sample.is_finite()))
            .then(|| (0..bands).map(band).collect())
    };
    let row = |y: usize| (0..image.width()).map(|x| pixel(y * image.width() + x)).collect();
    (0..image.height()).map(row).collect()
}

fn halved(rows: &Rows) -> Rows {
    let pixel = |x: usize, y: usize| {
        let at = |right: usize, down: usize| rows[2 * y + down][2 * x + right].as_ref();
        let (a, b, c, d) = (at(0, 0)?, at(1, 0)?, at(0, 1)?, at(1, 1)?);
        Some((0..a.len()).map(|i| (a[i] + b[i] + c[i] + d[i] + 2).div_euclid(4)).collect())
    };
    (0..rows.len() / 2).map(|y| (0..rows[0].len() / 2).map(|x| pixel(x, y)).collect()).collect()
}

/// The brightness, then the opponents.
pub(crate) fn channels(bands: &[i64]) -> Vec<i64> {
    let mean = |count: usize| rounded(bands[..count].iter().sum(), count as i64);
    [mean(bands.len())].into_iter().chain((1..bands.len()).map(|i| mean(i) - bands[i])).collect()
}

/// Each pixel that counts and whose neighbours all do, with those.
fn neighbourhoods(rows: &Rows) -> impl Iterator<Item = (&[i64], [&[i64]; 8])> {
    let places = (0..rows.len()).flat_map(|y| (0..rows[y].len()).map(move |x| (x, y)));
    places.filter_map(|(x, y)| {
        let mut around: [&[i64]; 8] = [&[]; 8];
        for (neighbour, (right, down)) in around.iter_mut().zip(NEIGHBOURS) {
            let row = rows.get(y.checked_add_signed(down)?)?;
            *neighbour = row.get(x.checked_add_signed(right)?)?.as_deref()?;
        }
        Some((rows[y][x].as_deref()?, around))
    })
}

/// The rank of a ternary pattern's smallest turn or mirror among all such.
fn bracelet(symbols: [usize; 8]) -> usize {
    static BINS: LazyLock<Vec<usize>> = LazyLock::new(|| {
        let smallest = |code: usize| {
            let symbol = |i: usize| code / 3usize.pow(i as u32 % 8) % 3;
            let read = |start: usize, step: usize| {
                (0..8).fold(0, |code, i| 3 * code + symbol(start + step * i))
            };
            (0..8).map(|start| read(start, 1).min(read(start, 7))).min().unwrap()
        };
        let labels: Vec<_> = (0..6561).filter(|&code| smallest(code) == code).collect();
        (0..6561).map(|code| labels.binary_search(&smallest(code)).unwrap()).collect()
    });
    BINS[symbols.iter().rev().fold(0, |code, symbol| 3 * code + symbol)]
}

fn pots(rows: &Rows) -> Vec<i64> {
    let dominates = |u: &[i64], v: &[i64]| u.iter().zip(v).all(|(u, v)| u >= v);
    let mut counts = vec![0; 498];
    for (c, around) in neighbourhoods(rows) {
        let symbol = |n| match (dominates(c, n), dominates(n, c)) {
            (true, _) => 1,
            (false, true) => 0,
            (false, false) => 2,
        };
        counts[bracelet(around.map(symbol))] += 1;
    }
    counts
}

/// The number of the edges 12, 16, 24, 32, 48 ... 1536 that `8 + contrast` reaches.
fn size(contrast: i64) -> usize {
    (1..16).take_while(|bin| 8 + contrast >= (8 + 4 * (bin % 2)) << (bin / 2)).count()
}

fn mean_of_eight(sides: i64, corners: i64) -> i64 {
    (sides.div_euclid(2) + corners.div_euclid(2) + 2).div_euclid(4)
}

/// The counts of `lbp-contrast`, `grain`, `covariance` and `ltp`.
fn channel_counts(rows: &Rows, channels: usize, scale: usize) -> [Vec<i64>; 4] {
    let factors = 1 + 4 * channels;
    let [mut lbp, mut grain, mut products, mut ltp] =
        [160, 256, factors * (factors + 1) / 2, 498].map(|bins| vec![0i64; bins]);
    let gain = 1 + i64::from(scale.ilog2());
    for (c, around) in neighbourhoods(rows) {
        let differences = |channel: usize| around.map(|n| c[channel] - n[channel]);
        let d = differences(0);
        ltp[bracelet(d.map(|d| 1 + usize::from(d < -40) - usize::from(d > 40)))] += 1;

        let changes = (0..8).filter(|&i| (d[i] <= 0) != (d[(i + 1) % 8] <= 0)).count();
        let uniform = if changes <= 2 { d.iter().filter(|&&d| d <= 0).count() } else { 9 };
        let [e, ne, n, nw, w, sw, s, se] = d.map(i64::abs);
        lbp[16 * uniform + size(mean_of_eight(e + n + w + s, ne + nw + sw + se))] += 1;
        grain[16 * size(gain * ((e + w) / 2)) + size(gain * ((n + s) / 2))] += 1;

        let mut cues = Vec::with_capacity(factors);
        cues.push(1);
        for (channel, &value) in c.iter().enumerate() {
            let [e, ne, n, nw, w, sw, s, se] = differences(channel);
            let (sides, corners) = (e + n + w + s, ne + nw + sw + se);
            let (peak, cross) = (mean_of_eight(sides, corners), mean_of_eight(sides, -corners));
            let slope = ((e - w).abs() + (n - s).abs() + 2) / 4;
            cues.extend([value, peak, cross, slope].map(|cue| (cue + 2047).clamp(0, 4095)));
        }
        let mut sums = products.iter_mut();
        for (i, first) in cues.iter().enumerate() {
            for (second, sum) in cues[i..].iter().zip(&mut sums) {
                *sum = sum.strict_add(first.strict_mul(*second));
            }
        }
    }
    [lbp, grain, products, ltp]
}

fn colours(rows: &Rows, bin: impl Fn(&[i64]) -> i64) -> Vec<i64> {
    let mut counts = vec![0; 512];
    for pixel in rows.iter().flatten().flatten() {
        counts[(256 + bin(pixel)).clamp(0, 511) as usize] += 1;
    }
    counts
}
