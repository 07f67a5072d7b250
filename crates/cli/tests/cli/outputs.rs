//! A command replaces only its own kind of output.

use crate::Desk;
use chromarank::texture::synthetic::Material;

fn with_model() -> Desk {
    let desk = Desk::with_photos();
    desk.image("scene.png", &Material::Wood.picture(96, 96, 9));
    desk.ok("train photos -o m.model");
    desk
}

/// Each command, and the file that it writes.
const COMMANDS: [(&str, &str); 12] = [
    ("train photos -o FILE", "out.model"),
    ("features photos -o FILE", "out.csv"),
    ("features photos --descriptor ts --counts --grid 2x2 -o FILE", "cells.csv"),
    ("features photos -o FILE", "out.npy"),
    ("predict m.model photos -o FILE", "answers.csv"),
    ("evaluate photos --report FILE", "out.html"),
    ("evaluate photos --predictions FILE", "held-out.csv"),
    ("map m.model scene.png --labels FILE", "labels.tif"),
    ("map m.model scene.png -o FILE", "overlay.png"),
    ("map m.model scene.png --novelty FILE", "novelty.tif"),
    ("map m.model scene.png --outlines FILE", "outlines.geojson"),
    ("map m.model scene.png --areas FILE", "areas.csv"),
];

#[test]
fn every_command_runs_twice_but_spares_other_files() {
    let desk = with_model();
    desk.write("list.csv", "path,label,lbp\nphotos/wood/0.png,wood,1\n");
    for (command, name) in COMMANDS {
        let command = command.replace("FILE", name);
        desk.ok(&command);
        desk.ok(&command);
        for other in ["scene.png", "list.csv", "m.model"].map(|other| desk.read(other)) {
            if name.ends_with("model") && other == desk.read("m.model") {
                continue;
            }
            desk.write(name, &other);
            desk.fails(&command, 1, &[name, "--overwrite"]);
            assert!(desk.read(name) == other, "{command}");
        }
        desk.ok(&format!("{command} --overwrite"));
    }
    desk.write("new.legend.svg", "<svg/>");
    desk.fails("map m.model scene.png -o new.png", 1, &["new.legend.svg"]);
    assert!(!desk.path("new.png").exists());
}

#[test]
fn two_layers_cannot_share_a_file_under_two_names() {
    with_model().fails(
        "map m.model scene.png -o a.png --labels photos/../a.png",
        2,
        &["of its own"],
    );
}

#[test]
fn the_demo_keeps_out_of_other_folders() {
    let desk = Desk::new();
    desk.write("train/granite/01.png", "mine");
    desk.fails("demo -o .", 1, &["other files"]);
    assert!(desk.read("train/granite/01.png") == b"mine" && !desk.path("scene.png").exists());
    desk.ok("demo");
    desk.ok("demo");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_stays_a_link() {
    let desk = Desk::with_photos();
    std::os::unix::fs::symlink("photos/real.model", desk.path("link.model")).unwrap();
    desk.ok("train photos -o link.model");
    assert!(desk.path("link.model").is_symlink() && desk.path("photos/real.model").is_file());
}

#[cfg(unix)]
#[test]
fn a_hang_up_under_nohup_is_ignored() {
    use std::io::Write;
    use std::process::{Command, Stdio};
    let desk = Desk::new();
    assert!(Command::new("mkfifo").arg(desk.path("pipe.csv")).status().unwrap().success());
    let mut nohup = Command::new("nohup");
    nohup.args([env!("CARGO_BIN_EXE_chromarank"), "train", "pipe.csv", "-o", "m.model"]);
    let child = nohup
        .current_dir(desk.path(""))
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // This returns once the command reads, and so after it has set its handlers.
    let mut pipe = std::fs::File::options().write(true).open(desk.path("pipe.csv")).unwrap();
    let kill = format!("kill -HUP {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    pipe.write_all(b"label,a\nx,1\nx,2\ny,5\ny,6\n").unwrap();
    drop(pipe);
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
}
