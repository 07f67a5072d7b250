//! Where the pixels of a GeoTIFF lie, and how much ground they cover.

use super::geo::Georeference;

const MODEL_TYPE: u16 = 1024;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const ANGULAR_UNIT: u16 = 2054;
const PROJECTED_SYSTEM: u16 = 3072;
const LINEAR_UNIT: u16 = 3076;

const GEOGRAPHIC: u16 = 2;
const USER_DEFINED: u16 = 32767;
const DEGREES: [u16; 2] = [9102, 9122];

/// The equatorial radius of WGS 84 in metres, and the square of its eccentricity.
const ELLIPSOID: (f64, f64) = (6_378_137.0, 6.694_379_990_14e-3);

impl Georeference {
    /// For each of a place's two coordinates: its change with a column, its change with a row, and
    /// its value at the outer corner of the first pixel. `None` if there are only control points.
    pub fn affine(&self) -> Option<[[f64; 3]; 2]> {
        let rows = match (&self.transformation[..], &self.pixel_scale[..], &self.tie_points[..]) {
            (&[a, b, _, c, d, e, _, f, ..], _, _) => [[a, b, c], [d, e, f]],
            (_, &[width, height, ..], &[column, row, _, x, y, ..]) => {
                [[width, 0.0, x - column * width], [0.0, -height, y + row * height]]
            }
            _ => return None,
        };
        let shift = if self.is_by_centres() { 0.5 } else { 0.0 };
        let rows @ [[a, b, c], [d, e, f]] = rows.map(|[a, b, c]| [a, b, c - shift * (a + b)]);
        ((a * e - b * d).is_normal() && (c + f).is_finite()).then_some(rows)
    }

    /// The EPSG code of its coordinate system, if that has one.
    pub fn epsg(&self) -> Option<u16> {
        let code =
            self.key(if self.is_geographic() { GEOGRAPHIC_SYSTEM } else { PROJECTED_SYSTEM });
        code.filter(|code| (1..USER_DEFINED).contains(code))
    }

    /// The square metres of a pixel in that row: on the map if it is projected, and on the
    /// ellipsoid if it is in degrees. `None` if the unit is not known.
    pub fn pixel_area(&self, row: usize) -> Option<f64> {
        let [[a, b, _], [d, e, f]] = self.affine()?;
        let area = (a * e - b * d).abs();
        if !self.is_geographic() {
            return self.metres_per_unit().map(|metres| area * metres * metres);
        }
        let (latitude, (radius, flattened)) = (f + e * (row as f64 + 0.5), ELLIPSOID);
        let is_in_degrees = self.key(ANGULAR_UNIT).is_none_or(|unit| DEGREES.contains(&unit));
        let (sin, cos) = latitude.to_radians().sin_cos();
        let metres = radius.to_radians() / (1.0 - flattened * sin * sin);
        (is_in_degrees && d == 0.0 && latitude.abs() <= 90.0)
            .then_some(area * metres * metres * (1.0 - flattened) * cos)
    }

    fn is_geographic(&self) -> bool {
        match self.key(MODEL_TYPE) {
            Some(model) => model == GEOGRAPHIC,
            None => self.key(PROJECTED_SYSTEM).is_none() && self.key(GEOGRAPHIC_SYSTEM).is_some(),
        }
    }

    fn metres_per_unit(&self) -> Option<f64> {
        match (self.key(LINEAR_UNIT), self.epsg()) {
            (Some(9001), _) => Some(1.0),
            (Some(9002), _) => Some(0.3048),
            (Some(9003), _) => Some(1200.0 / 3937.0),
            (Some(9036), _) => Some(1000.0),
            // A file may leave the unit to its system. These are UTM, and other common grids.
            (None, Some(32601..=32661 | 32701..=32761 | 25828..=25838 | 26901..=26923))
            | (None, Some(2056 | 2154 | 2193 | 3035 | 3857 | 5070 | 27700 | 28992)) => Some(1.0),
            _ => None,
        }
    }
}
