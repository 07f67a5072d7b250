//! What users bring: pictures or a table, in files or in memory, with labels and groups.

mod batches;
mod data;
mod join;
mod labels;
mod open;
mod parts;
mod picture;
mod reader;
pub(crate) mod regions;
mod repeats;
mod several;
mod specks;

pub(crate) use batches::{BATCH, in_batches};
pub use data::{Content, Data, Matrix};
pub(crate) use labels::{Annotations, UNLABELLED};
pub use labels::{Meaning, Role};
pub(crate) use open::OpenPicture;
pub use parts::good_label;
pub use picture::Picture;
pub(crate) use picture::{Expected, picked};
pub use reader::Reader;
pub(crate) use specks::Colour;
