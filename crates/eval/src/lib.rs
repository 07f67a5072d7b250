#![doc = include_str!("../README.md")]

mod comparison;
mod evaluation;
mod interval;
mod metrics;
mod protocol;
mod scorecard;

pub use comparison::Comparison;
pub use evaluation::{Evaluation, Mistake, Outcome, evaluate};
pub use interval::Interval;
pub use metrics::Metrics;
pub use protocol::{Protocol, ProtocolKind};
pub use scorecard::{Counts, Scorecard};
