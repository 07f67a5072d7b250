//! Threads, parts and windows change no count.

use crate::{extractor, holed, noise, reference, settings};
use chromarank_colour::{Depth, Rect};
use chromarank_texture::{Descriptor, TextureError};

#[test]
fn every_thread_count_gives_the_same_counts() {
    let image = noise(1031, 530, 3, Depth::U8, 1);
    let pools = [1, 2, 5]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for descriptor in Descriptor::all() {
        let extractor = extractor(&descriptor.into(), &image);
        let counts =
            pools.each_ref().map(|pool| pool.install(|| extractor.counts(&image).unwrap()));
        assert!(counts[0] == counts[1] && counts[0] == counts[2], "{descriptor}");
        if descriptor.to_string() == "pots-rgb" {
            assert!(counts[0] == reference::counts(&image, extractor.settings()));
        }
    }
}

#[test]
fn parts_add_up_to_the_whole() {
    let image = holed(noise(301, 150, 3, Depth::U16, 2));
    for descriptor in Descriptor::all() {
        let extractor = extractor(&descriptor.into(), &image);
        for part in [(64, 64), (37, 11), (1000, 3)] {
            let found = extractor.counts_by_parts(image.bounds(), part, |rect| {
                Ok::<_, TextureError>(image.crop(rect))
            });
            assert!(
                found.unwrap() == extractor.counts(&image).unwrap(),
                "{descriptor} in {part:?}"
            );
        }
    }
}

#[test]
fn windows_equal_their_cut_outs() {
    let plain = noise(150, 110, 3, Depth::U8, 3);
    for image in [plain.clone(), holed(plain)] {
        for name in ["quick", "cross-scale", "pots-rgb", "ts-pc1"] {
            let extractor = extractor(&settings(name), &image);
            for (side, stride) in [(48, 8), (32, 16), (45, 24), (40, 13), (32, 32), (20, 40)] {
                let starts = |len: usize| {
                    (0..len - side).step_by(stride).chain([len - side]).collect::<Vec<_>>()
                };
                let (xs, ys) = (starts(150), starts(110));
                let cut_outs = ys.iter().flat_map(|&y| {
                    xs.iter().map(move |&x| Rect { x, y, width: side, height: side })
                });
                let expected: Vec<_> =
                    cut_outs.map(|rect| extractor.counts(&image.crop(rect)).unwrap()).collect();
                assert!(
                    extractor.window_counts(&image, side, &xs, &ys).unwrap() == expected,
                    "{name} {side} {stride}"
                );
            }
        }
    }
}
