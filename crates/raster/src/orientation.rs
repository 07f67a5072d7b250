use crate::pixels::Pixels;
use chromarank_colour::{Rect, with_samples};

/// The way from a shown position to the stored one: swap the axes, then flip the stored ones.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Orientation {
    swap: bool,
    flip_x: bool,
    flip_y: bool,
}

impl Orientation {
    /// From the value of the tag that TIFF and EXIF share.
    pub(crate) fn from_tag(value: u16) -> Self {
        Self {
            swap: matches!(value, 5..=8),
            flip_x: matches!(value, 2 | 3 | 7 | 8),
            flip_y: matches!(value, 3 | 4 | 6 | 7),
        }
    }

    pub(crate) fn from_exif(exif: Option<&[u8]>) -> Self {
        exif.map(|exif| exif.strip_prefix(b"Exif\0\0").unwrap_or(exif))
            .and_then(image::metadata::Orientation::from_exif_chunk)
            .map_or_else(Self::default, |found| Self::from_tag(found.to_exif().into()))
    }

    pub(crate) fn is_upright(self) -> bool {
        self == Self::default()
    }

    /// A stored pair of lengths as it is shown, or the reverse.
    pub(crate) fn turn<T>(self, (a, b): (T, T)) -> (T, T) {
        if self.swap { (b, a) } else { (a, b) }
    }

    /// Where the `shown` rectangle lies in a stored image of that size.
    pub(crate) fn stored_rect(self, shown: Rect, size: (usize, usize)) -> Rect {
        let (x, y) = self.turn((shown.x, shown.y));
        let (width, height) = self.turn((shown.width, shown.height));
        let x = if self.flip_x { size.0 - x - width } else { x };
        let y = if self.flip_y { size.1 - y - height } else { y };
        Rect { x, y, width, height }
    }

    pub(crate) fn apply(self, stored: Pixels) -> Pixels {
        if self.is_upright() {
            return stored;
        }
        let (size, channels) = ((stored.width, stored.height), stored.channels);
        let (width, height) = self.turn(size);
        let source = |x, y| {
            let from = self.stored_rect(Rect { x, y, width: 1, height: 1 }, size);
            from.y * size.0 + from.x
        };
        let samples = with_samples!(&stored.samples, values => match channels {
            1 => gather::<_, 1>(values, 1, (width, height), source),
            3 => gather::<_, 3>(values, 1, (width, height), source),
            _ => gather::<_, 1>(values, channels, (width, height), source),
        }.into());
        Pixels { width, height, channels, samples }
    }
}

/// An image whose pixels are `parts` runs of `N` values, each pixel taken from its `source`.
fn gather<T: Copy + Default, const N: usize>(
    values: &[T],
    parts: usize,
    (width, height): (usize, usize),
    source: impl Fn(usize, usize) -> usize,
) -> Vec<T> {
    let from = values.as_chunks::<N>().0;
    let mut shown = vec![T::default(); values.len()];
    let to = shown.as_chunks_mut::<N>().0;
    // In tiles, since a turned row is a column of the source.
    for tile in Rect::of_size(width, height).tiles(64, 64) {
        for (y, part) in tile.rows().flat_map(|y| (0..parts).map(move |part| (y, part))) {
            for x in tile.columns() {
                to[(y * width + x) * parts + part] = from[source(x, y) * parts + part];
            }
        }
    }
    shown
}
