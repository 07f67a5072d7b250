//! Packed rings. The background of a large image keeps millions of holes until its last row.

use crate::Point;

/// For each ring: its length, its first corner, the axis of its first side, and the signed length
/// of each side but the last. Sides alternate between the axes. All are variable-length integers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Holes(Vec<u8>);

impl Holes {
    pub(crate) fn push(&mut self, ring: &[Point]) {
        let [x, y] = ring[0];
        let axis = usize::from(ring[1][0] == x);
        let sides = ring.array_windows().zip(axis..).map(|([from, to], axis)| {
            let (from, to) = (from[axis % 2], to[axis % 2]);
            u64::from(from.abs_diff(to)) << 1 | u64::from(to < from)
        });
        let head = [ring.len() as u64, x.into(), y.into(), axis as u64];
        for mut number in head.into_iter().chain(sides) {
            while number >= 0x80 {
                self.0.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.0.push(number as u8);
        }
    }

    pub(crate) fn append(&mut self, mut other: Self) {
        // Copying the shorter keeps the whole work near linear.
        if other.0.len() > self.0.len() {
            std::mem::swap(self, &mut other);
        }
        self.0.extend(other.0);
    }

    pub(crate) fn rings(&self) -> impl Iterator<Item = Vec<Point>> {
        let mut numbers = self.0.split_inclusive(|&byte| byte < 0x80).map(|bytes| {
            bytes.iter().rfold(0, |number, &byte| number << 7 | u64::from(byte & 0x7f))
        });
        std::iter::from_fn(move || {
            let length = numbers.next()? as usize;
            let mut corner = [numbers.next()? as u32, numbers.next()? as u32];
            let mut ring = vec![corner];
            for axis in (numbers.next()? as usize..).take(length - 1) {
                let (side, place) = (numbers.next()?, &mut corner[axis % 2]);
                let step = (side >> 1) as u32;
                *place = if side & 1 == 0 { *place + step } else { *place - step };
                ring.push(corner);
            }
            Some(ring)
        })
    }
}
