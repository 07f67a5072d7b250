//! The colours that one colour can be compared with, under each partial order.

use super::canvas::{BLUE, Colour, Figure, GREY, INK, ORANGE, Point};
use std::f64::consts::TAU;

fn with_key(title: &str) -> Figure {
    let mut figure = Figure::new(title, 400.0, 380.0);
    figure.text([20.0, 364.0], "u dominates", BLUE, "start");
    figure.text([200.0, 364.0], "the rest is incomparable", INK, "middle");
    figure.text([380.0, 364.0], "dominates u", ORANGE, "end");
    figure
}

fn mark_colour(figure: &mut Figure, [x, y]: Point, offset: f64) {
    figure.dot([x, y], INK);
    figure.text([x - 14.0, y - offset], "u", INK, "middle");
}

pub(super) fn product() -> Figure {
    let project = |[r, g, b]: [f64; 3]| [70.0 + 190.0 * r + 80.0 * g, 320.0 - 75.0 * g - 190.0 * b];
    let mut figure = with_key("The product order in the RGB cube");
    let mut draw_box = |low: [f64; 3], high: [f64; 3], colour: Colour| {
        // Bit `k` of a corner's number says whether it is high on axis `k`.
        let corner = |bits: usize| project([0, 1, 2].map(|k| [low, high][bits >> k & 1][k]));
        if colour != GREY {
            figure.area([0, 1, 3, 7, 6, 4].map(corner), colour);
        }
        for (bits, axis) in (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))) {
            if bits & axis == 0 {
                figure.line([bits, bits | axis].map(corner), colour, 1.0);
            }
        }
    };
    let colour = [0.6, 0.5, 0.55];
    draw_box([0.0; 3], [1.0; 3], GREY);
    draw_box([0.0; 3], colour, BLUE);
    draw_box(colour, [1.0; 3], ORANGE);
    mark_colour(&mut figure, project(colour), 10.0);
    for (name, at) in [
        ("black", [-0.06, 0.0, -0.06]),
        ("R", [1.04, 0.0, -0.05]),
        ("G", [-0.05, 1.0, 0.04]),
        ("B", [-0.06, 0.0, 1.0]),
        ("white", [1.08, 1.0, 1.06]),
    ] {
        figure.text(project(at), name, INK, "middle");
    }
    figure
}

pub(super) fn loewner() -> Figure {
    /// Horizontal circles are seen at this slant.
    const SLANT: f64 = 0.2;
    const UNIT: f64 = 140.0;
    let mut figure = with_key("The Loewner order in the hue, chroma and lightness bicone");
    // Cones open at 90°, so the radius of a cone's base equals its height.
    let mut draw_cone = |apex: Point, height: f64, colour: Colour| {
        let rim = |angle: f64| {
            let (sin, cos) = angle.sin_cos();
            [apex[0] + UNIT * height * cos, apex[1] - UNIT * height * (1.0 + SLANT * sin)]
        };
        let arc = |from: f64, to: f64| {
            (0..=48).map(move |step| rim(from + (to - from) * f64::from(step) / 48.0))
        };
        let tangent = SLANT.asin();
        let outline = || [apex].into_iter().chain(arc(-tangent, TAU / 2.0 + tangent)).chain([apex]);
        if colour != GREY {
            figure.area(outline(), colour);
        }
        figure.line(outline(), colour, 1.0);
        figure.line(arc(TAU / 2.0 + tangent, TAU - tangent), colour, 1.0);
    };
    let (white, black, colour) = ([200.0, 190.0 - UNIT], [200.0, 190.0 + UNIT], [222.0, 180.0]);
    draw_cone(white, -1.0, GREY);
    draw_cone(black, 1.0, GREY);
    draw_cone(colour, -0.42, BLUE);
    draw_cone(colour, 0.36, ORANGE);
    figure.line([white, black], GREY, 0.5);
    mark_colour(&mut figure, colour, 0.0);
    figure.text([white[0], white[1] - 10.0], "white", INK, "middle");
    figure.text([black[0], black[1] + 10.0], "black", INK, "middle");
    figure.text([206.0 + UNIT, 190.0], "hues", INK, "start");
    figure
}
