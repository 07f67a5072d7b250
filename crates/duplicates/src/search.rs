//! Finding the copies among many pictures, without comparing every pair.
//!
//! Each round sorts all the anchors by their codes, rotated to put other bits first, so that like
//! codes become neighbours in some round. Neighbours vote for their pair of pictures, and each
//! picture is verified against one other at most. That bounds the work, however alike they all are.

use crate::Fingerprint;
use crate::alignment::Alignment;
use crate::anchor::Anchor;
use crate::verify::verify;
use rayon::prelude::*;

const ROUNDS: u32 = 8;

/// How many of the anchors that follow it each is compared with.
const NEIGHBOURS: usize = 3;

/// For each picture, the least index among those that it is a copy of, directly or through others.
/// That is its own index if there is none.
///
/// Once `is_cancelled` returns `true`, this soon returns with only the copies found so far.
pub fn originals(
    fingerprints: &[Fingerprint],
    is_cancelled: &(dyn Fn() -> bool + Sync),
) -> Vec<usize> {
    let mut originals: Vec<usize> = (0..fingerprints.len()).collect();
    // After a candidate fails, only a clearly better one is worth verifying.
    let mut to_beat = vec![0; fingerprints.len()];
    let mut entries = entries(fingerprints);
    for _ in (0..ROUNDS).take_while(|_| !is_cancelled()) {
        entries
            .iter_mut()
            .for_each(|entry| entry.code = entry.code.rotate_left(u64::BITS / ROUNDS));
        // Rayon's sort would take much more work in all.
        entries.sort_by_key(|entry| entry.code);
        let links = links(&entries, &originals);
        let verdicts: Vec<_> = candidates(fingerprints, &links, &to_beat)
            .into_par_iter()
            .map(|Candidate { pictures, votes, alignment }| {
                let [a, b] = pictures.map(|picture| &fingerprints[picture].thumbnail);
                (pictures, votes, !is_cancelled() && verify(a, b, alignment))
            })
            .collect();
        for (pictures, votes, is_copy) in verdicts {
            if is_copy {
                let [a, b] = pictures.map(|picture| root(&mut originals, picture));
                originals[a.max(b)] = a.min(b);
            } else {
                pictures.iter().for_each(|&i| to_beat[i] = to_beat[i].max(votes + votes / 2));
            }
        }
        (0..originals.len()).for_each(|i| originals[i] = originals[originals[i]]);
    }
    originals
}

fn root(parents: &mut [usize], mut i: usize) -> usize {
    while parents[i] != i {
        parents[i] = parents[parents[i]];
        i = parents[i];
    }
    i
}

#[derive(Clone, Copy)]
struct Entry {
    code: u64,
    picture: u32,
    anchor: u8,
}

/// Every anchor. Thousands of like parts can share a code, so those of a picture and of its
/// mirror image start side by side, where stable sorts leave them.
fn entries(fingerprints: &[Fingerprint]) -> Vec<Entry> {
    let mut pictures: Vec<_> = (0..u32::MAX).zip(fingerprints).collect();
    pictures.sort_by_cached_key(|(_, fingerprint)| fingerprint.thumbnail.energy());
    let mut entries = Vec::new();
    for (picture, fingerprint) in pictures {
        let codes = fingerprint.anchors.iter().map(|anchor| anchor.code);
        entries.extend(codes.zip(0..).map(|(code, anchor)| Entry { code, picture, anchor }));
    }
    entries.sort_by_key(|entry| entry.anchor);
    entries
}

/// Like anchors in two pictures, the earlier picture first.
struct Link {
    pictures: [u32; 2],
    anchors: [u8; 2],
    distance: u32,
}

/// The links between pictures that are not yet known to be copies, sorted by their pictures.
fn links(entries: &[Entry], originals: &[usize]) -> Vec<Link> {
    let link = |a: Entry, b: Entry| {
        let distance = (a.code ^ b.code).count_ones();
        let original = |entry: Entry| originals[entry.picture as usize];
        (distance <= Anchor::TOLERANCE && original(a) != original(b)).then(|| {
            let (a, b) = if a.picture < b.picture { (a, b) } else { (b, a) };
            Link { pictures: [a.picture, b.picture], anchors: [a.anchor, b.anchor], distance }
        })
    };
    let mut links = Vec::new();
    for gap in 1..=NEIGHBOURS {
        links.par_extend(entries.par_windows(gap + 1).filter_map(|run| link(run[0], run[gap])));
    }
    links.sort_unstable_by_key(|Link { pictures: [a, b], .. }| u64::from(*a) << 32 | u64::from(*b));
    links
}

#[derive(Clone, Copy)]
struct Candidate {
    pictures: [usize; 2],
    votes: u32,
    alignment: Alignment,
}

/// Each picture's pair with the most votes, if they are more than it has to beat.
fn candidates(fingerprints: &[Fingerprint], links: &[Link], to_beat: &[u32]) -> Vec<Candidate> {
    let (mut best, mut to_beat) = (vec![None; fingerprints.len()], to_beat.to_vec());
    for links in links.chunk_by(|a, b| a.pictures == b.pictures) {
        let pictures = links[0].pictures.map(|picture| picture as usize);
        let votes = links.iter().map(|link| (Anchor::TOLERANCE + 1 - link.distance).pow(2)).sum();
        if pictures.iter().all(|&picture| votes <= to_beat[picture]) {
            continue;
        }
        let aligned = links.iter().filter_map(|link| {
            let [a, b] =
                [0, 1].map(|i| &fingerprints[pictures[i]].anchors[usize::from(link.anchors[i])]);
            Some((link, Alignment::between(a, b)?))
        });
        // A periodic picture repeats its codes. The anchors that correspond have like ranks.
        let doubt = |&Link { distance, anchors: [a, b], .. }| (distance, a.abs_diff(b), a, b);
        let Some((_, alignment)) = aligned.min_by_key(|&(link, _)| doubt(link)) else { continue };
        for picture in pictures {
            if votes > to_beat[picture] {
                (best[picture], to_beat[picture]) =
                    (Some(Candidate { pictures, votes, alignment }), votes);
            }
        }
    }
    let mut best: Vec<Candidate> = best.into_iter().flatten().collect();
    best.sort_by_key(|candidate| candidate.pictures);
    best.dedup_by_key(|candidate| candidate.pictures);
    best
}
