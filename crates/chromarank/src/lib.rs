#![doc = include_str!("../README.md")]

mod classifiers;
mod describe;
mod error;
mod evaluate;
mod input;
mod map;
mod model;
mod monitor;
mod options;
mod prepare;

pub use chromarank_colour as colour;
pub use chromarank_eval as eval;
pub use chromarank_io as io;
pub use chromarank_learn as learn;
pub use chromarank_texture as texture;

pub use chromarank_learn::Prediction;
pub use classifiers::ClassifierKind;
pub use describe::{Cut, Format, Row, describe};
pub use error::{Error, Result};
pub use evaluate::{Assessment, Blunder, Example, Method, Plan, Report, evaluate};
pub use input::{Content, Data, Matrix, Picture};
pub use map::{Cell, ClassMap, Layer, MapOptions, class_colour};
pub use model::{Input, Model, Overview, train};
pub use monitor::Monitor;
pub use options::{Lighting, Options};
pub use prepare::Survey;
