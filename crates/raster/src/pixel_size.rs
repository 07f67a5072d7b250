/// Micrometres in an inch.
pub(crate) const INCH: f64 = 25_400.0;
/// Micrometres in a centimetre.
pub(crate) const CENTIMETRE: f64 = 10_000.0;
/// Micrometres in a metre.
pub(crate) const METRE: f64 = 1e6;

/// Up to this many dots an inch, a resolution is that of a screen, or a placeholder.
const SCREEN_DPI: f64 = 202.0;
/// What cameras and editors write when they know nothing of the subject.
const PRINT_DPI: [f64; 9] = [220.0, 240.0, 300.0, 314.0, 330.0, 350.0, 400.0, 480.0, 600.0];

/// How much of its subject a pixel covers, in micrometres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelSize {
    /// Along a row.
    pub width: f64,
    /// Along a column.
    pub height: f64,
}

impl PixelSize {
    /// `None` unless both are lengths.
    pub(crate) fn new(width: f64, height: f64) -> Option<Self> {
        (width > 0.0 && (width * height).is_normal() && height > 0.0)
            .then_some(Self { width, height })
    }

    /// From the pixels in a `unit`, which is in micrometres.
    pub(crate) fn of_resolution([x, y]: [f64; 2], unit: f64) -> Option<Self> {
        Self::new(unit / x, unit / y)
    }

    /// Whether a resolution that gives it was measured, and is not some program's default.
    pub(crate) fn is_calibration(&self) -> bool {
        let dpi = INCH / self.width;
        dpi > SCREEN_DPI && PRINT_DPI.iter().all(|usual| (dpi / usual - 1.0).abs() > 0.005)
    }
}
