//! The baselines against plain references and against scikit-learn.

mod nearest;
mod scikit_learn;
