//! The cues of one tile, in the order of [`super::layout::cues`].

use super::layout::{DIRECTED, GRID, LEVELS, POOLING};
use crate::encoder::{Encoded, Sink, Tile};
use crate::products::{Cues, STEP, lifted};
use crate::pyramid::{Colour, CuePyramid, ONE, Plane, Ranks, Shape};
use chromarank_colour::simd::{nearest, zip_map};
use chromarank_colour::{Level, Planes, Range, Rect};

/// Added to the size that a direction is divided by, so that a flat area has none.
const FLAT: f32 = 9.0;

/// Gives `sink` block 0, the grid, and then the directions of each level.
pub(super) fn tile(tile: &Tile, range: Range, channels: usize, sink: Sink) {
    let simd = tile.level;
    let pyramid = CuePyramid::of_part(simd, tile.image, tile.context, range, DIRECTED + POOLING);
    let mut count = |block: usize, cues: &[Plane]| {
        let (planes, rect) = gather(tile, cues, pyramid.mask(cues[0].level()));
        sink(block, Encoded::Cues(Cues { level: simd, planes: &planes, stride: rect.width, rect }));
    };
    let on_grid = |cue| pyramid.resample(cue, GRID);
    let (mut grid, mut fields) = (Vec::new(), Vec::new());
    for level in 0..LEVELS {
        let Shape {
            gradient,
            laplacian,
            pit,
            saddle,
            bend,
            spot_share,
            saddle_share,
            stripes,
            grid: squares,
            lines,
        } = pyramid.shape(level);
        let Ranks { balance, unranked, changes } = pyramid.ranks(level);
        // A fine size is pooled once, for both the grid and the directions.
        let [gradient, saddle] =
            [gradient, saddle].map(|size| pyramid.resample(size, level.max(GRID)));
        let field = |[x, y]: [Plane; 2], size: &Plane| {
            [x, y, size.clone()]
                .map(|plane| pyramid.resample(plane, level + 1 + usize::from(level == 0)))
        };
        fields.push([field(stripes, &gradient), field(squares, &gradient), field(lines, &saddle)]);
        let shapes = [gradient, laplacian, pit, saddle, bend, spot_share, saddle_share];
        grid.extend(shapes.into_iter().chain([balance, unranked, changes]).map(on_grid));
    }
    for level in 0..DIRECTED {
        let direction = |field: &[Plane; 3]| {
            let pooled = field.clone().map(|plane| pyramid.resample(plane, level + POOLING));
            mean_direction(simd, &pooled)
        };
        let (own, [next_x, next_y]) =
            (fields[level].each_ref().map(direction), direction(&fields[level + 1][0]));
        for [x, y] in &own {
            grid.extend(Plane::combine(simd, [x, y], coherence).map(on_grid));
        }
        grid.extend(
            Plane::combine(simd, [&own[0][0], &own[0][1], &next_x, &next_y], alignment)
                .map(on_grid),
        );
        count(1 + level, own.as_flattened());
    }
    let mut colours = pyramid.colours(GRID).into_iter();
    grid.extend(colours.next().map(|brightness| brightness.value));
    for _ in 1..channels {
        grid.extend(match colours.next() {
            Some(Colour { value, gradient, laplacian }) => [value, gradient, laplacian],
            // A grey image is three equal bands.
            None => std::array::from_fn(|_| grid[0].blank()),
        });
    }
    count(0, &grid);
}

/// A pooled vector over the pooled size of its parts: [`ONE`] long where they all agree.
fn mean_direction(simd: Level, field: &[Plane; 3]) -> [Plane; 2] {
    Plane::combine(simd, field.each_ref(), |[x, y, size]| {
        let gain = f32::from(ONE) / (f32::from(size) + FLAT);
        [nearest(f32::from(x) * gain), nearest(f32::from(y) * gain)]
    })
}

#[inline(always)]
fn coherence(vector: [i16; 2]) -> [i16; 1] {
    let [x, y] = vector.map(f32::from);
    [nearest((x * x + y * y).sqrt())]
}

#[inline(always)]
fn alignment(vectors: [i16; 4]) -> [i16; 1] {
    let [x, y, u, v] = vectors.map(f32::from);
    [nearest((x * u + y * v) / f32::from(ONE))]
}

/// The tile's own pixels of some cues of one level, as products take them.
fn gather(tile: &Tile, cues: &[Plane], mask: Option<&Plane>) -> (Planes<i16>, Rect) {
    let (scale, own) = (1 << cues[0].level(), tile.own.relative_to(tile.context));
    let span = |span: std::ops::Range<usize>| span.start.div_ceil(scale)..span.end.div_ceil(scale);
    let rect = Rect::spanning(span(own.columns()), span(own.rows()));
    let mut packed = vec![0; rect.area().next_multiple_of(STEP)];
    let pack = |plane: &Plane, packed: &mut [i16]| {
        for (y, out) in rect.rows().zip(packed.chunks_exact_mut(rect.width.max(1))) {
            out[..rect.width].copy_from_slice(&plane.row(y)[rect.columns()]);
        }
    };
    let mut planes = Planes::default();
    planes.reshape(packed.len(), 1, 1 + cues.len());
    let mut outs = planes.iter_mut();
    let ones = outs.next().expect("one more than the cues");
    match mask {
        Some(mask) => pack(mask, ones),
        None => ones[..rect.area()].fill(1),
    }
    ones.iter_mut().for_each(|weight| *weight = (*weight).min(1));
    for (cue, out) in cues.iter().zip(outs) {
        pack(cue, &mut packed);
        zip_map(tile.level, ones, &packed, out, |one, cue| one * lifted(cue));
    }
    (planes, rect)
}
