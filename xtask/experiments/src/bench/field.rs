//! Accuracy on new photographs, beside a pretrained network.

use super::dinov2::Dinov2;
use super::harness::{Bench, Table, mean};
use super::sheet::{SHEETS, Sheet};
use anyhow::Result;
use chromarank::Options;
use chromarank::texture::Descriptor;

pub(super) fn run(bench: &Bench) -> Result<Vec<Table>> {
    let network = Dinov2::new(bench);
    let header = [
        "Data, and what is trained on",
        "Default",
        "Its mean confidence",
        "Flagged unknown",
        "`quick`",
        "DINOv2-small, `conic`",
        "DINOv2-small, `svm`",
    ];
    let mut table = Table::new(
        "Accuracy in % with no options, as the mean over each sheet's splits.",
        &header[..if network.is_some() { 7 } else { 5 }],
    );
    let mut rows = Vec::new();
    for (name, title) in SHEETS {
        let Some(sheet) = Sheet::open(bench, name)? else { continue };
        let [right, flagged, confidence] = scores(&sheet, Descriptor::Default)?;
        let mut row = vec![right, confidence, flagged, scores(&sheet, Descriptor::Quick)?[0]];
        if let Some(network) = &network {
            row.extend(network.accuracies(name, &sheet.paths, &sheet.labels, &sheet.splits)?);
        }
        table.percentages(title, row.clone());
        rows.push(row);
    }
    let Some(columns) = rows.first().map(Vec::len) else { return Ok(Vec::new()) };
    table.percentages("Mean", (0..columns).map(|at| mean(rows.iter().map(|row| row[at]))));
    Ok(vec![table])
}

fn scores(sheet: &Sheet, descriptor: Descriptor) -> Result<[f64; 3]> {
    let options = Options { texture: descriptor.into(), ..Options::default() };
    let mut each = Vec::new();
    for test in sheet.splits.iter().map(|split| split.test()) {
        let model = sheet.train(&sheet.rows(|row| test.binary_search(&row).is_err()), &options)?;
        each.push(sheet.test(&model, test, &sheet.paths_of(test))?);
    }
    Ok([0, 1, 2].map(|at| mean(each.iter().map(|scores| scores[at]))))
}
