//! Cut and altered bytes give a result or an error, never a panic.

use crate::support::damage::{config, damaged};
use crate::support::pictures::{bmp, j2k, jp2, jpeg, png, png_with, progressive_jpeg, sun, webp};
use crate::support::tiff::*;
use crate::support::{Folder, deflate, image, image_with};
use chromarank_raster::{Mask, ReadOptions};
use png::{BitDepth, ColorType};
use proptest::prelude::*;

fn images() -> Vec<Vec<u8>> {
    let rgb: Vec<_> = (0..48).collect();
    let lzw = weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8).encode(&rgb);
    let coded = |code| Page::new(4, 4, 3, 8).tag(COMPRESSION, &[code]);
    let mask = Page::new(4, 4, 1, 1).tag(FLAGS, &[4]).chunk([0x50; 4]);
    let floats = Page::new(2, 2, 3, 32).tag(SAMPLE_FORMAT, &[3]).tag(COMPRESSION, &[8]);
    let palette = Page::new(4, 1, 1, 2).tag(PHOTOMETRIC, &[3]).tag(COLOUR_MAP, &[7; 12]);
    vec![
        png(ColorType::Rgba, &rgb),
        png_with((3, 1), (ColorType::Indexed, BitDepth::Two), &[0x18], &[(b"PLTE", &rgb[..9])]),
        jpeg(3, 6),
        progressive_jpeg(3),
        jp2(),
        Page::new(2, 1, 3, 8).tag(COMPRESSION, &[33003]).chunk(j2k()).bytes(),
        pages(vec![
            Page::new(2, 2, 1, 8)
                .text(DESCRIPTION, "ImageJ=1\nimages=2\nchannels=2")
                .chunk([1; 4]);
            2
        ]),
        webp(4, &rgb),
        bmp(image::ExtendedColorType::Rgb8, &rgb),
        [b"P5 4 6 4095 ", &[1; 48][..]].concat(),
        sun([4, 4, 24, 1], &[], &rgb),
        sun([3, 2, 8, 2], &rgb[..30], &[0x80, 6, 9, 7]),
        patterned((20, 18), (16, 16), true).tag(ORIENTATION, &[6]).bytes(),
        coded(5).tag(PREDICTOR, &[2]).chunk(lzw.unwrap()).bytes(),
        coded(32773).tag(EXTRA_SAMPLES, &[1]).chunk([209, 5]).bytes(),
        coded(50001).chunk(webp(4, &rgb)).bytes(),
        pages([coded(1).tag(ROWS_PER_STRIP, &[2]).chunk(&rgb[..24]).chunk(&rgb[24..]), mask]),
        floats.tag(PREDICTOR, &[3]).text(NO_DATA, "0").chunk(deflate(&rgb)).bytes(),
        palette.chunk([0x1b]).bytes(),
        Page::new(16, 8, 1, 8).tag(COMPRESSION, &[7]).chunk(jpeg(2, 1)).bytes(),
    ]
}

#[test]
fn an_image_that_is_cut_short_is_refused_or_has_lost_no_pixel() {
    for bytes in images() {
        let whole = image(&bytes).unwrap();
        for length in 0..bytes.len() {
            assert!(
                image(&bytes[..length]).ok().is_none_or(|cut| cut == whole),
                "{length} of {bytes:?}"
            );
        }
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_damaged_image_is_read_or_named(bytes in damaged(images())) {
        let options = ReadOptions { memory_limit: 1 << 20, ..ReadOptions::default() };
        match image_with(&bytes, &options) {
            Err(error) => prop_assert!(error.path.ends_with("sample.png")),
            Ok(image) => {
                let (folder, bounds) = (Folder::new(), image.bounds());
                let mask = Mask::open(folder.file("mask", bytes), bounds, &options);
                if let Ok(flags) = mask.and_then(|mask| mask.read(bounds)) {
                    prop_assert_eq!(flags.len(), bounds.area());
                }
            }
        }
    }
}
