//! The default withstands a new photograph, and still notices another material.

use chromarank::colour::{Depth, Image, Range, Rect};
use chromarank::texture::Descriptor;
use chromarank::texture::synthetic::Material;
use chromarank::{Data, Lighting, Model, Options, Picture, train};

const MATERIALS: [Material; 4] =
    [Material::Granite, Material::Marble, Material::Moss, Material::Wood];

type Change<'a> = &'a dyn Fn(Image<'static>) -> Image<'static>;

fn data(side: usize, seeds: std::ops::Range<u64>, change: Change) -> Data<'static> {
    let all = || MATERIALS.into_iter().flat_map(|kind| seeds.clone().map(move |seed| (kind, seed)));
    let picture =
        |(kind, seed): (Material, _)| Picture::new("", change(kind.picture(side, side, seed)));
    Data::from(Vec::from_iter(all().map(picture)))
        .with_labels(all().map(|it| it.0.to_string()).collect())
}

/// The share that is right and not flagged as unknown.
fn accepted(model: &Model, test: &Data) -> f64 {
    let answers = model.predict(test, &()).unwrap().into_iter().zip(test.labels.as_ref().unwrap());
    let right = answers.filter(|(it, label)| model.classes()[it.class] == **label && !it.unknown());
    right.count() as f64 / test.count() as f64
}

/// Each sample becomes `mix` of itself, of the one to its right, and of its place.
fn filtered(image: &Image, mix: impl Fn(f64, f64, usize) -> f64) -> Image<'static> {
    let rgb = image.to_rgb8(Range::BYTE);
    let sample =
        |at: usize| mix(rgb[at].into(), rgb[(at + 3) % rgb.len()].into(), at).round() as u8;
    Image::new(image.width(), image.height(), 3, Vec::from_iter((0..rgb.len()).map(sample)))
        .unwrap()
}

#[test]
fn the_default_accepts_changes_that_quick_flags() {
    let trained = |descriptor: Descriptor| {
        let options = Options { texture: descriptor.into(), ..Options::default() };
        train(&data(64, 0..10, &|image| image), &options, &()).unwrap()
    };
    let (default, quick) = (trained(Descriptor::Default), trained(Descriptor::Quick));
    let blurred = |image: Image| filtered(&image, |own, next, _| (own + next) / 2.0);
    let noisy =
        |image: Image| filtered(&image, |own, _, at| own + (at * at % 1009 % 7) as f64 - 3.0);
    for (case, change) in [&blurred as Change, &noisy].into_iter().enumerate() {
        let shares = [&default, &quick].map(|model| accepted(model, &data(64, 10..20, change)));
        assert!(shares[0] >= 0.85 && shares[1] < shares[0], "case {case}: {shares:?}");
    }
    let others = [Material::Linen, Material::Twill, Material::Leaf];
    let others = Vec::from(others.map(|kind| Picture::new("", kind.picture(64, 64, 0))));
    assert!(default.predict(&others.into(), &()).unwrap().iter().all(|answer| answer.unknown()));
}

#[test]
fn varied_lighting_accepts_more_than_the_default() {
    let dim = |image: Image| image.mapped(Depth::U8, |band, value| value * [0.6, 0.66, 0.72][band]);
    let [fixed, varied] = [Lighting::Fixed, Lighting::Varied].map(|lighting| {
        let options = Options { lighting, ..Options::default() };
        accepted(
            &train(&data(48, 0..12, &|image| image), &options, &()).unwrap(),
            &data(48, 12..20, &dim),
        )
    });
    assert!(varied > 0.85 && fixed < varied - 0.1, "{fixed} {varied}");
}

#[test]
fn large_and_masked_pictures_get_copies_of_a_part() {
    let corner = |image: Image<'static>| {
        let wide = image.crop(Rect::of_size(330, 60));
        wide.masked(Vec::from_iter((0..330 * 60).map(|at| at % 330 > 100))).unwrap()
    };
    let model = train(&data(330, 0..4, &corner), &Options::default(), &()).unwrap();
    let darker = |image| corner(image).mapped(Depth::U8, |_, value| 0.92 * value);
    assert!(accepted(&model, &data(330, 4..6, &darker)) >= 0.85);
}

#[test]
fn a_small_mask_in_a_large_picture_gets_its_copies() {
    let spot = |image: Image<'static>| {
        let flat = Image::new(700, 700, 3, image.to_rgb8(Range::BYTE).repeat(100)).unwrap();
        let is_inside = |at: usize| [at % 700, at / 700].iter().all(|at| (400..480).contains(at));
        flat.masked(Vec::from_iter((0..700 * 700).map(is_inside))).unwrap()
    };
    let options = Options { lighting: Lighting::Varied, ..Options::default() };
    let model = train(&data(70, 0..1, &spot), &options, &()).unwrap();
    let rows: usize = model.overview().fit["basis rows"].parse().unwrap();
    assert!(rows > 60, "{rows}");
}
