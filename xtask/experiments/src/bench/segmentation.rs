//! Pixel models against ilastik's method.

use super::commands::{binary, build, command};
use super::harness::{Bench, Table, duration, mean};
use anyhow::{Result, ensure};
use chromarank::colour::{Depth, Image, Range, Rect};
use chromarank::io::{ImageWriter, Output, PixelFormat, Raster};
use chromarank::{Data, Model, Picture, Plan, Reader, Wanted, evaluate_maps};
use std::path::Path;

const TASKS: [&str; 5] = ["superalloy", "oxide", "aerial", "nuclei", "mosaic"];
const KINDS: [&str; 2] = ["scribbles", "masks"];
const SEEDS: u64 = 5;
const PEER: &str = "the forest with its features";

pub(super) fn run(bench: &Bench) -> Result<Vec<Table>> {
    let Some(root) = bench.data("segmentation") else { return Ok(Vec::new()) };
    build()?;
    let mut scores = Table::new(
        "Mean IoU over the classes, in %, on the labelled pixels of all test images. Ours is the mean of five seeds.",
        &[
            "Task",
            "From scribbles",
            "The forest",
            "From masks",
            "The forest",
            "From masks, 20% darker",
            "20% brighter",
        ],
    );
    let mut races = Table::of_races(
        "Whole commands on one thread. The peer's times leave out starting Python and its imports.",
    );
    let (mut rows, model) = (Vec::new(), |name| bench.work.join(format!("{name}.model")));
    for name in TASKS {
        let task = root.join(name);
        let forest = bench.peer("forest", &[&task])?;
        let mut row = Vec::new();
        for kind in KINDS {
            row.extend([mean_iou(&task, kind, 1.0)?, forest[kind]]);
        }
        row.extend([mean_iou(&task, "masks", 0.8)?, mean_iou(&task, "masks", 1.2)?]);
        scores.percentages(name, row.iter().copied());
        rows.push(row);
        let paths: [&Path; 3] =
            [&task.join("train/images"), &task.join("train/scribbles"), &model(name)];
        let ours = command("train {} --labels {} -o {}", &paths)?;
        races.race(&format!("`train` on the scribbles of {name}"), ours, PEER, forest["train"]);
    }
    scores.percentages("Mean", (0..6).map(|column| mean(rows.iter().map(|row| row[column]))));

    let (aerial, model) = (root.join("aerial"), model("aerial"));
    let [scene, labels] = ["aerial.tif", "aerial-labels.tif"].map(|name| bench.work.join(name));
    write_scene(&scene, &aerial, 3000)?;
    let theirs = bench.peer("forest", &[&aerial, &scene, &bench.work.join("forest.tif")])?["map"];
    let ours = command("map {} {} --labels {}", &[&model, &scene, &labels])?;
    races.race("`map` of a 9 Mpx RGB TIFF to labels, five classes", ours, PEER, theirs);

    write_scene(&scene, &aerial, 20_000)?;
    let run = bench.peer("process", &[&binary(), &"map", &model, &scene, &"--labels", &labels])?;
    check_parts(&Model::load(&model)?, &scene, &labels)?;
    let mut sizes = Table::new(
        "The large map runs on all cores. Parts of it were mapped again in memory, and have the same labels.",
        &["Measure", "Figure"],
    );
    sizes.row(["that model's size".into(), format!("{} kB", model.metadata()?.len() / 1000)]);
    sizes.row(["`map` of 20,000 x 20,000 pixels".into(), duration(run["seconds"])]);
    sizes.row(["its peak memory".into(), format!("{:.0} MB", run["bytes"] / 1e6)]);
    Ok(vec![scores, races, sizes])
}

/// With the test images' exposure multiplied by `gain`.
fn mean_iou(task: &Path, kind: &str, gain: f64) -> Result<f64> {
    let open = |set: &str, kind: &str| {
        Reader::default()
            .annotated(&[task.join(set).join("images")], Some(&task.join(set).join(kind)))
    };
    let relit = |picture: &Picture| {
        let image = picture.load()?.mapped(Depth::U8, |_, value| value * gain);
        let mask = picture.files().last().expect("it has a label mask");
        Ok(Picture::new(picture.name(), image).with_label_file(mask))
    };
    let test: Vec<_> =
        open("test", "masks")?.pictures().iter().map(relit).collect::<Result<_>>()?;
    let (data, protocol) = open("train", kind)?.with_test_set(Data::from(test))?;
    let mut plan = Plan { protocol, ..Plan::default() };
    let score = |seed| {
        plan.options.seed = seed;
        Ok(evaluate_maps(&data, &plan, &())?.results[0].mean_iou)
    };
    Ok(mean((0..SEEDS).map(score).collect::<Result<Vec<_>>>()?))
}

/// A TIFF of a task's test images, side by side.
fn write_scene(path: &Path, task: &Path, side: usize) -> Result<()> {
    let data = Data::inputs(&[task.join("test/images")])?;
    let images = data.pictures().iter().map(Picture::load).collect::<Result<Vec<_>, _>>()?;
    let Rect { width, height, .. } = images[0].bounds();
    let tiles: Vec<_> = images.iter().map(|image| image.to_rgb8(Range::BYTE)).collect();
    let output = Output::create(path, None::<&str>)?;
    let mut writer = ImageWriter::new(output, side, side, PixelFormat::Rgb8, None)?;
    for y in 0..side {
        let line = |x: usize| {
            &tiles[(x + y / height) % tiles.len()][y % height * 3 * width..][..3 * width]
        };
        let row = Vec::from_iter((0..side.div_ceil(width)).map(line)).concat();
        writer.write_rows(&row[..3 * side])?;
    }
    Ok(writer.finish()?)
}

/// Fails unless squares along a diagonal get the same labels when they are cut out with a margin.
fn check_parts(model: &Model, scene: &Path, labels: &Path) -> Result<()> {
    let [scene, labels] = [scene, labels].map(|path| Raster::open(path, &Default::default()));
    let (scene, labels, (step, margin)) = (scene?, labels?, model.stride_and_margin(None)?);
    for start in (0..scene.width()).step_by(61 * step) {
        let part = Rect { x: start, y: start, width: 1500, height: 1500 }.intersect(scene.bounds());
        let around = part.grow_within(margin, scene.bounds());
        let picture = Picture::new("a part", scene.read(around)?);
        let planes =
            model.map(&picture, model.map_options(), &())?.planes(Wanted::default(), &())?;
        let legend = model.legend();
        let colour =
            |value| legend.iter().find(|class| class.value == value).map_or([0; 3], |it| it.colour);
        let colours: Vec<_> = planes.labels.into_iter().flat_map(colour).collect();
        let found =
            Image::new(around.width, around.height, 3, colours)?.crop(part.relative_to(around));
        ensure!(
            found.to_rgb8(Range::BYTE) == labels.read(part)?.to_rgb8(Range::BYTE),
            "a seam in {part:?}"
        );
    }
    Ok(())
}
