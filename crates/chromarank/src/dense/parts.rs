//! Training an inspection model on pictures of good parts.

use super::collection::{Collection, Subset};
use crate::augment::Light;
use crate::{Data, Error, Lighting, Model, Monitor, Options, Result};
use chromarank_anomaly::{Calibration, Detector, Parts, Training};
use chromarank_texture::pyramid::Tile;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use std::collections::HashSet;

const FALSE_REJECTS: f64 = 0.05;

/// Parts that are photographed in a jig may all pass for near copies. Fewer sets than this are that.
const FEWEST_UNITS: usize = 5;

impl Parts for Subset<'_> {
    type Error = Error;

    fn map<T: Send>(&self, work: impl Fn(usize, &Tile) -> T + Sync) -> Result<Vec<Vec<T>>> {
        Subset::map(self, |part, _, _, tile| Ok(work(part, &tile()?)))
    }

    fn area(&self) -> u64 {
        Subset::area(self)
    }
}

/// `class` is what the good parts are called.
pub(crate) fn train_on_parts(
    data: &Data,
    class: &str,
    options: &Options,
    monitor: &dyn Monitor,
) -> Result<Model> {
    let pictures = Collection::new(data, options, !options.split_copies, monitor)?;
    let mut units = pictures.units(true)?;
    if HashSet::<_>::from_iter(units.units()).len() < FEWEST_UNITS {
        units = pictures.units(false)?;
    }
    let mut all = pictures.subset((0..data.count()).collect(), monitor);
    let (format, asked) = (all.format, options.false_rejects.unwrap_or(FALSE_REJECTS));
    if options.lighting == Lighting::Varied {
        let mut rng = ChaCha8Rng::seed_from_u64(options.seed);
        all.lights = Light::spread(data.count(), format.bands, &mut rng);
    }
    let training = Training { units: units.units(), false_rejects: asked, seed: options.seed };
    let (detector, Calibration { false_rejects, strays }) = Detector::train(&all, training)?;

    let (picked_bands, parts) = (pictures.picked_bands(), data.count() - strays.len());
    let mut account = pictures.account(1);
    let stray = |&part: &usize| format!("{} (far unlike the other good parts)", data.name(part));
    account.set_aside.extend(strays.iter().map(stray));
    account.notes.extend(match false_rejects {
        None => Some("too few parts or groups to leave one out, so any number of good parts may be rejected".into()),
        Some(expected) => (expected > asked + 1e-9).then(|| {
            format!(
                "too few parts to promise {}% false rejects: with {parts}, expect about {:.0}%; that share needs {} parts",
                (100.0 * asked) as f32,
                100.0 * expected,
                (1.0 / asked - 1.0 - 1e-9).ceil(),
            )
        }),
    });
    Ok(Model::of_parts(format, picked_bands, vec![class.into()], vec![parts], detector)?
        .with_account(account))
}
