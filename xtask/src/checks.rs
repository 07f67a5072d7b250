//! `lint` and `test`.

use crate::layering;
use anyhow::Result;
use xtask::{Venv, cargo, run};

const PYPROJECT: &str = "crates/python/pyproject.toml";

fn venv() -> Result<Venv> {
    Venv::new("venv", "crates/python/requirements-dev.txt")
}

pub(crate) fn lint() -> Result<()> {
    layering::check()?;
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("clippy --quiet --locked --workspace --all-targets -- --deny warnings"))?;
    run(cargo("doc --quiet --locked --workspace --no-deps").env("RUSTDOCFLAGS", "--deny warnings"))?;
    let venv = venv()?;
    run(&mut venv.module("ruff format --check ."))?;
    run(&mut venv.module("ruff check ."))?;
    let sources = "crates/python/python benches/peers";
    run(&mut venv.module(&format!("mypy --config-file {PYPROJECT} {sources}")))
}

pub(crate) fn test() -> Result<()> {
    run(&mut cargo("test --quiet --locked --workspace"))?;
    let venv = venv()?;
    venv.install_package("dev")?;
    run(&mut venv
        .module(&format!("mypy.stubtest --mypy-config-file {PYPROJECT} chromarank._native")))?;
    run(&mut venv.module("pytest --quiet crates/python/tests"))
}
