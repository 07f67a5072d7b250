//! The first principal axis of an image's colours.

use crate::sample::Sample;
use crate::split::split;
use crate::{Image, Level, Planes, Samples};
use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

/// Weights are multiples of this, which makes 8-bit projections exact and hides the order in
/// which the moments were added.
const RESOLUTION: f64 = 1.0 / 8192.0;
const LANES: usize = 8;

pub(super) fn projection<T: Sample>([wr, wg, wb]: [f32; 3]) -> impl Fn([T; 3]) -> [f32; 1] + Copy {
    #[inline(always)]
    move |[r, g, b]| [wr * r.to_f32() + wg * g.to_f32() + wb * b.to_f32()]
}

/// The sums that give the covariance of a set of colours. Those of an image's parts add up.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    /// Of 1, R, G, B, RR, GG, BB, RG, GB and BR.
    pub sums: [f64; 10],
}

impl Moments {
    /// Those of the pixels that count in a grey or RGB image.
    pub fn of(level: Level, image: &Image) -> Self {
        match image.samples() {
            _ if image.bands() != 3 => Self::default(),
            Samples::U8(samples) => Self::of_rgb::<_, u32>(level, image, samples),
            Samples::U16(samples) => Self::of_rgb::<_, f64>(level, image, samples),
            Samples::F32(samples) => Self::of_rgb::<_, f64>(level, image, samples),
            Samples::F64(samples) => Self::of_rgb::<_, f64>(level, image, samples),
        }
    }

    fn of_rgb<T: Sample, A: Total + From<T>>(level: Level, image: &Image, samples: &[T]) -> Self {
        let (mut planes, mut valid) = (Planes::default(), Vec::new());
        let tiles = image.bounds().tiles(2048, (8192 / image.width().clamp(1, 2048)).max(1));
        tiles.fold(Self::default(), |all, rect| {
            split(level, samples, image.width(), 3, rect, &mut planes);
            all.merge(sums::<T, A>(level, &mut planes, image.validity(rect, &mut valid)))
        })
    }

    /// Those of both sets.
    pub fn merge(self, other: Self) -> Self {
        Self { sums: std::array::from_fn(|i| self.sums[i] + other.sums[i]) }
    }

    /// The unit axis of greatest variance, signed so that its weights sum to zero or more.
    /// It is the grey axis if the colours do not vary.
    pub fn axis(&self) -> [f32; 3] {
        let [n, r, g, b, rr, gg, bb, rg, gb, br] = self.sums;
        let (rg, gb, br) = (rg - r * g / n, gb - g * b / n, br - b * r / n);
        let mut power =
            [[rr - r * r / n, rg, br], [rg, gg - g * g / n, gb], [br, gb, bb - b * b / n]];
        let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        // Squaring the covariance again and again leaves only its leading eigenvector.
        for _ in 0..40 {
            let trace = power[0][0] + power[1][1] + power[2][2];
            let unit = power.map(|row| row.map(|value| value / trace));
            power = unit.map(|row| unit.map(|column| dot(row, column)));
        }
        let longest = power.into_iter().max_by(|a, b| dot(*a, *a).total_cmp(&dot(*b, *b)));
        let axis = longest.filter(|axis| dot(*axis, *axis) > 0.0).unwrap_or([1.0; 3]);
        let length = dot(axis, axis).sqrt().copysign(dot(axis, [1.0; 3]));
        axis.map(|weight| ((weight / length / RESOLUTION).round() * RESOLUTION) as f32)
    }
}

trait Total: Copy + Default + Into<f64> + std::ops::AddAssign + std::ops::Mul<Output = Self> {}
impl Total for u32 {}
impl Total for f64 {}

fn sums<T: Sample, A: Total + From<T>>(
    level: Level,
    planes: &mut Planes<T>,
    valid: Option<&[bool]>,
) -> Moments {
    let mut count = planes.plane(0).len();
    if let Some(valid) = valid {
        count = valid.iter().filter(|&&counts| counts).count();
        for plane in planes.iter_mut() {
            for (value, &counts) in plane.iter_mut().zip(valid) {
                *value = if counts { *value } else { T::default() };
            }
        }
    }
    let mut sums = [count as f64; 10];
    for band in 0..3 {
        let (own, next) = (planes.plane(band), planes.plane((band + 1) % 3));
        [sums[1 + band], sums[4 + band], sums[7 + band]] =
            dispatch!(level, simd => band_sums::<_, T, A>(simd, own, next));
    }
    Moments { sums }
}

/// The sums of `own`, of its squares, and of its products with `next`.
#[simd]
fn band_sums<S: Simd, T: Sample, A: Total + From<T>>(_: S, own: &[T], next: &[T]) -> [f64; 3] {
    let terms =
        |own: T, next: T| [A::from(own), A::from(own) * A::from(own), A::from(own) * A::from(next)];
    let mut lanes = [[A::default(); LANES]; 3];
    // The compiler may reorder whole sums, but floats vectorise only in lanes of their own.
    let in_lanes = if size_of::<T>() == 1 { 0 } else { own.len() - own.len() % LANES };
    for (own, next) in own[..in_lanes].chunks_exact(LANES).zip(next.chunks_exact(LANES)) {
        for i in 0..LANES {
            lanes.iter_mut().zip(terms(own[i], next[i])).for_each(|(lane, term)| lane[i] += term);
        }
    }
    let mut rest = [A::default(); 3];
    for (&own, &next) in own[in_lanes..].iter().zip(&next[in_lanes..]) {
        rest.iter_mut().zip(terms(own, next)).for_each(|(sum, term)| *sum += term);
    }
    std::array::from_fn(|i| lanes[i].into_iter().chain([rest[i]]).map(Into::<f64>::into).sum())
}
