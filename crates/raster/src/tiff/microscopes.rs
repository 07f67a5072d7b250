//! What microscopes and their programs say about a page, in its description or in private tags.

use super::tags::Tags;
use chromarank_file::{Problem, Result};
use std::str::FromStr;
use tiff::tags::Tag;

/// MetaMorph's `UIC2Tag` has one value a plane.
const METAMORPH_PLANES: Tag = Tag::Unknown(33629);
/// The settings of FEI and Thermo Fisher electron microscopes, in a newer and an older tag.
pub(super) const FEI_SETTINGS: [Tag; 2] = [Tag::Unknown(34682), Tag::Unknown(34680)];
pub(super) const TESCAN_SETTINGS: Tag = Tag::Unknown(50431);

/// The value in the line `key=value`.
pub(super) fn setting<T: FromStr>(text: &str, key: &str) -> Option<T> {
    text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('=')?.trim().parse().ok())
}

pub(super) fn is_imagej(description: &str) -> bool {
    description.starts_with("ImageJ=")
}

/// Whether further planes follow the pixels of this page, without directories of their own.
pub(super) fn is_stack(tags: &Tags) -> Result<bool, Problem> {
    let description = tags.text(Tag::ImageDescription)?;
    let by_imagej = is_imagej(&description) && setting(&description, "images") > Some(1usize);
    let by_tifffile = description.starts_with('{') && description.contains("\"truncated\": true");
    Ok(by_imagej || by_tifffile || tags.count(METAMORPH_PLANES) > 1)
}

/// If a file's `pages` are the channels of one picture: the page of each channel, from 0.
pub(super) fn channel_pages(description: &str, pages: usize) -> Option<Vec<usize>> {
    if is_imagej(description) {
        let counts = ["channels", "images"].map(|key| setting(description, key));
        return (counts == [Some(pages); 2]).then(|| (0..pages).collect());
    }
    let ome = roxmltree::Document::parse(description).ok()?;
    let pixels = ome.descendants().find(|node| node.has_tag_name("Pixels"))?;
    let number = |node: roxmltree::Node, name| node.attribute(name)?.parse::<usize>().ok();
    if ["SizeC", "SizeZ", "SizeT"].map(|name| number(pixels, name)) != [pages, 1, 1].map(Some) {
        return None;
    }
    // Channels are in the order of the pages, unless each is given its own.
    let planes = pixels.children().filter(|node| node.has_tag_name("TiffData"));
    let place = |node| ["FirstC", "IFD"].map(|name| number(node, name).unwrap_or(0));
    let mut places: Vec<_> = planes.map(place).collect();
    places.sort_unstable();
    Some(match places.len() == pages {
        true => places.into_iter().map(|[_, page]| page).collect(),
        false => (0..pages).collect(),
    })
}

/// The rows above the bar of text that an electron microscope adds, if it added one.
pub(super) fn rows_above_bar(tags: &Tags, (width, height): (usize, usize)) -> Option<usize> {
    let fei = |tag| {
        let text = tags.text(tag).ok()?;
        // A copy of another size may have kept the tag.
        setting(&text, "ResolutionY").filter(|_| setting(&text, "ResolutionX") == Some(width))
    };
    let tescan =
        || height.checked_sub(setting(&tags.text(TESCAN_SETTINGS).ok()?, "ImageStripSize")?);
    FEI_SETTINGS.into_iter().find_map(fei).or_else(tescan).filter(|rows| (1..height).contains(rows))
}
