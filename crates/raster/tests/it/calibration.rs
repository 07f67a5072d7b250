//! The size of pixels under a microscope and on the ground.

use crate::support::tiff::{DESCRIPTION, FLAGS, ORIENTATION, Page, pages};
use crate::support::{Folder, page};
use chromarank_raster::{Georeference, Raster};

fn blank(side: u32) -> Page {
    Page::new(side, side, 1, 8).chunk(vec![0; (side * side) as usize])
}

fn resolved(x: u32, y: u32, unit: u32) -> Page {
    blank(8).tag(282, &[x]).tag(283, &[y]).tag(296, &[unit])
}

fn size_of_page(bytes: Vec<u8>, number: usize) -> Option<[f64; 2]> {
    let raster = Raster::open(Folder::new().file("sample", bytes), &page(number)).unwrap();
    raster.pixel_size().map(|size| [size.width, size.height].map(|it| (it * 1e6).round() / 1e6))
}

fn size(page: Page) -> Option<[f64; 2]> {
    size_of_page(page.bytes(), 1)
}

const OME: &str = r#"<OME><Image><Pixels SizeX="8" PhysicalSizeX="0.5" PhysicalSizeY="250"
    PhysicalSizeYUnit="nm"/></Image></OME>"#;

#[test]
fn microscopes_state_the_size_in_their_own_ways() {
    assert_eq!(size(resolved(72, 72, 2).text(DESCRIPTION, OME)), Some([0.5, 0.25]));
    assert_eq!(size(blank(8).text(DESCRIPTION, OME).tag(ORIENTATION, &[6])), Some([0.25, 0.5]));
    assert_eq!(size(blank(8).text(DESCRIPTION, "Aperio 1\n8x8|MPP = 0.499|a")), Some([0.499; 2]));
    let imagej = |unit| format!("ImageJ=1.54\nunit={unit}\n");
    assert_eq!(size(resolved(4, 2, 1).text(DESCRIPTION, &imagej("\\u00B5m"))), Some([0.25, 0.5]));
    assert_eq!(size(resolved(1, 1, 1).text(DESCRIPTION, &imagej("mm"))), Some([1000.0; 2]));
    assert_eq!(size(resolved(72, 72, 2).text(DESCRIPTION, &imagej("inch"))), None);
    let fei = |width| format!("PixelWidth=2e-008\r\nPixelHeight=3e-008\r\nResolutionX={width}\r\n");
    assert_eq!(size(blank(8).text(34682, &fei(8))), Some([0.02, 0.03]));
    assert_eq!(size(blank(8).text(34682, &fei(16))), None);
}

#[test]
fn a_default_or_damaged_resolution_is_no_calibration() {
    for (dots, unit) in [(0, 2), (1, 2), (72, 2), (96, 2), (300, 2), (118, 3), (5000, 1)] {
        assert_eq!(size(resolved(dots, dots, unit)), None, "{dots}");
    }
    assert_eq!(size(blank(8).text(282, "many")), None);
    assert_eq!(size(resolved(20_000, 10_000, 3)), Some([0.5, 1.0]));
    for (dots, expected) in [(2835, None), (11_811, None), (500_000, Some([2.0; 2]))] {
        let mut bytes = Vec::new();
        let mut png = png::Encoder::new(&mut bytes, 1, 1);
        let unit = png::Unit::Meter;
        png.set_pixel_dims(Some(png::PixelDimensions { xppu: dots, yppu: dots, unit }));
        png.write_header().unwrap().write_image_data(&[0]).unwrap();
        assert_eq!(size_of_page(bytes, 1), expected);
    }
}

#[test]
fn a_level_has_larger_pixels_and_another_picture_has_its_own() {
    let full = || blank(8).text(DESCRIPTION, OME);
    assert_eq!(size_of_page(pages([full(), blank(2).tag(FLAGS, &[1])]), 2), Some([2.0, 1.0]));
    assert_eq!(size_of_page(pages([full(), blank(8)]), 2), Some([0.5, 0.25]));
    assert_eq!(size_of_page(pages([full(), blank(2)]), 2), None);
}

fn placed(side: f64, top: f64, keys: &[[u16; 2]]) -> Georeference {
    let entries = keys.iter().flat_map(|&[id, value]| [id, 0, 1, value]);
    Georeference {
        pixel_scale: vec![side, side, 0.0],
        tie_points: vec![0.0, 0.0, 0.0, 100.0, top, 0.0],
        keys: [1, 1, 0, keys.len() as u16].into_iter().chain(entries).collect(),
        ..Georeference::default()
    }
}

#[test]
fn the_ground_is_measured_in_square_metres() {
    let utm = placed(10.0, 500.0, &[[1024, 1], [1025, 2], [3072, 32633]]);
    assert_eq!(utm.affine(), Some([[10.0, 0.0, 95.0], [0.0, -10.0, 505.0]]));
    assert_eq!((utm.epsg(), utm.pixel_area(9)), (Some(32633), Some(100.0)));
    let feet = placed(10.0, 0.0, &[[1024, 1], [3072, 32767], [3076, 9002]]);
    assert!(feet.epsg().is_none() && (feet.pixel_area(0).unwrap() - 9.290_304).abs() < 1e-9);
    assert_eq!(placed(10.0, 0.0, &[[1024, 1], [3072, 2263]]).pixel_area(0), None);
    assert_eq!(placed(0.0, 0.0, &[]).affine(), None);

    let globe = placed(0.1, 90.0, &[[1024, 2], [2048, 4326]]);
    let area: f64 = (0..1800).map(|row| 3600.0 * globe.pixel_area(row).unwrap()).sum();
    assert!((area / 5.100_656e14 - 1.0).abs() < 1e-6, "{area}");
}
