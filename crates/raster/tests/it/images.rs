use crate::support::pictures::{
    bmp, exif, j2k, jp2, jpeg, png, png_with, progressive_jpeg, sun, webp,
};
use crate::support::{Folder, assert_refused, image, image_with, page, values};
use chromarank_colour::{Depth, Rect};
use chromarank_raster::{Raster, ReadOptions};
use png::{BitDepth, ColorType};

const GREY: (ColorType, BitDepth) = (ColorType::Grayscale, BitDepth::Eight);

#[test]
fn content_tells_the_format_whatever_the_extension() {
    let rgb = [1, 2, 3, 4, 5, 6];
    let expected = image(png(ColorType::Rgb, &rgb)).unwrap();
    assert_eq!(values(&expected), rgb.map(f64::from));
    for bytes in [
        bmp(image::ExtendedColorType::Rgb8, &rgb),
        webp(2, &rgb),
        b"P3 2 1 255 1 2 3 4 5 6".to_vec(),
        sun([2, 1, 24, 1], &[], &[3, 2, 1, 6, 5, 4]),
        sun([2, 1, 32, 3], &[], &[0, 1, 2, 3, 0, 4, 5, 6]),
        sun([2, 1, 8, 1], &[4, 1, 5, 2, 6, 3], &[1, 0]),
    ] {
        assert_eq!(image(bytes).unwrap(), expected);
    }
}

#[test]
fn sun_runs_cross_rows_and_padding() {
    let read = image(sun([3, 2, 8, 2], &[], &[0x80, 0, 0x80, 4, 9, 7, 0])).unwrap();
    assert_eq!(values(&read), [128.0, 9.0, 9.0, 9.0, 9.0, 7.0]);
}

#[test]
fn other_files_are_refused_by_name() {
    assert_refused(image(b"GIF89a\x01\0\x01\0"), &["sample.png", "GIF", "convert"]);
    assert_refused(image(b"\0\0\0\x18ftypheic"), &["HEIC"]);
    assert_refused(image("<html>"), &["is not a PNG"]);
    assert_refused(image(""), &["empty"]);
    assert_refused(Raster::open("absent.png", &page(1)), &["absent.png", "cannot be read"]);
}

#[test]
fn a_jpeg_that_is_cut_short_is_an_error() {
    let whole = jpeg(14, 1);
    assert_eq!(values(&image(&whole).unwrap())[111], 240.0);
    for lost in 3..18 {
        assert_refused(image(&whole[..whole.len() - lost]), &["sample.png", "cut short"]);
    }
}

#[test]
fn stray_bytes_in_a_jpeg_are_passed_over() {
    for whole in [jpeg(14, 6), progressive_jpeg(14)] {
        let expected = image(&whole).unwrap();
        let frame = whole.windows(2).position(|pair| pair == [0xff, 0xc4]).unwrap();
        let padded = [&whole[..frame], &[0; 5], &whole[frame..]].concat();
        assert_eq!(image(&padded).unwrap(), expected);
        for trailer in [&b""[..], &[0; 99], b"\0\0Image_UTC_Data\xff\xc3SEFT"] {
            assert_eq!(image([&padded[..padded.len() - 2], trailer].concat()).unwrap(), expected);
        }
        for (lost, zeros) in (4..30).flat_map(|lost| [(lost, 0), (lost, 99)]) {
            let cut = [&padded[..padded.len() - lost], &vec![0; zeros]].concat();
            assert_refused(image(cut), &["cut short"]);
        }
    }
}

#[test]
fn a_twelve_bit_jpeg_is_refused_by_name() {
    let mut bytes = jpeg(1, 1);
    let frame = bytes.windows(2).position(|pair| pair == [0xff, 0xc0]).unwrap();
    (bytes[frame + 1], bytes[frame + 4]) = (0xc1, 12);
    assert_refused(image(bytes), &["12-bit JPEG"]);
}

#[test]
fn jpeg_2000_keeps_its_values_within_the_limits() {
    assert_eq!(values(&image(j2k()).unwrap()), [100.0, 128.0, 178.0, 7.0, 128.0, 128.0]);
    assert_eq!(image(jp2()).unwrap().samples(), &vec![300u16, 65535].into());
    let options = ReadOptions { memory_limit: 40, ..ReadOptions::default() };
    assert_refused(image_with(j2k(), &options), &["past the limit"]);
    let mut signed = j2k();
    signed[42] |= 0x80;
    assert_refused(image(signed), &["signed"]);
}

#[test]
fn a_phone_photo_is_set_upright() {
    let read = image(jpeg(2, 8)).unwrap();
    assert_eq!((read.width(), read.height()), (8, 16));
    assert_eq!((values(&read)[0], values(&read)[127]), (144.0, 136.0));
}

#[test]
fn every_orientation_is_applied_to_the_whole_and_to_a_piece() {
    let shown = ["123456", "321654", "654321", "456123", "142536", "415263", "635241", "362514"];
    for (orientation, shown) in (1..).zip(shown) {
        let bytes = png_with((3, 2), GREY, b"123456", &[(b"eXIf", &exif(orientation))]);
        let whole = image(&bytes).unwrap();
        assert_eq!(whole.samples(), &shown.as_bytes().into());
        assert_eq!(whole.width(), if orientation < 5 { 3 } else { 2 });
        let folder = Folder::new();
        let raster = Raster::open(folder.file("a", bytes), &ReadOptions::default()).unwrap();
        let piece = Rect { x: 1, y: 0, width: 1, height: 2 };
        assert_eq!(raster.read(piece).unwrap(), whole.crop(piece));
    }
}

#[test]
fn dim_sixteen_bit_values_are_kept_and_zero_counts() {
    let rows = [0, 0, 0, 9, 1, 44];
    let png = png_with((3, 1), (ColorType::Grayscale, BitDepth::Sixteen), &rows, &[]);
    for bytes in [png, [b"P5 3 1 4095 ", &rows[..]].concat(), b"P2 3 1 300 0 9 300".to_vec()] {
        let read = image(bytes).unwrap();
        assert_eq!((read.depth(), read.mask()), (Depth::U16, None));
        assert_eq!(values(&read), [0.0, 9.0, 300.0]);
    }
}

#[test]
fn grey_reads_alike_in_every_form() {
    let expected = image(png(ColorType::Grayscale, &[0, 85, 255])).unwrap();
    let palette = [255, 255, 255, 0, 0, 0, 85, 85, 85];
    for bytes in [
        png_with((3, 1), (ColorType::Grayscale, BitDepth::Two), &[0b0001_1100], &[]),
        png_with((3, 1), (ColorType::Indexed, BitDepth::Eight), &[1, 2, 0], &[(b"PLTE", &palette)]),
        bmp(image::ExtendedColorType::L8, &[0, 85, 255]),
        b"P2 3 1 3 0 1 3".to_vec(),
    ] {
        assert_eq!(image(bytes).unwrap(), expected);
    }
}

#[test]
fn alpha_is_no_band_and_only_full_transparency_masks() {
    let cut_out = image(png(ColorType::Rgba, &[1, 2, 3, 0, 4, 5, 6, 1])).unwrap();
    assert_eq!(values(&cut_out), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    assert_eq!(cut_out.mask(), Some(&[false, true][..]));
    assert_eq!(image(png(ColorType::GrayscaleAlpha, &[7, 255])).unwrap().mask(), None);

    let indexed = (ColorType::Indexed, BitDepth::Eight);
    for keyed in [
        png_with((2, 1), GREY, &[5, 6], &[(b"tRNS", &[0, 5])]),
        png_with((2, 1), (ColorType::Grayscale, BitDepth::Four), &[0x56], &[(b"tRNS", &[0, 5])]),
        png_with((2, 1), indexed, &[0, 1], &[(b"PLTE", &[1, 2, 3, 4, 5, 6]), (b"tRNS", &[0])]),
    ] {
        assert_eq!(image(keyed).unwrap().mask(), cut_out.mask());
    }
}

#[test]
fn bands_are_counted_from_one() {
    let pick = |bands: &[usize]| {
        let options = ReadOptions { bands: bands.to_vec(), ..ReadOptions::default() };
        image_with(png(ColorType::Rgba, &[10, 20, 30, 255]), &options)
    };
    assert_eq!(values(&pick(&[3, 1]).unwrap()), [30.0, 10.0]);
    assert_refused(pick(&[0]), &["no band 0", "from 1 to 4"]);
    assert_eq!(values(&pick(&[4]).unwrap()), [255.0]);
    assert_refused(pick(&[5]), &["no band 5"]);
}

#[test]
fn an_animation_needs_a_page() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_animated(2, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    [3, 4].into_iter().for_each(|value| writer.write_image_data(&[value]).unwrap());
    writer.finish().unwrap();
    assert_refused(image(&bytes), &["2 frames"]);
    assert_eq!(values(&image_with(&bytes, &page(1)).unwrap()), [3.0]);
    assert_refused(image_with(&bytes, &page(2)), &["page 2"]);
}

#[test]
fn a_header_past_the_limits_is_refused() {
    assert_refused(image("P6 60000 60000 255 "), &["10300 MiB", "past the limit"]);
    assert_refused(image(sun([1 << 30, 1 << 30, 8, 1], &[], &[])), &["past the limit"]);
    let options = ReadOptions { memory_limit: 999, ..ReadOptions::default() };
    assert_refused(
        image_with(png(ColorType::Grayscale, &[0; 1000]), &options),
        &["past the limit"],
    );
}
