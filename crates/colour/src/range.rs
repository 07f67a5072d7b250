use crate::Depth;

/// The sample values that stand for black and white.
///
/// Thresholds, colour bins and clipping are stated in 8-bit levels, each 1/255 of this range.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "[f64; 2]", into = "[f64; 2]")]
pub struct Range {
    low: f64,
    high: f64,
}

impl Range {
    /// The range of 8-bit samples.
    pub const BYTE: Self = Self { low: 0.0, high: 255.0 };

    /// `None` unless both ends are finite and `low < high`.
    pub fn new(low: f64, high: f64) -> Option<Self> {
        (low < high && (high - low).is_finite()).then_some(Self { low, high })
    }

    /// All that whole samples can hold, or 0 to 1 for floats.
    pub fn of(depth: Depth) -> Self {
        match depth {
            Depth::U8 => Self::BYTE,
            Depth::U16 => Self { low: 0.0, high: 65535.0 },
            Depth::F32 | Depth::F64 => Self { low: 0.0, high: 1.0 },
        }
    }

    /// This range, unless such samples cannot span it: 0 to 4095 does not describe an 8-bit image.
    pub fn for_depth(self, depth: Depth) -> Self {
        if depth == Depth::U8 && (self.low < 0.0 || self.high > 255.0) { Self::BYTE } else { self }
    }

    /// Black.
    pub fn low(self) -> f64 {
        self.low
    }

    /// White.
    pub fn high(self) -> f64 {
        self.high
    }

    /// The size of one 8-bit level.
    pub fn level(self) -> f64 {
        (self.high - self.low) / 255.0
    }
}

impl TryFrom<[f64; 2]> for Range {
    type Error = String;

    fn try_from([low, high]: [f64; 2]) -> Result<Self, String> {
        Self::new(low, high)
            .ok_or(format!("{low} to {high} is not a range: give two finite numbers, low first"))
    }
}

impl From<Range> for [f64; 2] {
    fn from(range: Range) -> Self {
        [range.low, range.high]
    }
}
