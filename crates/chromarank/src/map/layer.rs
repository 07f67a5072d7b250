//! The images that a map can be shown as.

use super::scores::{Patch, Score};
use chromarank_colour::{Range, Samples};
use chromarank_io::PixelFormat;
use rayon::prelude::*;

/// An image of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// The picture in grey, tinted by each class's [colour](class_colour) and darkened where unknown.
    Overlay,
    /// 0 for unknown or no-data, else 1 + the class's index. 16-bit past 255 classes.
    Labels,
    /// The best class's probability from 0 to 255; 0 for unknown or no-data.
    Confidence,
}

impl Layer {
    /// The word that its images are marked with.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Overlay => "overlay",
            Self::Labels => "labels",
            Self::Confidence => "confidence",
        }
    }

    pub(super) fn format(self, classes: usize) -> PixelFormat {
        match self {
            Self::Overlay => PixelFormat::Rgb8,
            Self::Labels if classes > 255 => PixelFormat::Grey16,
            Self::Labels | Self::Confidence => PixelFormat::Grey8,
        }
    }

    pub(super) fn zero_is_no_data(self) -> bool {
        self != Self::Overlay
    }

    /// `range` is the picture's black and white.
    pub(super) fn paint(self, patch: &Patch, range: Range) -> Samples<'static> {
        match (self, self.format(patch.map.classes)) {
            (Self::Labels, PixelFormat::Grey16) => patch.pixels(Score::label).into(),
            (Self::Labels, _) => patch.pixels(|score| Score::label(score) as u8).into(),
            (Self::Confidence, _) => {
                patch.pixels(|score| (255.0 * Score::confidence(score)).round() as u8).into()
            }
            (Self::Overlay, _) => {
                let mut rgb = patch.image.to_rgb8(range);
                rgb.par_chunks_mut(3 * patch.rect.width).enumerate().for_each(|(row, rgb)| {
                    for (run, score) in patch.runs(row) {
                        tint(&mut rgb[3 * run.start..3 * run.end], score);
                    }
                });
                rgb.into()
            }
        }
    }
}

/// The colour of a label in an overlay. Label 0, unknown, is black.
pub fn class_colour(label: usize) -> [u8; 3] {
    // Okabe and Ito's colours, which most colour-blind people can tell apart.
    const FIRST: [u32; 8] =
        [0, 0xE69F00, 0x56B4E9, 0x009E73, 0xF0E442, 0x0072B2, 0xD55E00, 0xCC79A7];
    if let Some(colour) = FIRST.get(label) {
        let [_, rgb @ ..] = colour.to_be_bytes();
        return rgb;
    }
    // Steps of the golden angle keep later hues apart.
    let (hue, middle) = (label as f32 * 2.399_963, [100.0, 135.0, 165.0][label % 3]);
    [0.0, 1.0, 2.0]
        .map(|band| (middle + 90.0 * (hue - band * std::f32::consts::TAU / 3.0).cos()) as u8)
}

fn tint(rgb: &mut [u8], score: Option<Score>) {
    if score.is_none() {
        return rgb.fill(0);
    }
    let colour = class_colour(Score::label(score).into());
    // Over grey, so that the picture's own colours cannot pass for another class's.
    for pixel in rgb.as_chunks_mut().0 {
        let [r, g, b] = *pixel;
        *pixel = colour.map(|tint| tint.midpoint(r.midpoint(b).midpoint(g)));
    }
}
