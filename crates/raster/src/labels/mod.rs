//! Label masks: what each pixel holds, before anyone has judged what that means.

mod fill;
mod geojson;
mod place;
mod runs;
mod shapes;

use crate::colour_model::Photometric;
use crate::grid::Grid;
use crate::limits::PIECE_SIDE;
use crate::mark::unknown_of;
use crate::mask::Mask;
use crate::palette::Palette;
use chromarank_colour::{Image, Rect};
use chromarank_file::{Problem, Result, in_file, refuse};
use runs::Channels;
use shapes::Shapes;
use std::path::Path;
use std::sync::Arc;

/// What a pixel of a label mask holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    /// Nothing: it is transparent, no-data, negative, or in no shape.
    Blank,
    /// A whole number.
    Number(u32),
    /// An entry of a palette.
    Entry {
        /// Its place in the palette.
        index: u32,
        /// Its red, green, blue and alpha.
        colour: [u8; 4],
        /// Whether it is the palette's only black entry, or else its first.
        is_background: bool,
    },
    /// Red, green, blue and alpha.
    Colour([u8; 4]),
    /// A shape of that class.
    Shape(Arc<ShapeClass>),
    /// A shape that is marked to be ignored.
    Ignored,
}

/// What a GeoJSON feature says of its class.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShapeClass {
    /// Its name, unless the feature is unclassified.
    pub name: Option<String>,
    /// Its number in a label image.
    pub value: Option<u16>,
    /// Its red, green and blue.
    pub colour: Option<[u8; 3]>,
}

/// An image or a set of shapes that labels the pixels of another image.
pub struct LabelMask<'a> {
    source: Source<'a>,
    bounds: Rect,
}

enum Source<'a> {
    /// With the value of unknown pixels, if it is a map that still has our mark.
    File(Box<Mask>, Option<u32>),
    Memory(Image<'a>),
    /// With the property that was chosen for the classes.
    Shapes(Shapes, Option<String>),
}

/// Whether its extension is one that GeoJSON goes by.
pub fn has_geojson_extension(path: &Path) -> bool {
    let found = path.extension().unwrap_or_default();
    ["geojson", "json"].iter().any(|known| found.eq_ignore_ascii_case(known))
}

impl<'a> LabelMask<'a> {
    /// Opens an image or a GeoJSON file, which must fit the grid.
    pub fn open(path: impl AsRef<Path>, grid: &Grid) -> Result<Self> {
        let path = path.as_ref();
        if has_geojson_extension(path) {
            let source = in_file(path, || {
                let mut drawing = geojson::read(path, grid.memory_limit)?;
                place::on_grid(&mut drawing, grid)?;
                Ok(Source::Shapes(Shapes::new(drawing.shapes), drawing.key))
            })?;
            return Ok(Self { source, bounds: grid.bounds });
        }
        let mask = Mask::open_on(path, grid)?;
        in_file(path, || match mask.raster.model.lossy {
            true => refuse!(
                "lossy compression, as in JPEG, has blurred its labels; export them again as PNG"
            ),
            false => place::check(mask.raster.georeference(), grid),
        })?;
        Ok(Self { source: Source::File(mask.into(), unknown_of(path)), bounds: grid.bounds })
    }

    /// One band of whole numbers, or RGB or RGBA colours, which must fit the grid.
    pub fn new(image: Image<'a>, grid: &Grid) -> Result<Self, Problem> {
        if let bands @ (2 | 5..) = image.bands() {
            refuse!(
                "the label mask has {bands} bands; give one of numbers, or RGB or RGBA colours"
            );
        }
        match grid.misfit(image.bounds(), false) {
            Some(reason) => Err(Problem::Invalid(reason)),
            None => Ok(Self { source: Source::Memory(image), bounds: grid.bounds }),
        }
    }

    /// Whether it says which pixels are blank even if none is, as shapes and a no-data tag do.
    pub fn declares_blanks(&self) -> bool {
        match &self.source {
            Source::File(mask, unknown) => mask.raster.model.no_data.is_some() || unknown.is_some(),
            Source::Memory(image) => image.mask().is_some(),
            Source::Shapes(..) => true,
        }
    }

    /// The property that was chosen for the classes of its shapes.
    pub fn class_property(&self) -> Option<&str> {
        if let Source::Shapes(_, key) = &self.source { key.as_deref() } else { None }
    }

    /// Rectangles that cover it, in which it is best read.
    pub fn pieces(&self) -> impl Iterator<Item = Rect> + use<> {
        let (width, height) = match &self.source {
            Source::File(mask, _) => mask.raster.piece_size(),
            _ => (PIECE_SIDE, PIECE_SIDE),
        };
        self.bounds.tiles(width, height)
    }

    /// The pixels of `rect`, row by row, as runs of one label with their lengths. A run may go on
    /// into the next row.
    pub fn runs(&self, rect: Rect) -> Result<Vec<(Label, usize)>, Problem> {
        let rect = rect.intersect(self.bounds);
        match &self.source {
            _ if rect.area() == 0 => Ok(Vec::new()),
            Source::Shapes(shapes, _) => Ok(shapes.runs(rect)),
            Source::Memory(image) => {
                let part = image.crop(rect);
                Channels::plain(part.bands()).runs(part.samples(), part.mask())
            }
            Source::File(mask, unknown) => {
                let (model, (pixels, shown)) = (&mask.raster.model, mask.raster.stored(rect)?);
                if matches!(model.photometric, Photometric::Cmyk | Photometric::YCbCr) {
                    let rgb = model.to_bands(pixels)?;
                    return Channels::plain(3).runs(&rgb.samples, shown.as_deref());
                }
                let channels = Channels {
                    count: pixels.channels,
                    has_alpha: model.alpha.is_some(),
                    palette: match &model.photometric {
                        Photometric::Indexed(palette) if !only_shows_numbers(palette) => {
                            Some((palette, mask.black))
                        }
                        _ => None,
                    },
                };
                let mut runs = channels.runs(&pixels.samples, shown.as_deref())?;
                for (label, _) in &mut runs {
                    if let Label::Number(value) | Label::Entry { index: value, .. } = *label
                        && Some(value) == *unknown
                    {
                        *label = Label::Blank;
                    }
                }
                Ok(runs)
            }
        }
    }
}

/// Whether its colours are no choice of the author's. They would give small numbers one shade.
fn only_shows_numbers(palette: &Palette) -> bool {
    palette.is_gradient()
        || palette.0.iter().zip(0..=255).all(|(&colour, grey)| colour == [grey, grey, grey, 255])
}
