//! Another view of a sample: nearer or further, and turned.

use super::canvas::Canvas;
use chromarank_colour::Level;
use chromarank_colour::simd::nearest;
use fearless_simd::{dispatch, f32x4, prelude::*};
use fearless_simd_macros::simd;

/// A view keeps at least this many pixels along a side that had them, by repeating the edge.
const LEAST_SIDE: usize = 12;

/// Places between two pixels that have weights of their own.
const PHASES: usize = 32;

pub(super) struct Warp {
    pub(super) zoom: f32,
    pub(super) angle: f32,
    /// Where the view lies within the room that it has, from 0 to 1 along each axis.
    pub(super) place: [f32; 2],
}

/// Where a pixel of the view comes from: the first of its four by four pixels in a padded plane,
/// and its phase along each axis.
struct Source {
    corner: u32,
    phases: [u8; 2],
}

impl Warp {
    /// The largest view of the canvas's own shape that lies within it, if that is no larger.
    pub(super) fn apply(&self, canvas: &Canvas) -> Canvas {
        let (sin, cos) = (self.angle.sin() / self.zoom, self.angle.cos() / self.zoom);
        let sides @ [w, h] = [canvas.width as f32, canvas.height as f32];
        let covered =
            |[w, h]: [f32; 2]| [cos.abs() * w + sin.abs() * h, sin.abs() * w + cos.abs() * h];
        let share = (w / covered(sides)[0]).min(h / covered(sides)[1]).min(1.0);
        let view = sides.map(|side| (side * share).floor().max(side.min(LEAST_SIDE as f32)));
        let middle = |axis: usize| {
            let room = (sides[axis] - covered(view)[axis]).max(0.0);
            (sides[axis] - 1.0) / 2.0 + room * (self.place[axis] - 0.5)
        };
        let ([width, height], middle) = (view.map(|side| side as usize), [middle(0), middle(1)]);
        let stride = canvas.width + 3;
        let mut sources = Vec::with_capacity(width * height);
        for y in (0..height).map(|y| y as f32 - (view[1] - 1.0) / 2.0) {
            sources.extend((0..width as u32).map(|x| {
                let x = x as f32 - (view[0] - 1.0) / 2.0;
                let fixed = |at: f32, side: f32| {
                    nearest(at.max(0.0).min(side - 1.0) * PHASES as f32) as u16
                };
                let at = [
                    fixed(middle[0] + cos * x + sin * y, w),
                    fixed(middle[1] - sin * x + cos * y, h),
                ];
                let [x, y] = at.map(|at| u32::from(at) / PHASES as u32);
                Source {
                    corner: y * stride as u32 + x,
                    phases: at.map(|at| (at % PHASES as u16) as u8),
                }
            }));
        }
        let band = |band: &Vec<f32>| {
            let padded = padded(band, canvas.width);
            dispatch!(Level::new(), simd => bicubic(simd, &padded, stride, &sources))
        };
        let valid = canvas.valid.as_ref().map(|valid| {
            let (padded, inner) = (padded(valid, canvas.width), [1, 2].map(|i| i * stride + 1));
            let counts =
                |corner: usize| inner.iter().all(|i| padded[corner + i] && padded[corner + i + 1]);
            sources.iter().map(|source| counts(source.corner as usize)).collect()
        });
        Canvas { width, height, bands: canvas.bands.iter().map(band).collect(), valid }
    }
}

/// With its edge repeated once before each axis and twice after it.
fn padded<T: Copy>(plane: &[T], width: usize) -> Vec<T> {
    let height = plane.len() / width;
    let mut padded = Vec::with_capacity((width + 3) * (height + 3));
    for y in 0..height + 3 {
        let row = &plane[(y.clamp(1, height) - 1) * width..][..width];
        padded.push(row[0]);
        padded.extend_from_slice(row);
        padded.extend([row[width - 1]; 2]);
    }
    padded
}

/// Catmull and Rom's cubic along both axes.
#[simd]
fn bicubic<S: Simd>(simd: S, padded: &[f32], stride: usize, sources: &[Source]) -> Vec<f32> {
    let weights: [[f32; 4]; PHASES] = std::array::from_fn(|phase| {
        let (t, u) = (phase as f32 / PHASES as f32, 1.0 - phase as f32 / PHASES as f32);
        let near = |t: f32| 1.0 + t * t * (1.5 * t - 2.5);
        [-0.5 * t * u * u, near(t), near(u), -0.5 * u * t * t]
    });
    let mut values = vec![0.0; sources.len()];
    for (value, Source { corner, phases }) in values.iter_mut().zip(sources) {
        let [across, down] = phases.map(|phase| &weights[usize::from(phase) % PHASES]);
        let rows = &padded[*corner as usize..][..3 * stride + 4];
        let mut columns = f32x4::splat(simd, 0.0);
        for (i, &weight) in down.iter().enumerate() {
            columns += f32x4::from_slice(simd, &rows[i * stride..][..4]) * weight;
        }
        let terms = columns * f32x4::from_slice(simd, across);
        *value = (terms[0] + terms[2]) + (terms[1] + terms[3]);
    }
    values
}
