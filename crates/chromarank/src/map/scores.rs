//! A map is a grid of scores, one a window. Everything else is a view of it.

use crate::source::OpenPicture;
use crate::{Prediction, Result};
use chromarank_colour::{Image, Rect};
use std::ops::Range;

/// The answer for one window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The index of the best class.
    pub class: u16,
    /// Its probability.
    pub confidence: f32,
    /// How unlike the training data the window is.
    pub novelty: f32,
    /// Whether the novelty is within the map's limit.
    pub is_known: bool,
}

impl Score {
    /// For a window with too few pixels that count.
    pub(super) const NONE: Self =
        Self { class: 0, confidence: 0.0, novelty: f32::NAN, is_known: false };

    pub(super) fn new(answer: &Prediction, novelty_limit: f64) -> Self {
        Self {
            class: answer.class as u16,
            confidence: answer.confidence() as f32,
            novelty: answer.novelty as f32,
            is_known: answer.novelty <= novelty_limit,
        }
    }

    /// 0 for unknown or no-data, else 1 + the class's index.
    pub fn label(score: Option<Self>) -> u16 {
        score.filter(|score| score.is_known).map_or(0, |score| 1 + score.class)
    }

    /// 0 for unknown or no-data, else the confidence.
    pub fn confidence(score: Option<Self>) -> f32 {
        score.filter(|score| score.is_known).map_or(0.0, |score| score.confidence)
    }
}

/// The windows along one side of an image.
#[derive(Debug)]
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

    fn window_of(&self, pixel: usize) -> usize {
        self.ends.partition_point(|&end| end <= pixel)
    }
}

/// The score of every window of a picture.
pub struct ScoreMap<'a> {
    pub(super) picture: OpenPicture<'a>,
    pub(super) fill_range: Option<chromarank_colour::Range>,
    pub(super) classes: usize,
    pub(super) across: Axis,
    pub(super) down: Axis,
    /// Row by row.
    pub(super) scores: Vec<Score>,
}

/// A rectangle of a map, with the pixels under it.
pub(super) struct Patch<'a> {
    pub(super) map: &'a ScoreMap<'a>,
    pub(super) rect: Rect,
    pub(super) image: Image<'static>,
    valid: Option<Vec<bool>>,
}

impl ScoreMap<'_> {
    /// The rectangle of all the picture's pixels.
    pub fn bounds(&self) -> Rect {
        self.picture.bounds()
    }

    /// What `view` makes of each pixel's score in `rect`, row by row. Masked and no-data pixels
    /// have none.
    pub fn pixels<T: Copy>(&self, rect: Rect, view: impl Fn(Option<Score>) -> T) -> Result<Vec<T>> {
        Ok(self.patch(rect)?.pixels(view))
    }

    pub(super) fn patch(&self, rect: Rect) -> Result<Patch<'_>> {
        let mut image = self.picture.read(rect)?;
        if let Some(range) = self.fill_range {
            image = image.without_fill(range).0;
        }
        let valid = image.validity(image.bounds(), &mut Vec::new()).map(<[_]>::to_vec);
        Ok(Patch { map: self, rect, image, valid })
    }
}

impl Patch<'_> {
    pub(super) fn pixels<T: Copy>(&self, view: impl Fn(Option<Score>) -> T) -> Vec<T> {
        let mut pixels = Vec::with_capacity(self.rect.area());
        for (run, score) in (0..self.rect.height).flat_map(|row| self.runs(row)) {
            pixels.extend(std::iter::repeat_n(view(score), run.len()));
        }
        pixels
    }

    /// One of its rows as runs of columns with one score, or with none where they do not count.
    pub(super) fn runs(&self, row: usize) -> impl Iterator<Item = (Range<usize>, Option<Score>)> {
        let (ScoreMap { across, down, scores, .. }, rect) = (self.map, self.rect);
        let valid = self.valid.as_ref().map(|valid| &valid[row * rect.width..]);
        let scores = &scores[down.window_of(rect.y + row) * across.starts.len()..];
        let (mut start, mut window) = (0, across.window_of(rect.x));
        std::iter::from_fn(move || {
            (start < rect.width).then_some(())?;
            while across.ends[window] <= rect.x + start {
                window += 1;
            }
            let mut run = start..rect.width.min(across.ends[window] - rect.x);
            if let Some(valid) = valid {
                run.end = run.clone().find(|&x| valid[x] != valid[start]).unwrap_or(run.end);
            }
            let counts = valid.is_none_or(|valid| valid[start]);
            start = run.end;
            Some((run, counts.then_some(scores[window])))
        })
    }
}
