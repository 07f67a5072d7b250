//! Counting an image of any size: parts that fit in memory, bands for the threads, and tiles that
//! fit in the caches. Counts are whole numbers, so none of that cutting changes them.

use crate::encoder::{Encoded, Statistic, Tile};
use crate::{Descriptor, Extractor, Ranking, TextureError};
use chromarank_colour::space::Moments;
use chromarank_colour::{Image, Rect};
use chromarank_pattern::Histogram;
use rayon::prelude::*;
use std::cell::RefCell;

/// An image of up to this many pixels is worked on the calling thread, without a thread pool.
pub const SERIAL_PIXELS: usize = 1 << 18;

/// Pixels in one thread's task: enough to hide its fixed costs, and far too few to overflow.
const TASK_PIXELS: usize = 2 * SERIAL_PIXELS;

/// Tiles are wide, since long rows are the fastest to fetch.
const TILE_WIDTH: usize = 2048;
const TILE_PIXELS: usize = 1 << 14;

thread_local! {
    static HISTOGRAMS: RefCell<Vec<Histogram>> = RefCell::default();
}

impl Extractor {
    /// The histograms of an image, one after the other.
    pub fn counts(&self, image: &Image) -> Result<Vec<u64>, TextureError> {
        let counts = self.count_part(image, image.bounds(), &self.moments(image))?;
        self.filled(&counts)?;
        Ok(counts)
    }

    /// The same for an image that `read` gives a part at a time, none much larger than `part`.
    pub fn counts_by_parts<E: From<TextureError> + Send>(
        &self,
        bounds: Rect,
        part: (usize, usize),
        read: impl Fn(Rect) -> Result<Image<'static>, E> + Sync,
    ) -> Result<Vec<u64>, E> {
        let align = |side: usize| side.max(1).next_multiple_of(self.alignment());
        let parts: Vec<_> = bounds.tiles(align(part.0), align(part.1)).collect();
        // A few parts at a time and in order, which keeps a reader's cache useful.
        let batches = || parts.chunks(2 * rayon::current_num_threads());
        let mut moments = Moments::default();
        for batch in batches().filter(|_| self.needs_moments()) {
            let each = batch.par_iter().map(|&own| Ok(self.moments(&read(own)?)));
            moments =
                each.collect::<Result<Vec<_>, E>>()?.into_iter().fold(moments, Moments::merge);
        }
        let mut counts = vec![0; self.bins()];
        for batch in batches() {
            let each = batch.par_iter().map(|&own| {
                let context = own.grow_within(self.margin(), bounds);
                Ok(self.count_part(&read(context)?, own.relative_to(context), &moments)?)
            });
            counts = each.collect::<Result<Vec<_>, E>>()?.into_iter().fold(counts, add);
        }
        self.filled(&counts)?;
        Ok(counts)
    }

    /// Whether counting a part needs the [moments](Self::moments) of the whole image.
    pub fn needs_moments(&self) -> bool {
        matches!(self.settings.descriptor, Descriptor::Pattern(_, Ranking::Pc1))
    }

    /// The moments of an image's colours, if they are needed.
    pub fn moments(&self, image: &Image) -> Moments {
        if self.needs_moments() { Moments::of(self.level, image) } else { Moments::default() }
    }

    /// The counts of the pixels in `own`, which may look at the rest of `image`.
    ///
    /// The counts of a larger image's parts add up to its own if each comes with its
    /// [margin](Self::margin) and starts at a multiple of the [alignment](Self::alignment).
    pub fn count_part(
        &self,
        image: &Image,
        own: Rect,
        whole: &Moments,
    ) -> Result<Vec<u64>, TextureError> {
        self.accept(image)?;
        let (own, axis) = (own.intersect(image.bounds()), self.axis(whole));
        if own.area() <= TASK_PIXELS {
            return Ok(self.count_task(image, own, axis));
        }
        let height = self.tile_height(TILE_WIDTH);
        let width = own.width.min(TASK_PIXELS / 16);
        let tasks: Vec<_> =
            own.tiles(width, (TASK_PIXELS / width).next_multiple_of(height)).collect();
        let each = tasks.into_par_iter().map(|task| self.count_task(image, task, axis));
        Ok(each.reduce(|| vec![0; self.bins()], add))
    }

    fn count_task(&self, image: &Image, task: Rect, axis: [f32; 3]) -> Vec<u64> {
        let (blocks, mut counts) = (self.blocks(), vec![0; self.bins()]);
        let spans: Vec<_> = self.spans().collect();
        let bin_maps = || {
            blocks.iter().enumerate().filter_map(|(i, block)| match &block.statistic {
                Statistic::Histogram(bin_map) => Some((i, bin_map)),
                Statistic::Products(_) => None,
            })
        };
        HISTOGRAMS.with_borrow_mut(|histograms| {
            histograms.resize_with(histograms.len().max(blocks.len()), Histogram::default);
            for (i, bin_map) in bin_maps() {
                histograms[i].prepare(bin_map, task.area() / blocks[i].scale.pow(2));
            }
            for own in self.tiles(task) {
                let tile = self.tile(image, own, axis);
                self.encoder.encode(&tile, &mut |i, encoded| match encoded {
                    Encoded::Keys(keys) => {
                        histograms[i].add(blocks[i].bin_map(), keys.rows_in(keys.rect()))
                    }
                    Encoded::Cues(cues) => cues.add(cues.rect, &mut counts[spans[i].clone()]),
                });
            }
            bin_maps().for_each(|(i, bin_map)| {
                histograms[i].drain(bin_map, &mut counts[spans[i].clone()])
            });
        });
        counts
    }

    pub(crate) fn tile<'a>(&self, image: &'a Image, own: Rect, axis: [f32; 3]) -> Tile<'a> {
        let context = own.grow_within(self.margin(), image.bounds());
        Tile { level: self.level, image, own, context, axis }
    }

    pub(crate) fn axis(&self, moments: &Moments) -> [f32; 3] {
        if self.needs_moments() { moments.axis() } else { [0.0; 3] }
    }

    pub(crate) fn tiles(&self, rect: Rect) -> impl Iterator<Item = Rect> {
        // Equal widths, so that no tile is a sliver.
        let width = rect.width.div_ceil(rect.width.div_ceil(TILE_WIDTH).max(1)).max(1);
        let width = width.next_multiple_of(self.alignment());
        rect.tiles(width, self.tile_height(width))
    }

    /// Low enough for the caches, yet high beside the margin, which is converted twice.
    fn tile_height(&self, width: usize) -> usize {
        (TILE_PIXELS / width).max(6 * self.margin()).next_multiple_of(self.alignment())
    }
}

fn add(mut sum: Vec<u64>, counts: Vec<u64>) -> Vec<u64> {
    sum.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
    sum
}
