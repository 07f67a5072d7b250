//! Sizes that a file may claim. They are checked before anything is allocated.

use chromarank_file::Problem;

/// The most columns in a table.
const MAX_TABLE_COLUMNS: usize = 1 << 22;
/// The most numbers in a table: 8 GiB of them.
pub(crate) const MAX_TABLE_VALUES: usize = 1 << 30;

/// The most bytes in one row of text.
pub(crate) const MAX_ROW_BYTES: u64 = 1 << 28;

pub(crate) fn check_table(rows: usize, columns: usize) -> Result<(), Problem> {
    if columns > MAX_TABLE_COLUMNS || rows.saturating_mul(columns) > MAX_TABLE_VALUES {
        return Err(Problem::TooLarge(format!(
            "{rows} x {columns} cells are past the limit of {MAX_TABLE_COLUMNS} columns and \
             {MAX_TABLE_VALUES} values; use a part of the table"
        )));
    }
    Ok(())
}
