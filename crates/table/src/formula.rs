//! Spreadsheets run a cell that starts like a formula. A leading apostrophe keeps it text.

/// Whether `text` is written with an apostrophe before it.
pub(crate) fn needs_escape(text: &str) -> bool {
    // Text that looks escaped already is escaped again, so that reading restores it.
    let bare = text.trim_start_matches('\'');
    bare.starts_with(['=', '+', '-', '@', '\t', '\r']) && !bare.parse().is_ok_and(f64::is_finite)
}

/// The text that a cell was written from.
pub(crate) fn unescape(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_escape(text)).unwrap_or(cell)
}
