mod areas;
mod faults;
mod files;

use crate::Bars;
use crate::args::{ImageArgs, usage};
use crate::batch::Batch;
use crate::outputs::{OutputArgs, refuse_extensions};
use crate::terminal::{note, print};
use anyhow::Result;
use areas::AreaReport;
use chromarank::io::{Raster, ReadOptions, is_tiff};
use chromarank::{Areas, Layer, MapOptions, Monitor, OutputKind, Scene};
use faults::FaultList;
use files::Files;
use rayon::prelude::*;
use std::path::PathBuf;

/// Past these pixels, an image keeps every thread busy, and several would take too much memory.
const LARGE: usize = 1 << 23;

/// Images whose areas are held at a time.
const BATCH: usize = 256;

/// Classify every place in images of any size, and print each class's area or a part's faults
#[derive(clap::Args)]
#[command(after_help = "\
For a folder, a manifest or several images, each layer's option names a folder.
For one image it may, if the folder exists or its name ends in a slash.

Examples:
  chromarank map land.model scene.tif -o overlay.png
  chromarank map land.model scene.tif --labels classes.tif --outlines classes.geojson
  chromarank map land.model scene.tif --labels classes.tif --stride 16 --novelty-limit inf
  chromarank map alloy.model micrographs/ -o overlays/ --areas areas.csv
  chromarank map parts.model new/ -o overlays/ --faults faults.csv")]
pub(crate) struct Map {
    /// A file that `train` wrote
    model: PathBuf,
    /// Image files, folders or manifests
    #[arg(required = true)]
    input: Vec<PathBuf>,
    /// Write the image tinted by class, as .png or .tif, with a legend beside it
    #[arg(short, long, value_name = "FILE|DIR")]
    output: Option<PathBuf>,
    /// Write an image of each class's value, as .png or .tif
    #[arg(long, value_name = "FILE|DIR")]
    labels: Option<PathBuf>,
    /// Write an image of the confidence from 0 to 255, as .png or .tif
    #[arg(long, value_name = "FILE|DIR")]
    confidence: Option<PathBuf>,
    /// Write the novelty as a .tif of floats; above 1 is unlike the training data
    #[arg(long, value_name = "FILE|DIR")]
    novelty: Option<PathBuf>,
    /// Write a polygon for each region, as .geojson
    #[arg(long, value_name = "FILE|DIR")]
    outlines: Option<PathBuf>,
    /// Write the areas to this CSV file too
    #[arg(long, value_name = "FILE")]
    areas: Option<PathBuf>,
    /// Write the faults that an inspection model finds to this CSV file too
    #[arg(long, value_name = "FILE")]
    faults: Option<PathBuf>,
    /// Pixels between windows [default: half a window]
    #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u32).range(1..))]
    stride: Option<u32>,
    /// Places of greater novelty are unknown; `inf` gives each its best class [default: 1, but
    /// inf for a pixel model]
    #[arg(long, value_name = "X")]
    novelty_limit: Option<f64>,
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    images: ImageArgs,
}

impl Map {
    pub(crate) fn run(self) -> Result<()> {
        for table in [&self.areas, &self.faults] {
            refuse_extensions(table.as_deref(), &["npy", "xlsx", "tsv"], "CSV")?;
        }
        let (model, reader) = (super::load(&self.model)?, self.images.reader());
        let options = MapOptions {
            stride: self.stride.map(|stride| stride as usize),
            novelty_limit: self.novelty_limit.unwrap_or(model.map_options().novelty_limit),
        };
        model.check_map(options)?;
        if self.faults.is_some() && !model.inspects() {
            return Err(usage(
                "--faults needs an inspection model, which is trained on good parts alone",
            ));
        }
        let scenes = reader.scenes(&self.input, &model)?;
        if scenes.iter().any(|scene| scene.mask_is_labels) {
            note(
                "note: the manifest's masks are label masks, as in `train`, so whole images are \
                 mapped; to map only within masks, give them with --mask",
            );
        }
        let files = Files::plan(&self, &scenes)?;
        let table = self.areas.as_ref().map(|path| files.create(OutputKind::Areas, path));
        let mut report = AreaReport::new(table.transpose()?, files.legend()?);
        let table =
            self.faults.as_ref().map(|path| files.create(OutputKind::Faults, path)).transpose()?;
        let mut faults = model.inspects().then(|| FaultList::new(table));
        let mut add = |scene: &Scene, areas: &Areas| {
            let lines = report.add(scene, areas)?;
            faults.as_mut().map_or_else(|| print(lines), |faults| faults.add(scene, areas))
        };

        let (bars, mut batch) = (Bars::default(), Batch::default());
        let map = |scene: &Scene, monitor: &dyn Monitor| {
            let layers = files.layers(scene)?;
            model.map(&scene.picture, options, monitor)?.measure(layers, monitor)
        };
        if let [scene] = &scenes[..] {
            add(scene, &map(scene, &bars)?)?;
            batch.done += 1;
        } else {
            bars.begin("mapping", scenes.len());
            for scenes in scenes.chunks(BATCH) {
                let outcomes = map_each(scenes, &reader.images, |scene| {
                    let outcome = map(scene, &());
                    bars.step();
                    outcome
                });
                for (scene, outcome) in scenes.iter().zip(outcomes) {
                    let Some(areas) = batch.keep(outcome, &bars) else { continue };
                    bars.suspend(|| add(scene, &areas))?;
                }
            }
        }
        drop(bars);
        if report.is_mostly_unknown() {
            let causes = super::unlike(&model);
            let what = if scenes.len() == 1 { "the image is" } else { "the pixels are" };
            let masked = model.window().map_or("", |_| {
                ". A window that is mostly masked is unknown too, which a smaller --window mends"
            });
            note(format!("note: most of {what} {causes}, or raise --novelty-limit{masked}"));
        }
        batch.end(|| report.finish().and(faults.map_or(Ok(()), FaultList::finish)))
    }

    fn layers(&self) -> Vec<(Layer, PathBuf)> {
        let layers = [
            (Layer::Overlay, &self.output),
            (Layer::Labels, &self.labels),
            (Layer::Confidence, &self.confidence),
            (Layer::Novelty, &self.novelty),
            (Layer::Outlines, &self.outlines),
        ];
        layers.into_iter().filter_map(|(layer, path)| Some((layer, path.clone()?))).collect()
    }
}

/// The outcomes in order. Small images are mapped side by side, and then large ones one by one.
fn map_each(
    scenes: &[Scene],
    options: &ReadOptions,
    map: impl Fn(&Scene) -> chromarank::Result<Areas> + Sync,
) -> Vec<chromarank::Result<Areas>> {
    // Only a TIFF tells its size without being decoded, and only a TIFF can be huge.
    let is_large = |(_, Scene { path, .. }): &(usize, &Scene)| {
        is_tiff(path) && Raster::open(path, options).is_ok_and(|it| it.bounds().area() > LARGE)
    };
    let (large, small): (Vec<_>, Vec<_>) = scenes.iter().enumerate().partition(is_large);
    let map = |(at, scene)| (at, map(scene));
    // Over a bridge, a thread that waits for the parts of one image does not open another.
    let mut outcomes: Vec<_> = small.into_iter().par_bridge().map(map).collect();
    outcomes.extend(large.into_iter().map(map));
    outcomes.sort_by_key(|&(at, _)| at);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}
