//! Images from the buffers of `image` and `ndarray`.

use chromarank_colour::{Depth, Image, Samples, with_samples};
use image::{DynamicImage, ImageBuffer, Luma, Rgb, Rgba, RgbaImage};
use ndarray::{Array2, Array3, ArrayView3, Axis, ShapeBuilder, Slice};

fn address(image: &Image) -> *const u8 {
    with_samples!(image.samples(), samples => samples.as_ptr().cast())
}

/// 3 x 2 pixels, the second fully transparent and the third nearly so.
fn picture() -> DynamicImage {
    let pixel = |x: u32, y: u32| {
        let (value, alpha) =
            ((30 * x + 100 * y) as u8, [255, 0, 1, 255][(x + 3 * y).min(3) as usize]);
        Rgba([value, value + 5, value + 10, alpha])
    };
    RgbaImage::from_fn(3, 2, pixel).into()
}

#[test]
fn a_picture_without_alpha_is_borrowed() {
    let source = picture();
    let cases: [(DynamicImage, _, _); 5] = [
        (source.to_luma8().into(), 1, Depth::U8),
        (source.to_rgb8().into(), 3, Depth::U8),
        (source.to_luma16().into(), 1, Depth::U16),
        (source.to_rgb16().into(), 3, Depth::U16),
        (source.to_rgb32f().into(), 3, Depth::F32),
    ];
    for (picture, bands, depth) in cases {
        let image = Image::from(&picture);
        assert_eq!((image.width(), image.height(), image.bands()), (3, 2, bands));
        assert_eq!((image.depth(), image.mask()), (depth, None));
        assert_eq!(address(&image), picture.as_bytes().as_ptr());
    }
}

#[test]
fn alpha_becomes_the_mask() {
    let source = picture();
    let cases: [(DynamicImage, DynamicImage); 5] = [
        (source.to_luma_alpha8().into(), source.to_luma8().into()),
        (source.to_rgba8().into(), source.to_rgb8().into()),
        (source.to_luma_alpha16().into(), source.to_luma16().into()),
        (source.to_rgba16().into(), source.to_rgb16().into()),
        (source.to_rgba32f().into(), source.to_rgb32f().into()),
    ];
    for (with_alpha, without) in cases {
        let expected = Image::from(&without).masked(vec![true, false, true, true, true, true]);
        assert_eq!(Image::from(&with_alpha), expected.unwrap());
    }
}

#[test]
fn a_buffer_may_be_borrowed_too_long_or_empty() {
    let samples = [0.5f64, 1.5, -2.5, 9.0, 9.0];
    let buffer = ImageBuffer::<Luma<f64>, _>::from_raw(1, 3, &samples[..]).unwrap();
    let image = Image::from(&buffer);
    assert_eq!(image, Image::new(1, 3, 1, &samples[..3]).unwrap());
    assert_eq!(address(&image), samples.as_ptr().cast());
    assert_eq!(Image::from(&ImageBuffer::<Rgb<u16>, _>::new(0, 4)).bounds().area(), 0);
    assert_eq!(Image::from(&RgbaImage::new(4, 0)).bounds().area(), 0);
}

/// The image that indexing the view gives.
fn indexed<T: Copy>(view: ArrayView3<T>) -> Image<'static>
where
    Samples<'static>: From<Vec<T>>,
{
    let (height, width, bands) = view.dim();
    let sample = |i: usize| view[[i / bands / width, i / bands % width, i % bands]];
    Image::new(width, height, bands, (0..view.len()).map(sample).collect::<Vec<_>>()).unwrap()
}

macro_rules! arrays_of {
    ($($test:ident: $type:ty),*) => {$(
        #[test]
        fn $test() {
            let value = |(y, x, band)| (y * 20 + x * 4 + band) as $type;
            let array = Array3::from_shape_fn((6, 5, 4), value);
            let sliced = |axis, slice| array.slice_axis(Axis(axis), slice);
            let backwards = Slice::new(0, None, -1);
            for view in [array.view(), sliced(0, Slice::from(2..5))] {
                let image = Image::try_from(view).unwrap();
                assert_eq!(image, indexed(view));
                assert_eq!(address(&image), view.as_ptr().cast());
            }
            let fortran = Array3::from_shape_fn((6, 5, 4).f(), value);
            let row = sliced(0, Slice::from(..1));
            for view in [
                fortran.view(),
                sliced(1, Slice::from(1..3)),
                sliced(2, Slice::from(..3)),
                sliced(0, Slice::new(0, None, 2)),
                sliced(0, backwards),
                array.slice_each_axis(|_| backwards),
                sliced(0, Slice::from(..0)),
                array.view().permuted_axes([1, 2, 0]),
                row.broadcast((3, 5, 4)).unwrap(),
            ] {
                assert_eq!(Image::try_from(view).unwrap(), indexed(view));
            }
        }
    )*};
}
arrays_of!(arrays_of_u8: u8, arrays_of_u16: u16, arrays_of_f32: f32, arrays_of_f64: f64);

#[test]
fn two_axes_are_a_grey_image() {
    let array = Array2::from_shape_vec((2, 3), vec![1u16, 2, 3, 4, 5, 6]).unwrap();
    let image = Image::from(array.view());
    assert_eq!(image, Image::new(3, 2, 1, vec![1u16, 2, 3, 4, 5, 6]).unwrap());
    assert_eq!(address(&image), array.as_ptr().cast());
    assert_eq!(Image::from(array.t()), Image::new(2, 3, 1, vec![1u16, 4, 2, 5, 3, 6]).unwrap());
}

#[test]
fn an_array_without_bands_is_refused() {
    assert!(Image::try_from(Array3::<u8>::zeros((2, 2, 0)).view()).is_err());
}
