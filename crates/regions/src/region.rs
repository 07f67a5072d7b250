use crate::holes::Holes;
use chromarank_colour::Rect;

/// The x and y of a corner of a pixel. The first pixel lies between `[0, 0]` and `[1, 1]`.
pub type Point = [u32; 2];

/// Pixels of one label that are connected by their sides.
///
/// A ring lists each of its corners once. By the shoelace formula the exterior has a positive area,
/// and each hole a negative one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region {
    /// The label of its pixels.
    pub label: u16,
    /// The number of its pixels.
    pub area: u64,
    /// Its bounding box.
    pub bounds: Rect,
    /// The greatest [value](crate::Tracer::push_with_values) of its pixels, or 0 if that is more.
    pub peak: f32,
    /// The ring around it.
    pub exterior: Vec<Point>,
    holes: Holes,
}

impl Region {
    /// The ring around each of its holes.
    pub fn holes(&self) -> impl Iterator<Item = Vec<Point>> {
        self.holes.rings()
    }

    pub(crate) fn of_run(label: u16, bounds: Rect, values: &[f32]) -> Self {
        let peak = values.iter().copied().fold(0.0, f32::max);
        Self { label, area: bounds.area() as u64, bounds, peak, ..Self::default() }
    }

    /// Takes in another part of itself. Neither has an exterior yet.
    pub(crate) fn absorb(&mut self, part: Self) {
        self.area += part.area;
        self.peak = self.peak.max(part.peak);
        self.bounds = self.bounds.hull(part.bounds);
        self.holes.append(part.holes);
    }

    pub(crate) fn add_ring(&mut self, ring: Vec<Point>) {
        // From its top left corner, an exterior goes on to the right and a hole downwards.
        let first = (0..ring.len()).min_by_key(|&at| ring[at]).unwrap_or(0);
        if ring[(first + 1) % ring.len()][1] == ring[first][1] {
            self.exterior = ring;
        } else {
            self.holes.push(&ring);
        }
    }
}
