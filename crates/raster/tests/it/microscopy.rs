//! Files of microscopes, slide scanners and ImageJ.

use crate::support::pictures::{j2k, png, png_with};
use crate::support::tiff::*;
use crate::support::{Folder, assert_refused, bands, image, image_with, notes, page, values};
use chromarank_colour::Rect;
use chromarank_raster::{Mask, Note, Raster, ReadOptions};
use png::{BitDepth, ColorType};

fn row(values: [u8; 2]) -> Page {
    Page::new(2, 1, 1, 8).chunk(values)
}

fn tiff_with_palette(colour: fn(u32) -> [u32; 3]) -> Page {
    let map = (0..3).flat_map(|band| (0..256).map(move |index| colour(index)[band] * 257));
    row([3, 200]).tag(PHOTOMETRIC, &[3]).tag(COLOUR_MAP, &Vec::from_iter(map))
}

fn png_with_palette(colour: fn(u8) -> [u8; 3]) -> Vec<u8> {
    let palette = Vec::from_iter((0..=255).flat_map(colour));
    png_with((2, 1), (ColorType::Indexed, BitDepth::Eight), &[3, 200], &[(b"PLTE", &palette)])
}

fn ome(sizes: &str, planes: &str) -> String {
    format!(r#"<OME xmlns="ome"><Image><Pixels {sizes}>{planes}</Pixels></Image></OME>"#)
}

#[test]
fn an_information_bar_is_cut_off_and_a_mask_may_have_either_size() {
    let (folder, micrograph) = (Folder::new(), Page::new(2, 3, 1, 8).chunk([1, 2, 3, 4, 99, 99]));
    let fei = "[Image]\r\nResolutionX=2\r\nResolutionY=2\r\n";
    for (tag, text) in [(34682, fei), (50431, "Device=VEGA\r\nImageStripSize=1\r\n")] {
        let path = folder.file("a.tif", micrograph.clone().text(tag, text).bytes());
        let raster = Raster::open(path, &ReadOptions::default()).unwrap();
        assert_eq!(raster.notes(), [Note::InformationBar]);
        for rows in [2, 3] {
            let mask = Page::new(2, rows, 1, 8).chunk([0, 1, 1, 0, 1, 1]).bytes();
            let mask = Mask::open_for(folder.file("mask.tif", mask), &raster).unwrap();
            assert_eq!(mask.read(Rect::of_size(2, 3)).unwrap(), [false, true, true, false]);
        }
        assert_eq!(values(&raster.into_image().unwrap()), [1.0, 2.0, 3.0, 4.0]);
    }
    let resized = micrograph.text(34682, &fei.replace("X=2", "X=4"));
    assert_eq!(image(resized.bytes()).unwrap().height(), 3);
}

#[test]
fn a_display_palette_is_ignored() {
    let by_imagej = |page: Page| page.text(DESCRIPTION, "ImageJ=1.54f").bytes();
    for bytes in [
        by_imagej(tiff_with_palette(|value| [0, value, 0])),
        by_imagej(tiff_with_palette(|value| [255 - value; 3])),
        by_imagej(row([3, 200]).tag(PHOTOMETRIC, &[0])),
        tiff_with_palette(|value| [(2 * value).min(255), value, 0]).bytes(),
        png_with_palette(|value| [value, 0, value]),
    ] {
        assert_eq!(image(&bytes).unwrap(), image(png(ColorType::Grayscale, &[3, 200])).unwrap());
        assert_eq!(notes(bytes, &ReadOptions::default()), [Note::DisplayPalette]);
    }
}

#[test]
fn a_palette_is_applied_if_it_is_the_picture_or_its_bands_are_named() {
    let reduced =
        tiff_with_palette(|index| [index, index * 37 % 256, 0]).text(DESCRIPTION, "ImageJ=1.54f");
    assert_eq!(values(&image(reduced.bytes()).unwrap()), [3.0, 111.0, 0.0, 200.0, 232.0, 0.0]);
    let tinted = png_with_palette(|index| [255 - index, 255 - index, 0]);
    assert_eq!(values(&image(tinted).unwrap()), [252.0, 252.0, 0.0, 55.0, 55.0, 0.0]);
    assert_eq!(values(&image(png_with_palette(|index| [255 - index; 3])).unwrap()), [252.0, 55.0]);
    let green = png_with_palette(|value| [0, value, 0]);
    assert_eq!(values(&image_with(green, &bands(&[1, 2])).unwrap()), [0.0, 3.0, 0.0, 200.0]);
}

#[test]
fn a_stack_behind_one_page_needs_a_page() {
    let truncated = r#"{"shape": [5, 1, 2], "truncated": true}"#;
    for stack in [row([1, 2]).tag(33629, &[0; 5]), row([1, 2]).text(DESCRIPTION, truncated)] {
        assert_refused(image(stack.clone().bytes()), &["stack"]);
        assert_eq!(values(&image_with(stack.bytes(), &page(1)).unwrap()), [1.0, 2.0]);
    }
    assert_eq!(values(&image(row([1, 2]).tag(33629, &[0]).bytes()).unwrap()), [1.0, 2.0]);
}

#[test]
fn pages_of_channels_are_joined_as_bands() {
    let file = |text: &str| pages([row([1, 2]).text(DESCRIPTION, text), row([3, 4])]);
    let channels = r#"SizeC="2" SizeZ="1" SizeT="1""#;
    for bytes in [file("ImageJ=1.54f\nimages=2\nchannels=2"), file(&ome(channels, "<TiffData/>"))] {
        assert_eq!(values(&image(&bytes).unwrap()), [1.0, 3.0, 2.0, 4.0]);
        assert_eq!(notes(&bytes, &ReadOptions::default()), [Note::PagesJoined(2)]);
        assert_eq!(values(&image_with(&bytes, &bands(&[2])).unwrap()), [3.0, 4.0]);
        assert_eq!(values(&image_with(&bytes, &page(2)).unwrap()), [3.0, 4.0]);
    }
    let reversed = ome(channels, r#"<TiffData FirstC="1"/><TiffData FirstC="0" IFD="1"/>"#);
    assert_eq!(values(&image(file(&reversed)).unwrap()), [3.0, 1.0, 4.0, 2.0]);
    for slices in ["ImageJ=1.54f\nimages=2\nslices=2", &ome(r#"SizeC="2" SizeZ="2" SizeT="1""#, "")]
    {
        assert_refused(image(file(slices)), &["2 pages"]);
    }
    let unlike =
        [row([1, 2]).text(DESCRIPTION, &ome(channels, "")), Page::new(2, 1, 1, 16).chunk([0; 4])];
    assert_refused(image(pages(unlike)), &["stored differently"]);
}

#[test]
fn absent_tiles_are_left_out() {
    let tiles = Page::new(3, 1, 1, 8).tag(TILE_WIDTH, &[2]).tag(TILE_HEIGHT, &[1]);
    let zero_length = tiles.clone().chunk([9, 9]).chunk([0, 0]).tag(325, &[0, 2]);
    for bytes in [tiles.clone().chunk([]).chunk([0, 0]).bytes(), zero_length.bytes()] {
        assert_eq!(image(&bytes).unwrap().mask(), Some(&[false, false, true][..]));
        assert_eq!(notes(bytes, &ReadOptions::default()), [Note::AbsentTiles]);
    }
    let mirrored = tiles.chunk([]).chunk([0, 0]).tag(ORIENTATION, &[2]);
    assert_eq!(image(mirrored.bytes()).unwrap().mask(), Some(&[true, false, false][..]));
    let one_plane =
        image(Page::new(1, 1, 2, 8).tag(PLANAR, &[2]).chunk([]).chunk([5]).bytes()).unwrap();
    assert_eq!((values(&one_plane), one_plane.mask()), (vec![0.0, 5.0], None));
}

#[test]
fn slides_of_jpeg_2000_are_read_as_rgb() {
    let slide = |code| Page::new(2, 1, 3, 8).tag(COMPRESSION, &[code]).chunk(j2k()).bytes();
    assert_eq!(values(&image(slide(33005)).unwrap()), [100.0, 128.0, 178.0, 7.0, 128.0, 128.0]);
    assert_eq!(values(&image(slide(33003)).unwrap()), [170.0, 64.0, 100.0, 7.0, 7.0, 7.0]);
}
