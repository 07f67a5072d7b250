//! A column of Table 2, with each measured interval under the published one.

use super::canvas::{BLUE, FAINT, Figure, GREY, INK, ORANGE};
use crate::reproduce::cell::{Cell, Status};

const ROW: f64 = 20.0;
const TOP: f64 = 32.0;

/// `None` if nothing in the column is measured.
pub(in crate::reproduce) fn intervals(title: &str, column: &[&Cell]) -> Option<Figure> {
    let both = |&cell| Some((cell, [Cell::published(cell)?, cell.measured_interval()?]));
    let rows: Vec<_> = column.iter().filter_map(both).collect();
    let all = || rows.iter().flat_map(|(_, intervals)| intervals);
    let low = (all().map(|interval| interval.low).reduce(f64::min)? - 0.2).floor();
    let high = (all().map(|interval| interval.high).reduce(f64::max)? + 0.2).ceil();
    let x = |percent: f64| 180.0 + 380.0 * (percent - low) / (high - low);
    let bottom = TOP + ROW * rows.len() as f64;

    let mut figure = Figure::new(title, 590.0, bottom + 30.0);
    let step = if high - low > 10.0 { 5 } else { 1 };
    for tick in (low as i32..=high as i32).filter(|tick| tick % step == 0) {
        figure.line([TOP, bottom].map(|y| [x(tick.into()), y]), FAINT, 1.0);
        figure.text([x(tick.into()), bottom + 10.0], &tick.to_string(), INK, "middle");
    }
    for (row, (cell, intervals)) in rows.iter().enumerate() {
        let y = TOP + ROW * (row as f64 + 0.5);
        figure.text([170.0, y], &cell.label(), INK, "end");
        figure.line([[x(low), y], [x(high), y]], FAINT, 0.5);
        let colour = match cell.status() {
            Status::Reproduced => BLUE,
            Status::Differs => ORANGE,
            _ => INK,
        };
        for (interval, (colour, y)) in intervals.iter().zip([(GREY, y - 3.0), (colour, y + 3.0)]) {
            figure.line([[x(interval.low), y], [x(interval.high), y]], colour, 5.0);
        }
    }
    Some(figure)
}
