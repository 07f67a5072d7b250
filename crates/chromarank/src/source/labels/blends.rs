//! The soft edges of an anti-aliased brush.
//!
//! No single pixel tells a blend from a thin class. But blends are many, each is a mixture of two
//! classes, and their pixels lie between two other values, where a stroke lies on just one.

use super::OpenLabels;
use super::tally::{Tally, of_each, photograph};
use crate::{Monitor, Picture, Result};
use chromarank_io::Label;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// Even an edge that was drawn at only twice the size, and reduced, has this many blends.
const FEWEST_BLENDS: usize = 3;
/// Numbers up to this count the classes, and are no shades of grey.
const SMALL: u32 = 32;
/// Shades that differ by no more in any channel look the same.
const ALIKE: i32 = 8;
/// Where three colours meet, a few pixels are a mixture of no two.
const FEWEST_PIXELS: u64 = 4;
/// Past this many classes the masks are refused anyway.
const MOST_CLASSES: usize = u8::MAX as usize;

/// Red, green and blue times alpha, and alpha: the terms in which a brush mixes.
type Shade = [i32; 4];

#[derive(Clone, Copy, Default)]
struct Evidence {
    shade: Shade,
    pixels: u64,
    /// Those that touch at most one other label.
    crisp: u64,
}

/// The labels that are blends. Masks are read again only if they may have some.
pub(super) fn find(
    pictures: &[Picture],
    tallies: &[Tally],
    monitor: &dyn Monitor,
) -> Result<BTreeSet<Label>> {
    let labels = || tallies.iter().flat_map(|tally| &tally.pixels);
    let number = |(label, _): (&Label, _)| if let Label::Number(n) = *label { n } else { 0 };
    let white = labels().map(number).fold(255, u32::max);
    let mut all = BTreeMap::<_, Evidence>::new();
    for (label, count) in labels() {
        if let Some(shade) = shade(label, white) {
            all.entry(label).or_insert(Evidence { shade, ..Default::default() }).pixels +=
                count.all;
        }
    }
    let is_numbering =
        |label: &&Label| matches!(label, Label::Blank | Label::Number(..=SMALL | 255));
    if all.len() < FEWEST_BLENDS + 2 || all.keys().all(is_numbering) {
        return Ok(BTreeSet::new());
    }
    monitor.begin("looking for soft edges", pictures.len());
    let crisp = of_each(pictures, monitor, |at, open| crisp_pixels(open, &tallies[at], monitor))?;
    for (label, crisp) in labels().map(|(label, _)| label).zip(crisp.concat()) {
        all.entry(label).and_modify(|evidence| evidence.crisp += crisp);
    }
    let (classes, blends) = divide(all.into_iter().collect());
    let pixels = |labels: &[(_, Evidence)]| labels.iter().map(|it| it.1.pixels).sum::<u64>();
    // The commonest class is the canvas. Even the thinnest strokes on it have some core.
    let strokes = pixels(classes.get(1..).unwrap_or_default());
    if pixels(&blends) > pixels(&classes).min(100 * strokes) {
        let worst = (0..tallies.len()).max_by_key(|&at| tallies[at].pixels.len()).unwrap_or(0);
        return Err(photograph(&pictures[worst], tallies[worst].pixels.len()));
    }
    Ok(blends.into_iter().map(|(label, _)| label.clone()).collect())
}

fn shade(label: &Label, white: u32) -> Option<Shade> {
    match *label {
        Label::Blank => Some([0; 4]),
        Label::Number(number) => {
            let grey = (u64::from(number) * 255 / u64::from(white)) as i32;
            Some([grey, grey, grey, 255])
        }
        Label::Entry { colour, .. } | Label::Colour(colour) => {
            let [red, green, blue, alpha] = colour.map(i32::from);
            Some([red, green, blue, 255].map(|value| value * alpha / 255))
        }
        Label::Shape(_) | Label::Ignored => None,
    }
}

/// For each label of the tally, how many of its pixels touch at most one other label.
fn crisp_pixels(open: &OpenLabels, tally: &Tally, monitor: &dyn Monitor) -> Result<Vec<u64>> {
    let labels = Vec::from_iter(tally.pixels.keys());
    let mut crisp = vec![0; labels.len()];
    open.walk(monitor, |piece, runs| {
        let mut indices = Vec::with_capacity(piece.area());
        for (label, length) in runs {
            indices
                .resize(indices.len() + length, labels.binary_search(&&label).unwrap_or(0) as u16);
        }
        for rows in Vec::from_iter(indices.chunks(piece.width)).array_windows::<3>() {
            let [above, row, below] = rows.map(<[u16]>::array_windows::<3>);
            for ((above, row), below) in above.zip(row).zip(below) {
                let mut others =
                    [above, row, below].into_iter().flatten().filter(|&&it| it != row[1]);
                let is_flat = above == row && row == below && row[0] == row[2];
                if is_flat || others.next().is_none_or(|first| others.all(|it| it == first)) {
                    crisp[usize::from(row[1])] += 1;
                }
            }
        }
        Ok(())
    })?;
    Ok(crisp)
}

type Labels<'a> = Vec<(&'a Label, Evidence)>;

/// The classes, with the commonest first, and the blends.
fn divide(mut all: Labels) -> (Labels, Labels) {
    all.sort_by_key(|(_, it)| Reverse(it.pixels));
    let is_crisp =
        |(label, it): &(&Label, Evidence)| **label == Label::Blank || 4 * it.crisp >= it.pixels;
    let (mut classes, mut blends): (Labels, Labels) = all.iter().copied().partition(is_crisp);
    // The core of a thin soft stroke is not crisp either, but it is the farthest from the canvas.
    let from_canvas =
        |shade: Shade| -> i32 { (0..4).map(|at| (shade[at] - all[0].1.shade[at]).abs()).sum() };
    blends.sort_by_key(|(_, it)| Reverse(from_canvas(it.shade)));
    blends.retain(|&(label, it)| {
        let is_mixed = |at: usize| {
            classes[..=at]
                .iter()
                .any(|other| is_mixture(it.shade, classes[at].1.shade, other.1.shade))
        };
        let is_blend = it.pixels < FEWEST_PIXELS
            || classes.len() > MOST_CLASSES
            || (0..classes.len()).any(is_mixed);
        classes.extend((!is_blend).then_some((label, it)));
        is_blend
    });
    if blends.len() < FEWEST_BLENDS || blends.len() <= classes.len() {
        return (all, Vec::new());
    }
    // A wide edge fades so slowly at its ends that these are crisp.
    classes.sort_by_key(|(_, it)| Reverse(it.pixels));
    let shades = Vec::from_iter(classes.iter().map(|(_, it)| it.shade));
    let mut commoner = (0..).map(|count| &shades[..count]);
    blends.extend(classes.extract_if(.., |(label, it)| {
        let mut commoner = commoner.next().into_iter().flatten();
        **label != Label::Blank && commoner.any(|&other| is_mixture(it.shade, other, other))
    }));
    (classes, blends)
}

/// Whether `shade` is some way from `one` to `other`.
fn is_mixture(shade: Shade, one: Shade, other: Shade) -> bool {
    let (mut least, mut most) = (1.0f32, 0.0f32);
    for ((value, from), to) in shade.into_iter().zip(one).zip(other) {
        if !(from.min(to) - ALIKE..=from.max(to) + ALIKE).contains(&value) {
            return false;
        } else if (to - from).abs() > 4 * ALIKE {
            let way = (value - from) as f32 / (to - from) as f32;
            (least, most) = (least.min(way), most.max(way));
        }
    }
    // Programs that mix in linear light take one channel up to half the way ahead of another.
    most - least <= 0.55
}
