//! From a release to what `reproduce` reads: one folder a class, or one table.

use super::layout::{self, Sample};
use crate::catalogue::Set;
use anyhow::{Context, Result, bail, ensure};
use chromarank::colour::{Image, Samples};
use chromarank::io::{CsvRows, ReadOptions, png_bytes, read_image};
use chromarank::{Content, Data, Monitor};
use chromarank_cli::Bars;
use rayon::prelude::*;
use std::fs;
use std::path::Path;

/// Writes the set to `draft`, and fails unless it has the expected counts.
pub(super) fn prepare(set: &Set, release: &Path, draft: &Path) -> Result<()> {
    let samples = if release.is_dir() { layout::samples(set, release)? } else { Vec::new() };
    let expected = || format!("expected {}", set.layout);
    match (set.columns, samples.is_empty()) {
        (None, false) => write_images(set, &samples, set.tile, draft)?,
        (Some(_), false) => write_table(samples.iter().map(|sample| pixels(set, sample)), draft)?,
        (_, true) => copy_prepared(set, release, draft).with_context(expected)?,
    }
    set.verify(&Data::labelled(draft)?).with_context(expected)
}

/// Takes data that is a table already, or has one folder a class.
fn copy_prepared(set: &Set, release: &Path, draft: &Path) -> Result<()> {
    let data = Data::labelled(release)?;
    set.verify(&data)?;
    let labels = data.labels.into_iter().flatten();
    match data.content {
        Content::Table(table) => {
            let rows = labels.zip(table.values.chunks(table.width()));
            write_table(rows.map(|(label, values)| Ok((label, values.to_vec()))), draft)
        }
        Content::Pictures(pictures) => {
            ensure!(release.is_dir(), "a manifest cannot be imported");
            let paths = pictures.iter().map(|picture| picture.name().into());
            let samples: Vec<_> =
                paths.zip(labels).map(|(path, class)| Sample { path, class }).collect();
            write_images(set, &samples, None, draft)
        }
    }
}

fn read(set: &Set, path: &Path) -> Result<Image<'static>> {
    let image = read_image(path, &ReadOptions::default())?;
    ensure!(set.grey || image.bands() == 3, "{} is not in colour", path.display());
    Ok(image)
}

fn write_images(set: &Set, samples: &[Sample], tile: Option<usize>, draft: &Path) -> Result<()> {
    let bars = Bars::default();
    bars.begin(&format!("preparing {}", set.name), samples.len());
    samples.par_iter().try_for_each(|Sample { path, class }| {
        // Even an image that is only copied is decoded, so that a damaged one shows now.
        let (image, folder) = (read(set, path)?, draft.join(class));
        fs::create_dir_all(&folder)?;
        if let Some(side) = tile {
            let stem = path.file_stem().unwrap_or_default().display();
            let whole = image.bounds().tiles(side, side).filter(|rect| rect.area() == side * side);
            for (rect, number) in whole.zip(1..) {
                let png = png_bytes(&image.crop(rect))?;
                fs::write(folder.join(format!("{stem}-{number}.png")), png)?;
            }
        } else {
            fs::write(folder.join(path.file_name().unwrap_or_default()), fs::read(path)?)?;
        }
        bars.step();
        Ok(())
    })
}

fn pixels(set: &Set, sample: &Sample) -> Result<(String, Vec<f64>)> {
    let image = read(set, &sample.path)?;
    let Samples::U8(bytes) = image.samples() else {
        bail!("{} is not an 8-bit image", sample.path.display())
    };
    Ok((sample.class.clone(), bytes.iter().map(|&byte| byte.into()).collect()))
}

fn write_table(rows: impl Iterator<Item = Result<(String, Vec<f64>)>>, draft: &Path) -> Result<()> {
    let mut csv = CsvRows::default();
    for (index, row) in rows.enumerate() {
        let (label, values) = row?;
        if index == 0 {
            (0..values.len())
                .fold(csv.text("label"), |csv, column| csv.text(format!("x{column}")))
                .end_row();
        }
        csv.text(label).floats(values).end_row();
    }
    Ok(fs::write(draft, csv)?)
}
