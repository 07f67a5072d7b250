//! Fill, specks of colour and slivers of a mask do not outweigh the texture.

use chromarank::colour::{Depth, Image, Range, Rect, Samples};
use chromarank::texture::synthetic::Material;
use chromarank::{Data, Input, MapOptions, Model, Options, Picture, Score, train};

const SIDE: usize = 48;

/// Eight pictures of each of two materials. `change` is also given the picture's number.
fn trained(options: &Options, change: impl Fn(usize, Image<'static>) -> Image<'static>) -> Model {
    let material = |at: usize| [Material::Granite, Material::Wood][at % 2];
    let picture = |at| Picture::new("", change(at, material(at).picture(SIDE, SIDE, at as u64)));
    let data = Data::from((0..16).map(picture).collect::<Vec<_>>());
    train(&data.with_labels((0..16).map(|at| material(at).to_string()).collect()), options, &())
        .unwrap()
}

fn novelty(model: &Model, image: Image) -> f64 {
    model.predict(&vec![Picture::new("", image)].into(), &()).unwrap()[0].novelty
}

fn with_first_row(image: &Image, value: f64) -> Image<'static> {
    let Samples::F64(values) = image.mapped(Depth::F64, |_, it| it).samples().clone() else {
        unreachable!()
    };
    let mut values = values.into_owned();
    values[..3 * SIDE].fill(value);
    Image::new(SIDE, SIDE, 3, values).unwrap().mapped(image.depth(), |_, it| it)
}

#[test]
fn fill_sets_no_range_and_counts_as_masked() {
    for (depth, gain, fill, top) in [
        (Depth::F32, 1.0 / 255.0, -9999.0, 1.0),
        (Depth::F32, 40.0, -9999.0, 16383.0),
        (Depth::F32, 1.0, f64::from(f32::MIN), 255.0),
        (Depth::F32, 1.0, -999999.0, 255.0),
        (Depth::F64, 16.0, 4294967295.0, 4095.0),
    ] {
        let scaled = |image: Image| image.mapped(depth, |_, value| value * gain);
        let model = trained(&Options::default(), |at, image| match at {
            3 => with_first_row(&scaled(image), fill),
            _ => scaled(image),
        });
        let Input::Images { format, .. } = model.input() else { unreachable!() };
        assert_eq!(Some(format.range), Range::new(0.0, top), "{fill}");
        assert!(model.account().unwrap().notes[0].contains("for fill"));
        let new = scaled(Material::Wood.picture(SIDE, SIDE, 99));
        let below: Vec<_> = (0..SIDE * SIDE).map(|pixel| pixel >= SIDE).collect();
        assert_eq!(
            novelty(&model, with_first_row(&new, fill)),
            novelty(&model, new.masked(below).unwrap())
        );
    }
}

#[test]
fn saturation_is_no_fill() {
    let bright = |image: Image| image.mapped(Depth::U16, |_, value| value * 400.0);
    let model = trained(&Options::default(), |_, image| with_first_row(&bright(image), 65535.0));
    assert_eq!(model.account().unwrap().notes, [""; 0]);

    // Above 12-bit data it sets no range, but still tells the classes apart.
    let dim = |seed| Material::Wood.picture(SIDE, SIDE, seed).mapped(Depth::U16, |_, it| it * 16.0);
    let model = trained(&Options::default(), |at, _| match at % 2 {
        0 => with_first_row(&dim(at as u64), 65535.0),
        _ => dim(at as u64),
    });
    assert!(matches!(model.input(), Input::Images { format, .. } if format.range.high() == 4095.0));
    let new = [with_first_row(&dim(50), 65535.0), dim(51)].map(|image| Picture::new("", image));
    let answers = model.predict(&new.to_vec().into(), &()).unwrap();
    assert!(
        answers.iter().zip(0..).all(|(it, class)| it.class == class && it.confidence() > 0.9),
        "{answers:?}"
    );
}

#[test]
fn a_speck_of_colour_on_grey_leaves_the_texture_to_decide() {
    let grey = |image: Image, specks: usize| {
        let mut rgb = image.to_grey().to_rgb8(Range::BYTE);
        (0..specks).for_each(|at| rgb[3 * (500 + at)..][..3].copy_from_slice(&[0, 255, 0]));
        Image::new(SIDE, SIDE, 3, rgb).unwrap()
    };
    let model = trained(&Options::default(), |at, image| grey(image, if at == 5 { 2 } else { 0 }));
    let marked = Picture::new("", grey(Material::Wood.picture(SIDE, SIDE, 99), 3));
    let answer = &model.predict(&vec![marked.clone()].into(), &()).unwrap()[0];
    assert!(model.classes()[answer.class] == "wood" && answer.confidence() > 0.9, "{answer:?}");

    let map = model.map(&marked, MapOptions::default(), &()).unwrap();
    assert_eq!(map.pixels(map.bounds(), Score::confidence).unwrap()[0], answer.confidence() as f32);
    assert!(
        novelty(&model, Material::Wood.picture(SIDE, SIDE, 99)) > 1.0,
        "colour all over is noticed"
    );

    // Specks in all the pictures of a class are its mark.
    let marks = trained(&Options::default(), |at, image| grey(image, at % 2 * 3));
    assert!(matches!(marks.input(), Input::Images { format, .. } if !format.ignores_specks));
}

#[test]
fn training_and_maps_take_the_same_masked_windows() {
    let left = |image: Image<'static>, columns: usize| {
        let mask: Vec<_> =
            (0..image.bounds().area()).map(|at| at % image.width() < columns).collect();
        image.masked(mask).unwrap()
    };
    let options = Options { window: Some(24), ..Options::default() };
    let model = trained(&options, |_, image| left(image, 28));
    assert_eq!(model.samples(), [16, 16]);

    let scene = left(Material::Wood.picture(96, 24, 9), 53);
    let picture = Picture::new("", scene.view());
    let map = model
        .map(&picture, MapOptions { stride: Some(4), novelty_limit: f64::INFINITY }, &())
        .unwrap();
    for x in (0..=40).step_by(4) {
        let score =
            map.pixels(Rect { x: x + 11, y: 0, width: 1, height: 1 }, |score| score).unwrap()[0];
        let cut_out = scene.crop(Rect { x, y: 0, width: 24, height: 24 });
        assert_eq!(score.unwrap().novelty, novelty(&model, cut_out) as f32, "{x}");
    }
    let sliver = Picture::new("", left(Material::Wood.picture(24, 24, 9), 11));
    let map =
        model.map(&sliver, MapOptions { stride: None, novelty_limit: f64::INFINITY }, &()).unwrap();
    assert_eq!(map.pixels(map.bounds(), Score::label).unwrap(), [0; 24 * 24]);
}
