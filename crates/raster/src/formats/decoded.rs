use crate::colour_model::ColourModel;
use crate::options::ReadOptions;
use crate::orientation::Orientation;
use crate::pixel_size::PixelSize;
use crate::pixels::Pixels;
use chromarank_file::{Problem, Result};

/// A whole image, as its file stores it.
pub(crate) struct Decoded {
    pub pixels: Pixels,
    pub model: ColourModel,
    pub orientation: Orientation,
    pub pixel_size: Option<PixelSize>,
}

pub(super) fn check_still(frames: u32, options: &ReadOptions) -> Result<(), Problem> {
    if frames > 1 && options.page.is_none() {
        return Err(Problem::SeveralPages(format!(
            "is an animation of {frames} frames, of which only the first can be read"
        )));
    }
    Ok(())
}
