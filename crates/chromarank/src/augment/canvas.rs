//! An image of any depth as planes of 8-bit levels, to be filtered.

use chromarank_colour::simd::{map, zip_map};
use chromarank_colour::{Depth, Image, Level, Range, Samples, with_samples};
use rand::{Rng, RngExt};
use rand_chacha::ChaCha8Rng;

/// How far a Gaussian reaches, in pixels. Its sigma is at most 1.
const REACH: usize = 2;

pub(super) struct Canvas {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) bands: Vec<Vec<f32>>,
    /// The pixels that count, unless all do.
    pub(super) valid: Option<Vec<bool>>,
}

impl Canvas {
    /// A pixel that does not count gets the mean of the others, so that no filter spreads it.
    pub(super) fn new(image: &Image, range: Range) -> Self {
        fn levels<T: Copy + Into<f64>>(samples: &[T], bands: usize, range: Range) -> Vec<f32> {
            let (black, gain) = (range.low(), 1.0 / range.level());
            let level =
                |pixel: &[T]| (((pixel[0].into() - black) * gain) as f32).clamp(-64.0, 319.0);
            samples.chunks(bands).map(level).collect()
        }
        let valid = image.validity(image.bounds(), &mut Vec::new()).map(Vec::from);
        let band = |band: usize| {
            let mut plane =
                with_samples!(image.samples(), all => levels(&all[band..], image.bands(), range));
            if let Some(valid) = &valid {
                let kept = plane.iter().zip(valid).filter(|pixel| *pixel.1);
                let (sum, count) =
                    kept.fold((0.0, 0.0), |(sum, n), pixel| (sum + pixel.0, n + 1.0));
                let others = plane.iter_mut().zip(valid).filter(|pixel| !*pixel.1);
                others.for_each(|pixel| *pixel.0 = sum / f32::max(count, 1.0));
            }
            plane
        };
        let bands = (0..image.bands()).map(band).collect();
        Self { width: image.width(), height: image.height(), bands, valid }
    }

    /// Rounded as a file of that depth would be, since ties change ranks.
    pub(super) fn to_image(&self, depth: Depth, range: Range) -> Image<'static> {
        let (black, level) = (range.low(), range.level());
        let sample = move |value: f32| black + level * f64::from(value);
        let samples: Samples = match depth {
            Depth::U8 => self.interleaved(move |value| whole(sample(value), 255.0) as u8).into(),
            Depth::U16 => {
                self.interleaved(move |value| whole(sample(value), 65535.0) as u16).into()
            }
            Depth::F32 | Depth::F64 => self.interleaved(sample).into(),
        };
        let image = Image::new(self.width, self.height, self.bands.len(), samples);
        match self.valid.clone() {
            Some(valid) => image.and_then(|image| image.masked(valid)),
            None => image,
        }
        .expect("every plane has its size")
    }

    fn interleaved<T: Copy + Default>(&self, convert: impl Fn(f32) -> T + Copy) -> Vec<T> {
        let mut plane = vec![T::default(); self.width * self.height];
        let mut samples = vec![T::default(); plane.len() * self.bands.len()];
        for (i, band) in self.bands.iter().enumerate() {
            map(Level::new(), band, &mut plane, convert);
            let pixels = samples.chunks_exact_mut(self.bands.len()).zip(&plane);
            pixels.for_each(|(pixel, value)| pixel[i] = *value);
        }
        samples
    }

    /// Adds that `amount` of the detail that a Gaussian blur removes. An amount of -1 blurs.
    pub(super) fn sharpen(&mut self, sigma: f32, amount: f32) {
        let (width, height, simd) = (self.width, self.height, Level::new());
        let weights: [f32; 2 * REACH + 1] =
            std::array::from_fn(|i| (-0.5 * (i.abs_diff(REACH) as f32 / sigma).powi(2)).exp());
        let weights = weights.map(|weight| weight / weights.iter().sum::<f32>());
        let add = |sums: &mut [f32], row: &[f32], weight: f32| {
            sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * value)
        };
        let (mut column, mut blurred) = (vec![0.0; width + 2 * REACH], vec![0.0; width]);
        for band in &mut self.bands {
            let before = band.clone();
            let row = |y: usize| &before[y.min(height - 1) * width..][..width];
            for (y, out) in band.chunks_exact_mut(width).enumerate() {
                column.fill(0.0);
                for (i, &weight) in weights.iter().enumerate() {
                    add(&mut column[REACH..], row((y + i).saturating_sub(REACH)), weight);
                }
                let (first, last) = (column[REACH], column[REACH + width - 1]);
                column[..REACH].fill(first);
                column[REACH + width..].fill(last);
                blurred.fill(0.0);
                for (i, &weight) in weights.iter().enumerate() {
                    add(&mut blurred, &column[i..], weight);
                }
                zip_map(simd, row(y), &blurred, out, |own, mean| own + amount * (own - mean));
            }
        }
    }

    /// Noise of that standard deviation, nearly Gaussian: each value is the sum of four nibbles.
    pub(super) fn add_noise(&mut self, deviation: f32, rng: &mut ChaCha8Rng) {
        let (mut bytes, gain) = (vec![0; 2 * self.width * self.height], deviation / 85_f32.sqrt());
        // A camera's noise is often the same in all bands.
        let is_shared = rng.random_bool(0.3);
        for (i, band) in self.bands.iter_mut().enumerate() {
            if i == 0 || !is_shared {
                rng.fill_bytes(&mut bytes);
            }
            for (value, [a, b]) in band.iter_mut().zip(bytes.as_chunks().0) {
                *value += gain * (f32::from(a / 16 + a % 16 + b / 16 + b % 16) - 30.0);
            }
        }
    }
}

/// The nearest whole number from 0 to `most`, in the low bits. A cast would not vectorise.
#[inline(always)]
fn whole(value: f64, most: f64) -> u64 {
    (value.max(0.0).min(most) + (1_u64 << 52) as f64).to_bits()
}
