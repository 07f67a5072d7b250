//! Which of a TIFF's images to read. Pyramid levels and previews may be passed over; pages may not.

use super::tags::{TagFile, Tags};
use chromarank_file::{Problem, Result, refuse};
use std::collections::{HashSet, VecDeque};
use tiff::tags::Tag;

const REDUCED: u32 = 1;
const TRANSPARENCY: u32 = 4;

struct Page {
    pointer: u64,
    size: (u32, u32),
    tiled: bool,
    flags: u32,
}

impl Page {
    /// Slide scanners do not mark their levels: they are smaller, and of the same shape.
    fn is_level_of(&self, full: &Self) -> bool {
        let (width, height) = (f64::from(self.size.0), f64::from(self.size.1));
        let scale = f64::from(full.size.0) / width;
        let slack = 2.0 * (height / width).max(1.0);
        full.tiled && scale > 1.4 && (f64::from(full.size.1) / scale - height).abs() <= slack
    }
}

/// The directories of the page to read, and of its transparency mask.
pub(super) fn choose(
    file: TagFile,
    chosen: Option<usize>,
) -> Result<(Tags, Option<Tags>), Problem> {
    let (masks, pages): (Vec<_>, Vec<_>) =
        list(file)?.into_iter().partition(|page| page.flags & TRANSPARENCY != 0);
    let count = pages.len();
    let page = match chosen {
        _ if count == 0 => return Err(Problem::damaged("it has no image")),
        Some(number) if (1..=count).contains(&number) => &pages[number - 1],
        Some(number) => refuse!("has no page {number}; its pages are counted from 1 to {count}"),
        None => match only_page(&pages) {
            Some(page) => page,
            None => return Err(Problem::SeveralPages(format!("has {count} pages"))),
        },
    };
    let directory = file.directory(page.pointer)?;
    if chosen.is_none() && is_stack(&directory.text(Tag::ImageDescription)?) {
        return Err(Problem::SeveralPages("is a stack of images behind one page".into()));
    }
    // A mask follows its page, though not always at once.
    let rank = pages.iter().filter(|other| other.size == page.size);
    let rank = rank.take_while(|other| other.pointer != page.pointer).count();
    let mask = masks.iter().filter(|mask| mask.size == page.size).nth(rank);
    Ok((directory, mask.map(|mask| file.directory(mask.pointer)).transpose()?))
}

fn only_page(pages: &[Page]) -> Option<&Page> {
    let mut unmarked = pages.iter().filter(|page| page.flags & REDUCED == 0 || pages.len() == 1);
    unmarked.next().filter(|full| unmarked.all(|page| page.is_level_of(full)))
}

/// ImageJ describes only the first image of a very large stack.
fn is_stack(description: &str) -> bool {
    let several = |line: &str| line.strip_prefix("images=").is_some_and(|count| count != "1");
    description.starts_with("ImageJ=") && description.lines().any(several)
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
        pages.push(Page {
            pointer,
            size: (tags.number_or(Tag::ImageWidth, 0)?, tags.number_or(Tag::ImageLength, 0)?),
            tiled: tags.has(Tag::TileWidth),
            flags: tags.number_or(Tag::NewSubfileType, 0)?,
        });
        queue.extend(tags.numbers::<u64>(Tag::SubIfd)?);
        queue.push_front(tags.next);
    }
    Ok(pages)
}
