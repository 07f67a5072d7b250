use std::ops::Range;

/// A rectangle of pixels. `x` grows to the right and `y` downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// The first column.
    pub x: usize,
    /// The first row.
    pub y: usize,
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Rect {
    /// The rectangle of that size at the origin.
    #[inline]
    pub fn of_size(width: usize, height: usize) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    /// The rectangle that spans both ranges; empty if either is.
    #[inline]
    pub fn spanning(columns: Range<usize>, rows: Range<usize>) -> Self {
        Self { x: columns.start, y: rows.start, width: columns.len(), height: rows.len() }
    }

    /// Its columns.
    #[inline]
    pub fn columns(self) -> Range<usize> {
        self.x..self.x + self.width
    }

    /// Its rows.
    #[inline]
    pub fn rows(self) -> Range<usize> {
        self.y..self.y + self.height
    }

    /// The number of pixels.
    #[inline]
    pub fn area(self) -> usize {
        self.width * self.height
    }

    /// The pixels in both rectangles.
    #[inline]
    pub fn intersect(self, other: Self) -> Self {
        let both = |a: Range<usize>, b: Range<usize>| a.start.max(b.start)..a.end.min(b.end);
        Self::spanning(both(self.columns(), other.columns()), both(self.rows(), other.rows()))
    }

    /// The smallest rectangle that holds both.
    #[inline]
    pub fn hull(self, other: Self) -> Self {
        let either = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        Self::spanning(either(self.columns(), other.columns()), either(self.rows(), other.rows()))
    }

    /// Larger by `margin` on every side, but no larger than `bounds`.
    #[inline]
    pub fn grow_within(self, margin: usize, bounds: Self) -> Self {
        let grow = |span: Range<usize>| span.start.saturating_sub(margin)..span.end + margin;
        Self::spanning(grow(self.columns()), grow(self.rows())).intersect(bounds)
    }

    /// Smaller by `margin` on every side; empty if it is too small.
    #[inline]
    pub fn shrink(self, margin: usize) -> Self {
        let shrink = |span: Range<usize>| span.start + margin..span.end.saturating_sub(margin);
        Self::spanning(shrink(self.columns()), shrink(self.rows()))
    }

    /// The same pixels, counted from the corner of `outer`, which must hold them.
    #[inline]
    pub fn relative_to(self, outer: Self) -> Self {
        Self { x: self.x - outer.x, y: self.y - outer.y, ..self }
    }

    /// Tiles that cover it, row by row. Those at the right and the bottom may be smaller.
    #[inline]
    pub fn tiles(self, width: usize, height: usize) -> impl Iterator<Item = Self> {
        self.rows().step_by(height).flat_map(move |y| {
            self.columns().step_by(width).map(move |x| Self { x, y, width, height }.intersect(self))
        })
    }
}
