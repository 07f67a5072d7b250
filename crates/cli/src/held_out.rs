//! Every held-out answer of an evaluation, as CSV.

use anyhow::Result;
use chromarank::io::{CsvRows, Output};
use chromarank::{Data, HeldOut};

pub(crate) fn write(mut output: Output, data: &Data, answers: &[HeldOut]) -> Result<()> {
    let mut lines = CsvRows::default();
    lines.text(if data.table().is_some() { "row" } else { "path" });
    let has_windows = answers.iter().any(|answer| answer.example.window.is_some());
    let place = HeldOut::PLACE_COLUMNS.iter().filter(|_| has_windows);
    HeldOut::COLUMNS.iter().chain(place).fold(&mut lines, CsvRows::text).end_row();
    for HeldOut { example, predicted, confidence, unknown, novelty, wrong, tested } in answers {
        lines.text(&example.name).text(&example.label).text(predicted).floats([*confidence]);
        lines.text(unknown.to_string()).floats([*novelty]);
        let place = example.window.iter().flat_map(|it| [it.x, it.y, it.width, it.height]);
        lines.integers([*wrong, *tested].into_iter().chain(place).map(|n| n as u64)).end_row();
        output.append(std::mem::take(&mut lines))?;
    }
    Ok(output.finish_with(lines)?)
}
