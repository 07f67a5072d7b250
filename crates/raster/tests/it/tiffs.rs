use crate::support::pictures::{jpeg, webp};
use crate::support::tiff::*;
use crate::support::{Folder, assert_refused, deflate, image, image_with, page, values};
use chromarank_colour::{Depth, Image};
use chromarank_raster::{Raster, ReadOptions};
use rayon::prelude::*;

fn read(page: Page) -> Image<'static> {
    image(page.bytes()).unwrap()
}

fn expected(width: u32, height: u32) -> Image<'static> {
    let pixel = |at| (0..3).map(move |sample| pattern(at % width, at / width, sample));
    let samples: Vec<_> = (0..width * height).flat_map(pixel).collect();
    Image::new(width as usize, height as usize, 3, samples).unwrap()
}

fn assert_pieces_match(bytes: Vec<u8>, whole: &Image, memory_limit: usize) {
    let (folder, options) = (Folder::new(), ReadOptions { memory_limit, ..ReadOptions::default() });
    let raster = Raster::open(folder.file("a.tif", bytes), &options).unwrap();
    assert_eq!(raster.bounds(), whole.bounds());
    raster.bounds().tiles(23, 19).par_bridge().for_each(|piece| {
        let piece = piece.grow_within(3, raster.bounds());
        assert_eq!(raster.read(piece).unwrap(), whole.crop(piece));
    });
}

#[test]
fn every_layout_reads_alike_whole_and_in_pieces_past_the_memory_limit() {
    let whole = expected(70, 45);
    for (chunk, planar) in [((16, 32), false), ((16, 32), true), ((70, 7), false), ((70, 7), true)]
    {
        let bytes = patterned((70, 45), chunk, planar).bytes();
        assert_eq!(image(&bytes).unwrap(), whole);
        assert_pieces_match(bytes, &whole, 4000);
    }
}

#[test]
fn one_uncompressed_strip_past_the_memory_limit_is_streamed() {
    let whole = expected(300, 700);
    let samples: Vec<_> = values(&whole).into_iter().map(|value| value as u8).collect();
    assert_pieces_match(Page::new(300, 700, 3, 8).chunk(samples).bytes(), &whole, 300_000);
}

#[test]
fn turned_tiles_read_alike_in_pieces() {
    for orientation in 2..=8 {
        let bytes = patterned((70, 45), (16, 16), false).tag(ORIENTATION, &[orientation]).bytes();
        let whole = image(&bytes).unwrap();
        assert_eq!(whole.width(), if orientation < 5 { 70 } else { 45 });
        assert_ne!(whole.samples(), expected(70, 45).samples());
        assert_pieces_match(bytes, &whole, 4000);
    }
}

#[test]
fn pieces_are_shorter_where_the_cache_cannot_hold_a_row_of_them() {
    let folder = Folder::new();
    let path = folder.file(
        "a.tif",
        Page::new(20_000, 20_000, 3, 8).tag(ROWS_PER_STRIP, &[20_000]).chunk([]).bytes(),
    );
    let size = |memory_limit| {
        Raster::open(&path, &ReadOptions { memory_limit, ..page(1) }).unwrap().piece_size()
    };
    assert_eq!((size(1 << 30), size(1 << 28)), ((1024, 1024), (1024, 256)));
}

#[test]
fn every_type_of_sample_keeps_its_values() {
    let check = |format, bits, bytes: &[u8], depth, expected: [f64; 2]| {
        let read = read(Page::new(2, 1, 1, bits).tag(SAMPLE_FORMAT, &[format]).chunk(bytes));
        assert_eq!((read.depth(), values(&read)), (depth, expected.to_vec()));
    };
    check(1, 12, &[0xab, 0xc0, 0x01], Depth::U16, [2748.0, 1.0]);
    check(1, 16, &[9, 0, 255, 255], Depth::U16, [9.0, 65535.0]);
    check(1, 32, &[1, 0, 0, 1, 0, 0, 0, 0], Depth::F64, [16_777_217.0, 0.0]);
    check(2, 8, &[0x80, 0x7f], Depth::F32, [-128.0, 127.0]);
    check(2, 16, &[0, 0x80, 1, 0], Depth::F32, [-32768.0, 1.0]);
    check(2, 32, &[-7, i32::MAX].map(i32::to_le_bytes).concat(), Depth::F64, [-7.0, 2147483647.0]);
    check(2, 64, &[-7, 485].map(i64::to_le_bytes).concat(), Depth::F64, [-7.0, 485.0]);
    check(3, 16, &[0, 0x3c, 0, 0xc0], Depth::F32, [1.0, -2.0]);
    check(3, 32, &[0.5, -3.0].map(f32::to_le_bytes).concat(), Depth::F32, [0.5, -3.0]);
    check(3, 64, &[0.1, 1e300].map(f64::to_le_bytes).concat(), Depth::F64, [0.1, 1e300]);
    assert_refused(image(Page::new(1, 1, 1, 64).chunk([255; 8]).bytes()), &["2^53"]);
}

#[test]
fn every_compression_gives_the_same_pixels() {
    let rgb = [7, 7, 7, 7, 8, 9];
    let lzw = weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8).encode(&rgb);
    let zstd =
        ruzstd::encoding::compress_to_vec(&rgb[..], ruzstd::encoding::CompressionLevel::Fastest);
    let packed = vec![253, 7, 128, 1, 8, 9];
    for (code, chunk) in [(5, lzw.unwrap()), (32773, packed), (50000, zstd), (50001, webp(2, &rgb))]
    {
        let page = Page::new(2, 1, 3, 8).tag(COMPRESSION, &[code]);
        assert_eq!(values(&read(page.clone().chunk(&chunk))), rgb.map(f64::from));
        assert_refused(image(page.chunk(&chunk[..chunk.len() / 2]).bytes()), &["cut short"]);
    }
    let lossy = read(Page::new(16, 8, 1, 8).tag(COMPRESSION, &[7]).chunk(jpeg(2, 1)));
    assert_eq!(lossy, image(jpeg(2, 1)).unwrap());
    // Two white and two black pixels in horizontal mode, then the end of the block.
    let fax = Page::new(4, 1, 1, 1).tag(COMPRESSION, &[4]).chunk([0x2f, 0x80, 0x08, 0x00, 0x80]);
    assert_eq!(values(&read(fax.tag(PHOTOMETRIC, &[0]))), [255.0, 255.0, 0.0, 0.0]);
    let other = Page::new(1, 1, 1, 8).tag(COMPRESSION, &[50002]).chunk([0]);
    assert_refused(image(other.bytes()), &["JPEG XL"]);
}

#[test]
fn predictors_are_undone() {
    let predicted = |page: Page, predictor, bytes: &[u8]| {
        values(&read(
            page.tag(COMPRESSION, &[8]).tag(PREDICTOR, &[predictor]).chunk(deflate(bytes)),
        ))
    };
    let rgb = predicted(Page::new(2, 1, 3, 8), 2, &[1, 2, 3, 1, 255, 0]);
    assert_eq!(rgb, [1.0, 2.0, 3.0, 2.0, 1.0, 3.0]);
    assert_eq!(predicted(Page::new(2, 1, 1, 16), 2, &[255, 0, 1, 0]), [255.0, 256.0]);
    let floats = Page::new(2, 1, 1, 32).tag(SAMPLE_FORMAT, &[3]);
    assert_eq!(predicted(floats, 3, &[0x3f, 1, 0x40, 0x80, 0, 0, 0, 0]), [1.0, 2.0]);
}

#[test]
fn colour_models_become_grey_or_rgb() {
    let model = |code, samples, bits| Page::new(1, 1, samples, bits).tag(PHOTOMETRIC, &[code]);
    assert_eq!(values(&read(model(0, 1, 16).chunk([5, 0]))), [65530.0]);
    let palette = model(3, 1, 1).tag(COLOUR_MAP, &[0, 0xffff, 0, 0x8080, 0, 0x0101]);
    assert_eq!(values(&read(palette.chunk([0x80]))), [255.0, 128.0, 1.0]);
    assert_eq!(values(&read(model(5, 4, 8).chunk([0, 255, 55, 51]))), [204.0, 0.0, 160.0]);
    let ycbcr = model(6, 3, 8).chunk([100, 128, 178]);
    assert_eq!(values(&read(ycbcr.clone().tag(SUBSAMPLING, &[1, 1]))), [170.0, 64.0, 100.0]);
    assert_refused(image(ycbcr.bytes()), &["subsampled"]);
    assert_refused(image(model(8, 3, 8).chunk([0; 3]).bytes()), &["CIELAB"]);
}

#[test]
fn extra_samples_are_bands_unless_they_are_alpha() {
    let page = Page::new(2, 1, 5, 8).tag(PHOTOMETRIC, &[2]).chunk([1, 2, 3, 0, 5, 6, 7, 8, 51, 10]);
    assert_eq!(read(page.clone().tag(EXTRA_SAMPLES, &[0, 0])).bands(), 5);
    let options = ReadOptions { bands: vec![5, 1], ..ReadOptions::default() };
    for (kind, expected) in [(2, [5.0, 1.0, 10.0, 6.0]), (1, [5.0, 1.0, 50.0, 30.0])] {
        let read =
            image_with(page.clone().tag(EXTRA_SAMPLES, &[kind, 0]).bytes(), &options).unwrap();
        assert_eq!((values(&read), read.mask()), (expected.to_vec(), Some(&[false, true][..])));
    }
}

#[test]
fn no_data_is_masked() {
    let lowest = [f32::MIN, 1.0].map(f32::to_le_bytes).concat();
    let floats = Page::new(2, 1, 1, 32).tag(SAMPLE_FORMAT, &[3]).chunk(lowest);
    let sparse = Page::new(1, 2, 1, 8).tag(ROWS_PER_STRIP, &[1]).chunk([]).chunk([0]);
    let mask = Page::new(2, 1, 1, 1).tag(FLAGS, &[4]).tag(PHOTOMETRIC, &[4]).chunk([0x40]);
    for bytes in [
        Page::new(2, 1, 3, 8).text(NO_DATA, "0").chunk([0, 0, 0, 255, 0, 0]).bytes(),
        Page::new(2, 1, 2, 16).text(NO_DATA, "9").chunk([1, 0, 9, 0, 1, 0, 1, 0]).bytes(),
        floats.clone().text(NO_DATA, "-3.4028234663852886e+38").bytes(),
        floats.text(NO_DATA, "-3.40282e+38").bytes(),
        sparse.text(NO_DATA, "255").bytes(),
        pages([Page::new(2, 1, 1, 8).chunk([1, 2]), mask]),
    ] {
        assert_eq!(image(bytes).unwrap().mask(), Some(&[false, true][..]));
    }
}

#[test]
fn pages_are_never_dropped_silently() {
    let dot = |value| Page::new(1, 1, 1, 8).chunk([value]);
    let stack = pages([dot(1), dot(2)]);
    assert_refused(image(&stack), &["sample.png", "2 pages"]);
    assert_eq!(values(&image_with(&stack, &page(2)).unwrap()), [2.0]);
    assert_refused(image_with(&stack, &page(3)), &["no page 3"]);
    assert_refused(image(dot(1).text(DESCRIPTION, "ImageJ=1.54\nimages=9\n").bytes()), &["stack"]);
}

#[test]
fn a_pyramid_gives_its_full_level_unless_another_is_chosen() {
    let (full, half) = (patterned((40, 20), (16, 16), false), patterned((20, 10), (16, 16), false));
    for half in [half.clone().tag(FLAGS, &[1]), half] {
        let pyramid = pages([full.clone(), half]);
        assert_eq!(image(&pyramid).unwrap(), expected(40, 20));
        assert_eq!(image_with(&pyramid, &page(2)).unwrap(), expected(20, 10));
    }
}

#[test]
fn claims_that_the_file_cannot_hold_are_refused_at_once() {
    let open = |page: Page| {
        Raster::open(Folder::new().file("a", page.chunk([0]).bytes()), &Default::default())
    };
    assert_refused(open(Page::new(1 << 20, 1 << 20, 1, 8)), &["pixels are past the limit"]);
    assert_refused(open(Page::new(1, 1, 2000, 8)), &["2000 bands"]);
    assert_refused(open(Page::new(99_999, 99_999, 1, 8)), &["fewer bytes than pixels"]);
    assert_refused(
        open(Page::new(99_999, 99_999, 1, 8).tag(COMPRESSION, &[8])),
        &["past the limit"],
    );
}

#[test]
fn uncompressed_strips_need_no_byte_counts() {
    let strips = Page::new(2, 3, 1, 8).tag(ROWS_PER_STRIP, &[2]).chunk([1, 2, 3, 4]);
    for counts in [&[][..], &[0, 0], &[6], &[1, 1], &[4, 9999]] {
        let page = strips.clone().tag(STRIP_COUNTS, counts).chunk([5, 6]);
        let read = read(page);
        assert_eq!((values(&read), read.mask()), (vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0], None));
    }
    let short = Page::new(4, 4, 1, 8).tag(STRIP_COUNTS, &[0]).chunk([1; 15]);
    assert_refused(image(short.bytes()), &["fewer bytes than pixels"]);
}

#[test]
fn camera_raw_files_are_refused_by_name_and_their_previews_are_not_taken() {
    let preview = Page::new(1, 1, 3, 8).chunk([1, 2, 3]);
    let sensor = Page::new(2, 2, 1, 8).tag(PHOTOMETRIC, &[32803]).chunk([0; 4]);
    assert_refused(image(preview.clone().tag(50706, &[1]).bytes()), &["DNG camera raw"]);
    assert_refused(image(pages([preview.tag(FLAGS, &[1]), sensor])), &["camera raw"]);
    assert_refused(image(b"FUJIFILMCCD-RAW 0201"), &["Fujifilm camera raw"]);
}
