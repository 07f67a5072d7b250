//! Metrics and intervals, and what every learner must do when it is evaluated.

mod accuracy;
mod awkward;
mod bytes;
mod cancel;
mod contract;
mod metrics;
mod rare;

use chromarank_baselines::{Fisher, FisherModel, Nearest, NearestModel, Svm, SvmModel};
use chromarank_conic::compact::CompactScorer;
use chromarank_conic::{Compact, CompactModel, Conic, ConicModel, ConicPaper, PaperModel};
use chromarank_learn::{Classifier, Learner, Result, Scaling, Stored};

fn learners(scaling: Scaling) -> [(&'static str, Box<dyn Learner>); 7] {
    [
        ("nearest", Box::new(Nearest { scaling })),
        ("fisher", Box::new(Fisher { scaling, ..Fisher::linear() })),
        ("kernel-fisher", Box::new(Fisher { scaling, ..Fisher::kernel() })),
        ("svm", Box::new(Svm { scaling, ..Default::default() })),
        ("conic", Box::new(Conic { scaling, ..Default::default() })),
        ("conic", Box::new(Compact::default())),
        ("conic-paper", Box::new(ConicPaper { scaling, ..Default::default() })),
    ]
}

fn restore(name: &str, stored: Stored) -> Result<Box<dyn Classifier>> {
    Ok(match name {
        "nearest" => Box::new(NearestModel::restore(stored)?),
        "svm" => Box::new(SvmModel::restore(stored)?),
        "conic" if stored.header.contains_key(CompactScorer::KEY) => {
            Box::new(CompactModel::restore(stored)?)
        }
        "conic" => Box::new(ConicModel::restore(stored)?),
        "conic-paper" => Box::new(PaperModel::restore(stored)?),
        _ => Box::new(FisherModel::restore(stored)?),
    })
}
