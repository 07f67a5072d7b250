//! How each pixel ranks among its eight neighbours, in the product order of the bands.

use super::ONE;
use super::plane::Plane;
use chromarank_colour::Level;
use chromarank_order::{Order, Relation};

/// Shares of the eight neighbours, in [`ONE`]s. At the finest level and away from a mask, they
/// depend only on the order of each band's fixed-point values.
pub struct Ranks {
    /// Those above the pixel, less those below it.
    pub balance: Plane,
    /// Those that are neither: equal, or greater in one band and less in another.
    pub unranked: Plane,
    /// Those that rank otherwise than the next one around the ring.
    pub changes: Plane,
}

impl Ranks {
    pub(super) fn new(simd: Level, bands: &[Plane]) -> Self {
        let (like, stride) = (&bands[0], bands[0].stride());
        let first = like.index(0, 0);
        // A pair is compared once, and serves both of its pixels.
        let steps = [1, stride + 1, stride, stride - 1];
        let relations = steps.map(|step| {
            let mut relations = vec![0; (first + like.span()).next_multiple_of(64) + 64];
            let rows = |band: usize| [&bands[band].values[step..], &bands[band].values[..]];
            Order::Product.compare_rows(simd, bands.len(), rows, &mut relations);
            relations
        });
        let ring = std::array::from_fn(|i| &relations[i % 4][first - i / 4 * steps[i % 4]..]);
        let [balance, unranked, changes] = like.generate(
            simd,
            ring,
            #[inline(always)]
            |ring: [u8; 8]| {
                let signs: [i8; 8] = std::array::from_fn(|i| sign(ring[i]) * [1, -1][i / 4]);
                let mut counts = [0_i8; 3];
                for i in 0..8 {
                    counts[0] += signs[i];
                    counts[1] += i8::from(signs[i] == 0);
                    counts[2] += i8::from(signs[i] != signs[(i + 1) % 8]);
                }
                counts.map(|count| i16::from(count) * (ONE / 8))
            },
        );
        Self { balance, unranked, changes }
    }
}

#[inline(always)]
fn sign(relation: u8) -> i8 {
    i8::from(relation == Relation::Greater as u8) - i8::from(relation == Relation::Less as u8)
}
