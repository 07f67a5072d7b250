//! The keys and cues of one piece, scale by scale.

use super::cues::{self, ALL_CUES, COVARIED, Cue, SIZES, zip_map};
use super::pyramid::{Layer, UNIT};
use super::{Kind, Recipe, SCALES};
use crate::coder::{Marks, Piece, Scratch, Sink};
use crate::named::placed;
use crate::products::{Cues, STEP};
use chromarank_colour::{Level, Planes, Rect};
use chromarank_order::Order;
use chromarank_pattern::{Grid, NO_KEY};

/// The margin of the ternary patterns, in levels.
const THRESHOLD: f64 = 5.0;

/// Memory that the recipe reuses from piece to piece.
#[derive(Default)]
pub(crate) struct Buffers {
    layer: Layer,
    /// Of each channel.
    cues: Vec<Planes<i16>>,
    lifted: Planes<i16>,
    /// The brightness's LBP codes. Their `NO_KEY` marks every neighbourhood that is not whole.
    binary: Vec<u16>,
    keys: Vec<u16>,
}

pub(super) fn piece(recipe: &Recipe, piece: &Piece, scratch: &mut Scratch, sink: Sink) {
    let Scratch { planes, pattern, recipe: buffers, .. } = scratch;
    buffers.layer.load(piece, recipe.range, recipe.channels, planes);
    for scale in SCALES {
        if scale > 1 {
            buffers.layer.halve(piece.level);
        }
        let shrunk = |rect: Rect| {
            Rect::spanning(
                rect.x / scale..rect.columns().end / scale,
                rect.y / scale..rect.rows().end / scale,
            )
        };
        let (own, context) = (shrunk(piece.own), shrunk(piece.context));
        let mut stage =
            Stage { recipe, level: piece.level, scale, context, buffers, pattern, sink };
        if own.area() > 0 {
            stage.colours(own);
        }
        let centres = own.intersect(context.shrink(1));
        if centres.area() > 0 {
            stage.neighbourhoods(centres);
        }
    }
}

/// One scale of a piece. Rectangles are in that scale's pixels.
struct Stage<'a> {
    recipe: &'a Recipe,
    level: Level,
    scale: usize,
    /// What the layer covers.
    context: Rect,
    buffers: &'a mut Buffers,
    pattern: &'a mut chromarank_pattern::Scratch,
    sink: Sink<'a>,
}

impl<'a> Stage<'a> {
    fn blocks(&self) -> impl Iterator<Item = (usize, Kind)> + use<'a> {
        let (recipe, scale) = (self.recipe, self.scale);
        recipe
            .kinds
            .iter()
            .copied()
            .enumerate()
            .filter(move |(block, _)| recipe.blocks[*block].scale == scale)
    }

    /// A rectangle as one stretch of the layer's planes: its start and its length.
    fn stretch(&self, rect: Rect) -> (usize, usize) {
        let (local, width) = (rect.relative_to(self.context), self.context.width);
        (local.y * width + local.x, (local.height - 1) * width + local.width)
    }

    fn colours(&mut self, own: Rect) {
        let (level, (start, len), blocks) = (self.level, self.stretch(own), self.blocks());
        let Buffers { layer, keys, .. } = self.buffers;
        keys.resize(len, 0);
        let channel = |channel: usize| &layer.channel(channel)[start..];
        for (block, kind) in blocks {
            match kind {
                Kind::Levels(i) => {
                    zip_map(level, channel(i), channel(i), keys, |value, _| cues::level_bin(value))
                }
                Kind::Hues(i) => zip_map(level, channel(i), channel(0), keys, cues::hue_bin),
                _ => continue,
            }
            if let Some(valid) = layer.valid() {
                keys.iter_mut()
                    .zip(&valid[start..])
                    .for_each(|(key, &valid)| *key = if valid { *key } else { NO_KEY });
            }
            (self.sink)(block, Marks::Keys(Grid::new(keys, self.context.width, own)));
        }
    }

    fn neighbourhoods(&mut self, centres: Rect) {
        let Self { recipe, level, context, .. } = *self;
        let (local, width, (start, len), blocks) =
            (centres.relative_to(context), context.width, self.stretch(centres), self.blocks());
        let Buffers { layer, cues, lifted, binary, keys } = self.buffers;

        cues.resize_with(recipe.channels, Planes::default);
        cues::measure::<ALL_CUES>(level, layer.channel(0), width, start, len, &mut cues[0]);
        for (channel, cues) in cues.iter_mut().enumerate().skip(1) {
            cues::measure::<{ COVARIED.len() }>(
                level,
                layer.channel(channel),
                width,
                start,
                len,
                cues,
            );
        }
        let cue = |channel: usize, cue: Cue| cues[channel].plane(cue as usize);
        let codes = recipe.binary.keys(
            level,
            Order::Product,
            &layer.brightness,
            layer.valid(),
            local,
            self.pattern,
        );
        binary.clear();
        binary.resize(len.next_multiple_of(STEP), NO_KEY);
        binary
            .chunks_mut(width)
            .zip(codes.rows_in(local))
            .for_each(|(out, row)| out[..row.len()].copy_from_slice(row));
        keys.resize(len, 0);

        for (block, kind) in blocks {
            match kind {
                Kind::Pots | Kind::Ternary => {
                    let (pattern, order, planes) = match kind {
                        Kind::Pots => (&recipe.pots, Order::Product, &layer.bands),
                        _ => (
                            &recipe.ternary,
                            Order::ProductBeyond(THRESHOLD * f64::from(UNIT)),
                            &layer.brightness,
                        ),
                    };
                    let keys =
                        pattern.keys(level, order, planes, layer.valid(), local, self.pattern);
                    (self.sink)(block, Marks::Keys(placed(keys, context)));
                }
                Kind::Binary | Kind::Grain => {
                    // Coarse scales are smoother, so their small contrasts get finer bins.
                    let gain = 1.0 + self.scale.ilog2() as f32;
                    if kind == Kind::Binary {
                        zip_map(level, binary, cue(0, Cue::Contrast), keys, |code, contrast| {
                            code % 256 * SIZES + cues::size_bin(contrast, 1.0)
                        });
                    } else {
                        zip_map(
                            level,
                            cue(0, Cue::Across),
                            cue(0, Cue::Down),
                            keys,
                            move |across, down| {
                                cues::size_bin(across, gain) * SIZES + cues::size_bin(down, gain)
                            },
                        );
                    }
                    if layer.valid().is_some() {
                        keys.iter_mut().zip(&*binary).for_each(|(key, &code)| {
                            *key = if code == NO_KEY { code } else { *key }
                        });
                    }
                    (self.sink)(block, Marks::Keys(Grid::new(keys, width, centres)));
                }
                Kind::Covariance => {
                    lifted.reshape(
                        len.next_multiple_of(STEP),
                        1,
                        1 + recipe.channels * COVARIED.len(),
                    );
                    let mut planes = lifted.iter_mut();
                    let ones = planes.next().expect("one more than the cues");
                    zip_map(level, binary, binary, ones, |code, _| i16::from(code != NO_KEY));
                    let sources = (0..recipe.channels)
                        .flat_map(|channel| COVARIED.map(|each| cue(channel, each)));
                    for (plane, cue) in planes.zip(sources) {
                        zip_map(level, ones, cue, plane, |one, cue| one * cues::lifted(cue));
                    }
                    (self.sink)(
                        block,
                        Marks::Cues(&Cues { level, planes: lifted, stride: width, rect: centres }),
                    );
                }
                Kind::Levels(_) | Kind::Hues(_) => {}
            }
        }
    }
}
