use crate::pack::STEP;
use crate::tally::MAX_BINS;
use crate::{Grid, Invariance, NO_KEY, Rule, Table, circle, square};
use chromarank_colour::{Level, Planes, Rect};
use chromarank_order::{Lane, Order};
use std::sync::Arc;

/// The greatest radius, in pixels.
const MAX_RADIUS: usize = 256;

/// The most points on a circle.
pub(crate) const MAX_POINTS: usize = 32;

/// The pixels that a centre is compared with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Neighbourhood {
    /// The corners and the middles of the sides of a square.
    Square {
        /// Half the square's side.
        radius: usize,
    },
    /// Evenly spaced points, each interpolated from four pixels.
    Circle {
        /// The number of points.
        points: usize,
        /// The circle's radius.
        radius: f64,
    },
}

/// Settings that describe no pattern, or one past the limits.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum PatternError {
    #[error("a radius must be above 0 and at most {MAX_RADIUS}, not {0}")]
    Radius(f64),
    #[error("a circle has 1 to {MAX_POINTS} points, not {0}")]
    Points(usize),
    #[error("invariance `{0}` is only for binary patterns (lbp); use rotation or dihedral")]
    NotBinary(Invariance),
    #[error(
        "{points} points with invariance `{invariance}` need more than {MAX_BINS} bins; \
         use fewer points, or lbp with invariance riu2 or u2"
    )]
    TableSize { points: usize, invariance: Invariance },
}

/// A rule on a neighbourhood, with the table that groups its codes.
#[derive(Clone, Debug)]
pub struct Pattern {
    rule: Rule,
    reach: usize,
    /// Empty for a square.
    circle: Vec<[circle::Tap; 4]>,
    table: Arc<Table>,
}

/// Memory that patterns reuse from piece to piece.
#[derive(Default)]
pub struct Scratch {
    relations: [Vec<u8>; 8],
    circle: circle::Buffers,
    codes: Vec<u32>,
    keys: Vec<u16>,
    whole: Vec<bool>,
}

/// The first `len` elements of a buffer that only ever grows.
pub(crate) fn sized<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        buffer.resize(len, T::default());
    }
    &mut buffer[..len]
}

impl Pattern {
    /// Checks the settings and builds the table.
    pub fn new(
        rule: Rule,
        neighbourhood: Neighbourhood,
        invariance: Invariance,
    ) -> Result<Self, PatternError> {
        let (points, radius) = match neighbourhood {
            Neighbourhood::Square { radius } => (None, radius as f64),
            Neighbourhood::Circle { points, radius } => (Some(points), radius),
        };
        if !(radius > 0.0 && radius <= MAX_RADIUS as f64) {
            return Err(PatternError::Radius(radius));
        }
        let table = Table::new(rule.base(), points.unwrap_or(8), invariance)?;
        let circle = points.map_or(Vec::new(), |points| circle::taps(points, radius));
        Ok(Self { rule, reach: radius.ceil() as usize, circle, table })
    }

    /// How far from the edge a pixel must lie to have a code.
    pub fn reach(&self) -> usize {
        self.reach
    }

    /// The table of its bins.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The codes of those pixels of `centres` whose neighbourhood lies in the planes.
    pub fn codes<'s, T: Lane>(
        &self,
        level: Level,
        order: Order,
        planes: &Planes<T>,
        centres: Rect,
        scratch: &'s mut Scratch,
    ) -> Grid<'s, u32> {
        let run = Run::of(self, planes, centres);
        self.encode(level, order, planes, &run, scratch);
        if self.circle.is_empty() {
            let codes = sized(&mut scratch.codes, run.padded_len());
            codes.iter_mut().zip(&scratch.keys).for_each(|(code, &key)| *code = key.into());
        }
        Grid::new(&scratch.codes, planes.width(), run.centres)
    }

    /// What a [`Tally`](crate::Tally) counts for those pixels, with the [fold](Table::fold) of its
    /// table. A pixel gets [`NO_KEY`] unless `valid` holds for it and its whole neighbourhood.
    pub fn keys<'s, T: Lane>(
        &self,
        level: Level,
        order: Order,
        planes: &Planes<T>,
        valid: Option<&[bool]>,
        centres: Rect,
        scratch: &'s mut Scratch,
    ) -> Grid<'s, u16> {
        let run = Run::of(self, planes, centres);
        self.encode(level, order, planes, &run, scratch);
        let keys = sized(&mut scratch.keys, run.padded_len());
        if !self.circle.is_empty() {
            self.table.keys(level, &scratch.codes, keys);
        }
        if let Some(valid) = valid.filter(|_| run.len > 0) {
            let whole = sized(&mut scratch.whole, run.len);
            whole.copy_from_slice(&valid[run.start..][..run.len]);
            for offset in self.offsets(planes.width()) {
                let neighbours = &valid[run.start.strict_add_signed(offset)..];
                whole.iter_mut().zip(neighbours).for_each(|(whole, valid)| *whole &= valid);
            }
            keys.iter_mut()
                .zip(whole)
                .for_each(|(key, whole)| *key = if *whole { *key } else { NO_KEY });
        }
        Grid::new(keys, planes.width(), run.centres)
    }

    /// Leaves a square's codes in `scratch.keys`, and a circle's in `scratch.codes`.
    fn encode<T: Lane>(
        &self,
        level: Level,
        order: Order,
        planes: &Planes<T>,
        run: &Run,
        scratch: &mut Scratch,
    ) {
        let (rule, start) = (self.rule, run.start);
        if run.len == 0 {
            return;
        }
        if self.circle.is_empty() {
            let codes = sized(&mut scratch.keys, run.padded_len());
            square::codes(
                level,
                rule,
                order,
                self.reach,
                planes,
                start,
                &mut scratch.relations,
                codes,
            );
        } else {
            let kernel = circle::Kernel { level, rule, order, points: &self.circle, planes, start };
            let codes = sized(&mut scratch.codes, run.padded_len());
            kernel.codes(&mut scratch.circle, &mut scratch.relations, codes);
        }
    }

    /// Where the pixels of the neighbourhood lie along a plane.
    fn offsets(&self, width: usize) -> Vec<isize> {
        if self.circle.is_empty() {
            let forwards = square::forward_offsets(self.reach, width).map(|offset| offset as isize);
            return [forwards, forwards.map(|offset| -offset)].concat();
        }
        let mut offsets: Vec<_> =
            self.circle.iter().flatten().map(|tap| tap.offset(width)).collect();
        offsets.sort_unstable();
        offsets.dedup();
        offsets
    }
}

/// A rectangle of centres as one stretch of a plane. What lies between its rows is computed too,
/// and never read.
struct Run {
    centres: Rect,
    start: usize,
    len: usize,
}

impl Run {
    fn of<T: Lane>(pattern: &Pattern, planes: &Planes<T>, centres: Rect) -> Self {
        let width = planes.width();
        let centres =
            centres.intersect(Rect::of_size(width, planes.height()).shrink(pattern.reach));
        if centres.area() == 0 {
            return Self { centres: Rect { width: 0, height: 0, ..centres }, start: 0, len: 0 };
        }
        Self {
            centres,
            start: centres.y * width + centres.x,
            len: (centres.height - 1) * width + centres.width,
        }
    }

    fn padded_len(&self) -> usize {
        self.len.next_multiple_of(STEP)
    }
}
