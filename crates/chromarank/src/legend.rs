//! How classes appear in label images.

use serde::{Deserialize, Serialize};

/// A class of a map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    /// Its name.
    pub name: String,
    /// Its number in a label image.
    pub value: u16,
    /// Its red, green and blue.
    pub colour: [u8; 3],
}
