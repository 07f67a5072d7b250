use crate::{Desk, cells};
use chromarank::colour::{Depth, Image, Range, Rect};
use chromarank::io::{ImageWriter, Output, PixelFormat};
use chromarank::texture::synthetic::Material;
use std::process::Stdio;

fn numbers(csv: &str, leading: usize) -> Vec<Vec<&str>> {
    cells(csv).into_iter().skip(1).map(|row| row[leading..].to_vec()).collect()
}

#[test]
fn the_output_has_named_columns_and_is_itself_a_table() {
    let desk = Desk::with_photos();
    desk.ok("features photos --descriptor pots-rgb -o table.csv");
    let csv = String::from_utf8(desk.read("table.csv")).unwrap();
    let rows = cells(&csv);
    assert_eq!((rows.len(), rows[0].len()), (19, 2 + 996));
    assert_eq!(rows[0][..4], ["path", "label", "pots-rgb_r1_0", "pots-rgb_r1_1"]);
    let accuracy = |words| desk.json(words)["results"][0]["accuracy"].clone();
    assert_eq!(
        accuracy("evaluate table.csv --classifier nearest --scale none"),
        accuracy("evaluate photos --classifier nearest --descriptor pots-rgb")
    );
    desk.ok("features photos --descriptor lbp --counts -o table.npy");
    assert!(String::from_utf8_lossy(&desk.read("table.npy")).contains("(18, 60"));
}

#[test]
fn bad_files_are_named_and_the_rest_are_kept() {
    let desk = Desk::with_photos();
    desk.write("photos/moss/cut.png", &desk.read("photos/moss/0.png")[..200]);
    desk.image("photos/wood/tiny.png", &Material::Wood.picture(2, 2, 0));
    let ran = desk.fails(
        "features photos --descriptor lbp",
        1,
        &["cut.png", "tiny.png", "5 x 5", "2 of 20"],
    );
    assert_eq!(cells(&ran.out).len(), 19);
    for words in ["evaluate photos", "train photos -o m.model"] {
        desk.fails(words, 1, &["cut.png", "tiny.png"]);
    }
    assert!(!desk.path("m.model").exists());
}

#[test]
fn a_failure_leaves_inputs_and_earlier_output_alone() {
    let desk = Desk::with_photos();
    let before = desk.read("photos/moss/0.png");
    desk.fails("features photos -o photos/moss/0.png", 1, &["0.png"]);
    desk.write("old.csv", "kept");
    desk.write("bad.png", "not an image");
    desk.fails("features bad.png -o old.csv --overwrite", 1, &["bad.png"]);
    assert_eq!((desk.read("photos/moss/0.png"), desk.read("old.csv")), (before, b"kept".to_vec()));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::with_photos();
    let mut child = desk
        .command("features photos")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &b""[..]));
}

#[test]
fn impossible_settings_are_usage_errors() {
    let desk = Desk::with_photos();
    for (options, cause) in [
        ("--descriptor pots", "pots-rgb"),
        ("--descriptor lbp --radii 0", "radius"),
        ("--descriptor lbp --radii 100000", "256"),
        ("--descriptor lbp --radii 1.5", "whole"),
        ("--descriptor ts --invariance riu2", "binary"),
        ("--descriptor lbp --points 24", "riu2"),
        ("--radii 3", "named descriptor"),
        ("--range 5,1", "range"),
    ] {
        desk.fails(&format!("features photos {options}"), 2, &[cause]);
    }
}

#[test]
fn each_region_equals_the_image_masked_by_it() {
    let desk = Desk::new();
    desk.image("a.png", &Material::Leaf.picture(90, 40, 0));
    let label = |i: usize| if i / 90 < 3 { 0 } else { [1u16, 256, 485][i % 90 / 30] };
    desk.image(
        "regions.png",
        &Image::new(90, 40, 1, (0..3600).map(label).collect::<Vec<_>>()).unwrap(),
    );
    let csv = desk.ok("features a.png --mask regions.png --regions");
    assert_eq!(
        cells(&csv).iter().map(|row| row[2]).collect::<Vec<_>>(),
        ["region", "1", "256", "485"]
    );
    for on in [1u8, 255] {
        desk.image(
            "one.png",
            &Image::new(
                90,
                40,
                1,
                (0..3600).map(|i| on * u8::from(label(i) == 256)).collect::<Vec<_>>(),
            )
            .unwrap(),
        );
        assert!(numbers(&desk.ok("features a.png --mask one.png"), 1)[0] == numbers(&csv, 3)[1]);
    }
    desk.image("none.png", &Image::new(90, 40, 1, vec![0u8; 3600]).unwrap());
    desk.fails("features a.png --mask none.png", 1, &["none.png", "empty"]);
}

#[test]
fn each_cell_of_a_grid_equals_its_cut_out() {
    let (desk, image) = (Desk::new(), Material::Twill.picture(91, 60, 0));
    desk.image("a.png", &image);
    desk.image("cell.png", &image.crop(Rect::spanning(60..91, 30..60)));
    let csv = desk.ok("features a.png --grid 2x3");
    assert_eq!(cells(&csv)[6][2], "r2c3");
    assert!(numbers(&csv, 3)[5] == numbers(&desk.ok("features cell.png"), 1)[0]);
}

#[test]
fn a_streamed_tiff_counts_like_the_image_in_memory() {
    let (desk, image) = (Desk::new(), Material::Granite.picture(1100, 1050, 0));
    let mut writer = ImageWriter::new(
        Output::create(desk.path("a.tif"), None::<&str>).unwrap(),
        1100,
        1050,
        PixelFormat::Rgb8,
        None,
    )
    .unwrap();
    writer.write_rows(image.samples().clone()).unwrap();
    writer.finish().unwrap();
    for name in ["default", "pots-hcl", "ts-pc1"] {
        let extractor = chromarank::texture::Extractor::new(
            &name.parse::<chromarank::texture::Descriptor>().unwrap().into(),
            3,
        )
        .unwrap();
        let expected: Vec<_> =
            extractor.counts(&image).unwrap().iter().map(u64::to_string).collect();
        assert!(
            numbers(&desk.ok(&format!("features a.tif --counts --descriptor {name}")), 1)[0]
                == expected,
            "{name}"
        );
    }
}

#[test]
fn images_of_one_depth_share_a_range() {
    let desk = Desk::new();
    let grey = Material::Marble.picture(40, 40, 0).to_grey();
    let words = |top: f64| grey.rescaled(Range::BYTE, Depth::U16, Range::new(0.0, top).unwrap());
    desk.image("dim.png", &words(500.0));
    desk.image("bright.png", &words(4095.0));
    let together = desk.ok("features dim.png bright.png --descriptor ltp");
    assert!(
        numbers(&together, 1)[0]
            == numbers(&desk.ok("features dim.png --descriptor ltp --range 0,4095"), 1)[0]
    );
}
