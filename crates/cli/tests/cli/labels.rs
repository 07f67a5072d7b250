//! Learning from label masks.

use crate::Desk;
use chromarank::colour::Image;
use chromarank::texture::synthetic::Material;
use serde_json::json;

const SIDE: usize = 64;

fn mask(side: usize, value: impl Fn(usize) -> u8) -> Image<'static> {
    Image::new(side, side, 1, Vec::from_iter((0..side * side).map(|at| value(at / side)))).unwrap()
}

/// With `images/` and `masks/`: moss is 1, granite is 2 in GeoJSON, and wood is unlabelled.
fn desk() -> Desk {
    let desk = Desk::new();
    for material in [Material::Moss, Material::Granite, Material::Wood] {
        desk.image(&format!("images/{material}.png"), &material.picture(SIDE, SIDE, 1));
    }
    desk.image("masks/moss.png", &mask(SIDE, |y| if y < 48 { 1 } else { 255 }));
    desk.image("masks/wood_labels.png", &mask(SIDE, |_| 0));
    let geometry =
        json!({"type": "Polygon", "coordinates": [[[0, 0], [64, 0], [64, 64], [0, 64]]]});
    let feature = json!({"type": "Feature", "geometry": geometry, "properties": {"class": 2}});
    desk.write("masks/granite.geojson", feature.to_string());
    desk
}

#[test]
fn folders_and_manifests_pair_images_with_their_labels() {
    let desk = desk();
    let ran = desk.run("train images --labels masks --window 16 -o a.model");
    let said = Vec::from_iter(ran.err.split_whitespace()).join(" ");
    for words in
        ["0 unlabelled 33.3% 4096 px", "1 class 25.0%", "255 ignored 8.3%", "28 samples of 2"]
    {
        assert!(said.contains(words), "{}", ran.err);
    }
    desk.write(
        "list.csv",
        "path,labels\nimages/granite.png,masks/granite.geojson\nimages/moss.png,masks/moss.png\n\
         images/wood.png,masks/wood_labels.png\n",
    );
    desk.ok("train list.csv --window 16 -o b.model");
    assert!(desk.read("a.model") == desk.read("b.model"));

    desk.image("top.png", &mask(SIDE, |y| u8::from(y < 32)));
    let narrowed =
        r"train images --labels masks --window 16 --mask top.png --groups (\w+)\.png -o c.model";
    assert!(desk.run(narrowed).err.contains("16 samples of 2"));
    let stated = "train images --labels masks --window 16 --unlabelled 255 -o d.model";
    assert!(desk.run(stated).err.contains("44 samples of 3"));
    desk.fails(
        "train images --labels masks --window 16 -o masks/granite.geojson --overwrite",
        1,
        &["also an input"],
    );
}

#[test]
fn every_mask_that_is_missing_or_misfits_is_named() {
    let desk = desk();
    desk.image("masks/moss.png", &mask(32, |_| 1));
    std::fs::remove_file(desk.path("masks/wood_labels.png")).unwrap();
    let causes = ["moss.png: the mask is 32 x 32", "wood.png: it has no label mask"];
    desk.fails("train images --labels masks --window 16 -o m.model", 1, &causes);
    assert!(!desk.path("m.model").exists());
    Desk::with_photos().fails("train photos --unlabelled 0 -o m.model", 2, &["--labels"]);
}
