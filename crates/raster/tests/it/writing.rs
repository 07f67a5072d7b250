use crate::support::{Folder, assert_refused, image, values};
use chromarank_colour::Image;
use chromarank_file::Output;
use chromarank_raster::*;
use std::fs;
use std::path::Path;

fn create(path: impl AsRef<Path>) -> Output {
    Output::create(path, [""; 0]).unwrap()
}

#[test]
fn images_written_in_bands_read_back() {
    let (folder, width, height) = (Folder::new(), 701, 500);
    let wide: Vec<_> = (0..width * height * 3).map(|at| (at * 7 + at / 1000) as u16).collect();
    let narrow: Vec<_> = wide.iter().map(|&value| value as u8).collect();
    for (format, whole) in [
        (PixelFormat::Grey8, Image::new(width, height, 1, &narrow[..width * height])),
        (PixelFormat::Grey16, Image::new(width, height, 1, &wide[..width * height])),
        (PixelFormat::Rgb8, Image::new(width, height, 3, &narrow[..])),
    ] {
        let whole = whole.unwrap();
        for (path, rows) in
            [(folder.path("a.png"), 77), (folder.path("a.TIF"), 77), (folder.path("b.tiff"), 500)]
        {
            let mut writer = ImageWriter::new(create(&path), width, height, format, None).unwrap();
            for band in whole.bounds().tiles(width, rows) {
                writer.write_rows(whole.crop(band).samples().clone()).unwrap();
            }
            writer.finish().unwrap();
            assert!(read_image(&path, &ReadOptions::default()).unwrap() == whole, "{format:?}");
        }
        assert!(image(png_bytes(&whole).unwrap()).unwrap() == whole);
    }
}

#[test]
fn a_georeference_carries_over() {
    let georeference = Georeference {
        pixel_scale: vec![0.5, 0.5, 0.0],
        tie_points: vec![0.0, 0.0, 0.0, 440_720.0, 100_000.0, 0.0],
        transformation: Vec::new(),
        keys: vec![1, 1, 0, 1, 1026, 34737, 7, 0],
        key_numbers: vec![6_378_137.0],
        key_text: b"WGS 84|\0".to_vec(),
    };
    let folder = Folder::new();
    let (path, format) = (folder.path("map.tif"), PixelFormat::Grey8);
    let mut writer = ImageWriter::new(create(&path), 1, 1, format, Some(&georeference)).unwrap();
    writer.write_rows(vec![1u8]).unwrap();
    writer.finish().unwrap();
    assert_eq!(
        Raster::open(path, &ReadOptions::default()).unwrap().georeference(),
        Some(&georeference)
    );
}

#[test]
fn an_image_with_the_wrong_rows_is_not_kept() {
    let folder = Folder::new();
    let start = |name| ImageWriter::new(create(folder.path(name)), 2, 1, PixelFormat::Grey8, None);
    assert_refused(start("a.jpg"), &[".png or .tif"]);
    assert_refused(start("a.png").unwrap().finish(), &["fewer rows"]);
    assert_refused(start("a.tif").unwrap().write_rows(vec![0u8; 4]), &["more rows"]);
    assert_refused(start("a.tif").unwrap().write_rows(vec![0u16]), &["Grey8"]);
    assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 0);
}

#[test]
fn a_palette_and_no_data_leave_the_numbers_as_they_are() {
    let folder = Folder::new();
    let mut colours = Box::new([[0; 3]; 256]);
    (colours[1], colours[7]) = ([200, 10, 30], [0, 90, 255]);
    for (name, palette) in [("a.tif", true), ("a.png", true), ("b.tif", false), ("b.png", false)] {
        let (path, palette) = (folder.path(name), palette.then(|| colours.clone()));
        let shown = if palette.is_some() { vec![200.0, 10.0, 30.0] } else { vec![1.0] };
        let metadata = Metadata { palette, no_data: Some(255.0), ..Metadata::default() };
        let writer = ImageWriter::with_metadata(create(&path), 4, 1, PixelFormat::Grey8, metadata);
        let mut writer = writer.unwrap();
        writer.write_rows(vec![1u8, 7, 0, 255]).unwrap();
        writer.finish().unwrap();
        let image = read_image(&path, &ReadOptions::default()).unwrap();
        assert_eq!(image.mask(), Some(&[true, true, true, false][..]), "{name}");
        assert!(values(&image).starts_with(&shown), "{name}");
        let mask = Mask::open(&path, image.bounds(), &ReadOptions::default()).unwrap();
        assert_eq!(mask.labels(image.bounds()).unwrap(), [1, 7, 0, 0], "{name}");
        assert_eq!(mark_of(&path).as_deref(), Some("image"));
    }
}

#[test]
fn floats_and_the_size_of_their_pixels_read_back() {
    let (folder, width, format) = (Folder::new(), 300, PixelFormat::Float32);
    // Flat rows, then rows that never repeat.
    let floats: Vec<_> = (0..width * 600).map(|at| (at.max(width * 300) as f32).sqrt()).collect();
    let pixel_size = Some(PixelSize { width: 0.25, height: 2000.0 });
    let metadata = Metadata { pixel_size, no_data: Some(f64::NAN), ..Metadata::default() };
    let start = |name| {
        ImageWriter::with_metadata(create(folder.path(name)), width, 600, format, metadata.clone())
    };
    assert_refused(start("a.png"), &["floats", ".tif"]);
    let mut writer = start("a.tif").unwrap();
    writer.write_rows(&floats[..]).unwrap();
    writer.finish().unwrap();
    let raster = Raster::open(folder.path("a.tif"), &ReadOptions::default()).unwrap();
    assert_eq!(raster.pixel_size(), pixel_size);
    assert!(raster.into_image().unwrap() == Image::new(width, 600, 1, floats).unwrap());
}
