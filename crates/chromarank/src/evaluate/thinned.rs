//! Small copies of a picture and its results, for a report.

use chromarank_colour::{Image, Rect};

/// The longest side.
const SIDE: usize = 512;

/// `N` RGB images, which keep every few pixels of the rows that they are given.
pub(super) struct Thinned<const N: usize> {
    bounds: Rect,
    pub(super) step: usize,
    views: [Vec<u8>; N],
}

impl<const N: usize> Thinned<N> {
    pub(super) fn new(bounds: Rect) -> Self {
        Self {
            bounds,
            step: bounds.width.max(bounds.height).div_ceil(SIDE),
            views: [const { Vec::new() }; N],
        }
    }

    /// Takes the next whole `rows`. `colours` gives those of a pixel, by its index in them.
    pub(super) fn push(&mut self, rows: Rect, colours: impl Fn(usize) -> [[u8; 3]; N]) {
        for (row, _) in rows.rows().enumerate().filter(|(_, y)| y % self.step == 0) {
            for at in (row * rows.width..).take(rows.width).step_by(self.step) {
                self.views
                    .iter_mut()
                    .zip(colours(at))
                    .for_each(|(view, colour)| view.extend(colour));
            }
        }
    }

    pub(super) fn finish(self) -> [Image<'static>; N] {
        let [width, height] =
            [self.bounds.width, self.bounds.height].map(|it| it.div_ceil(self.step));
        self.views.map(|rgb| Image::new(width, height, 3, rgb).expect("every row was given"))
    }
}
