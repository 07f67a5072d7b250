//! The recipe's blocks, in order, and their names.

use super::cues::{COLOUR_BINS, COVARIED, SIZE_BINS};
use crate::channels::MAX_CHANNELS;
use crate::encoder::{Block, Statistic};
use crate::products::product_names;
use chromarank_colour::Range;
use chromarank_pattern::{BinMap, Invariance, Neighbourhood, Pattern, Rule};

pub(super) const SCALES: [usize; 3] = [1, 2, 4];

/// What one block measures. A number is a channel; 0 is the brightness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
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

impl Kind {
    fn is_colour(self) -> bool {
        matches!(self, Self::Levels(1..) | Self::Hues(_))
    }
}

/// Each block's kind and scale.
fn plan(bands: usize) -> Vec<(Kind, usize)> {
    let (channels, mut plan) = (bands.min(MAX_CHANNELS), Vec::new());
    for scale in SCALES {
        let mut kinds = vec![Kind::Binary, Kind::Grain, Kind::Covariance];
        if scale <= 2 {
            kinds.extend([Kind::Pots, Kind::Ternary]);
        }
        // Colour needs no fine detail, and half the size is a quarter of the work.
        if scale == 2 {
            kinds.extend((0..channels).map(Kind::Levels));
            kinds.extend((1..channels).map(Kind::Hues));
        }
        plan.extend(kinds.into_iter().map(|kind| (kind, scale)));
    }
    plan
}

pub(crate) struct Quick {
    pub(super) range: Range,
    pub(super) channels: usize,
    pub(super) kinds: Vec<Kind>,
    pub(super) blocks: Vec<Block>,
    pub(super) pots: Pattern,
    pub(super) ternary: Pattern,
    pub(super) binary: Pattern,
}

impl Quick {
    /// The pixels around a tile that it looks at.
    pub(crate) const MARGIN: usize = SCALES[2];

    pub(crate) fn new(bands: usize, range: Range) -> Self {
        Self::of_plan(bands, range, plan(bands))
    }

    /// Without its large histograms, which add nothing beside a cue pyramid, and with the
    /// [colour blocks](Self::colour_blocks) first.
    pub(crate) fn abridged(bands: usize, range: Range) -> Self {
        let mut plan = plan(bands);
        plan.retain(|(kind, _)| !matches!(kind, Kind::Pots | Kind::Ternary));
        plan.sort_by_key(|(kind, _)| !kind.is_colour());
        Self::of_plan(bands, range, plan)
    }

    /// The number of histograms of opponent channels.
    pub(crate) fn colour_blocks(&self) -> usize {
        self.kinds.iter().filter(|kind| kind.is_colour()).count()
    }

    fn of_plan(bands: usize, range: Range, plan: Vec<(Kind, usize)>) -> Self {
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
        plan.into_iter().for_each(|(kind, scale)| recipe.push(kind, scale));
        recipe
    }

    fn push(&mut self, kind: Kind, scale: usize) {
        let plain = |bins: u16| Statistic::Histogram(BinMap::identity(bins.into()));
        let codes = |pattern: &Pattern| Statistic::Histogram(pattern.table().bin_map().clone());
        let (name, statistic) = match kind {
            Kind::Pots => ("pots".into(), codes(&self.pots)),
            Kind::Ternary => ("ltp".into(), codes(&self.ternary)),
            Kind::Binary => {
                let (table, sizes) = (self.binary.table(), SIZE_BINS);
                let bin = |key: u16| table.bin((key / sizes).into()) * sizes + key % sizes;
                let map = BinMap::new((0..256 * sizes).map(bin), table.bins() * usize::from(sizes));
                ("lbp-contrast".into(), Statistic::Histogram(map))
            }
            Kind::Grain => ("grain".into(), plain(SIZE_BINS * SIZE_BINS)),
            Kind::Covariance => ("covariance".into(), Statistic::Products(self.cues())),
            Kind::Levels(channel) => (channel_name(channel), plain(COLOUR_BINS)),
            Kind::Hues(channel) => (format!("hue{channel}"), plain(COLOUR_BINS)),
        };
        // Colour is a pixel's own, so it needs no neighbours.
        let reach = if matches!(kind, Kind::Levels(_) | Kind::Hues(_)) { 0 } else { 1 };
        // In an image too small for a coarse scale, the next finer one stands in.
        let substitute = self.kinds.iter().rposition(|&earlier| earlier == kind);
        let name = format!("{name}_s{scale}");
        self.blocks.push(Block { name, scale, reach, statistic, substitute });
        self.kinds.push(kind);
    }

    /// The number of cues in the covariance.
    pub(super) fn cues(&self) -> usize {
        self.channels * COVARIED.len()
    }

    pub(super) fn count_names(&self, block: usize) -> Vec<String> {
        match self.kinds[block] {
            Kind::Pots | Kind::Ternary => {
                self.pots.table().labels().iter().map(u32::to_string).collect()
            }
            Kind::Covariance => product_names((0..self.cues()).map(|cue| self.cue_name(cue))),
            _ => numbered("", self.blocks[block].bins()).collect(),
        }
    }

    pub(super) fn cue_name(&self, cue: usize) -> String {
        format!("{}.{}", channel_name(cue / COVARIED.len()), COVARIED[cue % COVARIED.len()])
    }
}

fn channel_name(channel: usize) -> String {
    if channel == 0 { "brightness".into() } else { format!("opponent{channel}") }
}

pub(super) fn numbered(prefix: &str, count: usize) -> impl Iterator<Item = String> {
    (0..count).map(move |i| format!("{prefix}{i}"))
}
