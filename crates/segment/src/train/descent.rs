//! Fits the network by Loshchilov and Hutter's AdamW.

use super::inputs::Inputs;
use super::{Examples, Training};
use crate::network::{Network, UNITS};
use chromarank_learn::maths::{product_transposed, transposed_product};
use chromarank_texture::pyramid::CueKind;
use nalgebra::DMatrix;
use rand::distr::{Distribution, weighted::WeightedIndex};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const STEPS: usize = 800;
const BATCH: usize = 256;
/// The rate rises for a few steps, and then falls to 0.
const RATE: f32 = 0.02;
const WARM_UP: usize = 20;
const WEIGHT_DECAY: f32 = 0.05;
/// The share of each target that is spread over all classes.
pub(crate) const SMOOTHING: f32 = 0.15;
/// A rarer class is shown as often as one of this share, or it would never be learned.
const LEAST_SHARE: f32 = 0.05;

/// The bias of a class that has no examples.
const NEVER: f32 = -1e9;

/// The network for plain features.
///
/// How much of a class is painted says little of how common it is. So the classes start out equally
/// likely, and after a third of the steps they take the shares that the network finds in `any`.
pub(super) fn fit(
    layout: &[(usize, CueKind)],
    labelled: &Examples,
    by_class: &[Vec<usize>],
    any: &Examples,
    training: Training,
) -> Network {
    let mut rng = ChaCha8Rng::seed_from_u64(training.seed);
    let inputs = Inputs::new(layout, labelled, training.has_varied_light, &mut rng);
    let mut random = |rows, columns: usize| {
        DMatrix::from_fn(rows, columns, |_, _| {
            rng.random_range(-1.0..1.0) / (columns as f32).sqrt()
        })
    };
    let mut network =
        Network { hidden: random(UNITS, inputs.len()), output: random(by_class.len(), UNITS + 1) };
    let plain =
        |network: &Network| Network { hidden: inputs.fold(&network.hidden), ..network.clone() };
    let mut moments = [&network.hidden, &network.output].map(Moments::like);
    let prior_of = |shares: Vec<f32>| {
        let weights = shares
            .iter()
            .zip(by_class)
            .map(|(&share, members)| if members.is_empty() { 0.0 } else { share });
        WeightedIndex::new(weights).expect("some class has examples")
    };
    let mut prior = prior_of(vec![1.0; by_class.len()]);
    let mut batch = DMatrix::zeros(inputs.len(), BATCH);
    for step in 0..STEPS {
        if step == STEPS / 3 {
            prior = prior_of(shares(&plain(&network), any));
        }
        let classes: Vec<usize> = (&prior).sample_iter(&mut rng).take(BATCH).collect();
        let member = |&class: &usize| by_class[class][rng.random_range(0..by_class[class].len())];
        let chosen: Vec<_> = classes.iter().map(member).collect();
        inputs.fill(&mut batch, &labelled.features, &chosen, &mut rng);
        let [hidden, output] = gradients(&network, &batch, &classes);
        let rate = RATE * (1.0 - step as f32 / STEPS as f32) * WARM_UP.min(step + 1) as f32
            / WARM_UP as f32;
        moments[0].descend(&mut network.hidden, &hidden, step, rate);
        moments[1].descend(&mut network.output, &output, step, rate);
    }
    for (class, _) in by_class.iter().enumerate().filter(|(_, members)| members.is_empty()) {
        network.output[(class, UNITS)] = NEVER;
    }
    plain(&network)
}

fn shares(network: &Network, any: &Examples) -> Vec<f32> {
    let [_, scores] = network.forward(&any.features.clone().insert_row(any.features.nrows(), 1.0));
    let mut shares = vec![0.0; scores.nrows()];
    scores.column_iter().for_each(|scores| shares[scores.imax()] += 1.0 / any.len() as f32);
    shares.into_iter().map(|share| share.max(LEAST_SHARE)).collect()
}

/// Of the mean cross-entropy, for each layer.
fn gradients(network: &Network, batch: &DMatrix<f32>, classes: &[usize]) -> [DMatrix<f32>; 2] {
    let [active, mut errors] = network.forward(batch);
    let (count, each) = (errors.nrows(), 1.0 / classes.len() as f32);
    for (scores, &class) in errors.as_mut_slice().chunks_exact_mut(count).zip(classes) {
        let top = scores.iter().copied().fold(f32::MIN, f32::max);
        scores.iter_mut().for_each(|score| *score = (*score - top).exp());
        let total: f32 = scores.iter().sum();
        scores.iter_mut().for_each(|it| *it = (*it / total - SMOOTHING / count as f32) * each);
        scores[class] -= (1.0 - SMOOTHING) * each;
    }
    let mut blame = transposed_product(&network.output.columns(0, UNITS).into(), &errors);
    let columns = blame.as_mut_slice().chunks_exact_mut(UNITS);
    for (blame, active) in columns.zip(active.as_slice().chunks_exact(UNITS + 1)) {
        blame
            .iter_mut()
            .zip(active)
            .for_each(|(it, &unit)| *it = if unit > 0.0 { *it } else { 0.0 });
    }
    [product_transposed(&blame, batch), product_transposed(&errors, &active)]
}

/// The running mean and mean square of a layer's gradient.
struct Moments([Vec<f32>; 2]);

impl Moments {
    const MEMORY: [f32; 2] = [0.9, 0.999];

    fn like(layer: &DMatrix<f32>) -> Self {
        Self([(); 2].map(|()| vec![0.0; layer.len()]))
    }

    fn descend(
        &mut self,
        layer: &mut DMatrix<f32>,
        gradient: &DMatrix<f32>,
        step: usize,
        rate: f32,
    ) {
        let [first, second] = Self::MEMORY;
        let [mean_gain, square_gain] =
            Self::MEMORY.map(|it| 1.0 / (1.0 - it.powi(step as i32 + 1)));
        let [means, squares] = &mut self.0;
        let weights = layer.as_mut_slice().iter_mut().zip(gradient.as_slice());
        for ((weight, slope), (mean, square)) in weights.zip(means.iter_mut().zip(squares)) {
            // The tiny term keeps the mean of a dead unit from becoming subnormal, and so slow.
            *mean = first * *mean + (1.0 - first) * slope + 1e-30;
            *square = second * *square + (1.0 - second) * slope * slope;
            let change = *mean * mean_gain / ((*square * square_gain).sqrt() + 1e-8);
            *weight -= rate * (change + WEIGHT_DECAY * *weight);
        }
    }
}
