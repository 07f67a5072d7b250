//! Grey against colour: Table 2's marks of significance.

use super::cell::{Cell, Paper};
use chromarank::eval::Interval;

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Side {
    Grey,
    Colour,
}

impl Side {
    /// The side that a cell competes for. The unclipped opponent row is ours, so it has none.
    pub(super) fn of(cell: &Cell) -> Option<Self> {
        let competes =
            (cell.paper, cell.table) == (Paper::Texture, 2) && cell.method != "pots-opponent";
        competes.then(|| if cell.method.starts_with("pots") { Self::Colour } else { Self::Grey })
    }
}

/// The best cell of each side on one data set.
pub(super) struct Contest<'c> {
    pub(super) grey: (&'c Cell, Interval),
    pub(super) colour: (&'c Cell, Interval),
}

impl<'c> Contest<'c> {
    /// `None` unless every competitor has an interval.
    pub(super) fn new(
        column: &[&'c Cell],
        interval: fn(&Cell) -> Option<Interval>,
    ) -> Option<Self> {
        let best = |side| {
            let rivals = column.iter().filter(|cell| Side::of(cell) == Some(side));
            let rivals: Vec<_> =
                rivals.map(|&cell| Some((cell, interval(cell)?))).collect::<Option<_>>()?;
            rivals
                .into_iter()
                .max_by(|(_, a), (_, b)| (a.low + a.high).total_cmp(&(b.low + b.high)))
        };
        Some(Self { grey: best(Side::Grey)?, colour: best(Side::Colour)? })
    }

    /// The side whose interval lies above the other's. Rounded intervals may touch.
    pub(super) fn winner(&self) -> Option<Side> {
        let (grey, colour) = (self.grey.1, self.colour.1);
        match (grey.low >= colour.high, colour.low >= grey.high) {
            (true, false) => Some(Side::Grey),
            (false, true) => Some(Side::Colour),
            _ => None,
        }
    }
}

/// How often colour wins, grey wins, and neither does.
pub(super) fn tally<'a>(contests: impl IntoIterator<Item = &'a Contest<'a>>) -> [usize; 3] {
    let winners: Vec<_> = contests.into_iter().map(Contest::winner).collect();
    [Some(Side::Colour), Some(Side::Grey), None]
        .map(|side| winners.iter().filter(|&&winner| winner == side).count())
}
