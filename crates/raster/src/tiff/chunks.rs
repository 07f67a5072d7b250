use super::cache::{Cache, Slot};
use super::compression::Compression;
use super::decompress::decompress;
use super::layout::{Chunk, Layout};
use crate::limits::{PIECE_SIDE, check_memory, zeros};
use crate::pixels::{Pixels, Sample, bytes_per_sample};
use chromarank_colour::{Rect, with_samples};
use chromarank_file::{Problem, Result, contained};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The rows that pieces may reach beyond their own, above and below together.
const HALO_ROWS: usize = 128;

/// An image of up to this many bytes stays decoded, since many jobs read it twice.
const KEPT_WHOLE: usize = 64 << 20;

/// The pixels of one image in a TIFF, decoded on demand.
pub(super) struct Chunks {
    pub layout: Layout,
    cache: Mutex<Cache>,
    /// The rows of the image that fit in the cache.
    cached_rows: usize,
    /// The value of pixels in a chunk that the writer left out.
    absent: f64,
    memory_limit: usize,
}

impl Chunks {
    pub(super) fn new(layout: Layout, absent: f64, memory_limit: usize) -> Self {
        let row = layout.width.next_multiple_of(layout.chunk_width)
            * layout.samples
            * bytes_per_sample(layout.sample_format.depth());
        // Two rows of pieces are under way while threads pass from one to the next.
        let rows = 2 * (PIECE_SIDE + HALO_ROWS).max(layout.part_height);
        let whole = row.saturating_mul(layout.height.next_multiple_of(layout.part_height));
        let kept = if whole <= KEPT_WHOLE { whole } else { 0 };
        let budget = row.saturating_mul(rows).max(kept).min(memory_limit / 4);
        let cache = Mutex::new(Cache::new(budget));
        Self { layout, cache, cached_rows: budget / row, absent, memory_limit }
    }

    /// The tallest piece whose strips stay cached until the whole row of pieces has used them.
    pub(super) fn piece_rows(&self) -> usize {
        if self.layout.tiled {
            return PIECE_SIDE;
        }
        1 << (self.cached_rows / 2).saturating_sub(HALO_ROWS).clamp(64, PIECE_SIDE).ilog2()
    }

    /// Fills the first channels of `to` with those `samples` of `rect`.
    pub(super) fn read(
        &self,
        file: &Mutex<File>,
        rect: Rect,
        samples: &[usize],
        to: &mut Pixels,
    ) -> Result<(), Problem> {
        let planes = if self.layout.planar { samples } else { &[0] };
        let mut busy = Vec::new();
        // Neighbouring pieces need the same strips. Passing over those that another thread is
        // decoding shares the work, where waiting for each would leave it all to one thread.
        for chunk in planes.iter().flat_map(|&plane| self.layout.chunks(rect, plane)) {
            let slot = self.slot(&chunk);
            let decoded = slot.try_lock().ok().map(|held| self.fetch(file, &chunk, held));
            match decoded {
                Some(decoded) => self.copy(&decoded?, &chunk, rect, samples, to),
                None => busy.push((chunk, slot)),
            }
        }
        for (chunk, slot) in busy {
            let decoded = self.fetch(file, &chunk, lock(&slot))?;
            self.copy(&decoded, &chunk, rect, samples, to);
        }
        Ok(())
    }

    fn slot(&self, Chunk { plane, rect, .. }: &Chunk) -> Slot {
        let bytes = self.layout.chunk_width * rect.height * self.layout.pixel_bytes();
        lock(&self.cache).slot((*plane, rect.x, rect.y), bytes)
    }

    fn fetch(
        &self,
        file: &Mutex<File>,
        chunk: &Chunk,
        mut slot: MutexGuard<Option<Arc<Vec<u8>>>>,
    ) -> Result<Arc<Vec<u8>>, Problem> {
        match &*slot {
            Some(decoded) => Ok(decoded.clone()),
            None => Ok(slot.insert(self.decode(file, chunk)?.into()).clone()),
        }
    }

    fn decode(&self, file: &Mutex<File>, chunk: &Chunk) -> Result<Vec<u8>, Problem> {
        let (layout, rows) = (&self.layout, chunk.rect.height);
        if chunk.extent.is_empty() {
            let (size, depth) = ((layout.chunk_width, rows), layout.sample_format.depth());
            let mut pixels =
                Pixels::zeroed(size, layout.chunk_samples(), depth, self.memory_limit)?;
            with_samples!(&mut pixels.samples, all => all.to_mut().fill(Sample::nearest(self.absent)));
            return Ok(pixels.bytes().to_vec());
        }
        let length = usize::try_from(chunk.extent.end - chunk.extent.start).unwrap_or(usize::MAX);
        let mut coded = zeros(check_memory(&[length], self.memory_limit)?)?;
        {
            let mut file = lock(file);
            file.seek(SeekFrom::Start(chunk.extent.start)).map_err(Problem::Read)?;
            file.read_exact(&mut coded).map_err(Problem::Read)?;
        }
        let bytes = contained(|| decompress(coded, layout, rows, self.memory_limit))?;
        if matches!(layout.compression, Compression::Jpeg2000 { .. }) {
            // Its decoder gives samples, not bytes in the file's order.
            return Ok(bytes);
        }
        layout.sample_format.decode(bytes, layout.chunk_width, layout.chunk_samples())
    }

    fn copy(&self, decoded: &[u8], chunk: &Chunk, rect: Rect, samples: &[usize], to: &mut Pixels) {
        let layout = &self.layout;
        let size = bytes_per_sample(layout.sample_format.depth());
        let (from_pixel, to_pixel) = (layout.pixel_bytes(), to.channels * size);
        // For each sample that this chunk holds: its place in a pixel there, and here.
        let moves: Vec<_> = (samples.iter().enumerate())
            .filter(|&(_, &sample)| !layout.planar || sample == chunk.plane)
            .map(|(channel, sample)| ((sample - chunk.plane) * size, channel * size))
            .collect();
        let alike = from_pixel == to_pixel
            && moves.len() == to.channels
            && moves.iter().all(|(from, to)| from == to);
        let shared = chunk.rect.intersect(rect);
        let (source, target) = (shared.relative_to(chunk.rect), shared.relative_to(rect));
        let bytes = to.bytes_mut();
        for (from_y, to_y) in source.rows().zip(target.rows()) {
            let from = &decoded[(from_y * layout.chunk_width + source.x) * from_pixel..];
            let to = &mut bytes[(to_y * rect.width + target.x) * to_pixel..];
            let to = &mut to[..shared.width * to_pixel];
            if alike {
                to.copy_from_slice(&from[..to.len()]);
                continue;
            }
            for &(from_at, to_at) in &moves {
                for byte in 0..size {
                    let values = from[from_at + byte..].iter().step_by(from_pixel);
                    let places = to[to_at + byte..].iter_mut().step_by(to_pixel);
                    places.zip(values).for_each(|(place, value)| *place = *value);
                }
            }
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
