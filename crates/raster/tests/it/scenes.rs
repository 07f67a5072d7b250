//! Aerial and satellite images.

use crate::support::tiff::*;
use crate::support::{Folder, bands, image, image_with, notes, page, values};
use chromarank_raster::{Georeference, Note, Raster};

fn four_bands() -> Page {
    Page::new(2, 1, 4, 8).tag(PHOTOMETRIC, &[2]).chunk([1, 2, 3, 0, 5, 6, 7, 8])
}

#[test]
fn a_band_that_is_taken_for_alpha_is_noted_and_is_data_when_named() {
    let twin = image(four_bands().tag(EXTRA_SAMPLES, &[0]).bytes()).unwrap();
    for (page, note) in [
        (four_bands().tag(EXTRA_SAMPLES, &[1]), Note::Alpha(4)),
        (four_bands().tag(EXTRA_SAMPLES, &[2]), Note::Alpha(4)),
        (four_bands(), Note::AssumedAlpha(4)),
    ] {
        let bytes = page.bytes();
        let read = image(&bytes).unwrap();
        assert_eq!((read.bands(), read.mask()), (3, Some(&[false, true][..])));
        assert_eq!(notes(&bytes, &bands(&[])), [note]);
        assert_eq!(image_with(&bytes, &bands(&[1, 2, 3, 4])).unwrap(), twin);
        assert_eq!(notes(&bytes, &bands(&[4])), []);
    }
}

#[test]
fn bands_keep_the_numbers_that_they_have_in_the_file() {
    let five = Page::new(1, 1, 5, 8).tag(EXTRA_SAMPLES, &[2, 0]).chunk([1, 2, 3, 4, 5]).bytes();
    assert_eq!(values(&image_with(&five, &bands(&[5, 4, 1])).unwrap()), [5.0, 4.0, 1.0]);
    assert_eq!(notes(five, &bands(&[5])), [Note::Alpha(4)]);
}

fn georeference_of_overview(tag: impl Fn(Page) -> Page) -> Georeference {
    let full = tag(Page::new(4, 4, 1, 8).chunk([0; 16]));
    let overview = Page::new(2, 2, 1, 8).tag(FLAGS, &[1]).chunk([0; 4]);
    let raster = Raster::open(Folder::new().file("a.tif", pages([full, overview])), &page(2));
    raster.unwrap().georeference().unwrap().clone()
}

#[test]
fn an_overview_lies_where_its_full_level_does() {
    let tied = |page: Page| {
        page.doubles(33550, &[10.0, 20.0, 0.0]).doubles(33922, &[2.0, 0.0, 0.0, 500.0, 900.0, 0.0])
    };
    let by_corners = georeference_of_overview(tied);
    assert_eq!(by_corners.pixel_scale, [20.0, 40.0, 0.0]);
    assert_eq!(by_corners.tie_points, [1.0, 0.0, 0.0, 500.0, 900.0, 0.0]);

    let by_centres = |page: Page| page.tag(34735, &[1, 1, 0, 1, 1025, 0, 1, 2]);
    let tie_points = georeference_of_overview(|page| by_centres(tied(page))).tie_points;
    assert_eq!(tie_points, [0.75, -0.25, 0.0, 500.0, 900.0, 0.0]);
    let matrix =
        [[10.0, 2.0, 0.0, 500.0], [4.0, -10.0, 0.0, 900.0], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
    let turned =
        georeference_of_overview(|page| by_centres(page.doubles(34264, matrix.as_flattened())));
    assert_eq!(turned.transformation[..8], [20.0, 4.0, 0.0, 506.0, 8.0, -20.0, 0.0, 897.0]);
}
