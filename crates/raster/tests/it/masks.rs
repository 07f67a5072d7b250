use crate::support::pictures::{jpeg, lossy_webp, png, png_with, webp};
use crate::support::tiff::{COMPRESSION, PHOTOMETRIC, Page, SAMPLE_FORMAT};
use crate::support::{Folder, assert_refused};
use chromarank_colour::Rect;
use chromarank_file::Result;
use chromarank_raster::{Mask, Raster, ReadOptions};
use png::{BitDepth, ColorType};

const ROW: Rect = Rect { x: 0, y: 0, width: 3, height: 1 };

fn with_mask<T>(bytes: &[u8], bounds: Rect, read: fn(&Mask, Rect) -> Result<T>) -> Result<T> {
    let folder = Folder::new();
    read(&Mask::open(folder.file("mask.png", bytes), bounds, &ReadOptions::default())?, bounds)
}

fn indexed(indices: &[u8], palette: &[u8]) -> Vec<u8> {
    png_with((3, 1), (ColorType::Indexed, BitDepth::Eight), indices, &[(b"PLTE", palette)])
}

#[test]
fn every_convention_gives_the_same_flags() {
    let floats = [0.0, 1.0, f32::NAN].map(f32::to_le_bytes).concat();
    for bytes in [
        png(ColorType::Grayscale, &[0, 1, 0]),
        png(ColorType::Grayscale, &[0, 255, 0]),
        png(ColorType::Rgb, &[0, 0, 0, 0, 0, 9, 0, 0, 0]),
        png(ColorType::GrayscaleAlpha, &[255, 0, 255, 255, 0, 255]),
        png_with((3, 1), (ColorType::Grayscale, BitDepth::One), &[0x40], &[]),
        indexed(&[0, 1, 0], &[68, 1, 84, 253, 231, 37]),
        indexed(&[1, 0, 1], &[255, 255, 255, 0, 0, 0]),
        indexed(&[0, 255, 0], &Vec::from_iter((0..=255).rev().flat_map(|grey| [grey; 3]))),
        Page::new(3, 1, 1, 1).tag(PHOTOMETRIC, &[0]).chunk([0x40]).bytes(),
        Page::new(3, 1, 1, 32).tag(SAMPLE_FORMAT, &[3]).chunk(floats).bytes(),
    ] {
        assert_eq!(with_mask(&bytes, ROW, Mask::read).unwrap(), [false, true, false]);
    }
}

#[test]
fn regions_keep_their_numbers() {
    let labels = |bytes: Vec<u8>| with_mask(&bytes, ROW, Mask::labels).unwrap();
    let grey = |depth, row: &[u8]| png_with((3, 1), (ColorType::Grayscale, depth), row, &[]);
    assert_eq!(labels(grey(BitDepth::Sixteen, &[0, 1, 1, 0, 1, 229])), [1, 256, 485]);
    assert_eq!(labels(grey(BitDepth::Four, &[0x01, 0x20])), [0, 1, 2]);
    assert_eq!(labels(indexed(&[2, 0, 1], &[0, 0, 0, 128, 0, 0, 0, 128, 0])), [2, 0, 1]);
    let black_last = indexed(&[0, 1, 2], &[255, 0, 0, 0, 255, 0, 0, 0, 0]);
    assert_eq!(with_mask(&black_last, ROW, |mask, _| Ok(mask.label_name(2))).unwrap(), "0");
    assert_eq!(labels(black_last), [2, 1, 0]);
    let chunks: [(_, &[u8]); 2] = [(b"PLTE", &[9, 9, 9, 0, 0, 0, 255, 0, 0]), (b"tRNS", &[0])];
    let on_glass = png_with((3, 1), (ColorType::Indexed, BitDepth::Eight), &[0, 1, 2], &chunks);
    assert_eq!(labels(on_glass), [0, 1, 2]);
}

#[test]
fn painted_regions_go_by_colour() {
    let painted = png(ColorType::Rgba, &[255, 128, 0, 255, 0, 0, 255, 255, 9, 9, 9, 0]);
    assert_eq!(with_mask(&painted, ROW, Mask::labels).unwrap(), [0xff8000, 0xff, 0]);
    assert_eq!(with_mask(&painted, ROW, |mask, _| Ok(mask.label_name(0xff))).unwrap(), "#0000ff");
}

#[test]
fn masks_that_cannot_be_right_are_refused() {
    let short = png(ColorType::Grayscale, &[0, 1]);
    assert_refused(with_mask(&short, ROW, Mask::read), &["mask.png", "2 x 1", "3 x 1"]);
    let negative = Page::new(3, 1, 1, 8).tag(SAMPLE_FORMAT, &[2]).chunk([0, 1, 255]).bytes();
    assert_refused(with_mask(&negative, ROW, Mask::labels), &["-1", "whole numbers"]);
    assert_refused(with_mask(&jpeg(1, 1), Rect::of_size(8, 8), Mask::labels), &["lossy"]);
}

#[test]
fn webp_in_a_tiff_is_lossy_only_if_it_says_so() {
    let tiff = |width, height, chunk| {
        Page::new(width, height, 3, 8).tag(COMPRESSION, &[50001]).chunk(chunk).bytes()
    };
    let (lossy, bounds) = (tiff(16, 8, lossy_webp()), Rect::of_size(16, 8));
    let expected = Vec::from_iter((0..bounds.area()).map(|at| at % 16 >= 5));
    assert_eq!(with_mask(&lossy, bounds, Mask::read).unwrap(), expected);
    assert_refused(with_mask(&lossy, bounds, Mask::labels), &["lossy"]);
    let exact = tiff(3, 1, webp(3, &[0, 0, 0, 1, 1, 1, 0, 0, 0]));
    assert_eq!(with_mask(&exact, ROW, Mask::read).unwrap(), [false, true, false]);
}

#[test]
fn a_mask_that_hides_nothing_is_refused_unless_it_has_one_value() {
    let classes = png(ColorType::Grayscale, &[2, 1, 2]);
    assert_refused(with_mask(&classes, ROW, Mask::read), &["mask.png", "hides nothing", "1, 2"]);
    assert_eq!(with_mask(&classes, ROW, Mask::labels).unwrap(), [2, 1, 2]);
    let plotted = png(ColorType::Rgb, &[68, 1, 84, 253, 231, 37, 68, 1, 84]);
    assert_refused(with_mask(&plotted, ROW, Mask::read), &["(68, 1, 84), (253, 231, 37)"]);
    let all = png(ColorType::Grayscale, &[7; 3]);
    assert_eq!(with_mask(&all, ROW, Mask::read).unwrap(), [true; 3]);
    assert_eq!(with_mask(&jpeg(3, 1), Rect::of_size(24, 8), Mask::read).unwrap(), [true; 192]);
}

#[test]
fn an_empty_mask_is_refused_but_an_empty_piece_is_not() {
    let (mut row, bounds) = (vec![0; 3000], Rect::of_size(3000, 1));
    let corner =
        |row: &[u8]| with_mask(&png(ColorType::Grayscale, row), bounds, |mask, _| mask.read(ROW));
    assert_refused(corner(&row), &["mask.png", "is empty"]);
    row[2999] = 1;
    assert_eq!(corner(&row).unwrap(), [false; 3]);
}

#[test]
fn the_mask_of_a_turned_photo_is_told_why_it_does_not_fit() {
    let (folder, options) = (Folder::new(), ReadOptions::default());
    let photo = Raster::open(folder.file("photo.jpg", jpeg(2, 6)), &options).unwrap();
    let mask = folder.file("mask.tif", Page::new(16, 8, 1, 8).chunk([1; 128]).bytes());
    assert_refused(Mask::open_for(&mask, &photo), &["16 x 8", "8 x 16", "EXIF orientation turned"]);
    assert_refused(Mask::open(&mask, photo.bounds(), &options), &["EXIF"]);
}
