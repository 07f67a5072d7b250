//! The descriptors against scikit-image and OpenCV.

use super::harness::{Bench, Table, duration, ratio};
use crate::meter::best;
use anyhow::Result;
use chromarank::colour::{Depth, Image, Range};
use chromarank::io::{ReadOptions, read_image};
use chromarank::texture::{Descriptor, Extractor, Invariance, Settings};
use chromarank_pattern::{BinMap, Histogram};

fn time(settings: &Settings, images: &[Image], threads: usize) -> Result<f64> {
    let range = Some(Range::of(images[0].depth()));
    let extractor = Extractor::new(&Settings { range, ..settings.clone() }, images[0].bands())?;
    best(threads, || {
        images.iter().try_for_each(|image| {
            extractor.features(image).map(|features| _ = std::hint::black_box(features))
        })
    })
}

pub(super) fn run(bench: &Bench) -> Result<Vec<Table>> {
    let peers = bench.peer("descriptors", &[&bench.work])?;
    let photo = [read_image(bench.work.join("photo.png"), &ReadOptions::default())?];
    let tiles: Vec<_> = photo[0].bounds().tiles(128, 128).map(|tile| photo[0].crop(tile)).collect();
    let pots = Settings::from("pots-rgb".parse::<Descriptor>()?);
    let (whole, tiled) = (time(&pots, &photo, 1)?, time(&pots, &tiles, 1)?);

    let mut races = Table::of_races(
        "Histograms of a 2048 x 2048 photograph, tiled from scikit-image's sample pictures, on one thread. \
         Squares are at radii 1 and 2. The peers are given the grey image ready-made.",
    );
    for (work, ours, skimage, opencv) in [
        ("`pots-rgb`", whole, "skimage", "opencv"),
        ("`pots-rgb`, as 128 x 128 tiles", tiled, "skimage tiles", "opencv tiles"),
    ] {
        races.race(work, ours, "scikit-image, grey LBP", peers[skimage]);
        races.race(work, ours, "OpenCV LBPH, grey", peers[opencv]);
    }
    let grey = [photo[0].to_grey()];
    for (points, radius) in [(8, 1.0), (16, 2.0), (24, 3.0)] {
        let circle = Settings {
            points: vec![points],
            radii: vec![radius],
            invariance: Invariance::Riu2,
            ..Settings::from("lbp".parse::<Descriptor>()?)
        };
        races.race(
            &format!("circular `lbp` ({points}, {radius}), riu2"),
            time(&circle, &grey, 1)?,
            "scikit-image, the same",
            peers[&format!("circle {points}")],
        );
    }

    let mut all = Table::new(
        "Speed-up of every descriptor on that photograph over scikit-image's grey LBP, with the range given. \
         The mask leaves out a fifth of the pixels.",
        &[
            "Descriptor",
            "8-bit",
            "8-bit tiles",
            "8-bit, masked",
            "16-bit",
            "32-bit float",
            "64-bit float",
        ],
    );
    let deeper = [Depth::U16, Depth::F32, Depth::F64]
        .map(|depth| [photo[0].rescaled(Range::BYTE, depth, Range::of(depth))]);
    let mask: Vec<_> = (0..photo[0].bounds().area()).map(|pixel| pixel % 256 >= 51).collect();
    let masked = [photo[0].view().masked(mask)?];
    for descriptor in Descriptor::all() {
        let mut row = vec![format!("`{descriptor}`")];
        for images in [&photo[..], &tiles, &masked, &deeper[0], &deeper[1], &deeper[2]] {
            let theirs = peers[if images.len() > 1 { "skimage tiles" } else { "skimage" }];
            row.push(ratio(time(&descriptor.into(), images, 1)?, theirs));
        }
        all.row(row);
    }
    Ok(vec![races, all, limits(&pots, &photo, whole)?])
}

fn limits(pots: &Settings, photo: &[Image; 1], whole: f64) -> Result<Table> {
    let mut keys = Vec::new();
    for &radius in &pots.radii {
        let extractor = Extractor::new(&Settings { radii: vec![radius], ..pots.clone() }, 3)?;
        keys.extend(extractor.codes(&photo[0])?.codes.into_iter().map(|code| code as u16));
    }
    let counting = best(1, || {
        let (mut histogram, bins, mut counts) =
            (Histogram::default(), BinMap::identity(6561), vec![0; 6561]);
        histogram.add(&bins, [&keys[..]].into_iter());
        histogram.drain(&bins, &mut counts);
        anyhow::Ok(counts)
    })?;
    let flat = [photo[0].mapped(Depth::U8, |_, _| 128.0)];
    let mut table = Table::new(
        "`pots-rgb` on the photograph against its own limits.",
        &["Work", "Time", "Speed against one thread"],
    );
    let works = [
        ("one thread", whole),
        ("only counting ready-made codes", counting),
        ("two threads", time(pots, photo, 2)?),
        ("a flat image", time(pots, &flat, 1)?),
    ];
    for (work, seconds) in works {
        table.row([work.into(), duration(seconds), format!("{:.2}x", whole / seconds)]);
    }
    table.row([
        "share of the counting limit reached".into(),
        String::new(),
        format!("{:.0}%", 100.0 * counting / whole),
    ]);
    Ok(table)
}
