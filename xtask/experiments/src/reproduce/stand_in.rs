//! A column of Table 2 on generated images, as many and as large as RawFooT's.

use super::cell::Cells;
use super::texture::classify;
use anyhow::Result;
use chromarank::colour::{Image, Range};
use chromarank::texture::synthetic::Material;
use chromarank::{Data, Picture};
use chromarank_cli::{Bars, aligned};
use strum::VariantArray;

const CLASSES: usize = 68;
const PER_CLASS: usize = 184;
const SIDE: usize = 400;

/// Rows between two images of a class. They are views of one strip, as 6 GB of pixels would
/// drown the memory that the method itself takes.
const STEP: usize = 4;

pub(super) fn run() -> Result<()> {
    let strip = |(material, seed): (&Material, u64)| {
        let strip = material.picture(SIDE, SIDE + STEP * PER_CLASS, seed);
        strip.to_rgb8(Range::of(strip.depth()))
    };
    let strips: Vec<_> =
        Material::VARIANTS.iter().cycle().zip(0..).take(CLASSES).map(strip).collect();
    let (mut pictures, mut labels) = (Vec::new(), Vec::new());
    for (class, strip) in strips.iter().enumerate() {
        for index in 0..PER_CLASS {
            let pixels = &strip[3 * SIDE * STEP * index..][..3 * SIDE * SIDE];
            pictures
                .push(Picture::new(format!("{class}/{index}"), Image::new(SIDE, SIDE, 3, pixels)?));
            labels.push(class.to_string());
        }
    }
    let (data, mut column) =
        (Data::from(pictures).with_labels(labels), Cells::published()?.descriptors());
    classify(&mut column.iter_mut().collect::<Vec<_>>(), &data, None, &Bars::default())?;
    let rows =
        column.iter().filter_map(|cell| Some(vec![cell.label(), format!("{:.1}", cell.number()?)]));
    println!("Accuracy on {} generated images, which says nothing about RawFooT:", data.count());
    print!("{}", aligned(&rows.collect::<Vec<_>>()));
    Ok(())
}
