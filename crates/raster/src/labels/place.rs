//! From the coordinates of a drawing or a mask to the pixels of its image.

use super::geojson::Drawing;
use super::shapes::{Point, Shape, extent, touches};
use crate::grid::Grid;
use crate::tiff::Georeference;
use chromarank_file::{Problem, Result, refuse};

/// The GeoTIFF key, with its value, of a projected image.
const PROJECTED: [u16; 4] = [1024, 0, 1, 1];

/// The pixels by which a mask's corner may miss its image's. Rounding stays below this.
const LEEWAY: f64 = 1.5;

/// Gives a point's column and row, each from its `x` and `y` past an origin.
#[derive(Clone, Copy)]
struct Affine {
    origin: Point,
    rows: [[f64; 2]; 2],
}

const PIXELS: Affine = Affine { origin: [0.0; 2], rows: [[1.0, 0.0], [0.0, 1.0]] };
/// A GIS hangs an image that has no georeference below the x axis.
const HUNG: Affine = Affine { origin: [0.0; 2], rows: [[1.0, 0.0], [0.0, -1.0]] };

impl Affine {
    /// `None` if the tags give no regular grid, as scattered control points do not.
    fn from_map(tags: &Georeference) -> Option<Self> {
        let [[a, b, x], [c, d, y]] = tags.affine()?;
        let area = a * d - b * c;
        Some(Self { origin: [x, y], rows: [[d / area, -b / area], [-c / area, a / area]] })
    }

    fn apply(self, [x, y]: Point) -> Point {
        self.rows.map(|[a, b]| a * (x - self.origin[0]) + b * (y - self.origin[1]))
    }
}

/// Refuses a mask of the right size whose georeference puts it elsewhere than its image.
pub(super) fn check(mask: Option<&Georeference>, grid: &Grid) -> Result<(), Problem> {
    let from_map = grid.georeference.as_ref().and_then(Affine::from_map);
    let Some((to_map, from_map)) = mask.and_then(Georeference::affine).zip(from_map) else {
        return Ok(());
    };
    let shift = |[x, y]: Point| {
        let [column, row] = from_map.apply(to_map.map(|[a, b, c]| a * x + b * y + c));
        (column - x).hypot(row - y)
    };
    let (width, height) = (grid.bounds.width as f64, grid.bounds.height as f64);
    let corners = [[0.0, 0.0], [width, 0.0], [0.0, height], [width, height]];
    let most = corners.map(shift).into_iter().fold(0.0, f64::max);
    if most > LEEWAY {
        refuse!(
            "its georeference puts the mask up to {most:.0} pixels away from its image; check that \
             it belongs to that image, and resample it to the image's grid"
        );
    }
    Ok(())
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
