//! Each change against a plain statement of it.

use super::canvas::Canvas;
use super::compress::compress;
use super::photograph::retake;
use super::warp::Warp;
use crate::Lighting;
use chromarank_colour::{Depth, Image, Range};
use chromarank_io::{ReadOptions, read_image};
use chromarank_texture::synthetic::Material;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

fn canvas(width: usize, height: usize, value: impl Fn(f32, f32) -> f32) -> Canvas {
    let band = (0..width * height).map(|at| value((at % width) as f32, (at / width) as f32));
    Canvas { width, height, bands: vec![band.collect()], valid: None }
}

/// The root of the mean squared difference.
fn gap(a: &Canvas, b: &Canvas) -> f32 {
    let (a, b) = (a.bands.concat(), b.bands.concat());
    assert_eq!(a.len(), b.len());
    (a.iter().zip(&b).map(|(a, b)| (a - b).powi(2)).sum::<f32>() / a.len() as f32).sqrt()
}

#[test]
fn a_canvas_gives_its_image_back() {
    let bytes = Material::Wood.picture(13, 7, 1);
    let words = bytes.mapped(Depth::U16, |band, value| 100.0 + 15.0 * value + band as f64);
    for (image, range) in [(bytes, Range::BYTE), (words, Range::new(100.0, 4095.0).unwrap())] {
        assert_eq!(Canvas::new(&image, range).to_image(image.depth(), range), image);
    }
}

#[test]
fn a_view_shows_a_smooth_scene_zoomed_and_turned() {
    let scene = |x: f32, y: f32| 50.0 * ((x - 30.0) / 7.0).sin() + 2.0 * (y - 20.0);
    for (zoom, angle, size) in [(1.3, 0.0, (61, 41)), (0.7, 0.0, (42, 28)), (1.0, 0.5, (38, 25))] {
        let view = Warp { zoom, angle, place: [0.5; 2] }.apply(&canvas(61, 41, scene));
        assert_eq!((view.width, view.height), size);
        let expected = canvas(size.0, size.1, |x, y| {
            let (x, y) = (x - (size.0 - 1) as f32 / 2.0, y - (size.1 - 1) as f32 / 2.0);
            let (sin, cos) = (angle.sin() / zoom, angle.cos() / zoom);
            scene(30.0 + cos * x + sin * y, 20.0 - sin * x + cos * y)
        });
        assert!(gap(&view, &expected) < 0.2, "{zoom} {angle}");
    }
}

#[test]
fn a_blur_spreads_a_point_as_a_gaussian() {
    let mut point = canvas(9, 9, |x, y| if (x, y) == (4.0, 4.0) { 100.0 } else { 0.0 });
    point.sharpen(0.8, -1.0);
    let bell =
        |x: f32| (-0.5 * ((x - 4.0) / 0.8).powi(2)).exp() / (0.8 * std::f32::consts::TAU.sqrt());
    assert!(gap(&point, &canvas(9, 9, |x, y| 100.0 * bell(x) * bell(y))) < 0.02);
}

#[test]
fn noise_has_its_deviation() {
    let (mut noisy, flat) = (canvas(99, 99, |_, _| 80.0), canvas(99, 99, |_, _| 80.0));
    noisy.add_noise(3.0, &mut ChaCha8Rng::seed_from_u64(1));
    assert!((gap(&noisy, &flat) - 3.0).abs() < 0.1);
}

#[test]
fn compression_loses_what_a_jpeg_file_does() {
    let read = |name: &str| {
        let path = format!("{}/../../fixtures/augment/{name}", env!("CARGO_MANIFEST_DIR"));
        Canvas::new(&read_image(path, &ReadOptions::default()).unwrap(), Range::BYTE)
    };
    let (mut ours, theirs) = (read("granite.png"), read("granite-75.jpg"));
    let loss = gap(&ours, &theirs);
    compress(&mut ours, 75.0);
    assert!(gap(&ours, &theirs) < loss / 3.0, "{} of {loss}", gap(&ours, &theirs));
}

#[test]
fn no_copy_depends_on_what_a_mask_hides_or_fails_on_a_tiny_picture() {
    for (width, height, bands) in [(3, 3, 3), (3, 70, 1), (33, 18, 3), (20, 21, 5)] {
        let is_kept = |pixel: usize| pixel % width < width * 2 / 3 + 1;
        let hiding = |hidden: f32| {
            let value =
                |at: usize| if is_kept(at / bands) { (at * 31 % 200) as f32 } else { hidden };
            let image = Image::new(
                width,
                height,
                bands,
                Vec::from_iter((0..width * height * bands).map(value)),
            );
            image.unwrap().masked(Vec::from_iter((0..width * height).map(is_kept))).unwrap()
        };
        for seed in 0..60 {
            let copies = [0.0, f32::NAN].map(|hidden| {
                let lighting = [Lighting::Fixed, Lighting::Varied][seed % 2];
                retake(
                    &hiding(hidden),
                    Range::BYTE,
                    lighting,
                    &mut ChaCha8Rng::seed_from_u64(seed as u64),
                )
            });
            assert_eq!(copies[0], copies[1]);
        }
    }
}
