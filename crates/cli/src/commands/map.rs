use crate::Bars;
use crate::args::{ImageArgs, usage};
use crate::outputs::{OutputArgs, inputs};
use crate::terminal::{note, print};
use anyhow::Result;
use askama::Template;
use chromarank::io::CsvRows;
use chromarank::{Layer, MapOptions, OutputKind, class_colour};
use std::path::PathBuf;

/// Classify every window of a large image, and print each class's area
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chromarank map land.model scene.tif -o overlay.png
  chromarank map land.model scene.tif -o overlay.tif --labels classes.tif --stride 16
  chromarank map land.model scene.tif --labels classes.tif --novelty-limit inf")]
pub(crate) struct Map {
    /// A file that `train` wrote, best with its --window option
    model: PathBuf,
    /// The image to map
    image: PathBuf,
    /// The image tinted by class, as .png or .tif. Its legend goes beside it, as NAME.legend.svg
    #[arg(short, long, value_name = "FILE", required_unless_present_any = ["labels", "confidence"])]
    output: Option<PathBuf>,
    /// Pixels between windows [default: half a window]
    #[arg(long, value_name = "PX", value_parser = clap::value_parser!(u32).range(1..))]
    stride: Option<u32>,
    /// Windows of greater novelty are unknown; `inf` gives every window its best class
    #[arg(long, value_name = "X", default_value_t = MapOptions::default().novelty_limit)]
    novelty_limit: f64,
    /// Write an image of 0 for unknown or no-data, else 1 + the class's index
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Write an image of the confidence, from 0 to 255
    #[arg(long, value_name = "FILE")]
    confidence: Option<PathBuf>,
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    images: ImageArgs,
}

const LEGEND: OutputKind = OutputKind::Page("<desc>chromarank legend</desc>");

struct Area<'a> {
    value: usize,
    class: &'a str,
    colour: String,
    pixels: u64,
    share: f64,
}

#[derive(Template)]
#[template(path = "legend.svg")]
struct Legend<'a> {
    areas: Vec<&'a Area<'a>>,
    width: usize,
}

impl Map {
    pub(crate) fn run(self) -> Result<()> {
        let layers = [
            (Layer::Overlay, self.output.clone()),
            (Layer::Labels, self.labels),
            (Layer::Confidence, self.confidence),
        ];
        let layers: Vec<_> =
            layers.into_iter().filter_map(|(layer, path)| Some((layer, path?))).collect();
        for (_, path) in &layers {
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            if !["png", "tif", "tiff"].iter().any(|known| extension == *known) {
                return Err(usage(format!("{}: a map is written as .png or .tif", path.display())));
            }
        }
        let model = super::load(&self.model)?;
        let data = self.images.reader().inputs(&[&self.image])?;
        let pictures @ [_] = data.pictures() else {
            return Err(usage(format!("{}: a map is of one image", self.image.display())));
        };
        let create =
            |kind, path: &PathBuf| self.outputs.create(kind, path, inputs([&self.model], pictures));
        let mut outputs = Vec::new();
        for (layer, path) in &layers {
            let output = create(OutputKind::Image(layer.mark()), path)?;
            if outputs.iter().any(|(_, earlier)| output.collides_with(earlier)) {
                return Err(usage(format!(
                    "{}: each layer needs a file of its own",
                    path.display()
                )));
            }
            outputs.push((*layer, output));
        }
        let legend = self
            .output
            .map(|path| create(LEGEND, &path.with_extension("legend.svg")))
            .transpose()?;

        let bars = Bars::default();
        let stride = self.stride.map(|stride| stride as usize);
        let options = MapOptions { stride, novelty_limit: self.novelty_limit };
        let pixels = model.map(&pictures[0], options, &bars)?.write(outputs, &bars)?;
        drop(bars);
        if 2 * pixels[0] > pixels.iter().sum() {
            let causes = super::unlike(&model);
            note(format!(
                "note: most of the image is {causes}, or raise --novelty-limit. A window that is mostly masked is unknown too, which a smaller --window mends"
            ));
        }

        let total = pixels.iter().sum::<u64>().max(1) as f64;
        let classes = ["(unknown)"].into_iter().chain(model.classes().iter().map(String::as_str));
        let area = |(value, (class, pixels))| {
            let [r, g, b] = class_colour(value);
            Area {
                value,
                class,
                colour: format!("#{r:02x}{g:02x}{b:02x}"),
                pixels,
                share: pixels as f64 / total,
            }
        };
        let areas: Vec<_> = classes.zip(pixels).enumerate().map(area).collect();
        let present: Vec<_> = areas.iter().filter(|area| area.pixels > 0).collect();
        let longest = present.iter().map(|area| area.class.chars().count()).max().unwrap_or(0);
        if let Some(legend) = legend {
            legend.finish_with(Legend { areas: present, width: 120 + 9 * longest }.render()?)?;
        }

        let mut lines = CsvRows::default();
        lines.text("value").text("class").text("colour").text("pixels").text("share").end_row();
        for Area { value, class, colour, pixels, share } in areas {
            lines
                .integers([value as u64])
                .text(class)
                .text(colour)
                .integers([pixels])
                .floats([share])
                .end_row();
        }
        print(lines)
    }
}
