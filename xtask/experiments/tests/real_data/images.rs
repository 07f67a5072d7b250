//! Public sample files of every format, with the shapes and sums that other decoders give.

use chromarank::colour::{Image, with_samples};
use chromarank::io::{Error, Problem, ReadOptions, read_image};
use std::path::Path;

fn values(image: &Image) -> Vec<f64> {
    fn widen<T: Copy + Into<f64>>(values: &[T]) -> Vec<f64> {
        values.iter().map(|&value| value.into()).collect()
    }
    with_samples!(image.samples(), values => widen(values))
}

fn read(folder: &Path, name: &str) -> Image<'static> {
    match read_image(folder.join(name), &ReadOptions::default()) {
        Err(Error { problem: Problem::SeveralPages(_), .. }) => {
            read_image(folder.join(name), &ReadOptions { page: Some(1), ..ReadOptions::default() })
        }
        other => other,
    }
    .unwrap()
}

pub(crate) fn every_listed_file_decodes_to_its_size_and_sum(folder: &Path) {
    let sources = std::fs::read_to_string(folder.join("SOURCES.txt")).unwrap();
    let (mut files, mut sums) = (0, 0);
    for line in sources.lines().filter(|line| line.contains('\t') && line.contains("shape=(")) {
        let (name, check) = line.split_once('\t').unwrap();
        let image = read(folder, name);
        let shape = check.rsplit_once("shape=(").unwrap().1.split_once(')').unwrap().0;
        let shape: Vec<usize> = shape.split(", ").map(|length| length.parse().unwrap()).collect();
        assert!(shape.contains(&image.width()) && shape.contains(&image.height()), "{name}");
        files += 1;

        // The listed sums are of stored samples, which these change on their way to colours.
        let is_converted =
            ["PALETTE", "MINISWHITE", "JPEG"].iter().any(|kind| check.contains(kind));
        let values = values(&image);
        if let Some((_, sum)) = check.split_once("sum=")
            && !is_converted
            && values.len() == shape.iter().product::<usize>()
        {
            let (found, listed) = (values.iter().sum::<f64>(), sum.parse::<f64>().unwrap());
            assert!((found - listed).abs() < 0.5, "{name}: {found} is not {listed}");
            sums += 1;
        }
    }
    assert!(files > 100 && sums > 40, "only {files} files and {sums} sums were checked");
}

pub(crate) fn copies_of_a_picture_are_identical(folder: &Path) {
    for copies in [
        "png/basn2c08.png png/basi2c08.png",
        "png/basn3p08.png png/basi3p08.png",
        "bmp/pal8.bmp bmp/pal8topdown.bmp bmp/pal8rle.bmp",
        "bmp/rgb24.bmp bmp/rgb32.bmp",
        "pnm/hopper_8bit.pgm pnm/hopper_8bit_plain.pgm",
        "pnm/hopper_8bit.ppm pnm/hopper_8bit_plain.ppm sun/hopper.ras",
        "pnm/rgb-3c-8b.ppm tiff/rgb-3c-8b.tiff",
        "pnm/minisblack-1c-8b.pgm tiff/minisblack-1c-8b.tiff",
        "pnm/miniswhite-1c-1b.pbm tiff/miniswhite-1c-1b.tiff",
        "tiff/BigTIFF.tif tiff/BigTIFFMotorola.tif",
        "tiff/int16.tif tiff/int16_zstd.tif",
        "tiff/flower-rgb-contig-08.tif tiff/flower-rgb-planar-08.tif",
        "tiff/flower-rgb-contig-16.tif tiff/flower-rgb-planar-16.tif",
        "tiff/seq-1c-16b-deflate-68f373a0.tiff tiff/seq-1c-16b-lzw-68f373a0.tiff",
        "tiff/seq-1c-16b-bigendian-68f373a0.tiff tiff/seq-1c-16b-tiled-68f373a0.tiff",
    ] {
        let images: Vec<_> = copies.split(' ').map(|name| read(folder, name)).collect();
        assert!(images.iter().all(|image| *image == images[0]), "{copies}");
    }
}

pub(crate) fn lossy_copies_are_close(folder: &Path) {
    let turned = (2..=8).map(|n| ("jpeg/hopper.jpg", format!("jpeg/hopper_orientation_{n}.jpg")));
    for (first, second) in turned.chain([
        ("jpeg/pil_sample_rgb.jpg", "jpeg/pil_sample_cmyk.jpg".into()),
        ("tiff/quad-tile.tif", "tiff/quad-jpeg.tif".into()),
        ("tiff/tiled-jpeg-rgb-u8.tif", "tiff/tiled-jpeg-ycbcr.tif".into()),
        ("webp/hopper.webp", "webp/hopper_orientation_6.webp".into()),
    ]) {
        let (a, b) = (values(&read(folder, first)), values(&read(folder, &second)));
        let distance: f64 = a.iter().zip(&b).map(|(a, b)| (a - b).abs()).sum();
        assert!(a.len() == b.len() && distance < 8.0 * a.len() as f64, "{second}: {distance}");
    }
}
