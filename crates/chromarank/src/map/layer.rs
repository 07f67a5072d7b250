//! The files that a map can be written as.

use super::outlines;
use crate::OutputKind;

/// A view of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// The picture in grey, tinted by each class's colour and darkened where unknown.
    Overlay,
    /// The [value](crate::Class::value) of each pixel's class, in 8 bits if they fit and else in 16.
    /// No-data has the highest value that is free, and unknown has 0 if that is free.
    Labels,
    /// The best class's probability from 0 to 255; 0 for no-data, and where a window is unknown.
    Confidence,
    /// The novelty as floats, in a TIFF; NaN for no-data.
    Novelty,
    /// A GeoJSON polygon for each connected region of each class.
    Outlines,
}

impl Layer {
    pub(super) const IMAGES: [Self; 4] =
        [Self::Overlay, Self::Labels, Self::Confidence, Self::Novelty];

    /// The word that its files are marked with.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Overlay => "overlay",
            Self::Labels => "labels",
            Self::Confidence => "confidence",
            Self::Novelty => "novelty",
            Self::Outlines => "outlines",
        }
    }

    /// The kind of file that it may replace.
    pub fn kind(self) -> OutputKind {
        match self {
            Self::Outlines => OutputKind::Json(outlines::HEAD),
            _ => OutputKind::Image(self.mark()),
        }
    }

    /// The extensions that its files may have.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Overlay | Self::Labels | Self::Confidence => &["png", "tif", "tiff"],
            Self::Novelty => &["tif", "tiff"],
            Self::Outlines => &["geojson", "json"],
        }
    }
}
