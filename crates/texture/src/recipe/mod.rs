//! The recipes: fixed sets of blocks, each in a folder of its own.
//!
//! To add one, implement [`Encoder`] in a new folder, give it a variant of [`Descriptor`], and
//! join the two here. What a released recipe computes never changes.

mod cross_scale;
mod quick;

use crate::Descriptor;
use crate::encoder::Encoder;
use chromarank_colour::Range;

/// The encoder of a descriptor that [is a recipe](Descriptor::is_recipe).
pub(crate) fn build(recipe: Descriptor, bands: usize, range: Range) -> Box<dyn Encoder> {
    match recipe.resolved() {
        Descriptor::CrossScale => Box::new(cross_scale::CrossScale::new(bands, range)),
        Descriptor::Quick => Box::new(quick::Quick::new(bands, range)),
        Descriptor::Default | Descriptor::Pattern(..) => unreachable!("{recipe} has no folder"),
    }
}
