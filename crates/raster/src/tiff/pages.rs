//! Which of a TIFF's images to read. Pyramid levels and previews may be passed over; pages may not.

use super::microscopes;
use super::tags::{TagFile, Tags};
use chromarank_file::{Problem, Result, refuse};
use std::collections::{HashSet, VecDeque};
use tiff::tags::Tag;

const REDUCED: u32 = 1;
const TRANSPARENCY: u32 = 4;
const DNG_VERSION: Tag = Tag::Unknown(50706);
/// The photometric interpretations of a camera's sensor: a colour filter array, and linear raw.
const SENSOR_DATA: [u16; 2] = [32803, 34892];

/// The directories that make up one image.
pub(super) struct Choice<'file> {
    pub page: Tags<'file>,
    /// The pages of its other channels, if each channel has its own.
    pub more_channels: Vec<Tags<'file>>,
    /// A one-bit image beside the page, which GDAL writes in place of alpha.
    pub mask: Option<Tags<'file>>,
    /// The full level, if the page is a smaller level of a pyramid.
    pub full_level: Option<Tags<'file>>,
}

struct Page {
    pointer: u64,
    size: (u32, u32),
    tiled: bool,
    flags: u32,
    camera_raw: Option<&'static str>,
}

impl Page {
    /// Slide scanners do not mark their levels: they are smaller, and of the same shape.
    fn is_level_of(&self, full: &Self) -> bool {
        let (width, height) = (f64::from(self.size.0), f64::from(self.size.1));
        let scale = f64::from(full.size.0) / width;
        let slack = 2.0 * (height / width).max(1.0);
        let is_smaller =
            if self.flags & REDUCED == 0 { full.tiled && scale > 1.4 } else { scale > 1.0 };
        is_smaller && (f64::from(full.size.1) / scale - height).abs() <= slack
    }
}

pub(super) fn choose(file: TagFile, chosen: Option<usize>) -> Result<Choice, Problem> {
    let (masks, pages): (Vec<_>, Vec<_>) =
        list(file)?.into_iter().partition(|page| page.flags & TRANSPARENCY != 0);
    let (count, full) = (pages.len(), full_pages(&pages));
    let channels = match chosen {
        _ if count == 0 => return Err(Problem::damaged("it has no image")),
        Some(number) if (1..=count).contains(&number) => vec![&pages[number - 1]],
        Some(number) => refuse!("has no page {number}; its pages are counted from 1 to {count}"),
        None => only_picture(file, &pages, &full)?,
    };
    let page = channels[0];
    // A mask follows its page, though not always at once.
    let rank = pages.iter().filter(|other| other.size == page.size);
    let rank = rank.take_while(|other| other.pointer != page.pointer).count();
    let mask = masks.iter().filter(|mask| mask.size == page.size).nth(rank);
    let full_level = full.first().copied().filter(|only| full.len() == 1 && page.is_level_of(only));
    let read = |page: &Page| file.directory(page.pointer);
    Ok(Choice {
        page: read(page)?,
        more_channels: channels[1..].iter().copied().map(read).collect::<Result<_, _>>()?,
        mask: mask.map(read).transpose()?,
        full_level: full_level.map(read).transpose()?,
    })
}

/// The pages that are neither previews nor levels.
fn full_pages(pages: &[Page]) -> Vec<&Page> {
    let unmarked = pages.iter().filter(|page| page.flags & REDUCED == 0 || pages.len() == 1);
    let first = unmarked.clone().next();
    unmarked.filter(|page| !first.is_some_and(|first| page.is_level_of(first))).collect()
}

/// The page of a file that holds one picture, or the pages of that picture's channels.
fn only_picture<'a>(
    file: TagFile,
    pages: &[Page],
    full: &[&'a Page],
) -> Result<Vec<&'a Page>, Problem> {
    if let Some(name) = pages.iter().find_map(|page| page.camera_raw) {
        return Err(Problem::Unsupported(format!("the {name} format")));
    }
    let several = || Problem::SeveralPages(format!("has {} pages", pages.len()));
    let first = file.directory(full.first().ok_or_else(several)?.pointer)?;
    if full.len() > 1 {
        let order = microscopes::channel_pages(&first.text(Tag::ImageDescription)?, full.len());
        let order = order.filter(|order| HashSet::<_>::from_iter(order).len() == full.len());
        let channels =
            order.and_then(|order| order.iter().map(|&at| full.get(at).copied()).collect());
        return channels.ok_or_else(several);
    }
    if microscopes::is_stack(&first)? {
        let stack = "is a stack of images behind one page, of which only the first can be read";
        return Err(Problem::SeveralPages(stack.into()));
    }
    Ok(full.to_vec())
}

/// The main chain of images, then those that hang from it.
fn list(file: TagFile) -> Result<Vec<Page>, Problem> {
    let (mut pages, mut seen) = (Vec::new(), HashSet::new());
    let mut queue = VecDeque::from([file.first]);
    while let Some(pointer) = queue.pop_front() {
        if pointer == 0 || !seen.insert(pointer) {
            continue;
        }
        let tags = file.directory(pointer)?;
        let is_sensor_data =
            SENSOR_DATA.contains(&tags.number_or(Tag::PhotometricInterpretation, 0)?);
        pages.push(Page {
            pointer,
            size: (tags.number_or(Tag::ImageWidth, 0)?, tags.number_or(Tag::ImageLength, 0)?),
            tiled: tags.has(Tag::TileWidth),
            flags: tags.number_or(Tag::NewSubfileType, 0)?,
            camera_raw: match tags.has(DNG_VERSION) {
                true => Some("DNG camera raw"),
                false => is_sensor_data.then_some("camera raw"),
            },
        });
        queue.extend(tags.numbers::<u64>(Tag::SubIfd)?);
        queue.push_front(tags.next);
    }
    Ok(pages)
}
