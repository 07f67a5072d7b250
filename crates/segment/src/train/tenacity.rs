//! How hard each class's votes are to overrule.
//!
//! Smoothing removes specks, but a crack or a small cell looks like one. So each class gets the least
//! tenacity with which nearly all of its right votes in the training pictures survive.

use super::Painting;
use crate::network::Network;
use crate::smooth::for_each_row;
use crate::sweep::vote;

/// The share of the right votes that must survive.
const SURVIVING: f64 = 0.985;

/// Deficits are counted in steps of one over this, up to 2.
const STEPS: usize = 64;

/// By how much the neighbours favoured another class: a histogram for each class's right votes.
pub(super) struct Deficits(Vec<[u32; 2 * STEPS + 1]>);

impl Deficits {
    pub(super) fn of(network: &Network, Painting { tile, labels, .. }: &Painting) -> Self {
        let (votes, classes) = (vote(network, tile, false), network.output.nrows());
        let mut histograms = vec![[0; 2 * STEPS + 1]; classes];
        let mut rows = labels.chunks_exact(tile.own.width);
        for_each_row(tile, &votes, classes, |start, support| {
            let pixels = rows.next().into_iter().flatten().zip(&votes.classes[start..]);
            for (x, (&label, _)) in pixels.enumerate().filter(|(_, (label, vote))| label == vote) {
                if let Some(histogram) = histograms.get_mut(usize::from(label)) {
                    let steps = ((support.top[x] - support.own[x]) * STEPS as f32).ceil();
                    histogram[(steps as usize).min(2 * STEPS)] += 1;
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
            let share = crate::knob("SURVIVING", SURVIVING as f32) as f64;
            (within.partition_point(|&count| (count as f64) < share * total as f64) as f32
                / STEPS as f32)
                .max(crate::knob("TEN", 0.0))
        };
        (0..classes).map(of_class).collect()
    }
}
