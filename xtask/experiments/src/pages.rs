//! The generated parts of the manual.

use anyhow::{Context, Result};
use std::path::Path;

/// Rows as a Markdown table. The first is the header.
pub(crate) fn table(rows: &[Vec<String>]) -> String {
    let mut lines: Vec<_> = rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    lines.insert(1, format!("{}|\n", "|---".repeat(rows[0].len())));
    lines.concat()
}

/// Replaces what lies between `<!-- name -->` and `<!-- /name -->`.
pub(crate) fn fill(path: &Path, name: &str, text: &str) -> Result<()> {
    let page = std::fs::read_to_string(path)?;
    let (start, end) = (format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
    let parts = page.split_once(&start).zip(page.split_once(&end));
    let ((before, _), (_, after)) =
        parts.with_context(|| format!("{} has no markers for `{name}`", path.display()))?;
    Ok(std::fs::write(path, format!("{before}{start}{text}{end}{after}"))?)
}
