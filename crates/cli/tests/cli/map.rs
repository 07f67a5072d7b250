use crate::{Desk, cells};
use chromarank::colour::{Image, Range, Rect, Samples};
use chromarank::io::{
    ImageWriter, Mask, Metadata, Output, PixelFormat, PixelSize, Raster, read_image,
};
use chromarank::texture::synthetic::Material;

const SIDE: usize = 256;

/// Moss on the left and granite on the right.
fn scene(desk: &Desk) {
    let halves = [Material::Moss, Material::Granite]
        .map(|material| material.picture(SIDE, SIDE, 1).to_rgb8(Range::BYTE));
    let samples: Vec<_> =
        (0..3 * SIDE * SIDE).map(|i| halves[i / 3 % SIDE * 2 / SIDE][i]).collect();
    desk.image("scene.png", &Image::new(SIDE, SIDE, 3, samples).unwrap());
}

fn grey(value: impl Fn(usize, usize) -> u8) -> Image<'static> {
    Image::new(
        SIDE,
        SIDE,
        1,
        (0..SIDE * SIDE).map(|i| value(i % SIDE, i / SIDE)).collect::<Vec<_>>(),
    )
    .unwrap()
}

fn bytes(desk: &Desk, name: &str) -> Vec<u8> {
    let Samples::U8(bytes) =
        read_image(desk.path(name), &Default::default()).unwrap().samples().clone()
    else {
        panic!("8-bit")
    };
    bytes.into_owned()
}

#[test]
fn a_painted_mask_trains_a_model_that_maps_the_rest() {
    let desk = Desk::new();
    scene(&desk);
    desk.image("painted.png", &grey(|x, y| if y >= 160 { 0 } else { [7, 9][x * 2 / SIDE] }));
    desk.ok("train scene.png --labels painted.png --window 32 -o m.model");
    desk.image("inside.png", &grey(|_, y| u8::from(y >= 5)));
    let areas = desk.ok("map m.model scene.png -o o.png --labels l.tif --confidence c.png --stride 32 --mask inside.png");

    let bounds = Rect::of_size(SIDE, SIDE);
    let mask = Mask::open(desk.path("l.tif"), bounds, &Default::default()).unwrap();
    let labels = Vec::from_iter(mask.labels(bounds).unwrap().into_iter().map(|label| label as u8));
    let confidence = bytes(&desk, "c.png");
    let truth = |i: usize| 1 + (i % SIDE * 2 / SIDE) as u8;
    assert!(
        labels
            .iter()
            .enumerate()
            .all(|(i, &label)| label == 0 || (label == truth(i) && i >= 5 * SIDE))
    );
    assert!(labels.iter().filter(|&&label| label > 0).count() > SIDE * SIDE * 3 / 4);
    assert!(
        labels
            .iter()
            .zip(&confidence)
            .all(|(&label, &confidence)| (label == 0) == (confidence == 0))
    );
    assert_eq!(bytes(&desk, "o.png").len(), 3 * SIDE * SIDE);

    let pixels = labels.iter().filter(|&&label| label == 2).count().to_string();
    assert_eq!(cells(&areas)[3][..4], ["2", "9", "#56b4e9", &pixels]);
    assert!(String::from_utf8(desk.read("o.legend.svg")).unwrap().contains("#56b4e9"));
}

#[test]
fn impossible_maps_are_refused_before_anything_is_written() {
    let desk = Desk::with_photos();
    scene(&desk);
    desk.ok("train photos -o m.model");
    desk.image("small.png", &Material::Moss.picture(40, 90, 0));
    desk.fails("map m.model small.png -o o.png", 1, &["small.png", "--window"]);
    desk.fails("map m.model scene.png -o scene.png", 1, &["scene.png"]);
    desk.fails("map m.model scene.png -o o.jpg", 2, &[".png"]);
    desk.fails("map m.model scene.png -o o.png --labels o.png", 2, &["of its own"]);
    desk.fails("map m.model scene.png --novelty n.png", 2, &[".tif"]);
    desk.fails("map m.model photos --novelty-limit 0", 2, &["above 0"]);
    desk.fails("map m.model photos -o o.png", 2, &["folder"]);
    desk.fails("map m.model photos -o out --labels out/../out", 2, &["folder of its own"]);
    desk.fails("map m.model photos --labels photos --overwrite", 1, &["also an input"]);
    assert!(!desk.path("out").exists());
    desk.fails("train photos --window 64 -o w.model", 1, &["smaller than the window"]);
    assert!(!desk.path("o.png").exists() && !desk.path("o.legend.svg").exists());
}

#[test]
fn no_data_is_told_from_unknown() {
    let desk = Desk::with_photos();
    scene(&desk);
    desk.ok("train photos -o m.model");
    desk.image("inside.png", &grey(|_, y| u8::from(y >= 5)));
    let layers = "--labels l.png --confidence c.tif --novelty n.tif --outlines o.geojson";
    desk.ok(&format!("map m.model scene.png {layers} --mask inside.png --novelty-limit 1e-9"));
    let read = |name| read_image(desk.path(name), &Default::default()).unwrap();
    let inside = Vec::from_iter((0..SIDE * SIDE).map(|i| i >= 5 * SIDE));
    let expected = grey(|_, y| if y < 5 { 255 } else { 0 }).masked(&inside[..]).unwrap();
    assert!(read("l.png") == expected && read("c.tif") == grey(|_, _| 0));
    let Samples::F32(novelty) = read("n.tif").samples().clone() else { panic!("floats") };
    assert!(novelty.iter().zip(&inside).all(|(novelty, &inside)| novelty.is_nan() != inside));
    let outlines: serde_json::Value = serde_json::from_slice(&desk.read("o.geojson")).unwrap();
    assert_eq!(outlines["features"], serde_json::json!([]));
}

#[test]
fn a_folder_is_mapped_into_folders_and_one_table() {
    let desk = Desk::with_photos();
    desk.ok("train photos -o m.model");
    let [moss, wood] = [Material::Moss, Material::Wood].map(|it| it.picture(60, 50, 9));
    desk.image("in/a.png", &moss);
    desk.image("in/a.jpg", &wood);
    desk.image("in/deep/=b.png", &wood);
    desk.write("in/broken.png", "no image");
    let pixel_size = Some(PixelSize { width: 0.5, height: 0.25 });
    let (output, metadata) = (
        Output::create(desk.path("in/c.tiff"), [""; 0]).unwrap(),
        Metadata { pixel_size, ..Metadata::default() },
    );
    let mut writer =
        ImageWriter::with_metadata(output, 60, 50, PixelFormat::Rgb8, metadata).unwrap();
    writer.write_rows(moss.to_rgb8(Range::BYTE)).and_then(|()| writer.finish()).unwrap();

    let command = "map m.model in --novelty-limit inf -o in/out --labels l --novelty n --outlines l \
        --areas areas.csv";
    let first = desk.fails(command, 1, &["broken.png", "1 of 5"]).out;
    assert!(first.as_bytes() == desk.read("areas.csv"));
    let rows = cells(&first);
    assert_eq!(rows[0].join(","), "value,class,colour,pixels,share,area,unit,path");
    let found =
        rows.iter().filter(|row| row[3] == "3000").map(|row| [row[1], row[5], row[6], row[7]]);
    assert_eq!(
        Vec::from_iter(found.map(|row| row.join(" ").replace('\\', "/"))),
        ["wood   in/a.jpg", "moss   in/a.png", "moss 375 um2 in/c.tiff", "wood   in/deep/=b.png"]
    );
    assert_eq!([bytes(&desk, "l/a.png.png"), bytes(&desk, "l/a.jpg.png")], [[2; 3000], [3; 3000]]);
    for name in ["in/out/legend.svg", "in/out/deep/=b.png", "n/a.png.tif", "l/c.geojson"] {
        assert!(desk.path(name).is_file(), "{name}");
    }
    let labels = Raster::open(desk.path("l/c.tif"), &Default::default()).unwrap();
    assert!(labels.pixel_size() == pixel_size && !desk.path("l/broken.png").exists());

    std::fs::remove_file(desk.path("in/broken.png")).unwrap();
    assert_eq!(desk.ok(command), first);
    assert_eq!(desk.ok("map m.model in in/a.png --novelty-limit inf --threads 1"), first);
    desk.write("l/c.tif", "mine");
    desk.fails(command, 1, &["c.tif", "--overwrite", "1 of 4"]);
    assert_eq!(desk.read("l/c.tif"), b"mine");
}

#[test]
fn the_layers_of_a_manifest_stay_in_their_folder() {
    let desk = Desk::with_photos();
    desk.ok("train photos -o m.model");
    desk.write("lists/one.csv", "path\n../photos/moss/0.png\n");
    desk.ok("map m.model lists/one.csv --labels out");
    assert!(desk.path("out/photos/moss/0.png").is_file());
}
