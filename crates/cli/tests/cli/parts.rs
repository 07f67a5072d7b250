//! Inspection, from good parts to verdicts, heat maps and their evaluation.

use crate::{Desk, cells};
use chromarank::colour::{Depth, Image, Range, Samples};
use chromarank::io::read_image;
use chromarank::texture::synthetic::Material;

const SIDE: usize = 80;

fn is_hole(at: usize) -> bool {
    (at % SIDE).abs_diff(50) < 4 && (at / SIDE).abs_diff(30) < 4
}

/// Laid out as MVTec AD is. Good and faulty parts share their names.
fn desk() -> Desk {
    let desk = Desk::new();
    let part = |seed| Material::Linen.picture(SIDE, SIDE, seed);
    (0..20).for_each(|n| desk.image(&format!("cloth/train/good/{n:03}.png"), &part(n)));
    for n in 0..4 {
        desk.image(&format!("cloth/test/good/{n:03}.png"), &part(100 + n));
        desk.image(&format!("cloth/test/wrong/{n:03}.png"), &Material::Moss.picture(50, 60, n));
        let mut rgb = part(200 + n).to_rgb8(Range::BYTE);
        (0..rgb.len()).filter(|at| is_hole(at / 3)).for_each(|at| rgb[at] /= 5);
        desk.image(
            &format!("cloth/test/hole/{n:03}.png"),
            &Image::new(SIDE, SIDE, 3, rgb).unwrap(),
        );
        let mask = Vec::from_iter((0..SIDE * SIDE).map(|at| 255 * u8::from(is_hole(at))));
        desk.image(
            &format!("cloth/ground_truth/hole/{n:03}_mask.png"),
            &Image::new(SIDE, SIDE, 1, mask).unwrap(),
        );
    }
    desk
}

#[test]
fn the_verdict_the_heat_map_and_the_list_of_faults_agree() {
    let desk = desk();
    desk.ok("train cloth/train/good -o m.model");
    let verdict = desk.ok("predict m.model cloth/test/hole/000.png");
    let [header, row] = &cells(&verdict)[..] else { panic!("{verdict}") };
    assert_eq!(header[3..], ["unknown", "novelty", "x", "y"]);
    let number = |cell: &str| cell.parse::<f32>().unwrap();
    let worst = (number(row[6]) * SIDE as f32 + number(row[5])) as usize;
    assert!(row[1] == "good" && row[3] == "true" && is_hole(worst), "{verdict}");

    let faults =
        desk.ok("map m.model cloth/test/hole/000.png -o o.png --novelty n.tif --faults f.csv");
    let read = |name| read_image(desk.path(name), &Default::default()).unwrap();
    let (heat, fault) = (read("n.tif"), &cells(&faults)[1]);
    let Samples::F32(heat) = heat.samples() else { panic!() };
    assert!(
        heat[worst] == number(row[4])
            && heat[worst] == number(fault[6])
            && faults.as_bytes() == desk.read("f.csv")
    );
    let pixels: f32 = cells(&faults)[1..].iter().map(|fault| number(fault[5])).sum();
    assert_eq!(pixels as usize, heat.iter().filter(|&&it| it > 1.0).count());
    let [overlay, part] =
        ["o.png", "cloth/test/hole/000.png"].map(|name| read(name).to_rgb8(Range::BYTE));
    assert!(
        (0..heat.len())
            .all(|at| (overlay[3 * at..][..3] != part[3 * at..][..3]) == (heat[at] > 1.0))
    );
}

#[test]
fn evaluate_and_predict_count_the_faults() {
    let desk = desk();
    let report =
        desk.json("evaluate cloth/train --test cloth/test --false-rejects 0.9 --report r.html");
    let result = &report["results"][0];
    assert!(
        result["roc_auc"] == 1.0 && result["caught"] == 1.0 && result["masks"] == 4,
        "{result}"
    );
    assert!(result["pixel_auc"].as_f64().unwrap() > 0.98 && result["kinds"][1]["kind"] == "wrong");
    let page = String::from_utf8(desk.read("r.html")).unwrap();
    assert!(
        result["good_rejected"] != 0 && result["good_rejected"] == page.matches("<figure").count()
    );

    desk.ok("train cloth/train -o m.model");
    let said = desk.run("predict m.model cloth/test");
    assert!(
        said.status == 0
            && said.err.contains("faults caught 100.0% (8 of 8)")
            && !said.err.contains("accuracy"),
        "{}",
        said.err
    );
}

#[test]
fn few_parts_and_options_that_do_not_fit_are_named() {
    let desk = desk();
    assert!(
        desk.run("train cloth/train -o m.model --false-rejects 0.01")
            .err
            .contains("needs 99 parts")
    );
    desk.fails("train cloth/train -o m.model --false-rejects 5", 2, &["between 0 and 1"]);
    desk.fails("train cloth/test -o m.model --false-rejects 0.1", 2, &["one class"]);
    desk.fails("evaluate cloth/train", 2, &["--test"]);
    desk.ok("train cloth/train -o m.model --descriptor quick");
    assert_eq!(desk.json("inspect m.model")["classifier"], "conic");
    desk.fails("map m.model cloth/test --faults f.csv", 2, &["inspection model"]);
}

#[test]
fn varied_light_accepts_a_darker_part() {
    let desk = desk();
    desk.image(
        "dark.png",
        &Material::Linen.picture(SIDE, SIDE, 100).mapped(Depth::U8, |_, value| 0.65 * value),
    );
    for (lighting, is_rejected) in [("fixed", "true"), ("varied", "false")] {
        desk.ok(&format!("train cloth/train -o m.model --lighting {lighting}"));
        assert_eq!(cells(&desk.ok("predict m.model dark.png"))[1][3], is_rejected);
    }
}
