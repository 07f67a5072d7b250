//! The size of a page's pixels. A tag that is damaged gives none, and costs no one the image.

use super::microscopes::{FEI_SETTINGS, TESCAN_SETTINGS, is_imagej, setting};
use super::tags::Tags;
use crate::pixel_size::{CENTIMETRE, INCH, METRE, PixelSize};
use tiff::tags::Tag;

/// That of `page`. Most files state it once, for the full level or on the first page.
pub(super) fn pixel_size(page: &Tags, full_level: Option<&Tags>) -> Option<PixelSize> {
    let first = page.file.directory(page.file.first).ok().filter(|it| it.offset != page.offset);
    let Some(full) = full_level.or(first.as_ref()) else { return stated(page) };
    let ([width, height], [full_width, full_height]) = (size(page)?, size(full)?);
    let (across, down) = (full_width / width, full_height / height);
    let inherited =
        || stated(full).and_then(|it| PixelSize::new(it.width * across, it.height * down));
    let is_reduced = page.number_or(Tag::NewSubfileType, 0u32).ok()? & 1 == 1;
    if full_level.is_some() || is_reduced && (across / down - 1.0).abs() < 0.02 {
        // A level may repeat the figures of the full one.
        inherited().or_else(|| stated(page))
    } else {
        stated(page).or_else(|| inherited().filter(|_| [across, down] == [1.0; 2]))
    }
}

fn size(tags: &Tags) -> Option<[f64; 2]> {
    Some([number(tags, Tag::ImageWidth)?, number(tags, Tag::ImageLength)?])
}

fn number(tags: &Tags, tag: Tag) -> Option<f64> {
    tags.floats(tag).ok()?.first().copied()
}

fn stated(tags: &Tags) -> Option<PixelSize> {
    let (description, [width, _]) = (tags.text(Tag::ImageDescription).ok()?, size(tags)?);
    (ome(&description, width).or_else(|| aperio(&description)))
        .or_else(|| imagej(&description, tags))
        .or_else(|| electron_microscope(tags, width))
        .or_else(|| resolution_tags(tags))
}

/// The micrometres in a unit.
fn unit(name: &str) -> Option<f64> {
    Some(match name.trim() {
        "pm" => 1e-6,
        "Å" | "\\u00C5" => 1e-4,
        "nm" => 1e-3,
        // The last is what becomes of a micro sign in Latin-1.
        "um" | "µm" | "μm" | "micron" | "microns" | "\\u00B5m" | "\u{fffd}m" => 1.0,
        "mm" => 1e3,
        "cm" => CENTIMETRE,
        "in" | "inch" | "inches" => INCH,
        "m" | "meter" | "metre" => METRE,
        _ => return None,
    })
}

fn ome(description: &str, width: f64) -> Option<PixelSize> {
    let ome = roxmltree::Document::parse(description).ok()?;
    let number = |node: roxmltree::Node, name: &str| node.attribute(name)?.parse::<f64>().ok();
    let side = |node: roxmltree::Node, name: &str| {
        Some(number(node, name)? * unit(node.attribute(&*format!("{name}Unit")).unwrap_or("um"))?)
    };
    let mut sizes = (ome.descendants())
        .filter(|&node| node.has_tag_name("Pixels") && number(node, "SizeX") == Some(width))
        .map(|node| PixelSize::new(side(node, "PhysicalSizeX")?, side(node, "PhysicalSizeY")?));
    // Of several images of this width, any might be the one that is read.
    let first = sizes.next()?;
    first.filter(|_| sizes.all(|other| other == first))
}

fn aperio(description: &str) -> Option<PixelSize> {
    let mut fields = description.strip_prefix("Aperio")?.split('|');
    let side = fields.find_map(|field| field.strip_prefix("MPP = ")?.trim().parse().ok())?;
    PixelSize::new(side, side)
}

fn imagej(description: &str, tags: &Tags) -> Option<PixelSize> {
    let named = |key| unit(&setting::<String>(description, key)?);
    let across = named("unit").filter(|_| is_imagej(description))?;
    let [x, y] = resolution(tags)?;
    let size = PixelSize::new(across / x, named("yunit").unwrap_or(across) / y);
    // ImageJ takes over the default of a file that it opens.
    size.filter(|size| across != INCH || size.is_calibration())
}

fn electron_microscope(tags: &Tags, width: f64) -> Option<PixelSize> {
    let read = |tag, [x, y]: [&str; 2]| {
        let text = tags.text(tag).ok()?;
        let side = |key| setting::<f64>(&text, key).map(|metres| metres * METRE);
        // A copy of another size may have kept the tag.
        let is_resized = setting(&text, "ResolutionX").is_some_and(|stated: f64| stated != width);
        PixelSize::new(side(x)?, side(y).or(side(x))?).filter(|_| !is_resized)
    };
    (FEI_SETTINGS.into_iter().find_map(|tag| read(tag, ["PixelWidth", "PixelHeight"])))
        .or_else(|| read(TESCAN_SETTINGS, ["PixelSizeX", "PixelSizeY"]))
}

fn resolution(tags: &Tags) -> Option<[f64; 2]> {
    let x = number(tags, Tag::XResolution)?;
    Some([x, number(tags, Tag::YResolution).unwrap_or(x)])
}

fn resolution_tags(tags: &Tags) -> Option<PixelSize> {
    let unit = match tags.number_or(Tag::ResolutionUnit, 2u16).ok()? {
        2 => INCH,
        3 => CENTIMETRE,
        _ => return None,
    };
    let is_ours = tags.text(Tag::Software).is_ok_and(|name| name.starts_with("chromarank "));
    PixelSize::of_resolution(resolution(tags)?, unit)
        .filter(|size| is_ours || size.is_calibration())
}
