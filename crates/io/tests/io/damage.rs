//! Cut and altered bytes give a result or an error, never a panic.

use crate::support::pictures::{bmp, jpeg, png, png_with, sun, webp};
use crate::support::sheets::{doubles, matlab, npy, xlsx};
use crate::support::tiff::*;
use crate::support::{Folder, deflate, image, image_with};
use chromarank_io::{Data, Mask, ReadOptions, TableOptions};
use png::{BitDepth, ColorType};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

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

fn tables() -> Vec<Vec<u8>> {
    vec![
        "Title\nid;label;a;b\n\"s 1\";'=x;1,5;\u{2212}1.000,5\r\ns2;y;NA;2\n".into(),
        "gene,s1,s2\nlabel,x,y\na,1.5,4\nb,-2,0.5\n".into(),
        "a b\nr1 1 2\nr2 3 4\n".into(),
        "path,label,mask\n1.png,x,m.png\n2.png,y,\n".into(),
        npy("<f8", true, "(2, 2)", &doubles(&[1.0; 4])),
        npy("<U1", false, "(2,)", b"a\0\0\0b\0\0\0"),
        matlab(&[("X", 2, &[1.0; 6]), ("y", 2, &[1.0, 2.0])]),
        xlsx(&[("S", "label,a\nx,1\ny,2")]),
    ]
}

fn damaged(files: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), 0..9u8, select(&b"\xff,;\"\n 0"[..])];
    let changes = prop::collection::vec((any::<Index>(), byte), 0..4);
    (select(files), changes, prop::option::weighted(0.2, any::<Index>())).prop_map(
        |(mut bytes, changes, cut)| {
            changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
            bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
            bytes
        },
    )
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
    #![proptest_config(ProptestConfig {
        cases: 16 * ProptestConfig::default().cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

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

    #[test]
    fn a_damaged_table_is_read_or_named(bytes in damaged(tables()), [turned, joined, model] in any::<[bool; 3]>()) {
        let folder = Folder::new();
        let path = folder.file("sample.csv", bytes);
        let options = TableOptions {
            samples_in_columns: turned,
            label_sheet: joined.then(|| path.clone()),
            columns: model.then(|| vec!["b".into(), "a".into()]),
            allow_missing: true,
            ..TableOptions::default()
        };
        match Data::inputs(&[&path], &options) {
            Err(error) => prop_assert_eq!(error.path, path),
            Ok(Data::Images(entries)) => prop_assert!(!entries.is_empty()),
            Ok(Data::Table(table)) => {
                prop_assert_eq!(table.values.len(), table.rows.len() * table.columns.len());
                prop_assert!(table.labels.is_none_or(|labels| labels.len() == table.rows.len()));
            }
        }
    }
}
