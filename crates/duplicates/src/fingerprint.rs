use crate::alignment::Alignment;
use crate::anchor::Anchor;
use crate::thumbnail::{Shrinker, Thumbnail};
use crate::verify::verify;
use chromarank_colour::{Image, Rect};

/// What is kept of a picture to find its copies: under 6 kB, whatever its size.
#[derive(Clone, Debug)]
pub struct Fingerprint {
    pub(crate) thumbnail: Thumbnail,
    pub(crate) anchors: Box<[Anchor]>,
}

impl Fingerprint {
    /// The fingerprint of an image of any depth and bands. Masked and NaN pixels do not count.
    pub fn of(image: &Image) -> Self {
        let mut shrinker = Shrinker::new(image.bounds());
        shrinker.add(image, image.bounds());
        Self::new(shrinker.finish())
    }

    /// The same, up to rounding, for the `bounds` of an image too large for memory.
    ///
    /// `read` is asked for each part once, row by row. No part is wider or taller than `part_size`.
    pub fn of_parts<'a, E>(
        bounds: Rect,
        part_size: (usize, usize),
        mut read: impl FnMut(Rect) -> Result<Image<'a>, E>,
    ) -> Result<Self, E> {
        let mut shrinker = Shrinker::new(bounds);
        let (width, height) = (part_size.0.min(bounds.width), part_size.1.min(bounds.height));
        for place in bounds.tiles(width.max(1), height.max(1)) {
            shrinker.add(&read(place)?, place);
        }
        Ok(Self::new(shrinker.finish()))
    }

    fn new(thumbnail: Thumbnail) -> Self {
        Self { anchors: Anchor::all(&thumbnail), thumbnail }
    }

    /// Whether the two pictures are near copies. For many, [`originals`](crate::originals) is faster.
    pub fn matches(&self, other: &Self) -> bool {
        let pairs = self.anchors.iter().flat_map(|a| other.anchors.iter().map(move |b| (a, b)));
        pairs
            .filter(|(a, b)| (a.code ^ b.code).count_ones() <= Anchor::TOLERANCE)
            .filter_map(|(a, b)| Alignment::between(a, b))
            .any(|alignment| verify(&self.thumbnail, &other.thumbnail, alignment))
    }
}
