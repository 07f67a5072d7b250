//! Whether two thumbnails hold the same detail, once they are aligned.

use crate::alignment::Alignment;
use crate::grid::{Grid, SIDE, add_scaled};
use crate::thumbnail::Thumbnail;

/// How far below 1 the correlation of two copies may fall.
const TOLERANCE: f32 = 0.12;

/// The correlation that a wrong alignment may reach before the tolerance narrows.
const CHANCE: f32 = 0.45;

/// The fewest cells of detail that tell a picture from others. A speck or two make fewer.
const SCANT: f32 = 200.0;

/// Below so many cells of detail, most may be an outline, and the tolerance narrows.
const AMPLE: f32 = 600.0;

/// Detail this faint, beside the picture's average, begins to count for less.
const FAINT: f32 = 0.015;

pub(crate) fn verify(first: &Thumbnail, second: &Thumbnail, alignment: Alignment) -> bool {
    let blurs = blurs([first.resolution, second.resolution]);
    let (first, second) = (detail(first.grey(f32::NAN), blurs[0]), second.grey(f32::NAN));

    // Refines the alignment for as long as that makes headway towards a match.
    let fit = |mut alignment: Alignment, tries| {
        let mut best = (0.0, alignment);
        for _ in 0..tries {
            let warped = detail(alignment.warp(&second), blurs[1]);
            let (a, b) = (first.known_in(&warped), warped.known_in(&first));
            let correlation = a.dot(&b) / (a.dot(&a) * b.dot(&b)).sqrt().max(SCANT);
            let gain = correlation - best.0;
            if gain > 0.0 {
                best = (correlation, alignment);
            }
            if correlation > 0.995 || correlation + 5.0 * gain < 1.0 - TOLERANCE || gain < 0.01 {
                break;
            }
            alignment = alignment.refined(&a, &b);
        }
        best
    };
    let (correlation, alignment) = fit(alignment, 6);
    1.0 - correlation < TOLERANCE && {
        // Tiles of a periodic texture match as well one period on. Copies match better in place.
        // More than one step from there could slide back into place.
        let known = first.known_in(&first);
        let (rival, _) = fit(alignment.shifted(period(&known)), 2);
        let trust = ((1.0 - rival) / (1.0 - CHANCE)).min(known.dot(&known) / AMPLE).min(1.0);
        1.0 - correlation < TOLERANCE * trust * trust
    }
}

/// How often to blur each of two thumbnails, given the resolutions of their pictures.
fn blurs(resolutions: [usize; 2]) -> [usize; 2] {
    // That of a small picture is soft already, by about so many blurs. The other is made as soft.
    let softness = resolutions.map(|side| (2800 / side.max(1) / side.max(1)).clamp(1, 6));
    // In a small picture, JPEG spoils the finest detail that a thumbnail holds.
    let least = if resolutions.iter().any(|&side| side <= 64) { 2 } else { 1 };
    softness.map(|own| least + softness[0].max(softness[1]) - own)
}

/// A band-pass with the contrast evened out, so that the grain of a surface, which is its own,
/// counts as much as an outline, which like parts share.
fn detail(mut grey: Grid, blurs: usize) -> Grid {
    // At the edges, a filter would make detail of a gradient.
    for i in 0..SIDE {
        [grey.0[0][i], grey.0[SIDE - 1][i], grey.0[i][0], grey.0[i][SIDE - 1]] = [f32::NAN; 4];
    }
    let smooth = grey.filter([0.25, 0.5, 0.25], blurs);
    let band = smooth.zip(&smooth.filter([0.25, 0.5, 0.25], 1), |fine, coarse| fine - coarse);
    let known = band.known_in(&band);
    // The constant is above the rounding of a thumbnail's levels.
    let floor = FAINT * FAINT * known.dot(&known) / (SIDE * SIDE) as f32 + 1e-10;
    let energy = known.zip(&known, |a, b| a * b).filter([1.0 / 3.0; 3], 1);
    band.zip(&energy, |band, energy| band / (energy + floor).sqrt())
}

/// The shift, of 4 to 16 cells, under which the detail best repeats.
fn period(Grid(detail): &Grid) -> [f32; 2] {
    let mut best = (f32::MIN, [0.0; 2]);
    for dy in 0..=16 {
        // For each shift across, from -16 to 16. A sample of the cells is enough.
        let mut sums = [0.0; 33];
        for y in 6..30 {
            for x in (16 + y % 2..32).step_by(2) {
                add_scaled(&mut sums, detail[y][x], &detail[y + dy][x - 16..][..33]);
            }
        }
        for (dx, sum) in (-16..=16_i8).zip(sums) {
            if sum > best.0 && (dy >= 4 || dx.abs() >= 4) {
                best = (sum, [f32::from(dx), dy as f32]);
            }
        }
    }
    best.1
}
