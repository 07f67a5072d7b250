//! Sweeps the line between two rows, stopping wherever either changes its label.

use crate::Region;
use crate::chains::Chains;
use crate::open::OpenRegions;
use chromarank_colour::Rect;

/// Finds the regions of an image whose sides are under 2³² pixels, from the top down.
#[derive(Debug, Default)]
pub struct Tracer {
    ignored: Vec<u16>,
    /// The rows so far.
    y: u32,
    last_row: Vec<Run>,
    chains: Chains,
    regions: OpenRegions,
}

/// Pixels of one label in a row.
#[derive(Clone, Copy, Debug, Default)]
struct Run {
    end: u32,
    /// `None` if it is ignored, or outside the image.
    label: Option<u16>,
    region: usize,
    /// The first corner of the chain that goes up its left side.
    left: u32,
    /// The last corner of the chain that comes down its right side.
    right: u32,
}

impl Tracer {
    /// One that makes no regions of these labels. The default ignores none.
    pub fn ignoring(labels: impl IntoIterator<Item = u16>) -> Self {
        Self { ignored: labels.into_iter().collect(), ..Self::default() }
    }

    /// Takes the next row, and gives the regions that ended in the row before.
    pub fn push(&mut self, row: &[u16]) -> Vec<Region> {
        self.push_with_values(row, &[])
    }

    /// The same with a value for each pixel, of which a region keeps the greatest.
    pub fn push_with_values(&mut self, row: &[u16], values: &[f32]) -> Vec<Region> {
        let above =
            if self.y == 0 { self.runs(&[], &[]) } else { std::mem::take(&mut self.last_row) };
        let mut below = self.runs(row, values);
        self.sweep(&above, &mut below);
        let traced = below.iter_mut().filter(|run| run.label.is_some());
        let ended = self.regions.retain(traced.map(|run| &mut run.region));
        (self.last_row, self.y) = (below, self.y + 1);
        ended
    }

    /// The regions that reach the last row.
    pub fn finish(mut self) -> Vec<Region> {
        self.push(&[])
    }

    /// The runs of a row between two that lie outside it, each as a region of its own.
    fn runs(&mut self, row: &[u16], values: &[f32]) -> Vec<Run> {
        let (mut runs, mut x) = (vec![Run::default()], 0);
        for pixels in row.chunk_by(|a, b| a == b) {
            let bounds = Rect { x, y: self.y as usize, width: pixels.len(), height: 1 };
            let label = Some(pixels[0]).filter(|label| !self.ignored.contains(label));
            let values = values.get(bounds.columns()).unwrap_or_default();
            let region =
                label.map_or(0, |label| self.regions.add(Region::of_run(label, bounds, values)));
            x += pixels.len();
            runs.push(Run { end: x as u32, label, region, ..Run::default() });
        }
        runs.push(Run { end: u32::MAX, ..Run::default() });
        runs
    }

    fn sweep(&mut self, above: &[Run], below: &mut [Run]) {
        // The ends of the chains that go east below the line, and west above it.
        let (mut eastward, mut westward) = (0, 0);
        let (mut a, mut b) = (0, 0);
        while a + 1 < above.len() || b + 1 < below.len() {
            let x = above[a].end.min(below[b].end);
            let (next_a, next_b) =
                (a + usize::from(above[a].end == x), b + usize::from(below[b].end == x));
            let around @ [north_west, _, south_east, north_east] =
                [above[a], below[b], below[next_b], above[next_a]];
            if north_east.label.is_some() && north_east.label == south_east.label {
                self.regions.unite(north_east.region, south_east.region);
            }
            let mut arriving = [north_west.right, eastward, south_east.left, 0];
            let mut leaving = [westward, 0, 0, north_east.left];
            self.connect(x, around, &mut arriving, &mut leaving);
            (below[b].right, below[next_b].left) = (leaving[1], arriving[2]);
            (eastward, westward) = (leaving[2], arriving[3]);
            (a, b) = (next_a, next_b);
        }
    }

    /// Leads each edge that arrives at a point to the one that leaves it.
    ///
    /// The pixels `around` it are in the order north-west, south-west, south-east, north-east. Each
    /// has an edge `arriving` if it differs from the one before, and one `leaving` if it differs
    /// from the next. Edges to the north and west bring the end of a chain, and the others get one.
    fn connect(
        &mut self,
        x: u32,
        around: [Run; 4],
        arriving: &mut [u32; 4],
        leaving: &mut [u32; 4],
    ) {
        let label = |pixel: usize| around[pixel % 4].label;
        for from in (0..4).filter(|&from| label(from).is_some() && label(from) != label(from + 3)) {
            let alike = (1..3).take_while(|step| label(from + step) == label(from)).count();
            let (to, comes_from_traced) = ((from + alike) % 4, from < 2);
            if alike == 1 {
                match comes_from_traced {
                    true => leaving[to] = arriving[from],
                    false => arriving[from] = leaving[to],
                }
                continue;
            }
            let is_saddle = alike == 0 && label(from + 2) == label(from);
            let corner = self.chains.start([x, self.y], is_saddle);
            match comes_from_traced {
                true => drop(self.chains.join(arriving[from], corner)),
                false => arriving[from] = corner,
            }
            if matches!(to, 1 | 2) {
                leaving[to] = corner;
                continue;
            }
            for ring in self.chains.join(corner, leaving[to]) {
                self.regions.get(around[from].region).add_ring(ring);
            }
        }
    }
}
