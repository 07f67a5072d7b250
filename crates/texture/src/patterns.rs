//! One pattern on one ranking, at each of several radii.

use crate::encoder::{Block, Encoded, Encoder, Sink, Statistic, Tile};
use crate::{Ranking, Settings, TextureError};
use chromarank_colour::{AnyPlanes, Depth, Range, with_planes};
use chromarank_order::Order;
use chromarank_pattern::{Neighbourhood, Pattern, PlaneView, Rule, Scratch};
use std::cell::RefCell;

/// Memory that one thread reuses from tile to tile.
#[derive(Default)]
pub(crate) struct Buffers {
    planes: AnyPlanes,
    valid: Vec<bool>,
    scratch: Scratch,
}

thread_local! {
    static BUFFERS: RefCell<Buffers> = RefCell::default();
}

pub(crate) struct LocalPatterns {
    ranking: Ranking,
    range: Range,
    /// In the samples' units; only for ternary patterns.
    threshold: Option<f64>,
    patterns: Vec<Pattern>,
    blocks: Vec<Block>,
}

impl LocalPatterns {
    pub(crate) fn new(
        rule: Rule,
        ranking: Ranking,
        settings: &Settings,
        range: Range,
    ) -> Result<Self, TextureError> {
        if !(settings.threshold >= 0.0 && settings.threshold.is_finite()) {
            return Err(TextureError::Setting("the threshold must be 0 or more".into()));
        }
        let (mut patterns, mut blocks) = (Vec::new(), Vec::new());
        for neighbourhood in settings.neighbourhoods()? {
            let pattern = Pattern::new(rule, neighbourhood, settings.invariance)?;
            let name = match neighbourhood {
                Neighbourhood::Square { radius } => format!("{}_r{radius}", settings.descriptor),
                Neighbourhood::Circle { points, radius } => {
                    format!("{}_p{points}r{radius}", settings.descriptor)
                }
            };
            let statistic = Statistic::Histogram(pattern.table().bin_map().clone());
            let reach = pattern.reach();
            blocks.push(Block { name, scale: 1, reach, statistic, substitute: None });
            patterns.push(pattern);
        }
        let threshold = (rule == Rule::Ternary).then_some(settings.threshold * range.level());
        Ok(Self { ranking, range, threshold, patterns, blocks })
    }

    /// Converts the tile's colours, and gives the order to compare them by.
    fn convert(&self, tile: &Tile, planes: &mut AnyPlanes) -> Order {
        let space = self.ranking.space(self.range, tile.axis);
        space.convert(tile.level, tile.image, tile.context, planes);
        let whole = matches!(tile.image.depth(), Depth::U8 | Depth::U16);
        self.ranking.order(self.threshold.map(|threshold| match self.ranking {
            // The cone includes its surface, so "more than t" is "at least one step more".
            Ranking::Hcl if whole => (threshold.floor() + 1.0) * space.gain(whole),
            Ranking::Hcl => (threshold * space.gain(whole)).floor() + 1.0,
            _ => threshold * space.gain(whole),
        }))
    }

    /// The raw codes of the first pattern for the tile's own pixels.
    pub(crate) fn codes<'s>(&self, tile: &Tile, buffers: &'s mut Buffers) -> PlaneView<'s, u32> {
        let order = self.convert(tile, &mut buffers.planes);
        let centres = tile.own.relative_to(tile.context);
        let codes = with_planes!(&buffers.planes, planes => {
            self.patterns[0].codes(tile.level, order, planes, centres, &mut buffers.scratch)
        });
        codes.placed_in(tile.context)
    }
}

impl Encoder for LocalPatterns {
    fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    fn bin_names(&self, block: usize) -> Vec<String> {
        self.patterns[block].table().labels().iter().map(u32::to_string).collect()
    }

    fn encode(&self, tile: &Tile, sink: Sink) {
        BUFFERS.with_borrow_mut(|Buffers { planes, valid, scratch }| {
            let order = self.convert(tile, planes);
            let valid = tile.image.validity(tile.context, valid);
            let centres = tile.own.relative_to(tile.context);
            for (block, pattern) in self.patterns.iter().enumerate() {
                let keys = with_planes!(&*planes, planes => {
                    pattern.keys(tile.level, order, planes, valid, centres, scratch)
                });
                sink(block, Encoded::Keys(keys.placed_in(tile.context)));
            }
        });
    }
}
