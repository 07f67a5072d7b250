mod inspection;
mod segmentation;

use crate::outputs::OutputArgs;
use crate::summary::{self, percent};
use crate::terminal::{aligned, print};
use crate::{Bars, report};
use anyhow::{Result, bail};
use chromarank::colour::{Image, Range};
use chromarank::io::marked_png_bytes;
use chromarank::texture::synthetic::Material;
use chromarank::{ClassifierKind, Data, Model, Options, OutputKind, Picture, Plan};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use strum::VariantArray;

const SIDE: usize = 64;
const PER_CLASS: u64 = 20;
/// Those of the scene and the mosaics.
const MAPPED: [Material; 4] = [Material::Granite, Material::Wood, Material::Leaf, Material::Linen];
const MARK: &str = "demo";

/// Try everything on synthetic textures: evaluate, train, predict, segment, inspect and write reports
#[derive(clap::Args)]
#[command(after_help = "Example:\n  chromarank demo -o demo")]
pub(crate) struct Demo {
    /// The folder for its images, models and reports
    #[arg(short, long, value_name = "DIR", default_value = "chromarank-demo")]
    output: PathBuf,
    #[command(flatten)]
    outputs: OutputArgs,
}

impl Demo {
    pub(crate) fn run(self, seed: u64) -> Result<()> {
        let (folder, first) = (&self.output, seed.wrapping_mul(PER_CLASS + 1));
        // The scene is written first, and so shows that a folder is the demo's own.
        let scene_file = folder.join("scene.png");
        let is_used = folder.read_dir().is_ok_and(|mut files| files.next().is_some());
        if is_used && !self.outputs.overwrite && !OutputKind::Image(MARK).is_kind_of(&scene_file) {
            bail!(
                "{}: the folder holds other files; give the demo a new one, or use --overwrite",
                folder.display()
            );
        }
        let save = |path: &Path, image: &Image| self.save(path, image);
        save(&scene_file, &scene(first.wrapping_add(PER_CLASS))?)?;
        let known: Vec<_> = Material::VARIANTS
            .iter()
            .flat_map(|&material| (0..PER_CLASS).map(move |i| (material, i)))
            .collect();
        let draw = |&(material, i): &(Material, u64)| {
            let path = folder.join("train").join(material.to_string()).join(format!("{i:02}.png"));
            save(&path, &material.picture(SIDE, SIDE, first.wrapping_add(i)))
        };
        let mut data = Data::from(known.par_iter().map(draw).collect::<Result<Vec<_>>>()?);
        data.labels = Some(known.iter().map(|(material, _)| material.to_string()).collect());
        print(
            "These textures are synthetic, so the figures show how the tool works, not how good it is.\n\n",
        )?;

        let options = Options { seed, ..Options::default() };
        let descriptors = ["lbp", "pots-rgb", "default"]
            .iter()
            .map(|name| name.parse())
            .collect::<Result<_, _>>()?;
        let classifiers = vec![ClassifierKind::Nearest, ClassifierKind::Conic];
        let plan = Plan { options: options.clone(), descriptors, classifiers, ..Plan::default() };
        let result = chromarank::evaluate(&data, &plan, &Bars::default())?;
        print(summary::comparison(&result))?;
        let (page, model_file) = (folder.join("report.html"), folder.join("demo.model"));
        report::write(
            self.outputs.create(report::KIND, &page, None)?,
            "synthetic textures",
            &data,
            &result,
        )?;

        chromarank::train(&data, &options, &Bars::default())?.write(self.outputs.create(
            OutputKind::Model,
            &model_file,
            None,
        )?)?;
        let mut new: Vec<_> = Material::VARIANTS
            .iter()
            .map(|material| {
                (material.to_string(), material.picture(SIDE, SIDE, first.wrapping_add(PER_CLASS)))
            })
            .collect();
        new.push(("stranger".into(), chequered()?));
        let new = new
            .iter()
            .map(|(name, image)| save(&folder.join("new").join(format!("{name}.png")), image));
        print(answers(&Model::load(&model_file)?, &Data::from(new.collect::<Result<Vec<_>>>()?))?)?;
        self.segment(&options)?;
        self.inspect(&options)?;
        let path = |name: &str| folder.join(name).display().to_string();
        print(format!(
            "\nOpen {}, {} and {} in a browser, or go on with\n  chromarank inspect {model}\n  chromarank predict {model} {}\n  chromarank map {} {} -o {}\n",
            page.display(),
            path("maps.html"),
            path("parts.html"),
            path("new"),
            path("pixels.model"),
            path("scene.png"),
            path("overlay.png"),
            model = model_file.display(),
        ))
    }

    fn save(&self, path: &Path, image: &Image) -> Result<Picture<'static>> {
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder)
            .map_err(|cause| anyhow::anyhow!("{}: {cause}", folder.display()))?;
        self.outputs
            .create(OutputKind::Image(MARK), path, None)?
            .finish_with(marked_png_bytes(image, MARK)?)?;
        Ok(Picture::file(path, None, Default::default()))
    }
}

/// Unlike any material, for the model to flag as unknown.
fn chequered() -> Result<Image<'static>> {
    let square = |pixel: usize| {
        if (pixel % SIDE / 8 + pixel / SIDE / 8).is_multiple_of(2) {
            [220, 30, 90]
        } else {
            [250, 240, 60]
        }
    };
    let samples: Vec<u8> = (0..SIDE * SIDE).flat_map(square).collect();
    Ok(Image::new(SIDE, SIDE, 3, samples)?)
}

/// Four materials that meet in the middle, to try maps on.
fn scene(seed: u64) -> Result<Image<'static>> {
    const WIDE: usize = 6 * SIDE;
    let layers = MAPPED.map(|material| material.picture(WIDE, WIDE, seed).to_rgb8(Range::BYTE));
    let quarter = |pixel: usize| pixel % WIDE * 2 / WIDE + 2 * (pixel / WIDE * 2 / WIDE);
    let samples: Vec<_> = (0..3 * WIDE * WIDE).map(|i| layers[quarter(i / 3)][i]).collect();
    Ok(Image::new(WIDE, WIDE, 3, samples)?)
}

fn answers(model: &Model, new: &Data) -> Result<String> {
    let mut rows = vec![["new image", "label", "confidence", "unknown"].map(String::from).to_vec()];
    for (sample, answer) in model.predict(new, &())?.iter().enumerate() {
        rows.push(vec![
            new.name(sample).into(),
            model.classes()[answer.class].clone(),
            percent(answer.confidence()),
            answer.unknown().to_string(),
        ]);
    }
    Ok(format!("\n{}", aligned(&rows)))
}
