//! Classifying every window of a large image.
//!
//! Windows lie `stride` apart, and a last one touches the far edge. Each window answers for the
//! `stride` pixels around its middle, and the outer ones also for the rest. A window's answer is that
//! for the window cut out, however the image is divided for reading, so a map has no seams.

mod render;

pub use render::{Layer, class_colour};

use crate::describe::Reading;
use crate::input::Opened;
use crate::{Error, Input, Model, Monitor, Picture, Result};
use chromarank_colour::Rect;
use chromarank_texture::TextureError;
use rayon::prelude::*;

/// The most windows in a map.
const MAX_WINDOWS: usize = 1 << 25;

/// Windows along each side of a block, whose counts are held and classified together.
const BLOCK: usize = 16;

/// How to map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapOptions {
    /// Pixels between windows. `None` takes the model's [default](Model::default_stride).
    pub stride: Option<usize>,
    /// A window of greater novelty is unknown. By default 1; infinity labels every window.
    pub novelty_limit: f64,
}

impl Default for MapOptions {
    fn default() -> Self {
        Self { stride: None, novelty_limit: 1.0 }
    }
}

/// The answer for one window.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    /// 0 if it is unknown or has too few pixels that count, else 1 + the class's index.
    pub label: u16,
    /// The probability of the best class; 0 where the label is 0.
    pub confidence: f32,
}

/// The windows along one side of an image.
#[derive(Debug)]
struct Axis {
    starts: Vec<usize>,
    /// Where the pixels of each window end.
    ends: Vec<usize>,
}

impl Axis {
    fn new(len: usize, side: usize, stride: usize) -> Self {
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

/// The class of every window of a picture.
pub struct ClassMap<'a> {
    picture: Opened<'a>,
    classes: usize,
    across: Axis,
    down: Axis,
    cells: Vec<Cell>,
}

impl Model {
    /// The side of the windows that it maps: that of what it was trained on.
    pub fn window(&self) -> Option<usize> {
        match self.input() {
            Input::Images { window, .. } => Some(*window),
            Input::Table { .. } => None,
        }
    }

    /// The stride of a map unless another is given: half a window, in steps that share counting.
    pub fn default_stride(&self) -> Result<usize> {
        let (half, alignment) =
            (self.window().unwrap_or(0) / 2, self.describer()?.extractor.alignment());
        Ok(if half < alignment { half.max(1) } else { half - half % alignment })
    }

    /// Classifies the windows of a picture of any size, reading a part at a time.
    pub fn map<'a>(
        &self,
        picture: &'a Picture,
        MapOptions { stride, novelty_limit }: MapOptions,
        monitor: &dyn Monitor,
    ) -> Result<ClassMap<'a>> {
        let stride = stride.map_or_else(|| self.default_stride(), Ok)?;
        let describer = self.describer()?;
        let (opened, side) = (picture.open()?, self.window().unwrap_or(0));
        let Rect { width, height, .. } = opened.bounds();
        let refuse = |reason: String| Err(Error::invalid(reason).about(picture.name()));
        if stride == 0 || side == 0 {
            return Err(Error::invalid("a map needs a stride of at least 1"));
        } else if novelty_limit.is_nan() || novelty_limit <= 0.0 {
            return Err(Error::Usage("--novelty-limit must be above 0"));
        } else if self.classes().len() >= usize::from(u16::MAX) {
            return Err(Error::invalid("a map has fewer than 65,535 classes"));
        } else if width.min(height) < side {
            return refuse(format!(
                "it is {width} x {height} pixels, smaller than the model's window of {side}; train with a smaller --window"
            ));
        } else if width.div_ceil(stride) * height.div_ceil(stride) > MAX_WINDOWS {
            return refuse(format!(
                "a stride of {stride} gives more than {MAX_WINDOWS} windows; use a larger one"
            ));
        }
        let stride = stride.min(width.max(height));
        let (across, down) = (Axis::new(width, side, stride), Axis::new(height, side, stride));
        let reading = describer.reading(&opened).map_err(|error| error.about(picture.name()))?;

        let (part_width, part_height) = opened.part_size();
        let per_block = |part: usize| (part / stride).clamp(1, BLOCK);
        let grid = Rect::of_size(across.starts.len(), down.starts.len());
        let blocks: Vec<_> = grid.tiles(per_block(part_width), per_block(part_height)).collect();
        monitor.begin("mapping", blocks.len());
        let mut cells = vec![Cell::default(); grid.area()];
        // A few blocks at a time and in order, which keeps the reader's cache useful.
        for batch in blocks.chunks(4 * rayon::current_num_threads()) {
            let features = |block: &Rect| {
                let (xs, ys) = (&across.starts[block.columns()], &down.starts[block.rows()]);
                self.describe_block(&reading, side, xs, ys).inspect(|_| monitor.step())
            };
            let features: Vec<_> = batch.par_iter().map(features).collect::<Result<_>>()?;
            let places = batch.iter().flat_map(|block| block.tiles(1, 1));
            for (place, outcome) in
                places.zip(self.classify(features.into_iter().flatten().collect()))
            {
                cells[place.y * grid.width + place.x] = match outcome {
                    Ok(answer) if answer.novelty <= novelty_limit => Cell {
                        label: 1 + answer.class as u16,
                        confidence: answer.confidence() as f32,
                    },
                    Ok(_) | Err(Error::Texture(TextureError::TooSmall { .. })) => Cell::default(),
                    Err(error) => return Err(error.about(picture.name())),
                };
            }
        }
        Ok(ClassMap { picture: opened, classes: self.classes().len(), across, down, cells })
    }

    fn describe_block(
        &self,
        reading: &Reading,
        side: usize,
        xs: &[usize],
        ys: &[usize],
    ) -> Result<Vec<Result<Vec<f64>>>> {
        let extractor = &self.describer()?.extractor;
        let span = |starts: &[usize]| starts[0]..starts[starts.len() - 1] + side;
        let rect = Rect::spanning(span(xs), span(ys));
        let within =
            |starts: &[usize]| starts.iter().map(|start| start - starts[0]).collect::<Vec<_>>();
        let counts =
            extractor.window_counts(&reading.read(rect)?, side, &within(xs), &within(ys))?;
        Ok(counts.into_iter().map(|counts| Ok(extractor.finish(&counts)?)).collect())
    }
}

impl ClassMap<'_> {
    /// The rectangle of all the picture's pixels.
    pub fn bounds(&self) -> Rect {
        self.picture.bounds()
    }

    /// The answer for each pixel of `rect`, row by row. Masked and no-data pixels get label 0.
    pub fn pixels(&self, rect: Rect) -> Result<Vec<Cell>> {
        let mut cells = Vec::with_capacity(rect.area());
        let image = self.picture.read(rect)?;
        let mut flags = Vec::new();
        let valid = image.validity(image.bounds(), &mut flags);
        for (row, y) in rect.rows().enumerate() {
            for (run, cell) in self.runs(rect, y, valid.map(|valid| &valid[row * rect.width..])) {
                cells.extend(std::iter::repeat_n(cell.unwrap_or_default(), run.len()));
            }
        }
        Ok(cells)
    }

    /// Row `y` of `rect` as runs of pixels with one answer, or with none where they do not count.
    /// Columns are counted from the left of `rect`.
    fn runs(
        &self,
        rect: Rect,
        y: usize,
        valid: Option<&[bool]>,
    ) -> impl Iterator<Item = (std::ops::Range<usize>, Option<Cell>)> {
        let cells = &self.cells[self.down.window_of(y) * self.across.starts.len()..];
        let (mut start, mut window) = (0, self.across.window_of(rect.x));
        std::iter::from_fn(move || {
            (start < rect.width).then_some(())?;
            while self.across.ends[window] <= rect.x + start {
                window += 1;
            }
            let mut run = start..rect.width.min(self.across.ends[window] - rect.x);
            if let Some(valid) = valid {
                run.end = run.clone().find(|&x| valid[x] != valid[start]).unwrap_or(run.end);
            }
            let counts = valid.is_none_or(|valid| valid[start]);
            start = run.end;
            Some((run, counts.then_some(cells[window])))
        })
    }
}
