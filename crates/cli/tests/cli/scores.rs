//! No score is earned by a leak, and the command says what it read.

use crate::Desk;
use chromarank::colour::{Image, Range};
use chromarank::texture::synthetic::Material;

fn mirrored(image: &Image) -> Image<'static> {
    let (rgb, width) = (image.to_rgb8(Range::BYTE), image.width());
    let rows = rgb.as_chunks::<3>().0.chunks(width);
    let samples: Vec<_> = rows.flat_map(|row| row.iter().rev().flatten().copied()).collect();
    Image::new(width, image.height(), 3, samples).unwrap()
}

#[test]
fn near_copies_stay_together_and_count_as_leaks() {
    let desk = Desk::new();
    for seed in 0..16 {
        let (image, class) = (Material::Granite.picture(64, 64, seed), seed % 2);
        desk.image(&format!("all/{class}/{seed}.png"), &image);
        desk.image(
            &format!("all/{class}/{seed}m.png"),
            &mirrored(&image).mapped(image.depth(), |_, it| it * 0.97),
        );
        desk.image(&format!("train/{class}/{seed}.png"), &image);
        let other = Material::Granite.picture(64, 64, 100 + seed);
        desk.image(
            &format!("test/{class}/{seed}.png"),
            &if seed < 5 { mirrored(&image) } else { other },
        );
    }
    let report = desk.json("evaluate all --classifier nearest");
    assert_eq!(report["units"], 16);
    assert!(report["results"][0]["accuracy"].as_f64().unwrap() < 0.8, "{report}");
    let corner: Vec<_> = (0..64 * 64).map(|at| u8::from(at % 64 < 16 && at < 64 * 16)).collect();
    desk.image("corner.png", &Image::new(64, 64, 1, corner).unwrap());
    assert_eq!(desk.json("evaluate all --mask corner.png")["units"], 16);
    assert!(desk.run("train all -o m.model").err.contains("near copies: 32 images in 16 set(s)"));
    assert_eq!(desk.json("evaluate train --test test")["results"][0]["leaks"], 5);
}

#[test]
fn the_account_names_the_label_the_groups_and_what_was_set_aside() {
    let desk = Desk::new();
    let row = |i| format!("{i},{},{},fine,{}\n", 100 + i / 8, i * i * 7, i % 2);
    desk.write(
        "t.csv",
        format!("X,SubjectID,a,notes,label\n{}", (0..24).map(row).collect::<String>()),
    );
    for command in ["train t.csv -o t.model", "evaluate t.csv --folds 3"] {
        let said = desk.run(command).err;
        for part in [
            "24 samples of 1 feature",
            "column `label`",
            "3, from column `SubjectID`",
            "`X`",
            "`notes`",
        ] {
            assert!(said.contains(part), "{part}: {said}");
        }
    }
    desk.fails("evaluate t.csv", 1, &["`SubjectID`", "--folds", "--ignore-columns"]);
    desk.ok("evaluate t.csv --ignore-columns SubjectID");
    desk.write("gap.csv", "a\n1\nNA\n");
    desk.fails("predict t.model gap.csv", 1, &["train with --impute"]);
}
