//! Progress, messages and tables. None of it panics when the reader has left.

use chromarank::Monitor;
use chromarank::io::Output;
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::Write;

/// A progress bar on standard error, if that is a terminal.
pub struct Bars(ProgressBar);

impl Default for Bars {
    fn default() -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {elapsed}");
        Self(ProgressBar::no_length().with_style(style.expect("the template is valid")))
    }
}

impl Bars {
    /// Writes a line to standard error, above the bar.
    pub fn note(&self, message: impl Display) {
        self.suspend(|| note(message));
    }

    /// Hides the bar while `work` writes to the terminal.
    pub(crate) fn suspend<T>(&self, work: impl FnOnce() -> T) -> T {
        self.0.suspend(work)
    }
}

impl Monitor for Bars {
    fn begin(&self, stage: &str, steps: usize) {
        self.0.reset();
        self.0.set_length(steps as u64);
        self.0.set_message(stage.to_owned());
    }

    fn step(&self) {
        self.0.inc(1);
    }
}

impl Drop for Bars {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// Writes a line to standard error.
pub(crate) fn note(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", inert(&message.to_string()));
}

/// Writes to standard output.
pub(crate) fn print(bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    Ok(Output::stdout().finish_with(bytes)?)
}

/// Users' text without the control characters that a terminal would obey.
pub(crate) fn inert(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// Rows in columns: the first to the left, the others to the right.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let widths: Vec<_> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cell = |(i, (cell, &width)): (usize, (&String, &usize))| {
            if i == 0 { format!("{cell:width$}") } else { format!("  {cell:>width$}") }
        };
        inert(row.iter().zip(&widths).enumerate().map(cell).collect::<String>().trim_end()) + "\n"
    };
    rows.iter().map(line).collect()
}
