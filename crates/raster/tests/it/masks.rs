use crate::support::pictures::{jpeg, png, png_with};
use crate::support::tiff::{PHOTOMETRIC, Page, SAMPLE_FORMAT};
use crate::support::{Folder, assert_refused};
use chromarank_colour::Rect;
use chromarank_file::Result;
use chromarank_raster::{Mask, ReadOptions};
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
