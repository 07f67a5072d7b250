use super::{Annotations, Role, UNLABELLED};
use crate::source::Expected;
use crate::{Options, Picture, Result, Unlabelled, class_colour};
use chromarank_colour::{Image, Rect};
use serde_json::json;

const SIDE: usize = 96;
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];

fn image<const BANDS: usize>(pixel: impl Fn(usize, usize) -> [u8; BANDS]) -> Image<'static> {
    let samples: Vec<_> = (0..SIDE * SIDE).flat_map(|at| pixel(at % SIDE, at / SIDE)).collect();
    Image::new(SIDE, SIDE, BANDS, samples).unwrap()
}

fn scene() -> Picture<'static> {
    Picture::new("scene", image(|_, _| [0]))
}

fn labelled<const BANDS: usize>(pixel: impl Fn(usize, usize) -> [u8; BANDS]) -> Picture<'static> {
    scene().with_label_mask(image(pixel))
}

/// Upright stripes of equal width.
fn stripes(values: &[u8]) -> Picture<'static> {
    labelled(|x, _| [values[x * values.len() / SIDE]])
}

fn judge(pictures: &[Picture]) -> Result<Annotations> {
    Annotations::judge(pictures, &Options::default(), &())
}

fn names(annotations: &Annotations) -> String {
    Vec::from_iter(annotations.classes().iter().map(|class| &class.name[..])).join(" ")
}

fn classes(pictures: &[Picture], options: &Options) -> String {
    names(&Annotations::judge(pictures, options, &()).unwrap())
}

fn read(annotations: &Annotations, picture: &Picture, rect: Rect) -> Vec<u8> {
    annotations.read(&picture.open(Expected::default()).unwrap(), rect).unwrap()
}

fn refusal(pictures: &[Picture]) -> String {
    judge(pictures).err().expect("it was accepted").to_string()
}

/// A picture whose label mask is a PNG of 8 bits with these samples and this palette.
fn from_png(folder: &tempfile::TempDir, samples: &[u8], palette: &[[u8; 3]]) -> Picture<'static> {
    let (file, path) = tempfile::NamedTempFile::new_in(folder).unwrap().keep().unwrap();
    let mut encoder = png::Encoder::new(file, SIDE as u32, SIDE as u32);
    encoder.set_color(png::ColorType::Rgba);
    if !palette.is_empty() {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.concat());
    }
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    scene().with_label_file(path)
}

/// How much of a pixel a ring covers, whose edges fade over `fade` pixels.
fn ring(x: usize, y: usize, radius: f32, width: f32, fade: f32) -> f32 {
    let off = ((x as f32 - 47.3).hypot(y as f32 - 47.9) - radius).abs();
    let way = ((width / 2.0 - off) / fade + 0.5).clamp(0.0, 1.0);
    way * way * (3.0 - 2.0 * way)
}

#[test]
fn zero_and_255_mean_what_all_masks_together_suggest() {
    let windows = Options { window: Some(16), ..Options::default() };
    for (masks, of_pixels, of_windows) in [
        (&[&[0, 1, 2][..]][..], "1 2", "1 2"),
        (&[&[0, 1], &[0, 2], &[0]], "1 2", "1 2"),
        (&[&[0, 1]], "0 1", "1"),
        (&[&[0, 255]], "0 255", "255"),
        (&[&[0, 128, 255]], "128 255", "128 255"),
        (&[&[0, 1, 255]], "0 1", "1"),
        (&[&[0, 1], &[3, 255]], "0 1 3", "1 3"),
        (&[&[0, 1, 128, 255]], "1 128 255", "1 128 255"),
    ] {
        let pictures = Vec::from_iter(masks.iter().map(|values| stripes(values)));
        assert_eq!(classes(&pictures, &Options::default()), of_pixels);
        assert_eq!(classes(&pictures, &windows), of_windows);
    }
    let grey_as_rgb = [labelled(|x, _| [[0, 1, 2, 255][x % 4]; 3])];
    assert_eq!(classes(&grey_as_rgb, &Options::default()), "0 1 2");
    assert_eq!(classes(&grey_as_rgb, &windows), "#010101 #020202");
}

#[test]
fn the_user_or_the_mask_may_say_what_is_unlabelled() {
    let with = |unlabelled| Options { unlabelled, ..Options::default() };
    let numbers = [stripes(&[0, 1, 2, 255])];
    assert_eq!(classes(&numbers, &with(Unlabelled::None)), "0 1 2 255");
    assert_eq!(classes(&numbers, &with(Unlabelled::Value(0))), "1 2 255");
    let on_white = [labelled(|x, _| [[255; 3], RED, [0; 3]][x % 3])];
    assert_eq!(classes(&on_white, &with("#ffffff".parse().unwrap())), "#000000 #ff0000");

    let shown = Vec::from_iter((0..SIDE * SIDE).map(|at| at >= SIDE));
    let declared = |classes| image(|x, _| [(x % classes) as u8]).masked(shown.clone()).unwrap();
    assert_eq!(names(&judge(&[scene().with_label_mask(declared(3))]).unwrap()), "0 1 2");
    let lone = judge(&[scene().with_label_mask(declared(1))]).unwrap();
    assert_eq!((&names(&lone)[..], lone.classes()[1].value), ("0 background", 1));
}

#[test]
fn counts_pixels_and_meanings_agree_within_an_ordinary_mask() {
    let top = Vec::from_iter((0..SIDE * SIDE).map(|at| at < SIDE));
    let pictures = [stripes(&[0, 7, 7, 9]).with_mask(&top, SIDE, SIDE), stripes(&[0])];
    let found = judge(&pictures).unwrap();
    assert_eq!([found.counts(0), found.counts(1)], [[48, 24], [0, 0]]);
    let across = Rect { x: 71, y: 0, width: 2, height: 2 };
    assert_eq!(read(&found, &pictures[0], across), [0, 1, UNLABELLED, UNLABELLED]);
    let class = |at: usize| (found.classes()[at].value, found.classes()[at].colour);
    assert_eq!([class(0), class(1)], [(7, class_colour(1)), (9, class_colour(2))]);
    let seven = json!({"value": "7", "role": "class", "pixels": 48, "share": 48.0 / (96.0 * 97.0)});
    assert_eq!((found.meanings()[0].role, json!(found.meanings()[1])), (Role::Unlabelled, seven));
}

#[test]
fn a_palette_gives_numbers_and_colours() {
    let (folder, purple) = (tempfile::tempdir().unwrap(), [68, 1, 84]);
    let indexed = |index: fn(usize) -> usize, palette: &[_]| {
        from_png(&folder, &Vec::from_iter((0..SIDE * SIDE).map(|at| index(at) as u8)), palette)
    };
    let full = judge(&[indexed(|at| at % 3, &[purple, RED, GREEN])]).unwrap();
    assert_eq!((&names(&full)[..], full.classes()[0].colour), ("0 1 2", purple));
    let strokes = indexed(|at| if at < 99 { at % 3 } else { 0 }, &[purple, RED, GREEN]);
    assert_eq!(names(&judge(&[strokes]).unwrap()), "1 2");
    let each_its_own = [RED, GREEN].map(|colour| indexed(|at| at % 2, &[[0; 3], colour]));
    assert_eq!(names(&judge(&each_its_own).unwrap()), "#00ff00 #ff0000");
    // A test set goes by the colours too, however it was saved.
    for test in [labelled(|_, _| GREEN), indexed(|_| 1, &[RED, GREEN])] {
        assert_eq!(full.for_test(&[test], &()).unwrap().counts(0), [0, 0, 96 * 96]);
    }
}

#[test]
fn soft_edges_are_no_classes_but_thin_and_rare_strokes_are() {
    let folder = tempfile::tempdir().unwrap();
    for (width, fade, gamma) in
        [(12.0, 1.0, 1.0), (12.0, 1.0, 2.2), (1.0, 1.0, 1.0), (9.0, 8.0, 1.0)]
    {
        let cover = |x, y| [ring(x, y, 32.0, width, fade), ring(x, y, 20.0, width, fade)];
        let hard = |x, y| match (x, y) {
            (1, 1..30) => Some([128, 0, 0]),
            (92, 92) => Some([0, 0, 255]),
            _ => None,
        };
        let level = |share: f32| (255.0 * share.powf(1.0 / gamma)).round() as u8;
        let on_black = labelled(|x, y| {
            let [red, green] = cover(x, y);
            hard(x, y).unwrap_or([level(red), level(green), 0])
        });
        let on_glass = (0..SIDE * SIDE).flat_map(|at| match cover(at % SIDE, at / SIDE) {
            _ if let Some([r, g, b]) = hard(at % SIDE, at / SIDE) => [r, g, b, 255],
            [red, green] if red > green => [255, 0, 0, level(red)],
            [_, green] => [0, 255, 0, level(green)],
        });
        for picture in [on_black, from_png(&folder, &Vec::from_iter(on_glass), &[])] {
            let found = judge(&[picture]).unwrap();
            assert_eq!(names(&found), "#0000ff #00ff00 #800000 #ff0000", "{width} {fade} {gamma}");
            assert_eq!(found.meanings().last().unwrap().role, Role::Blend);
        }
        let grey = labelled(|x, y| [level(cover(x, y)[0])]);
        assert_eq!(names(&judge(&[grey]).unwrap()), "0 255");
    }
}

#[test]
fn numbers_that_lie_between_others_are_classes() {
    let ramp =
        |values: &[u8]| labelled(|x, _| [values[x.saturating_sub(40).min(values.len() - 1)]]);
    assert_eq!(names(&judge(&[ramp(&[0, 128, 255])]).unwrap()), "128 255");
    assert_eq!(names(&judge(&[ramp(&[0, 1, 2, 3, 4, 5, 6])]).unwrap()), "1 2 3 4 5 6");
    let lines = labelled(|x, _| [if x % 16 == 8 { x as u8 * 2 } else { 0 }]);
    assert_eq!(names(&judge(&[lines]).unwrap()), "16 48 80 112 144 176");
}

#[test]
fn what_holds_no_classes_is_refused() {
    assert!(refusal(&[labelled(|x, y| [(x / 8 + y / 8 * 12) as u8])]).contains("143 classes"));
    let moss = chromarank_texture::synthetic::Material::Moss.picture(SIDE, SIDE, 1);
    assert!(refusal(&[scene().with_label_mask(moss)]).contains("photograph"));
    assert!(refusal(&[labelled(|x, y| [(x * y * 31 + x) as u8])]).contains("photograph"));
    assert!(refusal(&[stripes(&[0])]).contains("no pixel"));
    assert!(refusal(&[stripes(&[3])]).contains("only the class `3`"));
    let small = scene().with_label_mask(Image::new(1, 1, 1, vec![1u8]).unwrap());
    let both = refusal(&[scene(), stripes(&[1, 2]), small]);
    assert!(both.contains("has no label mask") && both.contains("1 x 1 pixels"), "{both}");
}

#[test]
fn a_test_set_keeps_the_meanings_of_training() {
    let strokes = judge(&[stripes(&[0, 1, 3])]).unwrap();
    let test = [stripes(&[0, 2, 3, 255])];
    let full = strokes.for_test(&test, &()).unwrap();
    assert_eq!((&names(&full)[..], full.counts(0)), ("1 3 2", &[0, 24 * 96, 24 * 96][..]));
    let row = read(&full, &test[0], Rect::of_size(SIDE, 1));
    assert_eq!([row[0], row[24], row[48], row[72]], [UNLABELLED, 2, 1, UNLABELLED]);
    assert_eq!(full.classes()[2].colour, class_colour(3));
    assert_eq!(strokes.for_test(&[stripes(&[0, 1])], &()).unwrap().counts(0), [48 * 96, 0]);
}

#[test]
fn shapes_keep_their_names_values_and_colours() {
    let folder = tempfile::tempdir().unwrap();
    let drawn = |classes: &[serde_json::Value]| {
        let strip = |(at, properties): (usize, _)| {
            let ring = [[0, at], [SIDE, at], [SIDE, at + 1], [0, at + 1], [0, at]];
            let geometry = json!({"type": "Polygon", "coordinates": [ring]});
            json!({"type": "Feature", "geometry": geometry, "properties": properties})
        };
        let path = folder.path().join("shapes.geojson");
        let strips = Vec::from_iter(classes.iter().enumerate().map(strip));
        std::fs::write(&path, json!(strips).to_string()).unwrap();
        judge(&[scene().with_label_file(path)]).unwrap()
    };
    let class =
        |name, value| json!({"value": value, "classification": {"name": name, "color": RED}});
    let two = drawn(&[class("oak", 9), class("pine", 4), json!({})]);
    let described = two.classes().iter().map(|it| (&it.name[..], it.value, it.colour));
    assert!(described.eq([("pine", 4, RED), ("oak", 9, class_colour(1))]));
    assert_eq!(two.counts(0), [96, 96]);
    let one = drawn(&[class("oak", 1), class("Ignore*", 2)]);
    assert_eq!((&names(&one)[..], one.counts(0)), ("background oak", &[94 * 96, 96][..]));
    assert_eq!(
        names(&drawn(&[json!({"class": 255}), json!({"class": 1.0}), json!({"class": 0})])),
        "0 1 255"
    );
}

#[test]
fn white_is_a_canvas_under_strokes_of_two_colours() {
    let on_white = |strokes: &[[u8; 3]]| {
        names(&judge(&[labelled(|x, _| *strokes.get(x / 2).unwrap_or(&[255; 3]))]).unwrap())
    };
    assert_eq!(on_white(&[RED, GREEN]), "#00ff00 #ff0000");
    assert_eq!(on_white(&[RED, [0; 3]]), "#000000 #ff0000");
    assert_eq!(on_white(&[RED]), "#ff0000 #ffffff");
    let folder = tempfile::tempdir().unwrap();
    let indices = Vec::from_iter((0..SIDE * SIDE).map(|at| (at / SIDE).min(2) as u8));
    assert_eq!(
        names(&judge(&[from_png(&folder, &indices, &[RED, GREEN, [255; 3]])]).unwrap()),
        "0 1"
    );
}

#[test]
fn a_stated_number_is_a_grey_and_no_blue() {
    let with = |text: &str| {
        let options = Options { unlabelled: text.parse().unwrap(), ..Options::default() };
        let masks = [labelled(|x, _| [[255; 3], RED, [0, 0, 255]][x % 3])];
        let found = Annotations::judge(&masks, &options, &()).unwrap();
        (names(&found), found.notes().len())
    };
    assert_eq!(with("255"), ("#0000ff #ff0000".into(), 0));
    assert_eq!(with("#0000ff"), ("#ff0000 #ffffff".into(), 0));
    assert_eq!(with("7"), ("#0000ff #ff0000 #ffffff".into(), 1));
}

#[test]
fn test_masks_that_are_numbered_differently_are_refused() {
    for (training, test) in [
        (&[0, 1, 2][..], &[0, 1][..]),
        (&[0, 1, 2], &[0, 255]),
        (&[0, 1, 2, 3], &[0, 1, 2]),
        (&[0, 1], &[1, 2]),
    ] {
        let refusal = judge(&[stripes(training)]).unwrap().for_test(&[stripes(test)], &()).err();
        assert!(refusal.unwrap().to_string().starts_with("the test masks hold"));
    }
    let stated = Options { unlabelled: Unlabelled::Value(0), ..Options::default() };
    let strokes = Annotations::judge(&[stripes(&[0, 1, 2])], &stated, &()).unwrap();
    assert!(strokes.for_test(&[stripes(&[0, 1])], &()).is_ok());
}
