use crate::input::filled;
use crate::{Data, Error, Result};
use chromarank_colour::Rect;
use chromarank_learn::{Dataset, Labels, Samples};

/// Where a row comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    /// The index of its picture or table row.
    pub(crate) sample: usize,
    /// Its pixels in the picture.
    pub(crate) rect: Option<Rect>,
}

/// Rows to learn from.
pub(crate) struct Rows<'a> {
    pub(crate) dataset: Dataset<'a>,
    pub(crate) origins: Vec<Origin>,
    /// The extractor's [sections](chromarank_texture::Extractor::sections).
    pub(crate) sections: Option<[usize; 3]>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        samples: Samples<'a>,
        origins: Vec<Origin>,
        labels: &[String],
        groups: Option<&[String]>,
    ) -> Result<Self> {
        let mut dataset = Dataset::new(samples, Labels::new(labels))?;
        if let Some(groups) = groups {
            dataset = dataset.with_groups(&Labels::new(groups))?;
        }
        Ok(Self { dataset, origins, sections: None })
    }

    /// Keeps the rows of near copies together. `originals` has the first of each picture's copies.
    pub(crate) fn with_copies_together(mut self, originals: &[usize]) -> Result<Self> {
        if originals.iter().copied().ne(0..originals.len()) {
            let groups = Labels::new(self.origins.iter().map(|origin| originals[origin.sample]));
            self.dataset = self.dataset.with_groups(&groups)?;
        }
        Ok(self)
    }

    pub(crate) fn cancellable(self, is_cancelled: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { dataset: self.dataset.cancellable(is_cancelled), ..self }
    }

    /// The median side of their pictures or windows, in pixels.
    pub(crate) fn median_side(&self) -> usize {
        let side = |origin: &Origin| origin.rect.map_or(0, |rect| rect.area().isqrt());
        let mut sides: Vec<_> = self.origins.iter().map(side).collect();
        sides.sort_unstable();
        sides[sides.len() / 2]
    }
}

pub(super) fn labels<'d>(data: &'d Data) -> Result<&'d [String]> {
    data.labels.as_deref().ok_or(Error::invalid("every sample needs a label"))
}

pub(crate) fn table_rows<'a>(data: &'a Data, medians: Option<&[f64]>) -> Result<Rows<'a>> {
    let table = data.table().ok_or(Error::invalid("only a table has medians"))?;
    let origins = (0..data.count()).map(|sample| Origin { sample, rect: None });
    let samples = filled(table, &table.column_names(), medians)?;
    Rows::new(samples, origins.collect(), labels(data)?, data.groups.as_deref())
}
