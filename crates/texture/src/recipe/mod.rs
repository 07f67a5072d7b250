//! The default recipe: rank patterns, contrast and colour, at three scales.
//!
//! [`pyramid`] prepares the planes, [`encode`] gives each pixel its keys and [`cues`], and
//! [`finish`] turns the counts into features. `docs/recipe.md` explains the choices.

mod cues;
mod encode;
mod finish;
mod pyramid;

pub(crate) use encode::Buffers;

use crate::coder::{Block, Coder, Piece, Scratch, Sink, Sums};
use crate::products::pairs;
use chromarank_colour::Range;
use chromarank_pattern::{Fold, Invariance, Neighbourhood, Pattern, Rule};
use cues::{COVARIED, SHADES, SIZES};
use pyramid::MAX_CHANNELS;

const SCALES: [usize; 3] = [1, 2, 4];

/// What one block measures. A number is a channel; 0 is the brightness.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// POTS with the product order on the bands.
    Pots,
    /// Local ternary patterns of the brightness.
    Ternary,
    /// Uniform LBP of the brightness, jointly with its contrast.
    Binary,
    /// The brightness's contrast across, jointly with that down.
    Grain,
    /// The covariance of all channels' cues.
    Covariance,
    /// The channel's values.
    Levels(usize),
    /// An opponent channel as a share of the brightness.
    Hues(usize),
}

pub(crate) struct Recipe {
    range: Range,
    channels: usize,
    kinds: Vec<Kind>,
    blocks: Vec<Block>,
    pots: Pattern,
    ternary: Pattern,
    binary: Pattern,
}

impl Recipe {
    pub(crate) fn new(bands: usize, range: Range) -> Self {
        let pattern = |rule, invariance| {
            Pattern::new(rule, Neighbourhood::Square { radius: 1 }, invariance)
                .expect("within the limits")
        };
        let mut recipe = Self {
            range,
            channels: bands.min(MAX_CHANNELS),
            kinds: Vec::new(),
            blocks: Vec::new(),
            pots: pattern(Rule::Pots, Invariance::Dihedral),
            ternary: pattern(Rule::Ternary, Invariance::Dihedral),
            binary: pattern(Rule::Binary, Invariance::Riu2),
        };
        for scale in SCALES {
            let mut kinds = vec![Kind::Binary, Kind::Grain, Kind::Covariance];
            if scale <= 2 {
                kinds.extend([Kind::Pots, Kind::Ternary]);
            }
            // Colour needs no fine detail, and half the size is a quarter of the work.
            if scale == 2 {
                kinds.extend(
                    (0..recipe.channels)
                        .map(Kind::Levels)
                        .chain((1..recipe.channels).map(Kind::Hues)),
                );
            }
            recipe
                .blocks
                .extend(kinds.iter().map(|&kind| recipe.block(kind, scale)).collect::<Vec<_>>());
            recipe.kinds.extend(kinds);
        }
        recipe
    }

    fn block(&self, kind: Kind, scale: usize) -> Block {
        let plain = |bins: u16| Sums::Keys(Fold::identity(bins.into()));
        let (name, sums) = match kind {
            Kind::Pots => ("pots".into(), Sums::Keys(self.pots.table().fold().clone())),
            Kind::Ternary => ("ltp".into(), Sums::Keys(self.ternary.table().fold().clone())),
            Kind::Binary => {
                let table = self.binary.table();
                let bin = |key: u16| table.bin((key / SIZES).into()) * SIZES + key % SIZES;
                (
                    "lbp-contrast".into(),
                    Sums::Keys(Fold::new(
                        (0..256 * SIZES).map(bin),
                        table.bins() * usize::from(SIZES),
                    )),
                )
            }
            Kind::Grain => ("grain".into(), plain(SIZES * SIZES)),
            Kind::Covariance => {
                ("covariance".into(), Sums::Products(self.channels * COVARIED.len()))
            }
            Kind::Levels(channel) => (channel_name(channel), plain(SHADES)),
            Kind::Hues(channel) => (format!("hue{channel}"), plain(SHADES)),
        };
        // Colour is a pixel's own, so it needs no neighbours.
        let reach = if matches!(kind, Kind::Levels(_) | Kind::Hues(_)) { 0 } else { 1 };
        Block { name: format!("{name}_s{scale}"), scale, reach, sums }
    }

    fn cue_name(&self, cue: usize) -> String {
        format!("{}.{}", channel_name(cue / COVARIED.len()), COVARIED[cue % COVARIED.len()])
    }
}

fn channel_name(channel: usize) -> String {
    if channel == 0 { "brightness".into() } else { format!("opponent{channel}") }
}

fn numbered(prefix: &str, count: usize) -> impl Iterator<Item = String> {
    (0..count).map(move |i| format!("{prefix}{i}"))
}

impl Coder for Recipe {
    fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    fn bin_names(&self, block: usize) -> Vec<String> {
        match (self.kinds[block], &self.blocks[block].sums) {
            (Kind::Pots | Kind::Ternary, _) => {
                self.pots.table().labels().iter().map(u32::to_string).collect()
            }
            (_, Sums::Products(cues)) => {
                let factor =
                    |i: usize| i.checked_sub(1).map_or("1".into(), |cue| self.cue_name(cue));
                pairs(*cues).map(|(i, j)| format!("{}*{}", factor(i), factor(j))).collect()
            }
            _ => numbered("", self.blocks[block].bins()).collect(),
        }
    }

    fn encode(&self, piece: &Piece, scratch: &mut Scratch, sink: Sink) {
        encode::piece(self, piece, scratch, sink);
    }

    fn feature_names(&self, block: usize) -> Vec<String> {
        finish::names(self, block)
    }

    fn finish(&self, block: usize, shares: &[f64], features: &mut Vec<f64>) {
        finish::features(self, block, shares, features);
    }

    /// In an image too small for a coarse scale, the next finer one stands in.
    fn substitute(&self, block: usize) -> Option<usize> {
        self.kinds[..block].iter().rposition(|&kind| kind == self.kinds[block])
    }
}
