//! The accuracy of the default recipe and its models.

use super::harness::{Bench, Table, mean};
use anyhow::{Context, Result};
use chromarank::colour::{Depth, Image, Rect, Samples};
use chromarank::learn::{self, Dataset, Labels, Split};
use chromarank::{Data, Lighting, MapOptions, Model, Options, Picture, Prediction, Reader, Score};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const REPEATS: usize = 10;

/// Labelled images in memory, with their stratified halves.
pub(super) struct Set {
    pub(super) paths: Vec<String>,
    images: Vec<Image<'static>>,
    pub(super) labels: Labels,
    groups: Option<Vec<String>>,
    pub(super) halves: Vec<Split>,
}

/// Each set's title, folder and pattern of groups.
pub(super) const SETS: [(&str, &str, Option<&str>); 5] = [
    ("Outex-13", "outex13", None),
    ("PlantLeaves", "plantleaves", None),
    ("PlantLeaves, split by leaf", "plantleaves", Some(r"(c\d+_\d+)")),
    ("Pap smear, all 917, normal against abnormal", "papsmear", None),
    ("KTH-TIPS, grey, split by scale", "kth-tips-grey", Some(r"scale_(\d)")),
];

impl Set {
    pub(super) fn open(bench: &Bench, folder: &str, groups: Option<&str>) -> Result<Option<Self>> {
        let Some(path) = bench.data(&format!("textures/{folder}")) else { return Ok(None) };
        let groups = groups.map(str::parse).transpose()?;
        let data = Reader { groups, ..Reader::default() }.labelled(path)?;
        let images = data
            .pictures()
            .par_iter()
            .map(|picture| picture.load().map(|image| image.crop(image.bounds())));
        let labels = data.labels.as_ref().context("a folder has labels")?.iter();
        let labels = Labels::new(labels.map(|label| {
            if folder == "papsmear" {
                label.starts_with("normal").to_string()
            } else {
                label.clone()
            }
        }));
        let rows: Vec<_> = (0..data.count()).map(|row| row as f64).collect();
        let mut numbered = Dataset::new(learn::Samples::new(rows, 1)?, labels.clone())?;
        if let Some(groups) = &data.groups {
            numbered = numbered.with_groups(&Labels::new(groups))?;
        }
        let paths = (0..data.count()).map(|row| data.name(row).into()).collect();
        Ok(Some(Self {
            paths,
            images: images.collect::<Result<_, _>>()?,
            labels,
            groups: data.groups.clone(),
            halves: Split::halves(&numbered, REPEATS, 0)?,
        }))
    }

    fn class(&self, row: usize) -> usize {
        self.labels.indices()[row]
    }

    /// Trains on the rows outside the split's test half whose class is wanted.
    fn train(
        &self,
        split: &Split,
        options: &Options,
        wanted: impl Fn(usize) -> bool,
    ) -> Result<Model> {
        let rows: Vec<_> = (0..self.images.len())
            .filter(|row| split.test().binary_search(row).is_err() && wanted(self.class(*row)))
            .collect();
        let mut data = pictures(rows.iter().map(|&row| self.images[row].view()));
        data.labels =
            Some(rows.iter().map(|&row| self.labels.names()[self.class(row)].clone()).collect());
        data.groups = self
            .groups
            .as_ref()
            .map(|groups| rows.iter().map(|&row| groups[row].clone()).collect());
        Ok(chromarank::train(&data, options, &())?)
    }

    /// Each test row's true class and its answer, under a random light if a seed is given.
    fn test(
        &self,
        model: &Model,
        split: &Split,
        light: Option<u64>,
    ) -> Result<Vec<(usize, Prediction)>> {
        let mut rng = light.map(ChaCha8Rng::seed_from_u64);
        let images = split.test().iter().map(|&row| {
            rng.as_mut().map_or(self.images[row].view(), |rng| relit(&self.images[row], rng))
        });
        let truths = split.test().iter().map(|&row| self.class(row));
        Ok(truths.zip(model.predict(&pictures(images), &())?).collect())
    }
}

fn pictures<'a>(images: impl Iterator<Item = Image<'a>>) -> Data<'a> {
    images.map(|image| Picture::new("", image)).collect::<Vec<_>>().into()
}

fn relit(image: &Image, rng: &mut ChaCha8Rng) -> Image<'static> {
    let (gamma, gain) = (rng.random_range(-0.3..0.3f64).exp(), rng.random_range(0.6..1.1));
    let gains = [(); 3].map(|()| gain * rng.random_range(0.85..1.15));
    image.mapped(Depth::U8, |band, value| 255.0 * (value / 255.0).powf(gamma) * gains[band])
}

fn is_right((truth, answer): &(usize, Prediction)) -> bool {
    answer.class == *truth
}

pub(super) fn run(bench: &Bench) -> Result<Vec<Table>> {
    let mut plain = Table::new(
        "`train` with no options, in %, over 10 stratified halves.",
        &[
            "Data",
            "Accuracy",
            "Mean confidence",
            "Right at 90% confidence or more",
            "Flagged unknown",
        ],
    );
    let mut light = Table::new(
        "The same with test images relit at random: `255 (v/255)^g * gain`, with `ln g` within 0.3 of 0, and a gain of 0.6 to 1.1 times 0.85 to 1.15 for each band.",
        &[
            "Data",
            "Default: wrong and not flagged",
            "`--lighting varied`: accuracy",
            "Its accuracy without relighting",
        ],
    );
    let mut others = Table::new(
        "Unknown material and maps on Outex-13, over the same halves.",
        &["Measure", "%"],
    );
    for (index, (title, folder, groups)) in SETS.into_iter().enumerate() {
        let Some(set) = Set::open(bench, folder, groups)? else { continue };
        let [mut answers, mut default_relit, mut varied_relit, mut varied_unlit] =
            [const { Vec::new() }; 4];
        for (split, seed) in set.halves.iter().zip(0..) {
            let model = set.train(split, &Options::default(), |_| true)?;
            answers.extend(set.test(&model, split, None)?);
            if index < 2 {
                let options = Options { lighting: Lighting::Varied, ..Options::default() };
                let varied = set.train(split, &options, |_| true)?;
                default_relit.extend(set.test(&model, split, Some(seed))?);
                varied_relit.extend(set.test(&varied, split, Some(seed))?);
                varied_unlit.extend(set.test(&varied, split, None)?);
            }
        }
        let accuracy = |answers: &[_]| mean(answers.iter().map(is_right));
        plain.percentages(
            title,
            [
                accuracy(&answers),
                mean(answers.iter().map(|(_, answer)| answer.confidence())),
                mean(answers.iter().filter(|(_, answer)| answer.confidence() >= 0.9).map(is_right)),
                mean(answers.iter().map(|(_, answer)| answer.unknown())),
            ],
        );
        if index < 2 {
            let is_missed = |outcome| !is_right(outcome) && !outcome.1.unknown();
            let missed = mean(default_relit.iter().map(is_missed));
            light.percentages(title, [missed, accuracy(&varied_relit), accuracy(&varied_unlit)]);
        }
        if index == 0 {
            let [caught, rejected] = withheld(&set)?;
            others.percentages("A quarter of the classes withheld: their images flagged", [caught]);
            others.percentages("The same: known images flagged", [rejected]);
            others.percentages(
                "One class as the good parts, the rest as faults: mean ROC AUC",
                [one_class(&set)?],
            );
            others.percentages("A mosaic of unseen tiles, `--window 64 --stride 64`: pixels right, `unknown` being wrong", [mosaic(&set)?]);
        }
    }
    Ok(if bench.data("textures").is_some() { vec![plain, light, others] } else { Vec::new() })
}

fn withheld(set: &Set) -> Result<[f64; 2]> {
    let mut flags = Vec::new();
    for (split, seed) in set.halves.iter().zip(0..) {
        let mut classes: Vec<_> = (0..set.labels.names().len()).collect();
        classes.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        classes.truncate(classes.len() / 4);
        let model = set.train(split, &Options::default(), |class| !classes.contains(&class))?;
        for (truth, answer) in set.test(&model, split, None)? {
            flags.push((classes.contains(&truth), answer.unknown()));
        }
    }
    Ok([true, false]
        .map(|withheld| mean(flags.iter().filter(|flag| flag.0 == withheld).map(|flag| flag.1))))
}

/// Each class in turn, with the halves in turn.
fn one_class(set: &Set) -> Result<f64> {
    let mut areas = Vec::new();
    for (good, split) in (0..set.labels.names().len()).zip(set.halves.iter().cycle()) {
        let model = set.train(split, &Options::default(), |class| class == good)?;
        let (parts, faults): (Vec<_>, Vec<_>) =
            set.test(&model, split, None)?.into_iter().partition(|(truth, _)| *truth == good);
        let pairs = parts.iter().flat_map(|part| faults.iter().map(move |fault| (part, fault)));
        areas.push(mean(pairs.map(|((_, part), (_, fault))| fault.novelty > part.novelty)));
    }
    Ok(mean(areas))
}

/// The test tiles, which are square and of one size, stacked into one tall image.
fn mosaic(set: &Set) -> Result<f64> {
    let mut right = Vec::new();
    for split in &set.halves {
        let model =
            set.train(split, &Options { window: Some(64), ..Options::default() }, |_| true)?;
        let (mut bytes, side) = (Vec::new(), set.images[0].width());
        for &row in split.test() {
            let Samples::U8(tile) = set.images[row].samples() else {
                anyhow::bail!("the tiles are 8-bit")
            };
            bytes.extend_from_slice(tile);
        }
        let picture =
            Picture::new("mosaic", Image::new(side, side * split.test().len(), 3, bytes)?);
        let map =
            model.map(&picture, MapOptions { stride: Some(64), ..Default::default() }, &())?;
        for (tile, &row) in split.test().iter().enumerate() {
            let rect = Rect { x: 0, y: tile * side, width: side, height: side };
            let labels = map.pixels(rect, Score::label)?;
            right.push(mean(labels.iter().map(|&label| usize::from(label) == 1 + set.class(row))));
        }
    }
    Ok(mean(right))
}
