#![doc = include_str!("../README.md")]

mod account;
mod augment;
mod dense;
mod describe;
mod error;
mod evaluate;
mod input;
mod legend;
mod map;
mod model;
mod monitor;
mod output;
mod pipeline;
mod sample;
mod seal;
mod source;
mod spec;

pub use chromarank_colour as colour;
pub use chromarank_eval as eval;
pub use chromarank_io as io;
pub use chromarank_learn as learn;
pub use chromarank_texture as texture;

pub use account::Account;
pub use chromarank_learn::Prediction;
pub use describe::{Cut, Description, Row};
pub use error::{Error, Misuse, Result};
pub use evaluate::{
    Assessment, Examined, Example, HeldOut, MapAssessment, MapReport, Mapped, Method,
    Misclassified, PartAssessment, PartReport, Plan, Preview, Report, evaluate, evaluate_maps,
    evaluate_parts,
};
pub use input::{Format, Input, Survey};
pub use legend::{Class, class_colour};
pub use map::{Area, Areas, Fault, Layer, MapOptions, Planes, Scene, Score, ScoreMap, Wanted};
pub use model::{Finding, Model, Overview, train};
pub use monitor::Monitor;
pub use output::OutputKind;
pub use source::{Content, Data, Matrix, Meaning, Picture, Reader, Role, good_label};
pub use spec::{ClassifierKind, Lighting, Options, Unlabelled};
