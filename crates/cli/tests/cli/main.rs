//! The command, as users run it.

mod docs;
mod evaluate;
mod features;
mod held_out;
mod labels;
mod map;
mod models;
mod outputs;
mod parts;
mod pixels;
mod scores;
mod sources;

use chromarank::colour::Image;
use chromarank::io::png_bytes;
use chromarank::texture::synthetic::Material;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A temporary folder to run the command in.
struct Desk(tempfile::TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `photos/<class>/<n>.png`: six pictures of each of three classes.
    fn with_photos() -> Self {
        let desk = Self::new();
        for (material, i) in [Material::Granite, Material::Moss, Material::Wood]
            .into_iter()
            .flat_map(|material| (0..6).map(move |i| (material, i)))
        {
            desk.image(&format!("photos/{material}/{i}.png"), &material.picture(48, 48, i));
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn image(&self, name: &str, image: &Image) {
        self.write(name, png_bytes(image).unwrap());
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_chromarank"));
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command
    }

    fn run(&self, words: &str) -> Ran {
        Ran::of(&mut self.command(words))
    }

    /// What a command prints when it succeeds.
    fn ok(&self, words: &str) -> String {
        let ran = self.run(words);
        assert_eq!(ran.status, 0, "{words}: {}", ran.err);
        ran.out
    }

    fn json(&self, words: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("{words} --json"))).unwrap()
    }

    /// Asserts a failure with that status, whose message has all those words.
    fn fails(&self, words: &str, status: i32, causes: &[&str]) -> Ran {
        let ran = self.run(words);
        assert!(
            ran.status == status && causes.iter().all(|cause| ran.err.contains(cause)),
            "{words}: {} {}",
            ran.status,
            ran.err
        );
        ran
    }
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

/// The rows of a CSV without quotes, its header first.
fn cells(csv: &str) -> Vec<Vec<&str>> {
    csv.lines().map(|line| line.split(',').collect()).collect()
}

fn workspace() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}
