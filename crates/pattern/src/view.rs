use chromarank_colour::Rect;

/// One value for each pixel of a rectangle, borrowed from a kernel's scratch memory.
#[derive(Clone, Copy, Debug)]
pub struct PlaneView<'a, T> {
    values: &'a [T],
    stride: usize,
    rect: Rect,
}

impl<'a, T: Copy> PlaneView<'a, T> {
    /// `values[0]` belongs to the corner of `rect`, and rows are `stride` apart.
    pub fn new(values: &'a [T], stride: usize, rect: Rect) -> Self {
        Self { values, stride, rect }
    }

    /// The pixels that it covers.
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// The same values, moved from a place within `outer` to that place in the whole image.
    pub fn placed_in(self, outer: Rect) -> Self {
        Self {
            rect: Rect { x: outer.x + self.rect.x, y: outer.y + self.rect.y, ..self.rect },
            ..self
        }
    }

    /// The values of its `index`th row.
    #[inline]
    pub fn row(&self, index: usize) -> &'a [T] {
        &self.values[index * self.stride..][..self.rect.width]
    }

    /// The rows of the part that lies in `rect`.
    #[inline]
    pub fn rows_in(self, rect: Rect) -> impl Iterator<Item = &'a [T]> {
        let part = rect.intersect(self.rect);
        let part = if part.area() == 0 { Rect::default() } else { part.relative_to(self.rect) };
        part.rows().map(move |y| &self.row(y)[part.columns()])
    }
}
