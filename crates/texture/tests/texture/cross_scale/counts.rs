//! The counts of the blocks that `cross-scale` adds, as `docs/cross-scale.md` defines them.

use crate::pyramid::oracle::{Grid, Pyramid, round};
use chromarank_colour::{Image, Range};

/// Those of `structure`, then those of the directions of each level.
pub(super) fn blocks(image: &Image, range: Range) -> [Vec<i64>; 4] {
    let bands = if image.bands() == 1 { 3 } else { image.bands().min(10) };
    let pyramid = Pyramid::new(image, range, bands, 5);
    let shapes = [0, 1, 2, 3].map(|level| pyramid.shapes(level));
    let mut cues = Vec::new();
    for (level, shapes) in shapes.iter().enumerate() {
        cues.extend_from_slice(&shapes[..7]);
        cues.extend(pyramid.ranks(level));
    }
    let [first, second, third] = [0, 1, 2].map(|level| {
        let own = directions(&pyramid, &shapes[level], level + 2);
        let next = directions(&pyramid, &shapes[level + 1], level + 2);
        let dot = |a: &[Grid; 2], b: &[Grid; 2], x, y| {
            (a[0].at(x, y) * b[0].at(x, y) + a[1].at(x, y) * b[1].at(x, y)) as f32
        };
        let like = &own[0][0];
        cues.extend(own.iter().map(|each| like.like(|x, y| round(dot(each, each, x, y).sqrt()))));
        cues.push(like.like(|x, y| round(dot(&own[0], &next[0], x, y) / 256.0)));
        products(&pyramid, own.as_flattened())
    });
    let colours = pyramid.colours(2);
    cues.push(colours[0][0].clone());
    cues.extend_from_slice(colours[1..].as_flattened());
    let on_grid: Vec<_> = cues.iter().map(|cue| pyramid.resample(cue, 2)).collect();
    [products(&pyramid, &on_grid), first, second, third]
}

/// The directions of `stripes`, `grid` and `lines`, pooled to a level.
fn directions(pyramid: &Pyramid, shapes: &[Grid; 13], level: usize) -> [[Grid; 2]; 3] {
    [(7, 0), (9, 0), (11, 3)].map(|(vector, size)| {
        let size = pyramid.resample(&shapes[size], level);
        [vector, vector + 1].map(|part| {
            let part = pyramid.resample(&shapes[part], level);
            part.like(|x, y| round(*part.at(x, y) as f32 * (256.0 / (size.at(x, y) + 9) as f32)))
        })
    })
}

fn products(pyramid: &Pyramid, cues: &[Grid]) -> Vec<i64> {
    let mask = &pyramid.masks[cues[0].level].values;
    let mut sums = vec![0; (cues.len() + 1) * (cues.len() + 2) / 2];
    for at in (0..mask.len()).filter(|&at| mask[at]) {
        let lifted = cues.iter().map(|cue| cue.values[at] + 2047);
        let (factors, mut sums) = (Vec::from_iter([1].into_iter().chain(lifted)), sums.iter_mut());
        for (i, first) in factors.iter().enumerate() {
            factors[i..].iter().zip(&mut sums).for_each(|(second, sum)| *sum += first * second);
        }
    }
    sums
}
