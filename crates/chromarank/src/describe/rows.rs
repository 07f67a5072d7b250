//! Features for the user to keep.

use super::{Describer, Format, Reading, in_batches};
use crate::input::{Opened, regions};
use crate::{Error, Monitor, Picture, Result};
use chromarank_colour::{Depth, Extremes, Range, Rect};
use chromarank_texture::{Extractor, Settings};
use rayon::prelude::*;
use std::sync::{Arc, Mutex, OnceLock};

/// What each row of features describes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cut {
    /// A picture.
    #[default]
    Whole,
    /// One of that many rows and columns of equal cells.
    Grid {
        /// Cells from top to bottom.
        rows: usize,
        /// Cells from left to right.
        columns: usize,
    },
    /// One region of a picture's [label mask](Picture::with_mask_as_regions).
    Regions,
}

/// The counts of a picture or a part of it.
pub struct Row<'a> {
    /// The picture's index.
    pub picture: usize,
    /// The region's label or the cell's place. Empty for a whole picture.
    pub part: String,
    /// The counts.
    pub counts: Vec<u64>,
    /// What names them, and [finishes](Extractor::finish) them into features.
    pub extractor: &'a Arc<Extractor>,
}

/// Parts of one picture whose rows are held at a time.
const PARTS: usize = 256;

/// Describes pictures in parallel, and gives `take` what `shape` makes of each row, in order.
///
/// A picture or part that fails gives its error, and the rest go on. Unless the settings have a
/// range, pictures of one depth share the one that is estimated from them all.
pub fn describe<T: Send, E>(
    pictures: &[Picture],
    settings: &Settings,
    cut: Cut,
    monitor: &dyn Monitor,
    shape: impl Fn(Row) -> Result<T> + Sync,
    mut take: impl FnMut(Result<T>) -> Result<(), E>,
) -> Result<(), E> {
    let describers =
        Describers { pictures, settings, ranges: OnceLock::new(), made: Mutex::default() };
    monitor.begin("describing", pictures.len());
    if cut == Cut::Whole {
        let whole = |picture, opened: &Opened| {
            let describer = describers.of(opened)?;
            let counts = describer.reading(opened)?.counts(opened.bounds())?;
            shape(Row { picture, part: String::new(), counts, extractor: &describer.extractor })
        };
        return in_batches(pictures, monitor, whole).flatten().try_for_each(take);
    }
    for (index, picture) in pictures.iter().enumerate() {
        let mut each_part = || -> Result<Result<(), E>> {
            let opened = picture.open()?;
            let describer = describers.of(&opened)?;
            let (reading, extractor) = (describer.reading(&opened)?, &describer.extractor);
            let row = |part: &Part| {
                let row = part.counts(&reading).and_then(|counts| {
                    shape(Row { picture: index, part: part.name.clone(), counts, extractor })
                });
                row.map_err(|error| error.about(format!("{}, part {}", picture.name(), part.name)))
            };
            let parts = parts(&opened, cut, extractor)?;
            Ok(parts
                .chunks(PARTS)
                .flat_map(|parts| parts.par_iter().map(row).collect::<Vec<_>>())
                .try_for_each(&mut take))
        };
        each_part().unwrap_or_else(|error| take(Err(error.about(picture.name()))))?;
        monitor.step();
    }
    Ok(())
}

struct Part {
    name: String,
    rect: Rect,
    region: Option<u32>,
}

impl Part {
    fn counts(&self, reading: &Reading) -> Result<Vec<u64>> {
        let Some((region, mask)) = self.region.zip(reading.picture.regions.as_ref()) else {
            return reading.counts(self.rect);
        };
        reading.counts_after(self.rect, |rect, image| {
            let inside: Vec<_> =
                mask.labels(rect)?.into_iter().map(|label| label == region).collect();
            image.masked(inside).map_err(Error::invalid)
        })
    }
}

fn parts(picture: &Opened, cut: Cut, extractor: &Extractor) -> Result<Vec<Part>> {
    let (bounds, side) = (picture.bounds(), extractor.least_side());
    if let Cut::Grid { rows, columns } = cut {
        if rows == 0 || columns == 0 || bounds.width / columns < side || bounds.height / rows < side
        {
            return Err(Error::invalid(format!(
                "it cannot be cut into {rows} x {columns} cells of at least {side} x {side} pixels"
            )));
        }
        let span = |i: usize, cells: usize, len: usize| i * len / cells..(i + 1) * len / cells;
        let cell = |(row, column)| Part {
            name: format!("r{}c{}", row + 1, column + 1),
            rect: Rect::spanning(
                span(column, columns, bounds.width),
                span(row, rows, bounds.height),
            ),
            region: None,
        };
        return Ok((0..rows * columns).map(|i| cell((i / columns, i % columns))).collect());
    }
    let mask = picture.regions.as_ref().ok_or(Error::invalid("regions need a label mask"))?;
    let region = |(label, rect): (u32, Rect)| {
        // On the whole picture's lattice, so that a region equals the picture masked by it.
        let align = |at: usize| at - at % extractor.alignment();
        let rect = rect.hull(Rect { x: align(rect.x), y: align(rect.y), width: 1, height: 1 });
        Part { name: mask.label_name(label), rect, region: Some(label) }
    };
    let parts: Vec<_> = regions::boxes(mask, bounds)?.into_iter().map(region).collect();
    if parts.is_empty() { Err(Error::invalid("its label mask marks no region")) } else { Ok(parts) }
}

/// A describer for each format that turns up.
struct Describers<'a> {
    pictures: &'a [Picture<'a>],
    settings: &'a Settings,
    /// By depth. Found on first need, since 8-bit pictures and most descriptors need none.
    ranges: OnceLock<[Extremes; 4]>,
    made: Mutex<Vec<Arc<Describer>>>,
}

impl Describers<'_> {
    fn of(&self, picture: &Opened) -> Result<Arc<Describer>> {
        let (depth, bands) = picture.depth_and_bands();
        let range = match self.settings.range {
            _ if self.settings.lacks_range(depth) => self.estimate(picture, depth)?,
            given => given.unwrap_or(Range::of(depth)).for_depth(depth),
        };
        let format = Format { depth, bands, range };
        let mut made = self.made.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(describer) = made.iter().find(|describer| describer.format == format) {
            return Ok(describer.clone());
        }
        Ok(made.push_mut(Describer::new(self.settings, format)?.into()).clone())
    }

    fn estimate(&self, picture: &Opened, depth: Depth) -> Result<Range> {
        if self.pictures.len() == 1 {
            return Ok(picture.extremes()?.range(depth));
        }
        // This pool's threads may all be waiting for the answer, so another pool finds it.
        let threads = rayon::current_num_threads();
        let survey = || {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .expect("threads can start")
                .install(|| self.survey())
        };
        let joined = || {
            std::thread::scope(|scope| scope.spawn(survey).join())
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        Ok(self.ranges.get_or_init(joined)[depth as usize].range(depth))
    }

    /// A picture that cannot be read is passed over here, and reported when its turn comes.
    fn survey(&self) -> [Extremes; 4] {
        let mut all = [Extremes::default(); 4];
        let each =
            |_, opened: &Opened| Ok((opened.depth_and_bands().0 as usize, opened.extremes()?));
        for (depth, extremes) in in_batches(self.pictures, &(), each).flatten().flatten() {
            all[depth] = all[depth].merge(extremes);
        }
        all
    }
}
