use crate::{Desk, cells};
use chromarank::colour::{Image, Range, Samples};
use chromarank::io::read_image;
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

    let (labels, confidence) = (bytes(&desk, "l.tif"), bytes(&desk, "c.png"));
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
    desk.fails("train photos --window 64 -o w.model", 1, &["smaller than the window"]);
    assert!(!desk.path("o.png").exists() && !desk.path("o.legend.svg").exists());
}
