//! Pixel models, from training to maps and their evaluation.

use crate::{Desk, cells};
use chromarank::colour::{Depth, Image, Range};
use chromarank::io::read_image;
use chromarank::texture::synthetic::Material;

const SIDE: usize = 96;
const COLOURS: [[u8; 3]; 2] = [[200, 0, 90], [0, 120, 255]];

/// Moss on the left of a slanted border, and wood on its right.
fn class(at: usize, width: usize) -> usize {
    usize::from(at % width > 20 + at / width / 2)
}

fn scene(width: usize, height: usize, seed: u64) -> Image<'static> {
    let layers = [Material::Moss, Material::Wood]
        .map(|it| it.picture(width, height, seed).to_rgb8(Range::BYTE));
    let samples = (0..3 * width * height).map(|at| layers[class(at / 3, width)][at]);
    Image::new(width, height, 3, Vec::from_iter(samples)).unwrap()
}

/// With `images/`, and `strokes/` and `masks/` of the values 3 and 7, and `painted/` in colours.
fn desk() -> Desk {
    let desk = Desk::new();
    let mask = |every: usize, values: [&[u8]; 2]| {
        let blank = &[0; 3][..values[0].len()];
        let pixel = |at: usize| {
            if at / SIDE % every == every / 2 { values[class(at, SIDE)] } else { blank }
        };
        Image::new(
            SIDE,
            SIDE,
            blank.len(),
            Vec::from_iter((0..SIDE * SIDE).flat_map(pixel).copied()),
        )
        .unwrap()
    };
    for seed in 0..3 {
        desk.image(&format!("images/{seed}.png"), &scene(SIDE, SIDE, seed));
        desk.image(&format!("strokes/{seed}.png"), &mask(24, [&[3], &[7]]));
        desk.image(&format!("masks/{seed}.png"), &mask(1, [&[3], &[7]]));
        desk.image(&format!("painted/{seed}.png"), &mask(24, [&COLOURS[0], &COLOURS[1]]));
    }
    desk
}

fn rgb(desk: &Desk, name: &str) -> Vec<[u8; 3]> {
    read_image(desk.path(name), &Default::default())
        .unwrap()
        .to_rgb8(Range::BYTE)
        .as_chunks()
        .0
        .into()
}

fn share_right(found: &[[u8; 3]], width: usize, expected: [[u8; 3]; 2]) -> f64 {
    let right = (0..found.len()).filter(|&at| found[at] == expected[class(at, width)]);
    right.count() as f64 / found.len() as f64
}

#[test]
fn a_map_keeps_the_values_and_colours_of_the_masks() {
    let desk = desk();
    desk.image("new.png", &scene(130, 70, 9));
    desk.ok("train images --labels strokes -o numbers.model");
    let areas = desk.ok("map numbers.model new.png --labels numbers.png");
    assert_eq!(Vec::from_iter(cells(&areas).iter().map(|row| row[0])), ["value", "3", "7"]);
    assert!(share_right(&rgb(&desk, "numbers.png"), 130, [[3; 3], [7; 3]]) > 0.97);

    desk.ok("train images --labels painted -o colours.model");
    desk.ok("map colours.model new.png --labels colours.png");
    assert!(share_right(&rgb(&desk, "colours.png"), 130, COLOURS) > 0.97);
    assert!(desk.read("colours.model").len() < 200_000);
}

#[test]
fn other_depths_and_grey_images_are_converted() {
    let desk = desk();
    desk.ok("train images --labels masks -o m.model");
    let grey = scene(SIDE, SIDE, 9).to_grey();
    desk.image("as-rgb.png", &Image::new(SIDE, SIDE, 3, grey.to_rgb8(Range::BYTE)).unwrap());
    desk.image("deep.png", &grey.rescaled(Range::BYTE, Depth::U16, Range::of(Depth::U16)));
    desk.ok("map m.model as-rgb.png --confidence a.png");
    desk.ok("map m.model deep.png --confidence b.png");
    assert!(rgb(&desk, "a.png") == rgb(&desk, "b.png"));
}

#[test]
fn whole_images_are_held_out_or_a_fixed_set_is_tested() {
    let desk = desk();
    let folds = desk.json("evaluate images --labels masks");
    assert!(folds["splits"] == 3 && folds["images"].as_array().unwrap().len() == 3);
    assert!(folds["results"][0]["mean_iou"].as_f64().unwrap() > 0.9);

    desk.image("<new>.png", &scene(SIDE, SIDE, 9));
    let fixed = "evaluate images --labels strokes --test <new>.png --test-labels masks/0.png";
    let result = &desk.json(&format!("{fixed} --report r.html"))["results"][0];
    desk.ok("train images --labels strokes -o m.model");
    desk.ok("map m.model <new>.png --labels found.png");
    let found = rgb(&desk, "found.png");
    let count = |f: fn(bool, bool) -> bool| {
        (0..found.len()).filter(|&at| f(found[at][0] == 7, class(at, SIDE) == 1)).count() as f64
    };
    assert_eq!(result["iou"][1], count(|a, b| a && b) / count(|a, b| a || b));
    let error = count(|a, _| a) / count(|_, b| b) - 1.0;
    assert!((result["area_error"][1].as_f64().unwrap() - error).abs() < 1e-9);
    let page = String::from_utf8(desk.read("r.html")).unwrap();
    assert!(page.matches("<img").count() == 3 && !page.contains("<new>"));

    let windows = desk.json("evaluate images --labels masks --window 16 --descriptor quick");
    assert!(windows["results"][0]["mean_iou"].as_f64().unwrap() > 0.6);
    let leaky = desk.run("evaluate images --labels strokes --test images --test-labels masks");
    assert!(leaky.err.contains("3 test samples are near copies"), "{}", leaky.err);
}

#[test]
fn what_does_not_apply_to_pixels_is_refused() {
    let desk = desk();
    desk.fails("train images --labels masks --classifier svm -o m.model", 2, &["--window"]);
    desk.fails("evaluate images/0.png --labels masks/0.png", 2, &["only one", "--test"]);
    desk.fails("evaluate images --labels masks --test images", 1, &["--test-labels"]);
    desk.fails("evaluate images --labels masks --predictions p.csv", 2, &["--report"]);
    desk.ok("train images --labels masks -o m.model");
    desk.fails("predict m.model images", 2, &["chromarank map"]);
    desk.fails("map m.model images --stride 8", 2, &["--stride"]);
}

fn grey(value: impl Fn(usize) -> u8) -> Image<'static> {
    Image::new(SIDE, SIDE, 1, Vec::from_iter((0..SIDE * SIDE).map(value))).unwrap()
}

#[test]
fn a_manifest_means_the_same_to_train_and_map() {
    let desk = desk();
    for column in ["mask", "label"] {
        let rows = "images/0.png,strokes/0.png\nimages/1.png,strokes/1.png";
        desk.write("list.csv", format!("path,{column}\n{rows}\n"));
        desk.ok("train list.csv -o m.model");
        let ran = desk.run("map m.model list.csv");
        let pixels = cells(&ran.out)[1..].iter().map(|row| row[3].parse::<usize>().unwrap()).sum();
        assert_eq!((2 * SIDE * SIDE, column == "mask"), (pixels, ran.err.contains("--mask")));
    }
    let model = desk.json("inspect m.model");
    assert!(model["legend"][1]["value"] == 7 && model["pixels"][1].is_u64());
    assert!(desk.ok("inspect m.model").contains("#56b4e9"));
}

#[test]
fn the_labels_of_a_map_train_the_same_classes() {
    let desk = desk();
    desk.image("zero.png", &grey(|at| if at < 9 { 2 } else { class(at, SIDE) as u8 }));
    desk.ok("train images/0.png --labels zero.png --unlabelled none -o zero.model");
    desk.ok("train images --labels masks -o seven.model");
    for (model, name) in [("zero", "a.png"), ("zero", "b.tif"), ("seven", "c.tif")] {
        let map = format!("map {model}.model images/0.png --labels {name} --novelty-limit 0.5");
        let areas = desk.ok(&map);
        let found = cells(&areas).into_iter().skip(1).filter(|row| row[3] != "0");
        let found = Vec::from_iter(found.map(|row| row[1]));
        desk.ok(&format!("train images/0.png --labels {name} -o again.model"));
        assert_eq!(found[0], "(unknown)");
        assert_eq!(desk.json("inspect again.model")["classes"], serde_json::json!(found[1..]));
    }
}

#[test]
fn edited_outlines_are_kept() {
    let desk = desk();
    desk.ok("train images --labels strokes -o m.model");
    let map = "map m.model images/0.png --outlines out/";
    desk.ok(map);
    desk.ok(map);
    let text = String::from_utf8(desk.read("out/0.geojson")).unwrap();
    desk.write("out/0.geojson", text.replace(r#""class":"3""#, r#""class":"7""#));
    desk.fails(map, 1, &["--overwrite"]);
}

#[test]
fn only_labelled_images_are_held_out_and_a_failed_fold_is_named() {
    let desk = desk();
    desk.image("masks/0.png", &grey(|_| 0));
    assert_eq!(desk.json("evaluate images --labels masks")["splits"], 2);
    desk.image("masks/1.png", &grey(|_| 3));
    desk.fails("evaluate images --labels masks", 1, &["2.png held out"]);
}

#[test]
fn the_account_shows_test_masks_and_doubts_a_canvas() {
    let desk = desk();
    let ran = desk.run("evaluate images --labels strokes --test images --test-labels masks");
    assert!(ran.err.contains("in the test masks:"), "{}", ran.err);
    desk.image("three.png", &grey(|at| *[1, 2, 255].get(at / 4).unwrap_or(&0)));
    let said = desk.run("train images/0.png --labels three.png -o m.model").err;
    for words in ["--unlabelled '0'", "<0.1%", "only 4 labelled pixel(s)"] {
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn folders_of_images_and_masks_are_no_classes() {
    let desk = desk();
    desk.fails("evaluate images", 2, &["one class", "sub-folder", "--labels"]);
    std::fs::remove_dir_all(desk.path("masks")).unwrap();
    desk.fails("train . -o m.model", 1, &["`strokes`", "--labels"]);
}
