//! Whole commands, from files to output, against the Python that does the same job.

use super::harness::{Bench, Table, duration};
use crate::meter::{best, peak_memory};
use anyhow::{Result, ensure};
use chromarank::io::{ImageWriter, Output, PixelFormat, png_bytes};
use chromarank::texture::synthetic::Material;
use chromarank::{Data, Layer, MapOptions, Options, Picture};
use rayon::prelude::*;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The seconds that the command line takes, in a process of its own, on one thread.
pub(super) fn command(words: &str, paths: &[&Path]) -> Result<f64> {
    let mut paths = paths.iter();
    let word = |word: &str| match word {
        "{}" => paths.next().expect("one path for each {}").into(),
        _ => OsString::from(word),
    };
    let words: Vec<_> = words.split(' ').map(word).collect();
    best(1, || {
        let output =
            std::process::Command::new(binary()).args(&words).args(["--threads", "1"]).output()?;
        ensure!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    })
}

pub(super) fn binary() -> PathBuf {
    xtask::target().join("release/chromarank")
}

pub(super) fn build() -> Result<()> {
    xtask::run(&mut xtask::cargo(
        "build --quiet --release --package chromarank-cli --package experiments",
    ))
}

pub(super) fn run(bench: &Bench) -> Result<Vec<Table>> {
    build()?;
    let file = |name: &str| bench.work.join(name);
    let (model, scene, out) = (file("bench.model"), file("scene.tif"), file("out.csv"));
    let mut races = Table::of_races(
        "Whole commands on one thread, with start-up, decoding and output. The peers' times leave out starting Python and its imports.",
    );
    let mut alone =
        Table::new("Commands with no peer, in the same way.", &["Work", "Time or size"]);
    if let Some(outex) = bench.data("textures/outex13") {
        let peers = bench.peer("commands", &[&"outex", &outex, &file("peer.csv")])?;
        let ours = command(
            "evaluate {} --descriptor pots-rgb --classifier nearest --protocol half",
            &[&outex],
        )?;
        races.race(
            "`evaluate` Outex-13, `pots-rgb`, `nearest`, 100 halves",
            ours,
            "scikit-image grey LBP, SciPy distances once",
            peers["evaluate"],
        );
        let ours = command(
            "evaluate {} --descriptor lbp --invariance rotation --classifier nearest --protocol half",
            &[&outex],
        )?;
        races.race("the same with `lbp`", ours, "the same", peers["evaluate"]);
        races.race(
            "`features` of Outex-13, `pots-rgb`, to CSV",
            command("features {} --descriptor pots-rgb -o {}", &[&outex, &out])?,
            "scikit-image grey LBP, pandas",
            peers["features"],
        );
        let one = outex.join("c001/c001_001.png");
        let jobs: [(_, _, &[&Path]); 6] = [
            ("`features` of Outex-13, the recipe, to CSV", "features {}", &[&outex]),
            ("`evaluate` Outex-13 with no options", "evaluate {}", &[&outex]),
            (
                "`train` with `--descriptor quick`",
                "train {} --descriptor quick -o {}",
                &[&outex, &model],
            ),
            ("`train` on its 1,360 images", "train {} -o {}", &[&outex, &model]),
            ("`predict` them", "predict {} {}", &[&model, &outex]),
            ("`predict` one", "predict {} {}", &[&model, &one]),
        ];
        for (work, words, paths) in jobs {
            alone.row([work.into(), duration(command(words, paths)?)]);
        }
        let megabytes = model.metadata()?.len() as f64 / 1e6;
        alone.row(["the size of that model".into(), format!("{megabytes:.1} MB")]);
        write_scene(&scene, 4096)?;
        let map = |stride: usize| {
            let words = format!("map {{}} {{}} --stride {stride} -o {{}}");
            command(&words, &[&model, &scene, &file("overlay.tif")])
        };
        let theirs = bench.peer("commands", &[&"scene", &scene])?["fastlbp"];
        let work = "`map` of 4096 x 4096, 68 classes, stride 128, with the overlay";
        races.race(work, map(128)?, "fastlbp, patch features only", theirs);
        for stride in [64, 32] {
            alone.row([format!("that `map` at stride {stride}"), duration(map(stride)?)]);
        }
    }
    if let Some(genes) = bench.data("tables/golub.csv") {
        races.race(
            "`evaluate` a 72 x 7129 table",
            command("evaluate {}", &[&genes])?,
            "pandas, SVC grid search",
            bench.peer("commands", &[&"table", &genes])?["evaluate"],
        );
    }
    Ok(vec![races, alone])
}

/// A TIFF of synthetic materials in squares of 512 pixels.
pub(super) fn write_scene(path: &Path, side: usize) -> Result<()> {
    let tiles = [Material::Granite, Material::Wood, Material::Moss]
        .map(|material| material.picture(512, 512, 0).to_rgb8(chromarank::colour::Range::BYTE));
    let mut writer =
        ImageWriter::new(Output::create(path, None::<&str>)?, side, side, PixelFormat::Rgb8, None)?;
    for y in 0..side {
        let row = (0..side.div_ceil(512))
            .flat_map(|x| &tiles[(x + y / 512) % 3][y % 512 * 1536..][..1536]);
        writer.write_rows(row.copied().take(3 * side).collect::<Vec<_>>())?;
    }
    Ok(writer.finish()?)
}

/// Time and memory at sizes well past the usual.
pub(super) fn scale(bench: &Bench) -> Result<Vec<Table>> {
    let mut table = Table::new(
        "Large jobs on synthetic textures, on all cores.",
        &["Work", "Time", "Peak memory"],
    );
    let mut measure = |work: &str, job: &dyn Fn() -> Result<()>| {
        let start = std::time::Instant::now();
        let (outcome, memory) = peak_memory(job);
        table.row([work.into(), duration(start.elapsed().as_secs_f64()), memory]);
        outcome
    };
    let folder = bench.work.join("many");
    std::fs::create_dir_all(&folder)?;
    let materials = [Material::Granite, Material::Marble, Material::Sandstone, Material::Wood];
    let draw = |i: usize| {
        let path = folder.join(format!("{i}.png"));
        std::fs::write(&path, png_bytes(&materials[i % 4].picture(64, 64, i as u64))?)?;
        Ok(Picture::file(path, None, Default::default()))
    };
    let many = (0..20_000).into_par_iter().map(draw).collect::<Result<Vec<_>>>()?;
    let first = |count: usize| {
        Data::from(many[..count].to_vec())
            .with_labels((0..count).map(|i| materials[i % 4].to_string()).collect())
    };
    let model = chromarank::train(&first(200), &Options::default(), &())?;

    let scene = bench.work.join("huge.tif");
    write_scene(&scene, 20_000)?;
    let huge = [Picture::file(&scene, None, Default::default())];
    measure("`features` of a 20,000 x 20,000 RGB TIFF", &|| {
        Ok(chromarank::Description::default().run(&huge, &(), |_| Ok(()), |row| row)?)
    })?;
    measure("`map` of it, window and stride 64, with the overlay", &|| {
        let output = Output::create(bench.work.join("huge-overlay.tif"), None::<&str>)?;
        let map =
            model.map(&huge[0], MapOptions { stride: Some(64), ..Default::default() }, &())?;
        Ok(map.write(vec![(Layer::Overlay, output)], &()).map(drop)?)
    })?;
    for count in [2_000, 20_000] {
        measure(&format!("`predict` {count} images of 64 x 64"), &|| {
            Ok(model.predict_each(&first(count), &())?.try_for_each(|answer| answer.map(drop))?)
        })?;
    }
    for count in [2_000, 20_000] {
        measure(&format!("`train` on {count} of them"), &|| {
            Ok(chromarank::train(&first(count), &Options::default(), &()).map(drop)?)
        })?;
    }
    Ok(vec![table])
}
