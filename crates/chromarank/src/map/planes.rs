//! A whole map in memory.

use super::{ScoreMap, Wanted};
use crate::legend::MapKind;
use crate::{Monitor, Result};

/// One value a pixel of a map, row by row. A plane that was not wanted is empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Planes {
    /// The [value](crate::Class::value) of each pixel's class, or one of the two below.
    pub labels: Vec<u16>,
    /// The label of pixels that are unknown. It is 0 unless a class has that.
    pub unknown: u16,
    /// The label of pixels that are masked or have no data. A window model gives them 0 too.
    pub no_data: u16,
    /// The best class's probability. It is 0 for no-data, and where a window is unknown.
    pub confidence: Vec<f32>,
    /// How unlike the training data each place is. It is NaN for no-data.
    pub novelty: Vec<f32>,
}

impl ScoreMap<'_> {
    /// The labels of the whole picture and the other `wanted` planes, in one pass.
    pub fn planes(&self, wanted: Wanted, monitor: &dyn Monitor) -> Result<Planes> {
        let (legend, pixels) = (&self.legend, self.bounds().area());
        let unknown = legend.unknown.value;
        let no_data = if legend.kind == MapKind::Windows { unknown } else { legend.no_data };
        let values = legend.table(no_data, |class| class.value);
        let floats = |is_wanted| Vec::with_capacity(if is_wanted { pixels } else { 0 });
        let (mut labels, mut confidence, mut novelty) =
            (Vec::with_capacity(pixels), floats(wanted.confidence), floats(wanted.novelty));
        self.walk(wanted, monitor, |rows| {
            labels.extend(rows.classes.iter().map(|&class| values[class]));
            confidence.extend_from_slice(rows.confidence);
            novelty.extend_from_slice(rows.novelty);
            Ok(())
        })?;
        Ok(Planes { labels, unknown, no_data, confidence, novelty })
    }
}
