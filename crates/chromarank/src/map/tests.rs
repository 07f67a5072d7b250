//! The views of a map, on scores that are made up.

use super::*;
use crate::legend::{Legend, MapKind};
use crate::source::{Expected, OpenPicture};
use crate::{Class, Monitor, Picture, Reader, Result};
use chromarank_colour::{Image, Rect, Samples};
use chromarank_io::{Georeference, ImageWriter, Mask, Output, PixelFormat, Raster, read_image};
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Mutex;

/// Takes each pixel's grey level for its class, with 9 for no-data. Class 2 is novel.
#[derive(Default)]
struct Echo(Mutex<Vec<Rect>>);

impl Scorer for &Echo {
    fn scores(
        &self,
        of: &OpenPicture,
        rect: Rect,
        wanted: Wanted,
        _: &dyn Monitor,
    ) -> Result<Scores> {
        self.0.lock().unwrap().push(rect);
        let image = of.read(rect)?;
        let Samples::U8(levels) = image.samples() else { panic!("8-bit") };
        let floats = |is_wanted, view: fn(f32) -> f32| {
            levels.iter().filter(|_| is_wanted).map(|&level| view(level.into())).collect()
        };
        Ok(Scores {
            classes: levels.iter().map(|&it| if it == 9 { NO_DATA } else { it.into() }).collect(),
            confidence: floats(wanted.confidence, |_| 0.6),
            novelty: floats(wanted.novelty, |level| level),
        })
    }
}

fn legend(values: impl IntoIterator<Item = u16>, is_painted: bool) -> Legend {
    let class = |value| Class { name: format!("\"{value}\""), value, colour: [value as u8, 1, 2] };
    Legend::new(values.into_iter().map(class).collect(), MapKind::Pixels { is_painted })
}

fn map<'a>(picture: &'a Picture, echo: &'a Echo, legend: Legend, limit: f32) -> ScoreMap<'a> {
    let picture = picture.open(Expected::default()).unwrap();
    ScoreMap { name: "", picture, scorer: Box::new(echo), legend, novelty_limit: limit }
}

fn picture(width: usize, levels: Vec<u8>) -> Picture<'static> {
    Picture::new("", Image::new(width, levels.len() / width, 1, levels).unwrap())
}

fn create(path: &Path) -> Output {
    Output::create(path, [""; 0]).unwrap()
}

const ALL: Wanted = Wanted { confidence: true, novelty: true };

#[test]
fn no_data_and_unknown_get_values_that_no_class_has() {
    let free = |it: Legend| (it.unknown.value, it.no_data, it.is_narrow);
    assert_eq!(free(legend(1..=254, false)), (0, 255, true));
    assert_eq!(free(legend([0, 255], false)), (253, 254, true));
    assert_eq!(free(legend(1..=255, false)), (0, 65535, false));
    assert_eq!(free(legend([0, 65535], false)), (65533, 65534, false));
}

#[test]
fn a_pixel_model_keeps_its_values_and_its_confidence() {
    let (picture, echo) = (picture(4, vec![0, 1, 2, 9]), Echo::default());
    let plain = map(&picture, &echo, legend([0, 300, 7], false), f32::INFINITY);
    assert_eq!(plain.planes(Wanted::default(), &()).unwrap().labels, [0, 300, 7, 65535]);
    assert_eq!(plain.measure(Vec::new(), &()).unwrap().unknown, None);

    let limited = map(&picture, &echo, legend([0, 300, 7], false), 1.0);
    let planes = limited.planes(ALL, &()).unwrap();
    assert_eq!(planes.labels, [0, 300, planes.unknown, planes.no_data]);
    assert_eq!(planes.confidence, [0.6, 0.6, 0.6, 0.0]);
    assert!(planes.novelty[..3] == [0.0, 1.0, 2.0] && planes.novelty[3].is_nan());
    assert!(limited.planes(Wanted::default(), &()).unwrap().novelty.is_empty());
    assert_eq!(limited.write(Vec::new(), &()).unwrap(), [1, 1, 1, 0]);
}

#[test]
fn only_painted_classes_give_a_png_a_palette() {
    let (folder, echo) = (tempfile::tempdir().unwrap(), Echo::default());
    let picture = picture(3, vec![0, 1, 2]);
    for (name, is_painted, bands) in [("a.png", false, 1), ("a.png", true, 3), ("a.tif", false, 3)]
    {
        let path = folder.path().join(name);
        let map = map(&picture, &echo, legend([0, 200, 7], is_painted), f32::INFINITY);
        map.write(vec![(Layer::Labels, create(&path))], &()).unwrap();
        assert_eq!(read_image(&path, &Default::default()).unwrap().bands(), bands);
        let mask = Mask::open(&path, map.bounds(), &Default::default()).unwrap();
        assert_eq!(mask.labels(map.bounds()).unwrap(), [0, 200, 7]);
    }
}

#[test]
fn each_place_is_scored_once_and_a_region_crosses_the_bands() {
    let (folder, echo) = (tempfile::tempdir().unwrap(), Echo::default());
    let level = |at: usize| u8::from(at % 600 == 1 && (5..2090).contains(&(at / 600)));
    let picture = picture(600, (0..600 * 2100).map(level).collect());
    let layers =
        [Layer::Overlay, Layer::Labels, Layer::Confidence, Layer::Novelty, Layer::Outlines];
    let path =
        |layer: Layer| folder.path().join(layer.mark()).with_extension(layer.extensions()[0]);
    let outputs = layers.map(|layer| (layer, create(&path(layer)))).into();
    let pixels = map(&picture, &echo, legend([4, 6], false), 5.0).write(outputs, &()).unwrap();
    assert_eq!(pixels, [0, 600 * 2100 - 2085, 2085]);
    assert_eq!(*echo.0.lock().unwrap(), Vec::from_iter(Rect::of_size(600, 2100).tiles(600, 1024)));
    assert!(layers.iter().all(|&layer| layer.kind().is_kind_of(&path(layer))));

    let outlines: Value =
        serde_json::from_slice(&std::fs::read(path(Layer::Outlines)).unwrap()).unwrap();
    let [line, around] = &outlines["features"].as_array().unwrap()[..] else { panic!("two") };
    let properties = json!({
        "class": "\"6\"", "value": 6, "pixels": 2085, "objectType": "annotation",
        "classification": { "name": "\"6\"", "color": [6, 1, 2] },
    });
    assert_eq!((&line["properties"], outlines.get("crs")), (&properties, None));
    assert_eq!(shoelace(line), [2085.0]);
    assert_eq!(shoelace(around), [600.0 * 2100.0, -2085.0]);
}

/// The signed area of each ring, which must be closed.
fn shoelace(feature: &Value) -> Vec<f64> {
    let rings: Vec<Vec<[f64; 2]>> =
        serde_json::from_value(feature["geometry"]["coordinates"].clone()).unwrap();
    assert!(rings.iter().all(|ring| ring.first() == ring.last()));
    let side = |[a, b]: &[[f64; 2]; 2]| a[0] * (b[1] - a[1]);
    rings.iter().map(|ring| ring.array_windows().map(side).sum()).collect()
}

#[test]
fn a_georeference_places_the_outlines_and_measures_the_areas() {
    let folder = tempfile::tempdir().unwrap();
    let [scene, labels, outlines] = ["a.tif", "b.tif", "c.json"].map(|it| folder.path().join(it));
    let measure = |side, top, [model, key, code]: [u16; 3]| {
        let place = Georeference {
            pixel_scale: vec![side, side, 0.0],
            tie_points: vec![0.0, 0.0, 0.0, 100.0, top, 0.0],
            keys: vec![1, 1, 0, 2, 1024, 0, 1, model, key, 0, 1, code],
            ..Georeference::default()
        };
        let mut writer =
            ImageWriter::new(create(&scene), 2, 2, PixelFormat::Grey8, Some(&place)).unwrap();
        writer.write_rows(vec![0u8, 9, 1, 9]).and_then(|()| writer.finish()).unwrap();
        let (picture, echo) = (Reader::default().picture(&scene, None), Echo::default());
        let layers = vec![(Layer::Labels, create(&labels)), (Layer::Outlines, create(&outlines))];
        let areas = map(&picture, &echo, legend([1, 2], false), 5.0).measure(layers, &()).unwrap();
        let written = Raster::open(&labels, &Default::default()).unwrap();
        assert_eq!((written.georeference(), areas.unit), (Some(&place), Some("m2")));
        [0, 1].map(|class| areas.classes[class].physical.unwrap())
    };
    assert_eq!(measure(10.0, 500.0, [1, 3072, 32633]), [100.0; 2]);
    let found: Value = serde_json::from_slice(&std::fs::read(&outlines).unwrap()).unwrap();
    assert_eq!(found["crs"]["properties"]["name"], "urn:ogc:def:crs:EPSG::32633");
    assert_eq!(shoelace(&found["features"][0]), [100.0]);
    let ring = found["features"][0]["geometry"]["coordinates"][0].as_array().unwrap();
    assert!(ring.contains(&json!([100.0, 500.0])) && ring.contains(&json!([110.0, 490.0])));

    // A square degree has about 6,123 km² from 60° to 61°, and 6,310 km² from 59° to 60°.
    let found = measure(1.0, 61.0, [2, 2048, 4326]).map(|area| area / 1e6);
    assert!((found[0] - 6123.0).abs() < 2.0 && (found[1] - 6310.0).abs() < 2.0, "{found:?}");
}
