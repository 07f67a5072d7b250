//! `lint` and `test`.

use crate::layering;
use crate::shell::{Venv, cargo, run};
use anyhow::Result;

fn venv() -> Result<Venv> {
    let venv = Venv::new("venv", "crates/python/requirements-dev.txt")?;
    venv.install_package()?;
    Ok(venv)
}

pub(crate) fn lint() -> Result<()> {
    layering::check()?;
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("clippy --quiet --locked --workspace --all-targets -- --deny warnings"))?;
    run(cargo("doc --quiet --locked --workspace --no-deps").env("RUSTDOCFLAGS", "--deny warnings"))?;
    let venv = venv()?;
    run(&mut venv.module("ruff format --check ."))?;
    run(&mut venv.module("ruff check ."))?;
    let settings = "crates/python/pyproject.toml";
    run(&mut venv
        .module(&format!("mypy --config-file {settings} crates/python/python benches/peers")))?;
    run(&mut venv
        .module(&format!("mypy.stubtest --mypy-config-file {settings} chromarank._native")))
}

pub(crate) fn test() -> Result<()> {
    // In the release profile, since that is where the compiler vectorises.
    run(&mut cargo(
        "test --quiet --locked --release --workspace --exclude chromarank-python --exclude benches",
    ))?;
    run(&mut venv()?.module("pytest --quiet crates/python/tests"))
}
