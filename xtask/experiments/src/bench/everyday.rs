//! Jobs on made-up inputs that nothing was tuned to, from tiny to ten times the usual size.

use super::commands::{binary, build, write_scene};
use super::harness::{Bench, Table, duration};
use anyhow::Result;
use chromarank::io::png_bytes;
use chromarank::texture::synthetic::Material;
use std::ffi::OsStr;
use std::path::Path;
use strum::VariantArray;

/// Images to learn from, and the side of a scene to map.
const SIZES: [(usize, usize); 3] = [(16, 256), (200, 2000), (2000, 6300)];

pub(super) fn run(bench: &Bench) -> Result<Vec<Table>> {
    Ok(vec![gaps(bench)?, commands(bench)?])
}

fn gaps(bench: &Bench) -> Result<Table> {
    bench.venv.install_package("release")?;
    let times = bench.peer("everyday", &[&bench.work])?;
    let mut races: Vec<_> = times
        .iter()
        .filter_map(|(name, &ours)| {
            let race = name.strip_prefix("ours ")?;
            Some((race.split_once(" | ")?, ours, times[&format!("theirs {race}")]))
        })
        .collect();
    races.sort_by(|a, b| (a.2 / a.1).total_cmp(&(b.2 / b.1)));
    let mut table = Table::of_races("From Python, on one thread, with the widest gaps first.");
    for ((work, peer), ours, theirs) in races {
        table.race(work, ours, peer, theirs);
    }
    Ok(table)
}

fn commands(bench: &Bench) -> Result<Table> {
    build()?;
    let mut table = Table::new(
        "Time and peak memory of whole commands on one thread, for 96 x 96 PNGs of eight textures.",
        &[
            "Images, and the scene",
            "`features`",
            "`evaluate`",
            "`train`",
            "`inspect`",
            "`predict`",
            "`map`",
        ],
    );
    let (scene, model) = (bench.work.join("scene.tif"), bench.work.join("sized.model"));
    let overlay = bench.work.join("overlay.png");
    for (count, side) in SIZES {
        let folder = bench.work.join(format!("images-{count}"));
        write_images(&folder, count)?;
        write_scene(&scene, side)?;
        let jobs: [&[&dyn AsRef<OsStr>]; 6] = [
            &[&"features", &folder],
            &[&"evaluate", &folder],
            &[&"train", &folder, &"-o", &model],
            &[&"inspect", &model],
            &[&"predict", &model, &folder],
            &[&"map", &model, &scene, &"-o", &overlay],
        ];
        let mut row = vec![format!("{count}, {side} x {side}")];
        for words in jobs {
            let cost =
                bench.peer("process", &[&[&binary() as _, &"--threads=1" as _], words].concat())?;
            row.push(format!("{}, {:.0} MB", duration(cost["seconds"]), cost["bytes"] / 1e6));
        }
        table.row(row);
    }
    Ok(table)
}

fn write_images(folder: &Path, count: usize) -> Result<()> {
    for (material, seed) in Material::VARIANTS.iter().cycle().zip(0..count as u64) {
        let class = folder.join(material.to_string());
        std::fs::create_dir_all(&class)?;
        let png = png_bytes(&material.picture(96, 96, seed))?;
        std::fs::write(class.join(format!("{seed}.png")), png)?;
    }
    Ok(())
}
