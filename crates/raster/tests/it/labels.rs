use crate::support::pictures::{jpeg, png, png_with};
use crate::support::tiff::{NO_DATA, Page, SAMPLE_FORMAT};
use crate::support::{Folder, assert_refused};
use chromarank_colour::{Image, Rect};
use chromarank_file::Result;
use chromarank_raster::Label::{Blank, Colour, Number};
use chromarank_raster::{Grid, Label, LabelMask, ReadOptions, ShapeClass};
use png::{BitDepth, ColorType};
use serde_json::{Value, json};

fn grid(width: usize, height: usize) -> Grid {
    Grid::new(Rect::of_size(width, height), &ReadOptions::default())
}

fn labels(name: &str, bytes: impl AsRef<[u8]>, grid: &Grid) -> Result<Vec<Label>> {
    let folder = Folder::new();
    let path = folder.file(name, bytes);
    let runs = LabelMask::open(&path, grid)?.runs(grid.bounds()).map_err(|it| it.at(&path))?;
    Ok(runs.into_iter().flat_map(|(label, length)| vec![label; length]).collect())
}

fn floats(values: [f32; 3]) -> Vec<u8> {
    let samples = values.map(f32::to_le_bytes).concat();
    Page::new(3, 1, 1, 32).tag(SAMPLE_FORMAT, &[3]).chunk(samples).bytes()
}

#[test]
fn an_image_holds_numbers_entries_or_colours() {
    let row = |bytes: Vec<u8>| labels("mask.png", bytes, &grid(3, 1)).unwrap();
    let grey = |depth, row: &[u8]| png_with((3, 1), (ColorType::Grayscale, depth), row, &[]);
    assert_eq!(row(grey(BitDepth::Sixteen, &[0, 1, 1, 0, 1, 0])), [1, 256, 256].map(Number));
    assert_eq!(row(grey(BitDepth::One, &[0x40])), [0, 1, 0].map(Number));
    assert_eq!(row(floats([2.0, f32::NAN, -1.0])), [Number(2), Blank, Blank]);
    let tagged = Page::new(3, 1, 1, 8).text(NO_DATA, "9").chunk([0, 9, 1]).bytes();
    assert_eq!(row(tagged), [Number(0), Blank, Number(1)]);
    let painted = png(ColorType::Rgba, &[255, 0, 0, 255, 255, 0, 0, 90, 7, 7, 7, 0]);
    assert_eq!(row(painted), [Colour([255, 0, 0, 255]), Colour([255, 0, 0, 90]), Blank]);
    let palette: [(_, &[u8]); 1] = [(b"PLTE", &[68, 1, 84, 253, 231, 37])];
    let indexed = png_with((3, 1), (ColorType::Indexed, BitDepth::Eight), &[0, 1, 1], &palette);
    let purple = Label::Entry { index: 0, colour: [68, 1, 84, 255], is_background: true };
    assert_eq!(row(indexed)[0], purple);
}

#[test]
fn what_cannot_hold_labels_is_refused() {
    assert_refused(labels("mask.jpg", jpeg(1, 1), &grid(8, 8)), &["JPEG"]);
    assert_refused(
        labels("mask.tif", floats([0.0, 0.5, 1.0]), &grid(3, 1)),
        &["0.5 is not a label"],
    );
    assert_refused(labels("mask.tif", floats([0.0; 3]), &grid(4, 1)), &["3 x 1 pixels"]);
    assert_refused(labels("mask.json", r#"{"shapes": []}"#, &grid(4, 1)), &["not GeoJSON"]);
}

fn square([left, top, right, bottom]: [f64; 4]) -> Value {
    json!([[left, top], [right, top], [right, bottom], [left, bottom], [left, top]])
}

fn feature(kind: &str, coordinates: Value, properties: Value) -> Value {
    let geometry = json!({"type": kind, "coordinates": coordinates});
    json!({"type": "Feature", "geometry": geometry, "properties": properties})
}

/// The first letter of each pixel's class, with a space between rows.
fn drawn(shapes: &Value, grid: &Grid) -> Result<String> {
    let letter = |label: &Label| match label {
        Label::Shape(class) => class.name.as_ref().map_or("?", |name| &name[..1]).to_owned(),
        Label::Ignored => "*".into(),
        _ => ".".into(),
    };
    let labels = labels("shapes.geojson", shapes.to_string(), grid)?;
    let rows = labels.chunks(grid.bounds().width).map(|row| row.iter().map(letter).collect());
    Ok(rows.collect::<Vec<String>>().join(" "))
}

#[test]
fn qupath_shapes_are_drawn_with_the_small_on_top() {
    let class = |name| json!({"classification": {"name": name, "colorRGB": -3670016}});
    let with_hole = json!([[square([0.0, 0.0, 5.0, 3.0]), square([3.0, 1.0, 4.0, 2.0])]]);
    let shapes = json!([
        feature("Polygon", json!([square([1.0, 1.0, 2.0, 2.0])]), class("Stroma")),
        feature("Point", json!([0.5, 0.5]), class("Ignore*")),
        feature("MultiPolygon", with_hole, class("Tumor")),
        feature("LineString", json!([[1.5, 3.5], [1e300, 3.5]]), class("Vessel")),
        feature("MultiPoint", json!([[5, 0]]), json!({"objectType": "annotation", "name": "n"})),
    ]);
    assert_eq!(drawn(&shapes, &grid(6, 4)).unwrap(), "*TTTT. TST.T. TTTTT. .VVVVV");
    let stroma = ShapeClass { name: Some("Stroma".into()), value: None, colour: Some([200, 0, 0]) };
    let found = labels("one.json", shapes[0].to_string(), &grid(2, 2)).unwrap();
    assert_eq!(found[3], Label::Shape(stroma.into()));
}

#[test]
fn the_shapes_of_a_gis_are_placed_by_the_georeference() {
    let scene = Page::new(4, 2, 1, 8)
        .doubles(33550, &[10.0, 10.0, 0.0])
        .doubles(33922, &[0.0, 0.0, 0.0, 500_000.0, 4_000_020.0, 0.0])
        .tag(34735, &[1, 1, 0, 1, 1024, 0, 1, 1])
        .chunk([0; 8]);
    let folder = Folder::new();
    let scene = Grid::read(folder.file("scene.tif", scene.bytes()), &Default::default()).unwrap();
    let one = |corners, properties| {
        let features = [feature("Polygon", json!([square(corners)]), properties)];
        json!({"type": "FeatureCollection", "features": features})
    };
    let (field, water) = ([500_010.0, 4_000_000.0, 500_030.0, 4_000_010.0], json!({"Class": "w"}));
    let qupath = json!({"classification": {"name": "w", "color": [0, 0, 255]}});
    for shapes in [
        one(field, water.clone()),
        one(field, json!({"fid": 7, "cover": "w"})),
        one(field, qupath.clone()),
        one([1.0, 1.0, 3.0, 2.0], qupath),
    ] {
        assert_eq!(drawn(&shapes, &scene).unwrap(), ".... .ww.");
    }
    let hung = one([1.0, -1.0, 3.0, -2.0], water.clone());
    assert_eq!(drawn(&hung, &grid(4, 2)).unwrap(), ".... .ww.");

    let degrees = one([1.01, 1.01, 1.02, 1.02], water.clone());
    assert_refused(drawn(&degrees, &scene), &["longitude and latitude"]);
    assert_refused(drawn(&degrees, &grid(4, 2)), &["no georeference"]);
    assert_refused(
        drawn(&one([9e5, 0.0, 9.1e5, 9.0], water), &scene),
        &["lies at (500000, 4000020)"],
    );
    assert_refused(
        drawn(&one(field, json!({"crop": "w", "farm": "x"})), &scene),
        &["`crop`, `farm`"],
    );
}

#[test]
fn the_class_of_a_shape_is_found_after_editing() {
    let row = |all: &[Value]| {
        let dot = |(x, own): (usize, &Value)| feature("Point", json!([x, 0]), own.clone());
        drawn(&all.iter().enumerate().map(dot).collect(), &grid(3, 1))
    };
    let ours = |class| json!({"class": class, "classification": {"name": "oak"}});
    assert_eq!(row(&[ours("oak"), json!({"class": "water"})]).unwrap(), "ow.");
    assert_refused(row(&[ours("oak"), ours("water")]), &["feature 2", "`water`", "`oak`"]);
    assert_eq!(row(&[1, 2, 1].map(|id| json!({"id": id}))).unwrap(), "121");
    assert_eq!(row(&[1, 2, 3].map(|id| json!({"id": id}))).unwrap(), "???");
}

#[test]
fn cells_without_a_class_do_not_erase_their_annotation() {
    let tumor = json!({"classification": {"name": "Tumor"}});
    let shapes = json!([
        feature("Polygon", json!([square([0.0, 0.0, 3.0, 1.0])]), tumor),
        feature("Polygon", json!([square([1.0, 0.0, 2.0, 1.0])]), json!({"objectType": "cell"})),
    ]);
    assert_eq!(drawn(&shapes, &grid(3, 1)).unwrap(), "TTT");
}

#[test]
fn a_georeferenced_mask_must_lie_on_its_image() {
    let placed = |size: f64, east: f64| {
        let page = Page::new(4, 2, 1, 8).doubles(33550, &[size, size, 0.0]);
        page.doubles(33922, &[0.0, 0.0, 0.0, east, 4e6, 0.0]).chunk([0; 8]).bytes()
    };
    let folder = Folder::new();
    let scene = Grid::read(folder.file("a.tif", placed(10.0, 5e5)), &Default::default()).unwrap();
    assert!(labels("mask.tif", placed(10.0, 500_005.0), &scene).is_ok());
    assert_refused(labels("mask.tif", placed(10.0, 501_000.0), &scene), &["100 pixels away"]);
    assert_refused(labels("mask.tif", placed(20.0, 5e5), &scene), &["pixels away"]);
}

#[test]
fn four_bands_in_memory_are_read_as_a_file_is() {
    let (samples, grid) = ([255u8, 0, 0, 255, 255, 0, 0, 90, 7, 7, 7, 0], grid(3, 1));
    let mask = LabelMask::new(Image::new(3, 1, 4, samples.to_vec()).unwrap(), &grid).unwrap();
    let found = mask.runs(grid.bounds()).unwrap().into_iter().map(|(label, _)| label);
    assert!(found.eq(labels("mask.png", png(ColorType::Rgba, &samples), &grid).unwrap()));
}
