use crate::error::MAX_RADIUS;
use crate::kernel::{Kernel, sized};
use crate::pack::STEP;
use crate::{CodeTable, Invariance, NO_KEY, PatternError, PlaneView, Rule, circle, square};
use chromarank_colour::{Level, Planes, Rect};
use chromarank_order::{Lane, Order};
use std::sync::Arc;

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

/// A rule on a neighbourhood, with the table that groups its codes.
#[derive(Clone, Debug)]
pub struct Pattern {
    rule: Rule,
    reach: usize,
    /// Empty for a square.
    circle: Vec<[circle::Tap; 4]>,
    table: Arc<CodeTable>,
}

/// Memory that patterns reuse from tile to tile.
#[derive(Default)]
pub struct Scratch {
    relations: [Vec<u8>; 8],
    circle: circle::Buffers,
    codes: Vec<u32>,
    keys: Vec<u16>,
    whole: Vec<bool>,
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
        let table = CodeTable::new(rule.base(), points.unwrap_or(8), invariance)?;
        let circle = points.map_or(Vec::new(), |points| circle::taps(points, radius));
        Ok(Self { rule, reach: radius.ceil() as usize, circle, table })
    }

    /// How far from the edge a pixel must lie to have a code.
    pub fn reach(&self) -> usize {
        self.reach
    }

    /// The table of its bins.
    pub fn table(&self) -> &CodeTable {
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
    ) -> PlaneView<'s, u32> {
        let run = Run::of(self, planes, centres);
        self.encode(level, order, planes, &run, scratch);
        if self.circle.is_empty() {
            let codes = sized(&mut scratch.codes, run.padded_len());
            codes.iter_mut().zip(&scratch.keys).for_each(|(code, &key)| *code = key.into());
        }
        PlaneView::new(&scratch.codes, planes.width(), run.centres)
    }

    /// What a [`Histogram`](crate::Histogram) counts for those pixels, with its table's
    /// [`bin_map`](CodeTable::bin_map). A pixel gets [`NO_KEY`] unless `valid` holds for it and
    /// its whole neighbourhood.
    pub fn keys<'s, T: Lane>(
        &self,
        level: Level,
        order: Order,
        planes: &Planes<T>,
        valid: Option<&[bool]>,
        centres: Rect,
        scratch: &'s mut Scratch,
    ) -> PlaneView<'s, u16> {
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
        PlaneView::new(keys, planes.width(), run.centres)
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
        let kernel = Kernel { level, rule: self.rule, order, planes, start: run.start };
        if run.len == 0 {
            return;
        }
        if self.circle.is_empty() {
            let codes = sized(&mut scratch.keys, run.padded_len());
            square::codes(&kernel, self.reach, &mut scratch.relations, codes);
        } else {
            let codes = sized(&mut scratch.codes, run.padded_len());
            circle::codes(&kernel, &self.circle, &mut scratch.circle, codes);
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
