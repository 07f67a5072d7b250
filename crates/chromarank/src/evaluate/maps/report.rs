use super::Preview;
use crate::{Account, Class};
use chromarank_eval::{Overlap, Protocol};
use serde::Serialize;

/// The result of [`evaluate_maps`](crate::evaluate_maps()). Its fields are named as those of a
/// [`Report`](crate::Report).
#[derive(Debug, Serialize)]
pub struct MapReport {
    /// The number of pictures.
    pub samples: usize,
    /// The number of classes.
    pub classes: usize,
    /// Their names, in the order of every list by class.
    pub class_names: Vec<String>,
    /// The same with their values and colours.
    pub legend: Vec<Class>,
    /// The number of sets of pictures that no split divides.
    pub units: usize,
    /// The protocol.
    pub protocol: Protocol,
    /// The number of splits.
    pub splits: usize,
    /// The scores of the one method.
    pub results: Vec<MapAssessment>,
    /// The index of the best result, which is 0.
    pub best: usize,
    /// Each tested picture, the worst first.
    pub images: Vec<Mapped>,
    /// What was read.
    pub account: Account,
}

/// How the maps did on the labelled pixels of all tested pictures. Shares run from 0 to 1, and a
/// class that has no such pixel has no scores.
#[derive(Debug, Serialize)]
pub struct MapAssessment {
    /// The share of pixels that are right.
    pub accuracy: f64,
    /// The mean of `iou`.
    pub mean_iou: f64,
    /// For each class, the pixels that both truth and map give it, over those that either does.
    pub iou: Vec<Option<f64>>,
    /// For each class, its share of the labelled pixels.
    pub true_share: Vec<f64>,
    /// The same in the maps.
    pub mapped_share: Vec<f64>,
    /// For each class, how much larger its mapped area is than the true one: 0.1 is a tenth more.
    pub area_error: Vec<Option<f64>>,
    /// For each class, how far its mapped share of one picture is from the true one, on average.
    pub share_error: Vec<f64>,
    /// Counts of pixels, by true class and then by mapped class.
    pub confusion: Vec<Vec<u64>>,
    /// Fixed test pictures that have a near copy or a member of their group in the training data.
    pub leaks: usize,
}

/// How one picture was mapped by the models that had not seen it.
#[derive(Debug, Serialize)]
pub struct Mapped {
    /// Its path or name.
    pub name: String,
    /// The mean of `iou`. It is NaN if the picture has no labels.
    pub mean_iou: f64,
    /// As [`MapAssessment::iou`].
    pub iou: Vec<Option<f64>>,
    /// As [`MapAssessment::true_share`].
    pub true_share: Vec<f64>,
    /// As [`MapAssessment::mapped_share`].
    pub mapped_share: Vec<f64>,
    /// Only the worst pictures have one. It is not serialised.
    #[serde(skip)]
    pub preview: Option<Preview>,
}

impl MapAssessment {
    pub(super) fn new<'a>(
        pictures: impl Iterator<Item = &'a Overlap>,
        classes: usize,
        leaks: usize,
    ) -> Self {
        let pictures: Vec<_> = pictures.filter(|overlap| overlap.pixels() > 0).collect();
        let (mut all, mut share_error) = (Overlap::new(classes), vec![0.0; classes]);
        for &overlap in &pictures {
            all += overlap;
            let gaps = overlap.true_shares().into_iter().zip(overlap.mapped_shares());
            for (error, (truth, mapped)) in share_error.iter_mut().zip(gaps) {
                *error += (mapped - truth).abs() / pictures.len() as f64;
            }
        }
        let (true_share, mapped_share) = (all.true_shares(), all.mapped_shares());
        let error = |(&truth, mapped): (&f64, &f64)| (truth > 0.0).then(|| mapped / truth - 1.0);
        Self {
            accuracy: all.accuracy(),
            mean_iou: all.mean_iou(),
            iou: all.iou(),
            area_error: true_share.iter().zip(&mapped_share).map(error).collect(),
            true_share,
            mapped_share,
            share_error,
            confusion: all.confusion().to_vec(),
            leaks,
        }
    }
}

impl Mapped {
    pub(super) fn new(name: &str, overlap: &Overlap, preview: Option<Preview>) -> Self {
        Self {
            name: name.into(),
            mean_iou: overlap.mean_iou(),
            iou: overlap.iou(),
            true_share: overlap.true_shares(),
            mapped_share: overlap.mapped_shares(),
            preview,
        }
    }
}
