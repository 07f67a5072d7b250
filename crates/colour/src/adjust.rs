//! Copies of an image with other samples.

use crate::{
    AnyPlanes, Depth, Element, Image, Level, Range, Samples, Space, with_planes, with_samples,
};

impl Image<'_> {
    /// Each sample becomes `change(band, sample)`, rounded and clipped to `depth`. No-data stays
    /// no-data.
    pub fn mapped(&self, depth: Depth, change: impl Fn(usize, f64) -> f64) -> Image<'static> {
        fn map<T: Element, U: Element>(
            samples: &[T],
            bands: usize,
            change: impl Fn(usize, f64) -> f64,
        ) -> Vec<U> {
            let change =
                |band, sample| U::from_f64(change(band, sample) + if U::WHOLE { 0.5 } else { 0.0 });
            let samples =
                samples.iter().map(|&sample| Into::<f64>::into(sample)).zip((0..bands).cycle());
            if size_of::<T>() > 1 {
                return samples.map(|(sample, band)| change(band, sample)).collect();
            }
            let tables: Vec<[U; 256]> = (0..bands)
                .map(|band| std::array::from_fn(|byte| change(band, byte as f64)))
                .collect();
            samples.map(|(sample, band)| tables[band][usize::from(sample as u8)]).collect()
        }
        let bands = self.bands();
        let samples: Samples = with_samples!(self.samples(), samples => match depth {
            Depth::U8 => map::<_, u8>(samples, bands, change).into(),
            Depth::U16 => map::<_, u16>(samples, bands, change).into(),
            Depth::F32 => map::<_, f32>(samples, bands, change).into(),
            Depth::F64 => map::<_, f64>(samples, bands, change).into(),
        });
        self.with_samples(bands, samples)
    }

    /// With its range `from` stretched onto the range `to` of another depth.
    pub fn rescaled(&self, from: Range, depth: Depth, to: Range) -> Image<'static> {
        let gain = to.level() / from.level();
        self.mapped(depth, |_, sample| to.low() + (sample - from.low()) * gain)
    }

    /// Its [luma](Space::Luma).
    ///
    /// # Panics
    /// Unless it has one band or three.
    pub fn to_grey(&self) -> Image<'static> {
        fn copy<T: Element, U: Element>(plane: &[T], _like: &[U]) -> Vec<U> {
            plane.iter().map(|&sample| U::from_f64(sample.into())).collect()
        }
        let mut planes = AnyPlanes::default();
        Space::Luma.convert(Level::new(), self, self.bounds(), &mut planes);
        let grey = with_planes!(&planes, planes => with_samples!(self.samples(), like => copy(planes.plane(0), like).into()));
        self.with_samples(1, grey)
    }

    /// Bytes to show it by: its first three bands, or else its first as grey.
    pub fn to_rgb8(&self, range: Range) -> Vec<u8> {
        match (self.samples(), self.bands()) {
            (Samples::U8(bytes), 3) => bytes.to_vec(),
            (Samples::U8(bytes), bands @ 4..) => {
                bytes.chunks_exact(bands).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect()
            }
            (Samples::U8(bytes), bands) => {
                bytes.iter().step_by(bands).flat_map(|&grey| [grey; 3]).collect()
            }
            _ => self.rescaled(range, Depth::U8, Range::BYTE).to_rgb8(Range::BYTE),
        }
    }

    /// Every `step`th pixel of every `step`th row, without the mask.
    pub fn every(&self, step: usize) -> Image<'static> {
        let (width, bands) = (self.width(), self.bands());
        let pixels = (0..self.height())
            .step_by(step)
            .flat_map(|y| (0..width).step_by(step).map(move |x| y * width + x));
        let samples: Samples = with_samples!(self.samples(), samples => {
            pixels.flat_map(|pixel| &samples[pixel * bands..][..bands]).copied().collect::<Vec<_>>().into()
        });
        Image::new(width.div_ceil(step), self.height().div_ceil(step), bands, samples)
            .expect("one pixel for each step")
    }

    fn with_samples(&self, bands: usize, samples: Samples<'static>) -> Image<'static> {
        let image =
            Image::new(self.width(), self.height(), bands, samples).expect("the size is the same");
        match self.validity(self.bounds(), &mut Vec::new()) {
            Some(valid) => image.masked(valid.to_vec()).expect("the size is the same"),
            None => image,
        }
    }
}
