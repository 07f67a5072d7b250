//! One pattern on one ranking, at each of several radii.

use crate::coder::{Block, Coder, Marks, Piece, Scratch, Sink, Sums};
use crate::{Ranking, Settings, TextureError};
use chromarank_colour::{Depth, Range, Rect, with_planes};
use chromarank_order::Order;
use chromarank_pattern::{Grid, Neighbourhood, Pattern, Rule};

pub(crate) struct Named {
    ranking: Ranking,
    range: Range,
    /// In the samples' units; only for ternary patterns.
    threshold: Option<f64>,
    patterns: Vec<Pattern>,
    blocks: Vec<Block>,
}

impl Named {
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
            blocks.push(Block {
                name,
                scale: 1,
                reach: pattern.reach(),
                sums: Sums::Keys(pattern.table().fold().clone()),
            });
            patterns.push(pattern);
        }
        let threshold = (rule == Rule::Ternary).then_some(settings.threshold * range.level());
        Ok(Self { ranking, range, threshold, patterns, blocks })
    }

    /// Converts the piece's colours, and gives the order to compare them by.
    fn convert(&self, piece: &Piece, scratch: &mut Scratch) -> Order {
        let space = self.ranking.space(self.range, piece.axis);
        space.convert(piece.level, piece.image, piece.context, &mut scratch.planes);
        let whole = matches!(piece.image.depth(), Depth::U8 | Depth::U16);
        self.ranking.order(self.threshold.map(|threshold| match self.ranking {
            // The cone includes its surface, so "more than t" is "at least one step more".
            Ranking::Hcl if whole => (threshold.floor() + 1.0) * space.gain(whole),
            Ranking::Hcl => (threshold * space.gain(whole)).floor() + 1.0,
            _ => threshold * space.gain(whole),
        }))
    }

    /// The raw codes of the first pattern for the piece's own pixels.
    pub(crate) fn codes<'s>(&self, piece: &Piece, scratch: &'s mut Scratch) -> Grid<'s, u32> {
        let order = self.convert(piece, scratch);
        let centres = piece.own.relative_to(piece.context);
        let codes = with_planes!(&scratch.planes, planes => {
            self.patterns[0].codes(piece.level, order, planes, centres, &mut scratch.pattern)
        });
        placed(codes, piece.context)
    }
}

/// A grid whose place was counted from the corner of `context`, at its place in the image.
pub(crate) fn placed<T: Copy>(grid: Grid<T>, context: Rect) -> Grid<T> {
    let Rect { x, y, .. } = grid.rect();
    grid.moved_to(context.x + x, context.y + y)
}

impl Coder for Named {
    fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    fn bin_names(&self, block: usize) -> Vec<String> {
        self.patterns[block].table().labels().iter().map(u32::to_string).collect()
    }

    fn encode(&self, piece: &Piece, scratch: &mut Scratch, sink: Sink) {
        let order = self.convert(piece, scratch);
        let valid = piece.image.validity(piece.context, &mut scratch.valid);
        let centres = piece.own.relative_to(piece.context);
        for (block, pattern) in self.patterns.iter().enumerate() {
            let keys = with_planes!(&scratch.planes, planes => {
                pattern.keys(piece.level, order, planes, valid, centres, &mut scratch.pattern)
            });
            sink(block, Marks::Keys(placed(keys, piece.context)));
        }
    }
}
