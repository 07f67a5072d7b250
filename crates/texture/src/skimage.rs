//! scikit-image's `local_binary_pattern`, value for value.
//!
//! Its arithmetic rounds differently at each position, and it pads with zeros, so it lacks the
//! invariances of this crate's own circles. It is here only so that existing code can keep its
//! results. The order of every float operation below is pinned by that.

use crate::{SERIAL_PIXELS, TextureError};
use chromarank_colour::simd::map;
use chromarank_colour::{Depth, Image, Level, with_samples};
use chromarank_pattern::{CodeTable, Invariance, Neighbourhood, Pattern, Rule};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

/// Columns worked at a time, so that the rows in use stay in the first cache.
const STRIPE: usize = 256;

/// What each pixel's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Method {
    /// The code.
    Default,
    /// The least rotation of the code.
    Ror,
    /// Its riu2 bin.
    Uniform,
    /// Its u2 bin.
    NriUniform,
    /// The variance of the neighbours, or NaN where that is 0.
    Var,
}

/// Fills `out` with one value for each pixel of a grey image.
pub fn local_binary_pattern(
    image: &Image,
    points: usize,
    radius: f64,
    method: Method,
    out: &mut [f64],
) -> Result<(), TextureError> {
    let invariance = if method == Method::NriUniform { Invariance::U2 } else { Invariance::Riu2 };
    let pattern = Pattern::new(Rule::Binary, Neighbourhood::Circle { points, radius }, invariance)?;
    if image.bands() != 1 || out.len() != image.bounds().area() {
        return Err(TextureError::Setting(
            "the image must be grey, and as large as the output".into(),
        ));
    } else if points > 31 && matches!(method, Method::Default | Method::Ror) {
        return Err(TextureError::Setting("scikit-image's codes overflow past 31 points".into()));
    } else if out.is_empty() {
        return Ok(());
    }
    let round = |offset: f64| (offset * 1e5).round_ties_even() / 1e5;
    let angles = (0..points).map(|i| std::f64::consts::TAU * i as f64 / points as f64);
    let offsets =
        angles.map(|angle| [round(-radius * angle.sin()), round(radius * angle.cos())]).collect();
    let job = Job { image, offsets, pad: pattern.reach() + 1, method, table: pattern.table() };
    let rows = (SERIAL_PIXELS / image.width()).max(4 * job.pad);
    if image.height() <= rows {
        job.band(0, out);
    } else {
        out.par_chunks_mut(rows * image.width())
            .enumerate()
            .for_each(|(band, out)| job.band(band * rows, out));
    }
    Ok(())
}

struct Job<'a> {
    image: &'a Image<'a>,
    /// Down and right.
    offsets: Vec<[f64; 2]>,
    pad: usize,
    method: Method,
    table: &'a CodeTable,
}

impl Job<'_> {
    fn band(&self, top: usize, out: &mut [f64]) {
        let (level, width, pad) = (Level::new(), self.image.width(), self.pad);
        let rows = out.len() / width;
        let mut padded = Vec::new();
        for left in (0..width).step_by(STRIPE) {
            let len = STRIPE.min(width - left);
            let stride = len + 2 * pad;
            padded.clear();
            padded.resize(stride * (rows + 2 * pad), 0.0);
            let columns = left.saturating_sub(pad)..width.min(left + len + pad);
            for y in top.saturating_sub(pad)..self.image.height().min(top + rows + pad) {
                let row = &mut padded[(y + pad - top) * stride + columns.start + pad - left..];
                with_samples!(self.image.samples(), samples => {
                    map(level, &samples[y * width..][columns.clone()], row, Into::into)
                });
            }
            // Adding the offset to the position rounds, so each column has its own fraction.
            let fractions = |&[_, right]: &[f64; 2]| {
                (left..left + len).map(move |x| (x as f64 + right) - (x as f64 + right.floor()))
            };
            let across: Vec<f64> = self.offsets.iter().flat_map(fractions).collect();
            for (row, out) in out.chunks_exact_mut(width).enumerate() {
                let centre = (row + pad) * stride + pad;
                dispatch!(level, simd => self.row(simd, &padded, centre, stride, top + row, &across, &mut out[left..left + len]));
            }
        }
    }

    #[simd]
    #[expect(clippy::too_many_arguments, reason = "a private kernel")]
    fn row<S: Simd>(
        &self,
        simd: S,
        padded: &[f64],
        centre: usize,
        stride: usize,
        y: usize,
        across: &[f64],
        out: &mut [f64],
    ) {
        let len = out.len().min(STRIPE);
        let (mut codes, mut sums) = ([0u64; STRIPE], [0.0; STRIPE]);
        let (middle, squares) = (&padded[centre..][..len], &mut out[..len]);
        squares.fill(0.0);
        for (point, (&[down, right], across)) in
            self.offsets.iter().zip(across.chunks_exact(len)).enumerate()
        {
            let corner = |down: f64, right: f64| {
                &padded
                    [centre.strict_add_signed(down as isize * stride as isize + right as isize)..]
                    [..len]
            };
            let (a, b) = (corner(down.floor(), right.floor()), corner(down.floor(), right.ceil()));
            let (c, d) = (corner(down.ceil(), right.floor()), corner(down.ceil(), right.ceil()));
            let (along, across) = ((y as f64 + down) - (y as f64 + down.floor()), &across[..len]);
            let mix = |from: f64, to: f64, fraction: f64| (1.0 - fraction) * from + fraction * to;
            let value =
                |x: usize| mix(mix(a[x], b[x], across[x]), mix(c[x], d[x], across[x]), along);
            // On a pixel there is nothing to mix, unless an infinity times 0 must become NaN.
            let is_whole = matches!(self.image.depth(), Depth::U8 | Depth::U16);
            if is_whole && down.fract() == 0.0 && right.fract() == 0.0 && self.method != Method::Var
            {
                for x in 0..len {
                    codes[x] |= if a[x] >= middle[x] { 1 << point } else { 0 };
                }
            } else if self.method == Method::Var {
                for x in 0..len {
                    sums[x] += value(x);
                    squares[x] += value(x) * value(x);
                }
            } else {
                for x in 0..len {
                    codes[x] |= if value(x) - middle[x] >= 0.0 { 1 << point } else { 0 };
                }
            }
        }
        let (points, out) = (self.offsets.len(), squares);
        let mut codes = codes.map(|code| code as u32);
        match self.method {
            Method::Default => {}
            Method::Ror => {
                let mut turned = codes;
                for _ in 1..points {
                    for (least, turned) in codes[..len].iter_mut().zip(&mut turned) {
                        *turned = *turned >> 1 | (*turned & 1) << (points - 1);
                        *least = (*least).min(*turned);
                    }
                }
            }
            Method::Uniform | Method::NriUniform => {
                let mut bins = [0; STRIPE];
                self.table.bins_of(simd.level(), &codes[..len], &mut bins);
                codes = bins.map(u32::from);
            }
            Method::Var => {
                for (out, sum) in out.iter_mut().zip(&sums) {
                    let variance = (*out - sum * sum / points as f64) / points as f64;
                    *out = if variance == 0.0 { f64::NAN } else { variance };
                }
                return;
            }
        }
        out.iter_mut().zip(&codes).for_each(|(out, &code)| *out = f64::from(code as i32));
    }
}
