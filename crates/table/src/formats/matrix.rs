use crate::table::transposed;

/// A variable of a NumPy or MATLAB file.
pub(crate) struct Matrix {
    pub name: String,
    pub rows: usize,
    pub columns: usize,
    /// Row by row.
    pub values: Vec<f64>,
    /// In place of values, for a list of text.
    pub texts: Vec<String>,
}

impl Matrix {
    pub(crate) fn of_texts(name: String, texts: Vec<String>) -> Self {
        Self { name, rows: texts.len(), columns: 1, values: Vec::new(), texts }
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
