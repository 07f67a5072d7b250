//! The shapes and classes of a GeoJSON file, as QuPath and GIS programs write it.

use super::shapes::{Point, Shape};
use super::{Label, ShapeClass};
use crate::limits::check_memory;
use chromarank_file::{Problem, Result, refuse};
use geojson::{Feature, GeoJson, GeometryValue, JsonValue, Position};
use std::collections::BTreeSet;
use std::path::Path;

/// What the property of classes may be called, the surest first.
const CLASS_KEYS: &str = "class classname label category landcover type name classid value code dn";
/// Properties that a GIS adds by itself.
const OWN_KEYS: &str = "id fid objectid area shapearea shapeleng shapelength";
/// Properties that show that QuPath wrote a feature, or that it was written for QuPath.
const QUPATH_KEYS: [&str; 3] = ["classification", "objectType", "object_type"];

/// Shapes in the file's own coordinates.
pub(super) struct Drawing {
    pub shapes: Vec<Shape>,
    /// If so, they may be in pixels even on a georeferenced image.
    pub is_qupath: bool,
    /// The property that was chosen for the classes. QuPath leaves no choice.
    pub key: Option<String>,
}

pub(super) fn read(path: &Path, memory_limit: usize) -> Result<Drawing, Problem> {
    let length = path.metadata().map_err(Problem::Read)?.len();
    check_memory(&[length.try_into().unwrap_or(usize::MAX)], memory_limit)?;
    let features = match parse(&std::fs::read(path).map_err(Problem::Read)?) {
        Ok(features) => features,
        Err(cause) => refuse!("is not GeoJSON ({cause}); export the shapes as GeoJSON"),
    };
    let has = |key| features.iter().any(|feature| feature.contains_property(key));
    let is_qupath = QUPATH_KEYS.into_iter().any(has);
    let key = if is_qupath { None } else { class_key(&features)? };
    let mut shapes = Vec::new();
    for (feature, number) in features.iter().zip(1..) {
        let class = if is_qupath { classified(feature, number)? } else { class_of(feature, key) };
        let label = match class.name.as_deref() {
            // QuPath stars the classes that it leaves out. This one only frames the work.
            Some("Region*") => continue,
            Some(name) if name.ends_with('*') => Label::Ignored,
            _ => Label::Shape(class.into()),
        };
        feature.geometry.iter().try_for_each(|it| add(&it.value, &label, &mut shapes))?;
    }
    // Cells that nobody has classified must not erase the annotation that they lie in.
    let is_named = |shape: &Shape| matches!(&shape.label, Label::Shape(it) if it.name.is_some());
    if shapes.iter().any(is_named) {
        shapes.retain(|shape| is_named(shape) || shape.label == Label::Ignored);
    }
    Ok(Drawing { shapes, is_qupath, key: key.map(String::from) })
}

fn parse(bytes: &[u8]) -> serde_json::Result<Vec<Feature>> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    if bytes.starts_with(b"[") {
        return serde_json::from_slice(bytes);
    }
    Ok(match serde_json::from_slice(bytes)? {
        GeoJson::FeatureCollection(collection) => collection.features,
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::Geometry(geometry) => vec![geometry.into()],
    })
}

/// The property that gives the classes: one with a usual name, or else the only one.
fn class_key(features: &[Feature]) -> Result<Option<&str>, Problem> {
    let properties = features.iter().flat_map(|feature| feature.properties.iter().flatten());
    let mut keys: BTreeSet<_> =
        properties.filter(|(_, value)| text(value).is_some()).map(|(key, _)| &key[..]).collect();
    let plain = |key: &str| key.to_lowercase().replace(['_', ' '], "");
    // QGIS offers a new layer the one field `id`. If its values repeat, they identify nothing.
    if let [only] = Vec::from_iter(keys.iter().copied())[..]
        && plain(only) == "id"
    {
        let (mut ids, mut seen) =
            (features.iter().filter_map(|it| text(it.property(only)?)), BTreeSet::new());
        return Ok(ids.any(|id| !seen.insert(id)).then_some(only));
    }
    keys.retain(|key| !OWN_KEYS.split(' ').any(|own| own == plain(key)));
    let usual = CLASS_KEYS.split(' ').find_map(|usual| keys.iter().find(|key| plain(key) == usual));
    if usual.is_none() && keys.len() > 1 {
        let keys = Vec::from_iter(keys).join("`, `");
        refuse!("has the properties `{keys}`; call the one with the classes `class`");
    }
    Ok(usual.or(keys.first()).copied())
}

/// QuPath's class, or else `class`. Our outlines have both, and an editor changes only one.
fn classified(feature: &Feature, number: usize) -> Result<ShapeClass, Problem> {
    let [own, plain] = ["classification", "class"].map(|key| class_of(feature, Some(key)));
    match (&own.name, &plain.name) {
        (Some(one), Some(other)) if one != other => refuse!(
            "its feature {number} has the `class` `{other}` but the `classification` `{one}`; \
             remove the property that is out of date"
        ),
        (None, Some(_)) => Ok(plain),
        _ => Ok(own),
    }
}

fn class_of(feature: &Feature, key: Option<&str>) -> ShapeClass {
    let class = key.and_then(|key| feature.property(key)).unwrap_or(&JsonValue::Null);
    // QuPath lists the parts of a derived class, and shows them as `Tumor: Positive`.
    let parts = class["names"].as_array().map(|all| Vec::from_iter(all.iter().filter_map(text)));
    let listed = serde_json::from_value(class["color"].clone()).ok();
    let packed = class["colorRGB"].as_i64().map(|rgb| [16, 8, 0].map(|shift| (rgb >> shift) as u8));
    ShapeClass {
        name: text(class).or(text(&class["name"])).or(parts.map(|parts| parts.join(": "))),
        value: feature.property("value").and_then(|value| value.as_u64()?.try_into().ok()),
        colour: listed.or(packed),
    }
}

/// A name, or a number as one: `2.0` is `2`.
fn text(value: &JsonValue) -> Option<String> {
    let name = value.as_str().map(str::trim).filter(|name| !name.is_empty());
    name.map(String::from).or(value.as_f64().map(|number| number.to_string()))
}

fn add(geometry: &GeometryValue, label: &Label, shapes: &mut Vec<Shape>) -> Result<(), Problem> {
    let mut push = |paths: &[Vec<Position>], is_polygon| {
        let paths = paths.iter().map(|path| path.iter().map(point).collect());
        let paths = paths.collect::<Result<_, _>>()?;
        shapes.push(Shape { label: label.clone(), paths, is_polygon });
        Ok(())
    };
    match geometry {
        GeometryValue::Point { coordinates } => push(&[vec![coordinates.clone()]], false),
        GeometryValue::MultiPoint { coordinates } => {
            coordinates.iter().try_for_each(|point| push(&[vec![point.clone()]], false))
        }
        GeometryValue::LineString { coordinates } => push(std::slice::from_ref(coordinates), false),
        GeometryValue::MultiLineString { coordinates } => push(coordinates, false),
        GeometryValue::Polygon { coordinates } => push(coordinates, true),
        GeometryValue::MultiPolygon { coordinates } => {
            coordinates.iter().try_for_each(|rings| push(rings, true))
        }
        GeometryValue::GeometryCollection { geometries } => {
            geometries.iter().try_for_each(|geometry| add(&geometry.value, label, shapes))
        }
    }
}

fn point(position: &Position) -> Result<Point, Problem> {
    position.as_slice().first_chunk().copied().ok_or(Problem::damaged("a point lacks its x or y"))
}
