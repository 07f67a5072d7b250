//! How classes appear in label images.

use crate::map::UNKNOWN;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::ops::{Index, IndexMut};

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

/// The colour of a window model's label. Label 0, unknown, is black.
pub fn class_colour(label: usize) -> [u8; 3] {
    // Okabe and Ito's colours, which most colour-blind people can tell apart.
    const FIRST: [u32; 8] =
        [0, 0xE69F00, 0x56B4E9, 0x009E73, 0xF0E442, 0x0072B2, 0xD55E00, 0xCC79A7];
    if let Some(colour) = FIRST.get(label) {
        let [_, rgb @ ..] = colour.to_be_bytes();
        return rgb;
    }
    // Steps of the golden angle keep later hues apart.
    let (hue, middle) = (label as f32 * 2.399_963, [100.0, 135.0, 165.0][label % 3]);
    [0.0, 1.0, 2.0]
        .map(|band| (middle + 90.0 * (hue - band * std::f32::consts::TAU / 3.0).cos()) as u8)
}

/// What a model classifies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MapKind {
    Windows,
    /// Good pixels and faults, which are those that are unknown.
    Faults,
    /// `is_painted` says that its user knows the classes by their colours, not by numbers.
    Pixels {
        is_painted: bool,
    },
}

/// The classes of a map, and the values that are left for pixels without one.
pub(crate) struct Legend {
    pub(crate) classes: Vec<Class>,
    pub(crate) unknown: Class,
    pub(crate) no_data: u16,
    /// Whether all these values fit in 8 bits.
    pub(crate) is_narrow: bool,
    pub(crate) kind: MapKind,
}

impl Legend {
    pub(crate) fn new(classes: Vec<Class>, kind: MapKind) -> Self {
        let used: HashSet<_> = classes.iter().map(|class| class.value).collect();
        let is_narrow = used.len() <= 254 && used.iter().all(|&value| value <= 255);
        let top = if is_narrow { 255 } else { u16::MAX };
        let mut free = (0..=top).rev().filter(|value| !used.contains(value));
        let no_data = free.next().unwrap_or(top);
        let value = free.next().filter(|_| used.contains(&0)).unwrap_or(0);
        let (name, colour) = if kind == MapKind::Faults {
            ("(fault)", [255, 0, 0])
        } else {
            ("(unknown)", class_colour(0))
        };
        let unknown = Class { name: name.into(), value, colour };
        Self { classes, unknown, no_data, is_narrow, kind }
    }

    /// What `view` makes of each class and of unknown, with an entry for `no_data`.
    pub(crate) fn table<T>(&self, no_data: T, view: impl Fn(&Class) -> T) -> ByClass<T> {
        let special = [view(&self.unknown), no_data];
        ByClass(special.into_iter().chain(self.classes.iter().map(view)).collect())
    }
}

/// An entry for each number that a plane of classes can hold, found without a branch.
pub(crate) struct ByClass<T>(Vec<T>);

impl<T> Index<u16> for ByClass<T> {
    type Output = T;

    fn index(&self, class: u16) -> &T {
        &self.0[usize::from(class.wrapping_sub(UNKNOWN))]
    }
}

impl<T> IndexMut<u16> for ByClass<T> {
    fn index_mut(&mut self, class: u16) -> &mut T {
        &mut self.0[usize::from(class.wrapping_sub(UNKNOWN))]
    }
}
