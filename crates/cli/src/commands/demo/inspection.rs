//! Inspection of a synthetic cloth, after learning from good pieces only.

use super::Demo;
use crate::terminal::print;
use crate::{Bars, part_report, report};
use anyhow::Result;
use chromarank::colour::{Image, Range};
use chromarank::texture::synthetic::Material;
use chromarank::{Data, Options, OutputKind};
use rayon::prelude::*;

const SIDE: usize = 96;

/// Whether the pixel at that offset from a fault's middle is part of it.
type Covers = fn(i32, i32) -> bool;

/// Each folder, its number of pieces, and their fault with the factor that it gives each band.
const FOLDERS: [(&str, u64, Covers, [f32; 3]); 5] = [
    ("train/good", 30, |_, _| false, [1.0; 3]),
    ("test/good", 10, |_, _| false, [1.0; 3]),
    ("test/hole", 4, |x, y| x * x + y * y < 10, [0.2; 3]),
    ("test/scratch", 4, |x, y| x.abs() < 22 && (x - 2 * y).abs() < 3, [0.45; 3]),
    ("test/stain", 4, |x, y| x * x + 2 * y * y < 150, [0.95, 0.8, 0.55]),
];

impl Demo {
    pub(super) fn inspect(&self, options: &Options) -> Result<()> {
        let mut sets = [Vec::new(), Vec::new()];
        for (kind, (folder, count, covers, factors)) in (0..).zip(FOLDERS) {
            let draw = |number: u64| {
                let seed = options.seed.wrapping_mul(500).wrapping_add(100 * kind + number);
                let mut rgb = Material::Linen.picture(SIDE, SIDE, seed).to_rgb8(Range::BYTE);
                let [left, top] = [30 + 11 * number as i32, 62 - 9 * number as i32];
                for (at, sample) in rgb.iter_mut().enumerate() {
                    if covers((at / 3 % SIDE) as i32 - left, (at / 3 / SIDE) as i32 - top) {
                        *sample = (f32::from(*sample) * factors[at % 3]) as u8;
                    }
                }
                let path = self.output.join("cloth").join(folder).join(format!("{number:02}.png"));
                let label = folder.rsplit('/').next().unwrap_or(folder).to_owned();
                Ok((self.save(&path, &Image::new(SIDE, SIDE, 3, rgb)?)?, label))
            };
            sets[usize::from(kind > 0)]
                .extend((0..count).into_par_iter().map(draw).collect::<Result<Vec<_>>>()?);
        }
        let [good, test] = sets.map(|set| {
            let (pictures, labels): (Vec<_>, _) = set.into_iter().unzip();
            Data::from(pictures).with_labels(labels)
        });
        let output =
            self.outputs.create(OutputKind::Model, &self.output.join("cloth.model"), None)?;
        chromarank::train(&good, options, &Bars::default())?.write(output)?;
        let result = chromarank::evaluate_parts(&good, &test, options, &Bars::default())?;
        let output = self.outputs.create(report::KIND, &self.output.join("parts.html"), None)?;
        part_report::write(output, "synthetic cloth", &result)?;
        print(format!("\nInspection from good parts only\n{}", part_report::text(&result)))
    }
}
