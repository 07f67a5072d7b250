//! From samples to runs of labels. Masks are mostly long runs, and each is converted once.

use super::Label;
use crate::palette::Palette;
use crate::pixels::Sample;
use chromarank_colour::{Samples, with_samples};
use chromarank_file::{Problem, Result, refuse};

/// What the samples of a pixel stand for.
pub(super) struct Channels<'a> {
    pub count: usize,
    /// If so, it is the last.
    pub has_alpha: bool,
    /// With the index of its background.
    pub palette: Option<(&'a Palette, u32)>,
}

impl Channels<'_> {
    pub(super) fn plain(count: usize) -> Self {
        Self { count, has_alpha: count == 4, palette: None }
    }

    /// Pixels that are not `shown` are blank.
    pub(super) fn runs(
        &self,
        samples: &Samples,
        shown: Option<&[bool]>,
    ) -> Result<Vec<(Label, usize)>, Problem> {
        with_samples!(samples, values => self.runs_of(values, shown))
    }

    fn runs_of<T: Sample>(
        &self,
        values: &[T],
        shown: Option<&[bool]>,
    ) -> Result<Vec<(Label, usize)>, Problem> {
        let (mut runs, mut at, pixels) = (Vec::new(), 0, values.len() / self.count);
        while at < pixels {
            let end = shown.map_or(pixels, |shown| at + run_length(&shown[at..], 1));
            if shown.is_some_and(|shown| !shown[at]) {
                runs.push((Label::Blank, end - at));
                at = end;
            }
            while at < end {
                let rest = &values[at * self.count..end * self.count];
                let length = run_length(rest, self.count);
                runs.push((self.label(&rest[..self.count])?, length));
                at += length;
            }
        }
        Ok(runs)
    }

    fn label<T: Sample>(&self, pixel: &[T]) -> Result<Label, Problem> {
        let (colour, alpha) = pixel.split_at(self.count - usize::from(self.has_alpha));
        let alpha = alpha.first().map_or(255, |&it| (it.into() * 255.0 / T::FULL).ceil() as u8);
        if alpha == 0 {
            return Ok(Label::Blank);
        }
        let mut numbers = [0; 3];
        for (number, &value) in numbers.iter_mut().zip(colour) {
            let value: f64 = value.into();
            *number = value as u32;
            if f64::from(*number) == value {
                continue;
            } else if value.is_nan() || value <= -1.0 {
                return Ok(Label::Blank);
            }
            refuse!("{value} is not a label; use whole numbers or flat colours");
        }
        Ok(match (numbers, self.palette) {
            ([index, ..], Some((palette, background))) => match palette.0.get(index as usize) {
                Some(&colour) => Label::Entry { index, colour, is_background: index == background },
                None => return Err(Problem::damaged("a pixel is not in the palette")),
            },
            ([grey @ ..256, ..], _) if colour.len() == 1 && alpha < 255 => {
                Label::Colour([grey as u8, grey as u8, grey as u8, alpha])
            }
            ([number, ..], _) if colour.len() == 1 => Label::Number(number),
            _ => {
                let step = if numbers.iter().all(|&value| value < 256) { 1 } else { 257 };
                let [red, green, blue] = numbers.map(|value| (value / step).min(255) as u8);
                Label::Colour([red, green, blue, alpha])
            }
        })
    }
}

/// How many pixels at the start, of `channels` samples each, have the same bytes.
pub(super) fn run_length<T: bytemuck::NoUninit>(values: &[T], channels: usize) -> usize {
    let (bytes, pixel): (&[u8], _) = (bytemuck::cast_slice(values), channels * size_of::<T>());
    let next = &bytes[pixel..];
    let blocks = bytes.as_chunks::<16>().0.iter().zip(next.as_chunks::<16>().0);
    let alike = 16 * blocks.take_while(|(a, b)| a == b).count();
    let more = bytes[alike..].iter().zip(&next[alike..]).take_while(|(a, b)| a == b).count();
    1 + (alike + more) / pixel
}
