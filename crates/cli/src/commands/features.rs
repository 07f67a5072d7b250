use crate::Bars;
use crate::args::{DESCRIPTOR_HELP, ImageArgs, PatternArgs, usage};
use crate::batch::Batch;
use crate::outputs::{OutputArgs, inputs, refuse_extensions};
use anyhow::Result;
use chromarank::colour::{Depth, Range};
use chromarank::io::{self, CsvRows, NpyNumber, NpyWriter, Output};
use chromarank::texture::{Descriptor, Extractor};
use chromarank::{Content, Cut, Data, Description, Error, OutputKind, Row};
use std::path::PathBuf;
use std::sync::Arc;

/// Describe images as rows of numbers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chromarank features photos/ --descriptor pots-rgb -o features.csv
  chromarank features leaf.png --descriptor lbp --points 8,16 --invariance riu2
  chromarank features cells.tif --mask nuclei.png --regions")]
pub(crate) struct Features {
    /// Image files, folders or manifests
    #[arg(required = true)]
    input: Vec<PathBuf>,
    /// A .csv or .npy file [default: CSV on standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(long, value_name = "NAME", default_value_t, help = DESCRIPTOR_HELP, value_parser = crate::args::descriptor(), hide_possible_values = true, ignore_case = true)]
    descriptor: Descriptor,
    /// Write the whole numbers that the features are made from
    #[arg(long)]
    counts: bool,
    /// One row for each value or colour of the mask but 0
    #[arg(long, conflicts_with = "grid")]
    regions: bool,
    /// One row for each cell of a grid, such as 4x4
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = grid)]
    grid: Option<Cut>,
    #[command(flatten)]
    outputs: OutputArgs,
    #[command(flatten)]
    patterns: PatternArgs,
    #[command(flatten)]
    images: ImageArgs,
}

fn grid(text: &str) -> Result<Cut, &'static str> {
    let (rows, columns) = text.split_once(['x', 'X', ',']).unwrap_or((text, text));
    match (rows.parse(), columns.parse()) {
        (Ok(rows @ 1..), Ok(columns @ 1..)) => Ok(Cut::Grid { rows, columns }),
        _ => Err("give the numbers of rows and columns, such as 4x4"),
    }
}

impl Features {
    pub(crate) fn run(self) -> Result<()> {
        refuse_extensions(self.output.as_deref(), &["xlsx", "tsv", "npz", "mat"], ".csv or .npy")?;
        let settings = self.patterns.settings(self.descriptor, self.images.range);
        let mut data = self.images.reader().inputs(&self.input)?;
        let Content::Pictures(pictures) = &mut data.content else {
            return Err(usage(
                "`features` describes images; a table goes straight to `evaluate` or `train`",
            ));
        };
        if self.regions {
            *pictures = pictures
                .drain(..)
                .map(|picture| picture.with_mask_as_regions())
                .collect::<Result<_, _>>()?;
        }
        let extension = self.output.as_ref().and_then(|path| path.extension());
        let is_npy = extension.is_some_and(|end| end.eq_ignore_ascii_case("npy"));
        let kind = if is_npy { OutputKind::Npy } else { OutputKind::Features };
        let output = self.outputs.destination(
            kind,
            self.output.as_deref(),
            inputs(&self.input, data.pictures()),
        )?;
        let cut = if self.regions { Cut::Regions } else { self.grid.unwrap_or_default() };
        let job = Job { data: &data, how: Description { settings, cut, format: None } };
        match is_npy {
            false => job.write_csv(output, self.counts),
            true if self.counts => job.write_npy(output, |row| Ok(row.counts)),
            true => job.write_npy(output, |row| Ok(row.extractor.finish(&row.counts)?)),
        }
    }
}

struct Job<'a> {
    data: &'a Data<'a>,
    how: Description,
}

impl Job<'_> {
    fn write_npy<T: NpyNumber + Send>(
        &self,
        output: Output,
        values: impl Fn(Row) -> Result<Vec<T>, Error> + Sync,
    ) -> Result<()> {
        let mut writer = NpyWriter::new(output)?;
        self.describe(values, |values, _| writer.write_row(&values))?.end(|| writer.finish())
    }

    fn write_csv(&self, mut output: Output, counts: bool) -> Result<()> {
        let Data { labels, groups, .. } = self.data;
        // The parts of one image belong together if the file is used as a table.
        let is_cut = self.how.cut != Cut::Whole;
        let line = |Row { picture, part, counts: values, extractor }: Row| {
            let (mut line, path) = (CsvRows::default(), self.data.name(picture));
            line.text(path);
            let group =
                groups.as_ref().map(|groups| &groups[picture][..]).or(is_cut.then_some(path));
            let label = labels.as_ref().map(|labels| &labels[picture][..]);
            for cell in [label, group, is_cut.then_some(&part)].into_iter().flatten() {
                line.text(cell);
            }
            if counts {
                line.integers(values).end_row();
            } else {
                line.floats(extractor.finish(&values)?).end_row();
            }
            Ok(line)
        };
        let header = |extractor: &Extractor| {
            let part = if self.how.cut == Cut::Regions { "region" } else { "cell" };
            let leading = [
                ("path", true),
                ("label", labels.is_some()),
                ("group", groups.is_some() || is_cut),
                (part, is_cut),
            ];
            let names = if counts { extractor.count_names() } else { extractor.feature_names() };
            let mut line = CsvRows::default();
            let leading = leading.into_iter().filter_map(|(name, wanted)| wanted.then_some(name));
            leading
                .chain(names.iter().map(String::as_str))
                .fold(&mut line, CsvRows::text)
                .end_row();
            line
        };
        let batch = self.describe(line, |line, first| {
            if let Some(extractor) = first {
                output.append(header(extractor))?;
            }
            output.append(line)
        })?;
        batch.end(|| output.finish())
    }

    /// `write` gets each row's shape, and with the first row the extractor that names its columns.
    fn describe<T: Send>(
        &self,
        shape: impl Fn(Row) -> Result<T, Error> + Sync,
        mut write: impl FnMut(T, Option<&Extractor>) -> io::Result<()>,
    ) -> Result<Batch> {
        let (bars, mut batch) = (Bars::default(), Batch::default());
        let mut told = vec![Range::BYTE];
        let shape = |row: Row| Ok((Arc::clone(row.extractor), shape(row)?));
        let take = |outcome: Result<(Arc<Extractor>, T), Error>| -> Result<(), Error> {
            let Some((extractor, shaped)) = batch.keep(outcome, &bars) else { return Ok(()) };
            let estimated =
                extractor.settings().range.filter(|_| self.how.settings.lacks_range(Depth::U16));
            if let Some(range) = estimated.filter(|range| !told.contains(range)) {
                let (low, high) = (range.low(), range.high());
                let advice =
                    format!("give --range {low},{high} to other runs that must match this one");
                bars.note(format!("note: black and white were estimated; {advice}"));
                told.push(range);
            }
            Ok(write(shaped, (batch.done == 1).then_some(&extractor))?)
        };
        self.how.run(self.data.pictures(), &bars, shape, take)?;
        Ok(batch)
    }
}
