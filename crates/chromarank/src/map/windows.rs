//! The scores of a window model, as a grid.
//!
//! Windows lie `stride` apart, and a last one touches the far edge. Each window answers for the
//! `stride` pixels around its middle, and the outer ones also for the rest. A window's answer is that
//! for the window cut out, however the image is divided for reading, so a map has no seams.

use super::scores::slices;
use super::{NO_DATA, Scorer, Scores, UNKNOWN, Wanted};
use crate::source::OpenPicture;
use crate::{Monitor, Prediction, Result};
use chromarank_colour::{Range, Rect};
use std::iter::repeat_n;

/// The answer for one window.
#[derive(Clone, Copy)]
pub(super) struct Answer {
    class: u16,
    confidence: f32,
    novelty: f32,
}

impl Answer {
    /// For a window with too few pixels that count.
    pub(super) const NONE: Self = Self { class: UNKNOWN, confidence: 0.0, novelty: f32::NAN };

    pub(super) fn new(answer: &Prediction) -> Self {
        let (confidence, novelty) = (answer.confidence() as f32, answer.novelty as f32);
        Self { class: answer.class as u16, confidence, novelty }
    }
}

/// The windows along one side of an image.
pub(super) struct Axis {
    pub(super) starts: Vec<usize>,
    /// Where the pixels of each window end.
    ends: Vec<usize>,
}

impl Axis {
    pub(super) fn new(len: usize, side: usize, stride: usize) -> Self {
        let starts: Vec<_> = (0..len - side).step_by(stride).chain([len - side]).collect();
        let ends = starts
            .windows(2)
            .map(|pair| (pair[0] + side.midpoint(stride)).min(pair[1].max(pair[0] + side)));
        Self { ends: ends.chain([len]).collect(), starts }
    }

    /// Each window that answers for some of `pixels`, and for how many.
    fn runs(&self, pixels: std::ops::Range<usize>) -> Vec<(usize, usize)> {
        let windows: Vec<_> =
            pixels.map(|at| self.ends.partition_point(|&end| end <= at)).collect();
        windows.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect()
    }
}

/// The answer for every window of a picture.
pub(super) struct WindowGrid {
    pub(super) across: Axis,
    pub(super) down: Axis,
    /// Row by row.
    pub(super) answers: Vec<Answer>,
    pub(super) fill_range: Option<Range>,
}

impl WindowGrid {
    fn plane<T: Copy>(&self, rect: Rect, view: impl Fn(Answer) -> T) -> Vec<T> {
        let (columns, mut plane) =
            (self.across.runs(rect.columns()), Vec::with_capacity(rect.area()));
        for (row, height) in self.down.runs(rect.rows()) {
            let (answers, start) = (&self.answers[row * self.across.starts.len()..], plane.len());
            for &(column, width) in &columns {
                plane.extend(repeat_n(view(answers[column]), width));
            }
            (1..height).for_each(|_| plane.extend_from_within(start..start + rect.width));
        }
        plane
    }
}

impl Scorer for WindowGrid {
    fn scores(
        &self,
        picture: &OpenPicture,
        rect: Rect,
        wanted: Wanted,
        _: &dyn Monitor,
    ) -> Result<Scores> {
        let mut classes = self.plane(rect, |answer| answer.class);
        let may_have_gaps = picture.may_have_gaps();
        for (slice, pixels) in slices(rect).filter(|_| may_have_gaps) {
            let mut image = picture.read(slice)?;
            if let Some(range) = self.fill_range {
                image = image.without_fill(range).0;
            }
            if let Some(valid) = image.validity(image.bounds(), &mut Vec::new()) {
                for (class, &is_valid) in classes[pixels].iter_mut().zip(valid) {
                    *class = if is_valid { *class } else { NO_DATA };
                }
            }
        }
        let floats = |is_wanted, view: fn(Answer) -> f32| match is_wanted {
            true => self.plane(rect, view),
            false => Vec::new(),
        };
        Ok(Scores {
            classes,
            confidence: floats(wanted.confidence, |answer| answer.confidence),
            novelty: floats(wanted.novelty, |answer| answer.novelty),
        })
    }
}
