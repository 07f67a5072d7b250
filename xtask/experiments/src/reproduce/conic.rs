//! The conic paper's table: two classes at a time, leaving one out.

use super::SEED;
use super::cell::{Cells, Measured, Paper, Value};
use super::data_sets::{DataSets, Loaded};
use anyhow::{Context, Result, bail, ensure};
use chromarank::eval::{Protocol, evaluate};
use chromarank::learn::{Dataset, Kernel, Labels, Learner, Samples, Scaling, synthetic};
use chromarank::texture::{Descriptor, Extractor};
use chromarank::{Content, Monitor};
use chromarank_baselines::{Fisher, Grid, Svm};
use chromarank_cli::Bars;
use chromarank_conic::ConicPaper;
use rayon::prelude::*;

/// The rivals' grid. The degrees are the paper's; rows have a total variance of 1, so these
/// gammas are radii of about the spread of the samples, as in the paper.
pub(super) const DEGREES: [u8; 2] = [1, 2];
pub(super) const GAMMAS: [f64; 2] = [0.25, 1.0];
pub(super) const STRENGTHS: [f64; 2] = [3.0, 100.0];

/// Synthetic sets are drawn this many times.
const DRAWS: u64 = 20;

/// A row of the table: two-class problems whose accuracies are averaged.
struct Row {
    problems: Vec<Dataset<'static>>,
    samples: usize,
    caveat: Option<String>,
}

pub(super) fn measure(cells: &mut Cells, data_sets: &DataSets, bars: &Bars) -> Result<()> {
    for cells in cells.by_dataset(Paper::Conic) {
        let name = cells[0].dataset.clone();
        let failed = || format!("cannot measure {name}");
        let Some(row) = Row::named(&name, data_sets).with_context(failed)? else { continue };
        bars.note(format!("measuring {name}"));
        for cell in cells {
            let (value, setting) = row.measure(&cell.method, bars).with_context(failed)?;
            cell.measured = Some(Measured { value, setting, caveat: row.caveat.clone() });
        }
    }
    Ok(())
}

impl Row {
    fn named(name: &str, data_sets: &DataSets) -> Result<Option<Self>> {
        let (set, classes): (_, &[&str]) = match name {
            "synthetic1" => return Ok(Some(Self::drawn(synthetic::two_gaussians))),
            "synthetic2" => return Ok(Some(Self::drawn(synthetic::two_paraboloids))),
            "curet-pair1" => ("curet", &["sample06", "sample12"]),
            "curet-pair2" => ("curet", &["sample06", "sample02"]),
            _ => (name, &[]),
        };
        data_sets.get(set).map(|loaded| Self::of_pairs(loaded, classes)).transpose()
    }

    fn drawn(draw: fn(u64) -> Dataset<'static>) -> Self {
        let problems: Vec<_> = (0..DRAWS).map(draw).collect();
        let caveat = format!(
            "the paper gives no parameters, so these are ours, and the mean of {DRAWS} draws"
        );
        Self { samples: problems[0].rows(), problems, caveat: Some(caveat) }
    }

    /// Every pair of those classes, or of all if none is named.
    fn of_pairs(loaded: &Loaded, classes: &[&str]) -> Result<Self> {
        let labels = Labels::new(loaded.data.labels.iter().flatten());
        let all = Dataset::new(features(loaded)?, labels)?;
        let mut members = crate::catalogue::members(&loaded.data);
        members.retain(|class, _| classes.is_empty() || classes.contains(class));
        let members: Vec<_> = members.into_values().collect();
        ensure!(members.len() >= 2, "it lacks a pair of classes {}", classes.join(" and "));
        let pairs =
            (0..members.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let problems = pairs
            .map(|(first, second)| all.select(&[&members[first][..], &members[second]].concat()));
        Ok(Self {
            problems: problems.collect::<Result<_, _>>()?,
            samples: members.iter().map(Vec::len).sum(),
            caveat: loaded.caveat.clone(),
        })
    }

    /// A column's value. A rival's is that of its best setting, which is named.
    fn measure(&self, method: &str, bars: &Bars) -> Result<(Value, Option<String>)> {
        let candidates = match method {
            "samples" => return Ok((Value::Count(self.samples), None)),
            "features" => return Ok((Value::Count(self.problems[0].samples().columns()), None)),
            _ => candidates(method)?,
        };
        bars.begin(method, candidates.len() * self.problems.len());
        let mut best = (f64::MIN, None);
        for (learner, setting) in candidates {
            let accuracy = self.accuracy(&*learner, bars)?;
            if accuracy > best.0 {
                best = (accuracy, setting);
            }
        }
        Ok((Value::Accuracy(best.0, None), best.1))
    }

    fn accuracy(&self, learner: &dyn Learner, bars: &Bars) -> Result<f64> {
        let accuracy = |problem: &Dataset| {
            let evaluation =
                evaluate(learner, problem, &Protocol::Loo.splits(problem, SEED)?, &|| ())?;
            bars.step();
            Ok(evaluation.metrics.accuracy)
        };
        let accuracies: Vec<_> = self.problems.par_iter().map(accuracy).collect::<Result<_>>()?;
        Ok(100.0 * accuracies.iter().sum::<f64>() / accuracies.len() as f64)
    }
}

/// A table's own values, or the Texture Spectrum of pictures.
fn features(loaded: &Loaded) -> Result<Samples<'static>> {
    match &loaded.data.content {
        Content::Table(table) => Ok(Samples::new(table.values.to_vec(), table.width())?),
        Content::Pictures(pictures) => {
            let extractor = Extractor::new(&"ts".parse::<Descriptor>()?.into(), 3)?;
            let rows = pictures.par_iter().map(|picture| Ok(extractor.features(&picture.load()?)?));
            Ok(Samples::from_rows(rows.collect::<Result<Vec<_>>>()?)?)
        }
    }
}

/// A learner, and its setting in words.
type Candidate = (Box<dyn Learner>, Option<String>);

fn candidates(method: &str) -> Result<Vec<Candidate>> {
    let kernels = match method.rsplit('-').next() {
        Some("paper") => {
            // Calibration changes no class.
            let learner = ConicPaper { calibrate: false, ..ConicPaper::default() };
            return Ok(vec![(Box::new(learner), None)]);
        }
        Some("fisher") => vec![Kernel::Linear],
        Some("polynomial") => DEGREES.map(|degree| Kernel::Polynomial { degree }).into(),
        Some("rbf") => GAMMAS.map(|gamma| Kernel::Rbf { gamma }).into(),
        _ => bail!("there is no method `{method}`"),
    };
    let mut candidates = Vec::new();
    for kernel in kernels {
        for strength in STRENGTHS {
            let (scaling, grid, seed) = (Scaling::Centre, Grid::fixed(kernel, strength)?, SEED);
            let learner: Box<dyn Learner> = if method.starts_with("svm") {
                Box::new(Svm { scaling, grid, seed })
            } else {
                Box::new(Fisher { scaling, grid, seed })
            };
            candidates.push((learner, Some(format!("{kernel}, strength {strength}"))));
        }
    }
    Ok(candidates)
}
