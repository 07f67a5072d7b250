#![doc = include_str!("../README.md")]

mod answer;
mod comparison;
mod evaluation;
mod interval;
mod metrics;
mod outcome;
mod overlap;
mod protocol;
mod scorecard;
mod screening;

pub use answer::Answer;
pub use comparison::Comparison;
pub use evaluation::{Evaluation, Mistake, evaluate};
pub use interval::Interval;
pub use metrics::Metrics;
pub use outcome::Outcome;
pub use overlap::Overlap;
pub use protocol::{Protocol, ProtocolKind};
pub use scorecard::{Counts, Scorecard};
pub use screening::{FaultKind, RocCounts, Screening};
