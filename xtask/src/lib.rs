//! Running other programs, for the xtask and the experiments.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The top of the workspace.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

/// Where tasks keep what they make.
pub fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Cargo with these arguments, which hold no spaces.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root()).args(arguments.split(' '));
    // Cargo set these for the xtask itself. Some build scripts would take them for a change.
    for (name, _) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            command.env_remove(name);
        }
    }
    command
}

/// Runs a command, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

/// The same, returning what it prints.
pub fn capture(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// A Python virtual environment under `target/`.
pub struct Venv(PathBuf);

impl Venv {
    /// Makes it, or brings it up to date with a requirements file.
    pub fn new(name: &str, requirements: &str) -> Result<Self> {
        let venv = Self(target().join(name));
        let (wanted, stamp) =
            (std::fs::read(root().join(requirements))?, venv.0.join("requirements.txt"));
        if std::fs::read(&stamp).ok().as_ref() != Some(&wanted) {
            eprintln!("installing {requirements} into {}", venv.0.display());
            let python = std::env::var("PYTHON")
                .unwrap_or(if cfg!(windows) { "python" } else { "python3" }.into());
            run(Command::new(python).args(["-m", "venv"]).arg(&venv.0)).context(
                "Python 3.11 or later is needed, with its venv module; PYTHON names another",
            )?;
            run(venv.module("pip install --quiet --no-compile --requirement").arg(requirements))?;
            std::fs::write(stamp, wanted)?;
        }
        Ok(venv)
    }

    /// Its interpreter.
    pub fn python(&self) -> Command {
        let programs = self.0.join(if cfg!(windows) { "Scripts" } else { "bin" });
        let others = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(
            [programs.clone()].into_iter().chain(std::env::split_paths(&others)),
        );
        let mut command = Command::new(programs.join("python"));
        command.current_dir(root()).env("VIRTUAL_ENV", &self.0).env("PATH", path.unwrap_or(others));
        command
    }

    /// `python -m` with these arguments, which hold no spaces.
    pub fn module(&self, arguments: &str) -> Command {
        let mut command = self.python();
        command.arg("-m").args(arguments.split(' '));
        command
    }

    /// Builds the wheel in that Cargo profile, and installs it.
    pub fn install_package(&self, profile: &str) -> Result<()> {
        let mut pip = self.module(
            "pip install --quiet --no-deps --no-build-isolation --force-reinstall ./crates/python",
        );
        run(pip.env("MATURIN_PEP517_ARGS", format!("--profile {profile}")))
    }
}
