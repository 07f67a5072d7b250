//! Segmentation from a few strokes, on mosaics of synthetic materials.

use super::{Demo, MAPPED};
use crate::terminal::print;
use crate::{Bars, map_report, report};
use anyhow::Result;
use chromarank::colour::{Image, Range};
use chromarank::{Data, Options, OutputKind, Picture, Plan};
use rayon::prelude::*;

const SIDE: usize = 192;
/// All but the last are learned from.
const MOSAICS: u64 = 4;

impl Demo {
    pub(super) fn segment(&self, options: &Options) -> Result<()> {
        let folder = self.output.join("mosaics");
        let draw = |number: u64| -> Result<[Picture; 2]> {
            let seed = options.seed.wrapping_mul(MOSAICS).wrapping_add(number);
            let path = |kind| folder.join(kind).join(format!("{number}.png"));
            let (mask, grey) = (mask(seed), |values| Image::new(SIDE, SIDE, 1, values));
            let picture = self.save(&path("images"), &mosaic(&mask, seed)?)?;
            self.save(&path("strokes"), &grey(strokes(&mask))?)?;
            self.save(&path("masks"), &grey(mask)?)?;
            Ok(["strokes", "masks"].map(|kind| picture.clone().with_label_file(path(kind))))
        };
        let drawn = (0..MOSAICS).into_par_iter().map(draw).collect::<Result<Vec<_>>>()?;
        let ([_, tested], learned) = drawn.split_last().expect("there are mosaics");
        let data = Data::from(Vec::from_iter(learned.iter().map(|[strokes, _]| strokes.clone())));

        let (model, page) = (self.output.join("pixels.model"), self.output.join("maps.html"));
        let output = self.outputs.create(OutputKind::Model, &model, None)?;
        chromarank::train(&data, options, &Bars::default())?.write(output)?;
        let (data, protocol) = data.with_test_set(vec![tested.clone()].into())?;
        let plan = Plan { options: options.clone(), protocol, ..Plan::default() };
        let result = chromarank::evaluate_maps(&data, &plan, &Bars::default())?;
        let output = self.outputs.create(report::KIND, &page, None)?;
        map_report::write(output, "synthetic mosaics", &result)?;
        print(format!("\nSegmentation from thin strokes\n{}", map_report::text(&result)))
    }
}

/// Each pixel's material, from 1: that of the nearest of a few points, along wavy borders.
fn mask(seed: u64) -> Vec<u8> {
    let turn = (seed % 1000) as f32;
    let points: [_; 8] = std::array::from_fn(|at| {
        // Steps of the golden angle spread the points over a disc.
        let (sin, cos) = (turn + 2.4 * at as f32).sin_cos();
        [cos, sin].map(|along| SIDE as f32 * (0.5 + along * 0.18 * (at as f32 + 0.5).sqrt()))
    });
    let material = |pixel: usize| {
        let [x, y] = [pixel % SIDE, pixel / SIDE].map(|at| at as f32);
        let (x, y) = (x + 5.0 * (y / 9.0).sin(), y + 5.0 * (x / 11.0).sin());
        let distance = |at: &usize| (points[*at][0] - x).hypot(points[*at][1] - y);
        let nearest = (0..points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        1 + (nearest.unwrap_or(0) % MAPPED.len()) as u8
    };
    (0..SIDE * SIDE).map(material).collect()
}

fn mosaic(mask: &[u8], seed: u64) -> Result<Image<'static>> {
    let layers = MAPPED.map(|it| it.picture(SIDE, SIDE, seed).to_rgb8(Range::BYTE));
    let sample = |at: usize| layers[usize::from(mask[at / 3] - 1)][at];
    Ok(Image::new(SIDE, SIDE, 3, Vec::from_iter((0..3 * mask.len()).map(sample)))?)
}

/// Diagonal lines, one pixel wide, that stop short of the borders.
fn strokes(mask: &[u8]) -> Vec<u8> {
    let is_drawn = |at: usize| {
        let is_inside = |step: usize| {
            [at.wrapping_sub(step), at + step].map(|it| mask.get(it)) == [mask.get(at); 2]
        };
        (at % SIDE + at / SIDE).is_multiple_of(48) && is_inside(3) && is_inside(3 * SIDE)
    };
    (0..mask.len()).map(|at| if is_drawn(at) { mask[at] } else { 0 }).collect()
}
