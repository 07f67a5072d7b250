//! From a drawing's coordinates to the pixels of its image.

use super::geojson::Drawing;
use super::shapes::{Point, Shape, extent, touches};
use crate::grid::Grid;
use crate::tiff::Georeference;
use chromarank_file::{Problem, Result};

/// The GeoTIFF keys, with their values, of a projected image and of one placed by pixel centres.
const PROJECTED: [u16; 4] = [1024, 0, 1, 1];
const PIXEL_IS_POINT: [u16; 4] = [1025, 0, 1, 2];

/// Gives a point's column and row, each from its `x` and `y` past an origin.
#[derive(Clone, Copy)]
struct Affine {
    origin: Point,
    rows: [[f64; 3]; 2],
}

const PIXELS: Affine = Affine { origin: [0.0; 2], rows: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]] };
/// A GIS hangs an image that has no georeference below the x axis.
const HUNG: Affine = Affine { origin: [0.0; 2], rows: [[1.0, 0.0, 0.0], [0.0, -1.0, 0.0]] };

impl Affine {
    /// `None` if the tags give no regular grid, as scattered control points do not.
    fn from_map(tags: &Georeference) -> Option<Self> {
        let (origin, [a, b, c, d], [column, row]) =
            match (&tags.transformation[..], &tags.pixel_scale[..], &tags.tie_points[..]) {
                (&[a, b, _, x, c, d, _, y, ..], ..) => ([x, y], [a, b, c, d], [0.0; 2]),
                (_, &[width, height, ..], &[column, row, _, x, y, ..]) => {
                    ([x, y], [width, 0.0, 0.0, -height], [column, row])
                }
                _ => return None,
            };
        let shift = if tags.keys.as_chunks().0.contains(&PIXEL_IS_POINT) { 0.5 } else { 0.0 };
        let area = a * d - b * c;
        let rows = [[d / area, -b / area, column + shift], [-c / area, a / area, row + shift]];
        area.is_normal().then_some(Self { origin, rows })
    }

    fn apply(self, [x, y]: Point) -> Point {
        self.rows.map(|[a, b, c]| a * (x - self.origin[0]) + b * (y - self.origin[1]) + c)
    }
}

/// Brings the shapes to pixels, by the reading of their coordinates that puts most on the image.
pub(super) fn on_grid(drawing: &mut Drawing, grid: &Grid) -> Result<(), Problem> {
    let points = || drawing.shapes.iter().flat_map(Shape::points);
    if points().next().is_none() {
        return Ok(());
    }
    let all @ [low, high] = extent(points());
    let may_be_degrees = all.iter().all(|[x, y]| x.abs() <= 360.0 && y.abs() <= 90.0);
    // Degrees would pass for pixels, but then a whole scene fits in one.
    let is_speck = may_be_degrees && low != high && (0..2).all(|at| high[at] - low[at] < 1.0);
    let from_map = grid.georeference.as_ref().and_then(Affine::from_map);
    let may_be_pixels = !is_speck && (from_map.is_none() || drawing.is_qupath);
    let reaches = |reading: &Affine| {
        let extent = |shape: &Shape| extent(shape.points().map(|point| reading.apply(point)));
        drawing.shapes.iter().any(|shape| touches(extent(shape), grid.bounds))
    };
    let inside = |reading: &Affine| {
        let (width, height) = (grid.bounds.width as f64, grid.bounds.height as f64);
        // Rounding may push a vertex on the border just past it.
        let is_on =
            |&[x, y]: &Point| (-0.5..width + 0.5).contains(&x) && (-0.5..height + 0.5).contains(&y);
        points().map(|point| reading.apply(point)).filter(is_on).count()
    };
    // The last wins a tie.
    let readings = [HUNG, PIXELS].into_iter().filter(|_| may_be_pixels).chain(from_map);
    let Some(reading) = readings.filter(reaches).max_by_key(inside) else {
        return Err(miss(all, may_be_degrees, grid.georeference.as_ref().zip(from_map)));
    };
    let points = drawing.shapes.iter_mut().flat_map(|shape| shape.paths.iter_mut().flatten());
    points.for_each(|point| *point = reading.apply(*point));
    Ok(())
}

fn miss(
    [low, high]: [Point; 2],
    may_be_degrees: bool,
    map: Option<(&Georeference, Affine)>,
) -> Problem {
    let cause = match map {
        Some((tags, _)) if may_be_degrees && tags.keys.as_chunks().0.contains(&PROJECTED) => {
            "they seem to be in longitude and latitude, but the image is projected, so export \
             them in the image's coordinate system"
                .into()
        }
        Some((_, Affine { origin: [x, y], .. })) => format!(
            "the image lies at ({x}, {y}), so check that they belong to it, and export them in \
             its coordinate system"
        ),
        None => "the image has no georeference that places it, so they must be in its pixels"
            .to_string(),
    };
    Problem::Invalid(format!(
        "its shapes, from ({}, {}) to ({}, {}), miss the image; {cause}",
        low[0], low[1], high[0], high[1]
    ))
}
