//! Sizes that a header may claim. They are checked before anything is allocated.

use chromarank_file::{Problem, Result};

/// The most pixels in an image: 262,144 x 262,144.
const MAX_PIXELS: u64 = 1 << 36;
/// The most bands in an image.
const MAX_BANDS: usize = 1024;
/// The most bytes decoded at once, unless [`ReadOptions`](crate::ReadOptions) says otherwise.
pub const DEFAULT_MEMORY_LIMIT: usize = 1 << 30;
/// The side of the pieces in which a large image of ordinary pixels is best read.
pub(crate) const PIECE_SIDE: usize = 1024;

pub(crate) fn check_image(width: usize, height: usize, bands: usize) -> Result<(), Problem> {
    if width == 0 || height == 0 || bands == 0 {
        Err(Problem::damaged("it has no pixels"))
    } else if (width as u64).saturating_mul(height as u64) > MAX_PIXELS {
        Err(Problem::TooLarge(format!(
            "{width} x {height} pixels are past the limit of {MAX_PIXELS}; cut the image into parts"
        )))
    } else if bands > MAX_BANDS {
        Err(Problem::TooLarge(format!(
            "{bands} bands are past the limit of {MAX_BANDS}; export the bands that you need"
        )))
    } else {
        Ok(())
    }
}

/// The product of `factors`, if that many bytes are within `limit`.
pub(crate) fn check_memory(factors: &[usize], limit: usize) -> Result<usize, Problem> {
    let bytes = factors.iter().fold(1, |product: usize, &factor| product.saturating_mul(factor));
    if bytes > limit {
        return Err(Problem::MemoryLimit { needed: bytes, limit });
    }
    Ok(bytes)
}

/// Zeros, or an error where `vec!` would abort the process.
pub(crate) fn zeros<T: bytemuck::Zeroable>(count: usize) -> Result<Vec<T>, Problem> {
    bytemuck::allocation::try_zeroed_vec(count).map_err(|()| {
        Problem::TooLarge(format!("there is no memory for {count} values; use a smaller file"))
    })
}
