//! Models and maps, through the crate.

use chromarank::colour::{Depth, Image, Range, Rect};
use chromarank::texture::synthetic::Material;
use chromarank::{
    ClassifierKind, Data, Error, Lighting, Model, Monitor, Options, Picture, Plan, Score, train,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use strum::VariantNames;

const MATERIALS: [Material; 3] = [Material::Granite, Material::Marble, Material::Wood];

fn data(
    seeds: std::ops::Range<u64>,
    change: impl Fn(Image<'static>) -> Image<'static>,
) -> Data<'static> {
    let all = || {
        MATERIALS.into_iter().flat_map(|material| seeds.clone().map(move |seed| (material, seed)))
    };
    let pictures: Vec<_> = all()
        .map(|(material, seed)| Picture::new("", change(material.picture(40, 40, seed))))
        .collect();
    Data::from(pictures).with_labels(all().map(|(material, _)| material.to_string()).collect())
}

/// The share that is right and not flagged as unknown.
fn accepted(model: &Model, test: &Data) -> f64 {
    let answers = model.predict(test, &()).unwrap();
    let right = answers
        .iter()
        .zip(test.labels.as_ref().unwrap())
        .filter(|(answer, label)| model.classes()[answer.class] == **label && !answer.unknown());
    right.count() as f64 / answers.len() as f64
}

#[test]
fn every_classifier_predicts_the_same_once_saved_and_loaded() {
    let (known, new) = (data(0..5, |image| image), data(5..8, |image| image));
    for name in ClassifierKind::VARIANTS {
        let model = train(
            &known,
            &Options { classifier: name.parse().unwrap(), ..Options::default() },
            &(),
        )
        .unwrap();
        let loaded = Model::from_bytes(&model.to_bytes()).unwrap();
        assert_eq!(loaded.predict(&new, &()).unwrap(), model.predict(&new, &()).unwrap(), "{name}");
        assert!(loaded.to_bytes() == model.to_bytes(), "{name}");
    }
}

#[test]
fn the_recipe_learns_any_depth_and_any_bands() {
    let banded = |image: Image, bands: usize| {
        let rgb = image.to_rgb8(Range::BYTE);
        let samples = rgb
            .chunks(3)
            .flat_map(|pixel| (0..bands).map(|band| u16::from(pixel[band % 3]) * 9 + band as u16));
        Image::new(40, 40, bands, samples.collect::<Vec<_>>()).unwrap()
    };
    let changes: [&dyn Fn(Image<'static>) -> Image<'static>; 6] = [
        &|image| image.to_grey(),
        &|image| banded(image, 2),
        &|image| banded(image, 5),
        &|image| banded(image, 40),
        &|image| image.mapped(Depth::F32, |_, value| 290.0 + value / 30.0),
        &|image| image.mapped(Depth::F64, |_, value| (value - 140.0) * 1e-6),
    ];
    for (case, change) in changes.into_iter().enumerate() {
        let model = train(&data(0..12, change), &Options::default(), &()).unwrap();
        let share = accepted(&model, &data(12..20, change));
        assert!(share >= 0.75, "case {case}: {share}");
    }
}

#[test]
fn relit_copies_let_quick_withstand_what_it_flags() {
    let dim = data(12..20, |image| {
        image.mapped(Depth::U8, |band, value| value * [0.6, 0.66, 0.72][band])
    });
    let score = |lighting| {
        let texture = chromarank::texture::Descriptor::Quick.into();
        let options = Options { lighting, texture, ..Options::default() };
        accepted(&train(&data(0..12, |image| image), &options, &()).unwrap(), &dim)
    };
    let (fixed, varied) = (score(Lighting::Fixed), score(Lighting::Varied));
    assert!(fixed < 0.3 && varied > 0.8, "{fixed} {varied}");
}

#[test]
fn a_test_picture_does_not_set_the_range() {
    let words = |gain: f64| move |image: Image| image.mapped(Depth::U16, |_, value| value * gain);
    let with = |last: f64| {
        let mut all = data(0..4, words(2.0));
        let chromarank::Content::Pictures(pictures) = &mut all.content else { unreachable!() };
        pictures[11] = Picture::new("", words(last)(Material::Wood.picture(40, 40, 3)));
        all
    };
    let plan = Plan { protocol: chromarank::eval::Protocol::Loo, ..Plan::default() };
    let report = chromarank::evaluate(&with(200.0), &plan, &()).unwrap();
    // Its answer must be that of a model of the other eleven.
    let (mut rest, mut last) = (with(200.0), with(200.0));
    for (data, keep) in [(&mut rest, 0..11), (&mut last, 11..12)] {
        *data = Data::from(data.pictures()[keep.clone()].to_vec())
            .with_labels(data.labels.as_ref().unwrap()[keep].to_vec());
    }
    let alone = &train(&rest, &Options::default(), &()).unwrap().predict(&last, &()).unwrap()[0];
    let mistake = report
        .mistakes
        .iter()
        .find(|mistake| mistake.example.sample == 11)
        .expect("so bright a picture is mistaken");
    assert!((mistake.confidence - alone.confidence()).abs() < 1e-3, "{mistake:?} {alone:?}");
}

#[test]
fn a_map_has_no_seams_and_gives_each_pixel_its_windows_answer() {
    let model = train(&data(0..12, |image| image), &Options::default(), &()).unwrap();
    let image = Material::Marble.picture(403, 131, 3);
    let picture = Picture::new("scene", image.view());
    for stride in [8, 20, 27, 40] {
        let map = model
            .map(
                &picture,
                chromarank::MapOptions { stride: Some(stride), ..Default::default() },
                &(),
            )
            .unwrap();
        let windows = || {
            (0..=131 - 40).step_by(stride).flat_map(|y| {
                (0..=403 - 40).step_by(stride).map(move |x| Rect { x, y, width: 40, height: 40 })
            })
        };
        let cut_outs: Vec<_> = windows().map(|rect| Picture::new("", image.crop(rect))).collect();
        for (rect, answer) in windows().zip(model.predict(&cut_outs.into(), &()).unwrap()) {
            let middle = Rect { x: rect.x + 20, y: rect.y + 20, width: 1, height: 1 };
            let found = map.pixels(middle, |it| (Score::label(it), Score::confidence(it))).unwrap();
            let expected = if answer.unknown() {
                (0, 0.0)
            } else {
                (1 + answer.class as u16, answer.confidence() as f32)
            };
            assert_eq!(found[0], expected, "{stride} {rect:?}");
        }
        assert_eq!(map.pixels(map.bounds(), Score::label).unwrap().len(), 403 * 131);
    }
}

#[test]
fn a_model_picks_its_own_bands_from_memory_and_from_files() {
    let mut known = data(0..6, |image| image);
    let picked = known.pictures().iter().map(|picture| picture.clone().with_bands(&[3, 1]));
    known.content = chromarank::Content::Pictures(picked.collect());
    let model = train(&known, &Options::default(), &()).unwrap();

    let (image, folder) = (Material::Wood.picture(40, 40, 9), tempfile::tempdir().unwrap());
    let path = folder.path().join("wood.png");
    std::fs::write(&path, chromarank::io::png_bytes(&image).unwrap()).unwrap();
    let rgb = image.to_rgb8(Range::BYTE);
    let by_hand: Vec<_> = rgb.chunks(3).flat_map(|pixel| [pixel[2], pixel[0]]).collect();
    let by_hand = Picture::new("", Image::new(40, 40, 2, by_hand).unwrap()).with_bands(&[1, 2]);
    let expected = model.predict(&vec![by_hand].into(), &()).unwrap();
    for new in [vec![Picture::new("", image)].into(), model.open(&[path]).unwrap()] {
        assert_eq!(model.predict(&new, &()).unwrap(), expected);
    }
}

#[test]
fn a_model_is_grey_only_if_every_training_picture_is() {
    let bands = |colour: Option<usize>| {
        let (mut known, coloured) =
            (data(0..3, |image| image.to_grey()), data(0..3, |image| image));
        let chromarank::Content::Pictures(pictures) = &mut known.content else { unreachable!() };
        colour.into_iter().for_each(|at| pictures[at] = coloured.pictures()[at].clone());
        match train(&known, &Options::default(), &()).unwrap().input() {
            chromarank::Input::Images { format, .. } => format.bands,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!([None, Some(0), Some(8)].map(bands), [1, 3, 3]);
}

/// Cancels a job once it has been asked that many times.
struct Countdown(AtomicUsize);

impl Monitor for Countdown {
    fn is_cancelled(&self) -> bool {
        self.0.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |left| left.checked_sub(1)).is_err()
    }
}

#[test]
fn every_job_can_be_cancelled_at_any_point() {
    let words = data(0..5, |image| image.mapped(Depth::U16, |_, value| value * 9.0));
    let model = train(&words, &Options::default(), &()).unwrap();
    let scene = Material::Wood.picture(400, 80, 1).mapped(Depth::U16, |_, value| value * 9.0);
    let (scene, how) = (Picture::new("", scene), chromarank::Description::default());
    type Job<'a> = &'a dyn Fn(&dyn Monitor) -> Result<(), Error>;
    let jobs: [Job; 5] = [
        &|monitor| train(&words, &Options::default(), monitor).map(drop),
        &|monitor| chromarank::evaluate(&words, &Plan::default(), monitor).map(drop),
        &|monitor| model.predict(&words, monitor).map(drop),
        &|monitor| model.map(&scene, Default::default(), monitor)?.write(vec![], monitor).map(drop),
        &|monitor| how.run(words.pictures(), monitor, |_| Ok(()), |row| row),
    ];
    for (number, job) in jobs.into_iter().enumerate() {
        let patient = Countdown(usize::MAX.into());
        job(&patient).unwrap();
        let asked = usize::MAX - patient.0.into_inner();
        for after in [0, asked / 3, 2 * asked / 3, asked - 1] {
            let outcome = job(&Countdown(after.into()));
            assert!(
                matches!(outcome, Err(Error::Cancelled)),
                "job {number} after {after}: {outcome:?}"
            );
        }
    }
}

#[test]
fn a_model_file_names_its_recipe() {
    let model = train(&data(0..3, |image| image), &Options::default(), &()).unwrap();
    let released = Model::from_bytes(include_bytes!("../../../fixtures/model/textures.model"));
    for (model, name) in
        [(Model::from_bytes(&model.to_bytes()), "cross-scale"), (released, "quick")]
    {
        let input = serde_json::to_value(model.unwrap().input()).unwrap();
        assert_eq!(input["texture"]["descriptor"], name);
    }
}

static STORED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let options = Options {
        texture: "lbp".parse::<chromarank::texture::Descriptor>().unwrap().into(),
        ..Options::default()
    };
    train(&data(0..3, |image| image), &options, &()).unwrap().to_bytes()
});

#[test]
fn a_newer_version_is_told_apart_from_damage() {
    let mut bytes = STORED.clone();
    let at = bytes.windows(10).position(|text| text == br#"version\":"#).unwrap();
    bytes[at + 10] = b'9';
    assert!(Model::from_bytes(&bytes).unwrap_err().to_string().contains("upgrade chromarank"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_cut_or_altered_file_is_refused_or_means_the_same(at in any::<prop::sample::Index>(), change in 1..=255u8, in_header: bool) {
        let at = at.index(if in_header { 1500 } else { STORED.len() });
        prop_assert!(Model::from_bytes(&STORED[..at]).is_err());
        let mut altered = STORED.clone();
        altered[at] ^= change;
        if let Ok(model) = Model::from_bytes(&altered) {
            prop_assert!(model.to_bytes() == *STORED);
        }
    }
}
