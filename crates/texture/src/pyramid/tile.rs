//! A part of a picture, with enough of its surroundings to leave no seam.

use super::CueStack;
use chromarank_colour::{Image, Level, Range, Rect};

/// The side of a pixel of the coarsest level. Parts that start at its multiples share one grid.
pub const ALIGNMENT: usize = 1 << (CueStack::LEVELS - 1);

/// The most pixels around an aligned part that the features of its vicinity depend on.
pub const MARGIN: usize = 6 * ALIGNMENT;

/// The same where no pixel is masked, and so no gap is filled from its neighbours.
const PLAIN_MARGIN: usize = 4 * ALIGNMENT;

/// The cues of a rectangle of a picture. They are those that the whole picture has there.
pub struct Tile {
    simd: Level,
    cues: CueStack,
    own: Rect,
    place: Rect,
}

impl Tile {
    /// A whole image, whose black and white are `range`.
    ///
    /// # Panics
    /// If it has no pixels.
    pub fn new(image: &Image, range: Range) -> Self {
        Self::at_level(Level::new(), image, range)
    }

    /// The same at a chosen SIMD level, which changes no result.
    pub fn at_level(simd: Level, image: &Image, range: Range) -> Self {
        let own = image.bounds();
        Self { simd, cues: CueStack::new(simd, image, range), own, place: own }
    }

    /// Any rectangle of a picture with those `bounds`, of which it asks `read` for what it needs.
    ///
    /// # Panics
    /// If the rectangle is empty, or reaches outside the bounds.
    pub fn read<'a, E>(
        place: Rect,
        bounds: Rect,
        range: Range,
        read: impl Fn(Rect) -> Result<Image<'a>, E>,
    ) -> Result<Self, E> {
        assert!(place.intersect(bounds) == place, "the tile reaches outside the picture");
        let mut around = aligned(place).grow_within(PLAIN_MARGIN, bounds);
        let mut image = read(around)?;
        let wider = aligned(place).grow_within(MARGIN, bounds);
        if wider != around && image.validity(image.bounds(), &mut Vec::new()).is_some() {
            (around, image) = (wider, read(wider)?);
        }
        Ok(Self { own: place.relative_to(around), place, ..Self::new(&image, range) })
    }

    /// The SIMD level that it was made at.
    pub fn simd(&self) -> Level {
        self.simd
    }

    /// The cues of the rectangle and its surroundings.
    #[inline]
    pub fn cues(&self) -> &CueStack {
        &self.cues
    }

    /// The rectangle, counted from the corner of the cues.
    #[inline]
    pub fn own(&self) -> Rect {
        self.own
    }

    /// The same, counted from the corner of the picture.
    pub fn place(&self) -> Rect {
        self.place
    }

    /// Its own pixels and those near them, on the grid of the coarsest level.
    pub fn vicinity(&self) -> Rect {
        aligned(self.own).grow_within(ALIGNMENT, self.cues.brightness(0).bounds())
    }

    /// Whether a pixel, counted from the corner of the cues, is neither masked nor no-data.
    pub fn counts(&self, x: usize, y: usize) -> bool {
        self.cues.mask(0).is_none_or(|mask| mask.row(y)[x] > 0)
    }
}

fn aligned(rect: Rect) -> Rect {
    let widen = |span: std::ops::Range<usize>| {
        span.start - span.start % ALIGNMENT..span.end.next_multiple_of(ALIGNMENT)
    };
    Rect::spanning(widen(rect.columns()), widen(rect.rows()))
}
