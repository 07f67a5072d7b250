//! The keys and cues of one tile, scale by scale.

use super::cues::{self, ALL_CUES, COVARIED, Cue, SIZE_BINS, measure, size_bin};
use super::layer::Layer;
use super::layout::{Kind, Quick, SCALES};
use crate::channels::UNIT;
use crate::encoder::{Encoded, Sink, Tile};
use crate::products::{self, Cues, STEP};
use chromarank_colour::simd::{map, zip_map};
use chromarank_colour::{Level, Planes, Rect};
use chromarank_order::Order;
use chromarank_pattern::{NO_KEY, PlaneView, Scratch};
use std::cell::RefCell;

/// The margin of the ternary patterns: five levels.
const THRESHOLD: f64 = 5.0 * UNIT as f64;

/// Memory that the recipe reuses from tile to tile.
#[derive(Default)]
struct Buffers {
    scratch: Scratch,
    layer: Layer,
    /// Of each channel.
    cues: Vec<Planes<i16>>,
    lifted: Planes<i16>,
    /// The brightness's LBP codes. Their `NO_KEY` encoded every neighbourhood that is not whole.
    binary: Vec<u16>,
    keys: Vec<u16>,
}

thread_local! {
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

pub(super) fn tile(recipe: &Quick, tile: &Tile, sink: Sink) {
    BUFFERS.with_borrow_mut(|buffers| {
        buffers.layer.load(tile, recipe.range, recipe.channels);
        for scale in SCALES {
            if scale > 1 {
                buffers.layer.halve(tile.level);
            }
            let span = |span: std::ops::Range<usize>| span.start / scale..span.end / scale;
            let shrunk = |rect: Rect| Rect::spanning(span(rect.columns()), span(rect.rows()));
            let (own, context) = (shrunk(tile.own), shrunk(tile.context));
            let mut stage = Stage { recipe, level: tile.level, scale, context, buffers, sink };
            if own.area() > 0 {
                stage.colours(own);
            }
            let centres = own.intersect(context.shrink(1));
            if centres.area() > 0 {
                stage.neighbourhoods(centres);
            }
        }
    });
}

/// One scale of a tile. Rectangles are in that scale's pixels.
struct Stage<'a> {
    recipe: &'a Quick,
    level: Level,
    scale: usize,
    /// What the layer covers.
    context: Rect,
    buffers: &'a mut Buffers,
    sink: Sink<'a>,
}

impl<'a> Stage<'a> {
    fn blocks(&self) -> impl Iterator<Item = (usize, Kind)> + use<'a> {
        let (recipe, scale) = (self.recipe, self.scale);
        let all = recipe.kinds.iter().copied().enumerate();
        all.filter(move |(block, _)| recipe.blocks[*block].scale == scale)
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
                Kind::Levels(i) => map(level, channel(i), keys, cues::level_bin),
                Kind::Hues(i) => zip_map(level, channel(i), channel(0), keys, cues::hue_bin),
                _ => continue,
            }
            if let Some(valid) = layer.valid() {
                keys.iter_mut()
                    .zip(&valid[start..])
                    .for_each(|(key, &valid)| *key = if valid { *key } else { NO_KEY });
            }
            (self.sink)(block, Encoded::Keys(PlaneView::new(keys, self.context.width, own)));
        }
    }

    fn neighbourhoods(&mut self, centres: Rect) {
        let Self { recipe, level, scale, context, .. } = *self;
        let (local, width, (start, len), blocks) =
            (centres.relative_to(context), context.width, self.stretch(centres), self.blocks());
        let Buffers { layer, scratch, cues, lifted, binary, keys, .. } = self.buffers;
        let (valid, padded_len) = (layer.valid(), len.next_multiple_of(STEP));

        cues.resize_with(recipe.channels, Planes::default);
        for (i, cues) in cues.iter_mut().enumerate() {
            let measure = if i == 0 { measure::<ALL_CUES> } else { measure::<{ COVARIED.len() }> };
            measure(level, layer.channel(i), width, start, len, cues);
        }
        let cue = |channel: usize, cue: Cue| cues[channel].plane(cue as usize);
        let brightness = &layer.brightness;
        let codes = recipe.binary.keys(level, Order::Product, brightness, valid, local, scratch);
        binary.clear();
        binary.resize(padded_len, NO_KEY);
        for (out, row) in binary.chunks_mut(width).zip(codes.rows_in(local)) {
            out[..row.len()].copy_from_slice(row);
        }
        keys.resize(len, 0);

        for (block, kind) in blocks {
            let encoded = match kind {
                Kind::Pots | Kind::Ternary => {
                    let (pattern, order, planes) = match kind {
                        Kind::Pots => (&recipe.pots, Order::Product, &layer.bands),
                        _ => (&recipe.ternary, Order::ProductBeyond(THRESHOLD), brightness),
                    };
                    let keys = pattern.keys(level, order, planes, valid, local, scratch);
                    Encoded::Keys(keys.placed_in(context))
                }
                Kind::Binary | Kind::Grain => {
                    // Coarse scales are smoother, so their small contrasts get finer bins.
                    let gain = 1.0 + scale.ilog2() as f32;
                    if kind == Kind::Binary {
                        zip_map(level, binary, cue(0, Cue::Contrast), keys, |code, contrast| {
                            code % 256 * SIZE_BINS + size_bin(contrast, 1.0)
                        });
                    } else {
                        let (across, down) = (cue(0, Cue::Across), cue(0, Cue::Down));
                        zip_map(level, across, down, keys, move |across, down| {
                            size_bin(across, gain) * SIZE_BINS + size_bin(down, gain)
                        });
                    }
                    if valid.is_some() {
                        for (key, &code) in keys.iter_mut().zip(&*binary) {
                            *key = if code == NO_KEY { code } else { *key };
                        }
                    }
                    Encoded::Keys(PlaneView::new(keys, width, centres))
                }
                Kind::Covariance => {
                    lifted.reshape(padded_len, 1, 1 + recipe.cues());
                    let mut planes = lifted.iter_mut();
                    let ones = planes.next().expect("one more than the cues");
                    map(level, binary, ones, |code| i16::from(code != NO_KEY));
                    let sources = (0..recipe.channels)
                        .flat_map(|channel| COVARIED.map(|each| cue(channel, each)));
                    for (plane, cue) in planes.zip(sources) {
                        zip_map(level, ones, cue, plane, |one, cue| one * products::lifted(cue));
                    }
                    Encoded::Cues(Cues { level, planes: lifted, stride: width, rect: centres })
                }
                Kind::Levels(_) | Kind::Hues(_) => continue,
            };
            (self.sink)(block, encoded);
        }
    }
}
