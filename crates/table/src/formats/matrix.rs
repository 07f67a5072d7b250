use crate::table::transposed;

/// A variable of a NumPy or MATLAB file.
#[derive(Default)]
pub(crate) struct Matrix {
    pub name: String,
    pub rows: usize,
    pub columns: usize,
    /// Row by row.
    pub values: Vec<f64>,
    /// In place of values, for a list of text.
    pub texts: Vec<String>,
    /// What it is, if it is in a form that is not read.
    pub unread: Option<&'static str>,
}

impl Matrix {
    pub(crate) fn of_texts(name: String, texts: Vec<String>) -> Self {
        Self { name, rows: texts.len(), columns: 1, texts, ..Self::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.rows * self.columns
    }

    pub(crate) fn is_vector(&self) -> bool {
        self.rows.min(self.columns) <= 1
    }

    pub(crate) fn transpose(&mut self) {
        self.values = transposed(&self.values, self.columns);
        (self.rows, self.columns) = (self.columns, self.rows);
    }
}
