//! From the bytes of a chunk to samples: byte order, predictors, packing and widening.

use super::tags::Tags;
use crate::pixels::unpack;
use bytemuck::{Pod, cast_slice, pod_read_unaligned};
use chromarank_colour::Depth;
use chromarank_file::{Problem, Result};
use std::num::Wrapping;
use tiff::tags::Tag;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum NumberType {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, PartialEq)]
enum Predictor {
    None,
    /// Each sample is the difference from the pixel before.
    Samples,
    /// A row holds all high bytes, then all next bytes and so on, as differences.
    BytePlanes,
}

/// How a sample is stored.
#[derive(PartialEq)]
pub(super) struct SampleFormat {
    pub kind: NumberType,
    pub bits: usize,
    predictor: Predictor,
    swap_bytes: bool,
}

impl SampleFormat {
    pub(super) fn read(tags: &Tags) -> Result<Self, Problem> {
        let bits = tags.number_or(Tag::BitsPerSample, 1)?;
        let kind = match (tags.number_or(Tag::SampleFormat, 1)?, bits) {
            (1 | 4, 1..=16 | 32 | 64) => NumberType::Unsigned,
            (2, 8 | 16 | 32 | 64) => NumberType::Signed,
            (3, 16 | 32 | 64) => NumberType::Float,
            (5 | 6, _) => return Err(Problem::Unsupported("a TIFF of complex numbers".into())),
            _ => return Err(Problem::Unsupported(format!("a TIFF of such {bits}-bit samples"))),
        };
        // Only the general-purpose compressions have a predictor; elsewhere the tag is left over.
        let predicts = !matches!(tags.number_or(Tag::Compression, 1)?, 1..=4 | 7 | 32773 | 50001);
        let predictor = match if predicts { tags.number_or(Tag::Predictor, 1)? } else { 1 } {
            1 => Predictor::None,
            2 if bits % 8 == 0 => Predictor::Samples,
            3 if kind == NumberType::Float => Predictor::BytePlanes,
            code => return Err(Problem::Unsupported(format!("TIFF predictor {code} here"))),
        };
        let swap_bytes = tags.file.big_endian != cfg!(target_endian = "big");
        Ok(Self { kind, bits, predictor, swap_bytes })
    }

    /// The narrowest type that holds every value exactly.
    pub(super) fn depth(&self) -> Depth {
        match (self.kind, self.bits) {
            (NumberType::Unsigned, ..=8) => Depth::U8,
            (NumberType::Unsigned, ..=16) => Depth::U16,
            (NumberType::Signed, ..=16) | (NumberType::Float, ..=32) => Depth::F32,
            _ => Depth::F64,
        }
    }

    /// Samples of [`Self::depth`] in this machine's byte order, from rows of `width` pixels.
    pub(super) fn decode(
        &self,
        mut bytes: Vec<u8>,
        width: usize,
        samples: usize,
    ) -> Result<Vec<u8>, Problem> {
        let row_bytes = (width * samples * self.bits).div_ceil(8);
        if !self.bits.is_multiple_of(8) {
            let rows = bytes.chunks_exact(row_bytes);
            let values = rows.flat_map(|row| unpack(row, self.bits).take(width * samples));
            return Ok(match self.depth() {
                Depth::U8 => values.map(|value| value as u8).collect(),
                _ => values.flat_map(u16::to_ne_bytes).collect(),
            });
        }
        bytes.chunks_exact_mut(row_bytes).for_each(|row| self.restore(row, samples));
        Ok(match (self.kind, self.bits) {
            (NumberType::Signed, 8) => widen(&bytes, |value: i8| f32::from(value)),
            (NumberType::Signed, 16) => widen(&bytes, |value: i16| f32::from(value)),
            (NumberType::Float, 16) => widen(&bytes, |bits| half::f16::from_bits(bits).to_f32()),
            (NumberType::Signed, 32) => widen(&bytes, |value: i32| f64::from(value)),
            (NumberType::Unsigned, 32) => widen(&bytes, |value: u32| f64::from(value)),
            (NumberType::Signed, 64) => exact(widen(&bytes, |value: i64| value as f64))?,
            (NumberType::Unsigned, 64) => exact(widen(&bytes, |value: u64| value as f64))?,
            _ => bytes,
        })
    }

    fn restore(&self, row: &mut [u8], samples: usize) {
        let size = self.bits / 8;
        if self.predictor == Predictor::BytePlanes {
            accumulate::<u8>(row, samples);
            let (planes, count) = (row.to_vec(), row.len() / size);
            for (index, byte) in row.iter_mut().enumerate() {
                let place = index % size;
                let plane = if cfg!(target_endian = "big") { place } else { size - 1 - place };
                *byte = planes[plane * count + index / size];
            }
            return;
        }
        if self.swap_bytes && size > 1 {
            row.chunks_exact_mut(size).for_each(<[u8]>::reverse);
        }
        match (self.predictor, size) {
            (Predictor::Samples, 1) if samples == 1 => accumulate_bytes::<1>(row),
            (Predictor::Samples, 1) if samples == 3 => accumulate_bytes::<3>(row),
            (Predictor::Samples, 1) => accumulate::<u8>(row, samples),
            (Predictor::Samples, 2) => accumulate::<u16>(row, samples),
            (Predictor::Samples, 4) => accumulate::<u32>(row, samples),
            (Predictor::Samples, _) => accumulate::<u64>(row, samples),
            _ => {}
        }
    }
}

/// Adds to each value the one `distance` values before it.
fn accumulate<T: Pod>(row: &mut [u8], distance: usize)
where
    Wrapping<T>: std::ops::Add<Output = Wrapping<T>>,
{
    let size = size_of::<T>();
    for at in (distance * size..row.len()).step_by(size) {
        let value = |at: usize| Wrapping(pod_read_unaligned::<T>(&row[at..at + size]));
        let sum = value(at) + value(at - distance * size);
        row[at..at + size].copy_from_slice(bytemuck::bytes_of(&sum.0));
    }
}

/// [`accumulate`] for the commonest pixels, with the sums kept in registers.
fn accumulate_bytes<const SAMPLES: usize>(row: &mut [u8]) {
    let mut sums = [0u8; SAMPLES];
    for pixel in row.as_chunks_mut::<SAMPLES>().0 {
        sums = std::array::from_fn(|sample| sums[sample].wrapping_add(pixel[sample]));
        *pixel = sums;
    }
}

fn widen<Narrow: Pod, Wide: Pod>(bytes: &[u8], convert: impl Fn(Narrow) -> Wide) -> Vec<u8> {
    let values = bytes.chunks_exact(size_of::<Narrow>()).map(pod_read_unaligned).map(convert);
    cast_slice(&values.collect::<Vec<_>>()).to_vec()
}

fn exact(doubles: Vec<u8>) -> Result<Vec<u8>, Problem> {
    let is_rounded = |bytes: &[u8; 8]| f64::from_ne_bytes(*bytes).abs() >= 2f64.powi(53);
    if doubles.as_chunks().0.iter().any(is_rounded) {
        return Err(Problem::Unsupported("a TIFF with integers past 2^53".into()));
    }
    Ok(doubles)
}
