//! Work on many pictures, in parallel and in bounded memory.

use super::{Expected, OpenPicture, Picture};
use crate::{Monitor, Result};
use rayon::prelude::*;

/// Past any camera's pixels. Such pictures are too large to open several at once.
const LARGE: usize = 1 << 26;

/// Pictures whose results are held at a time.
pub(crate) const BATCH: usize = 256;

/// Does `work` on each picture and its index, and yields the results in order, a batch at a time.
/// Errors name their picture.
pub(crate) fn in_batches<'a, T: Send>(
    pictures: &'a [Picture],
    expected: Expected<'a>,
    monitor: &'a dyn Monitor,
    work: impl Fn(usize, &OpenPicture) -> Result<T> + Sync + 'a,
) -> impl Iterator<Item = Vec<Result<T>>> + 'a {
    pictures.chunks(BATCH).enumerate().map(move |(batch, pictures)| {
        // A thread that waits for a large picture's parts would open more pictures meanwhile, so
        // large ones are left until the rest are done, and then taken one by one.
        let attempt = |i: usize, largest: usize| {
            let result = match monitor.check().and_then(|()| pictures[i].open(expected)) {
                Ok(open) if open.whole().is_none() && open.bounds().area() > largest => {
                    return None;
                }
                open => open.and_then(|open| work(batch * BATCH + i, &open)),
            };
            monitor.step();
            Some(result.map_err(|error| error.about(pictures[i].name())))
        };
        let largest = if pictures.len() == 1 { usize::MAX } else { LARGE };
        let early: Vec<_> =
            (0..pictures.len()).into_par_iter().map(|i| attempt(i, largest)).collect();
        let late = |(i, result): (usize, Option<_>)| result.or_else(|| attempt(i, usize::MAX));
        early.into_iter().enumerate().filter_map(late).collect()
    })
}
