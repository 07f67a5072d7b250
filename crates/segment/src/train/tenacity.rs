//! How hard each class's votes are to overrule.
//!
//! Smoothing removes specks, but a crack or a small cell looks like one. So each class gets the least
//! tenacity with which nearly all of its right votes in the training pictures survive.

use super::Painting;
use crate::NO_CLASS;
use crate::network::Network;
use crate::smooth::for_each_run;
use crate::sweep::vote;

/// The share of the right votes that must survive.
const SURVIVING: f64 = 0.97;

/// Near a border the neighbours are evenly divided, and a pixel knows best.
const LEAST: f32 = 0.1;

/// Deficits are counted in steps of one over this, up to 2.
const STEPS: usize = 64;

/// By how much the neighbours favoured another class: a histogram for each class's right votes.
pub(super) struct Deficits(Vec<[u32; 2 * STEPS + 1]>);

impl Deficits {
    pub(super) fn of(network: &Network, Painting { tile, labels, .. }: &Painting) -> Self {
        let (votes, classes) = (vote(network, tile, false), network.output.nrows());
        let mut histograms = vec![[0; 2 * STEPS + 1]; classes];
        let mut labels = &labels[..];
        for_each_run(tile, &votes, classes, |support| {
            let run = labels.split_off(..support.length).unwrap_or_default();
            for (i, &label) in run.iter().enumerate() {
                if label != NO_CLASS && u32::from(label) == support.voted[i] {
                    let steps = (support.top[i] - support.own[i]) * STEPS as f32 + 0.999;
                    histograms[usize::from(label)][(steps as usize).min(2 * STEPS)] += 1;
                }
            }
        });
        Self(histograms)
    }

    pub(super) fn tenacity(all: &[Self], classes: usize) -> Vec<f32> {
        let of_class = |class: usize| {
            let mut total = 0;
            let within: [u64; 2 * STEPS + 1] = std::array::from_fn(|step| {
                total += all.iter().map(|it| u64::from(it.0[class][step])).sum::<u64>();
                total
            });
            let steps = within.partition_point(|&count| (count as f64) < SURVIVING * total as f64);
            LEAST.max(steps as f32 / STEPS as f32)
        };
        (0..classes).map(of_class).collect()
    }
}
