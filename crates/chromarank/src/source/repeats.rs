//! Files that several sources lead to. What a source repeats within itself is its own affair.

use super::join::UNGROUPED;
use super::{Content, Data, Picture};
use crate::{Error, Result};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// One name for all paths to a file. A missing file fails later, when it is read.
pub(super) fn place(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The places of a picture's image and of its mask.
fn places(picture: &Picture) -> (Option<PathBuf>, Option<PathBuf>) {
    let mut files = picture.files().map(place);
    (files.next(), files.next())
}

/// Fails if a folder of masks took a namesake in another source for a picture's mask, or gave the
/// two one mask. `sources` has each picture's source.
pub(super) fn refuse_shared_masks(pictures: &[Picture], sources: &[&Path]) -> Result<()> {
    let places: Vec<_> = pictures.iter().map(places).collect();
    let images: HashSet<_> = places.iter().map(|(image, _)| image).collect();
    let mut owners = HashMap::new();
    for (sample, (image, mask)) in places.iter().enumerate() {
        let first = *owners.entry(mask).or_insert(sample);
        let cause = if images.contains(mask) {
            "the file that would be its mask is itself a sample".into()
        } else if sources[first] != sources[sample] && places[first].0 != *image {
            format!("it would get the mask of {}", pictures[first].name())
        } else {
            continue;
        };
        let advice =
            "put a folder's masks in a sub-folder with its name, or list them in a manifest";
        return Err(Error::invalid(format!("{cause}; {advice}")).about(pictures[sample].name()));
    }
    Ok(())
}

/// Takes out the pictures that an earlier source has. `sources` has each picture's source.
pub(super) fn take_out(data: &mut Data, sources: &[&Path]) -> Result<()> {
    let (Content::Pictures(pictures), Some(labels)) = (&mut data.content, &mut data.labels) else {
        return Ok(());
    };
    let places: Vec<_> = pictures.iter().map(places).collect();
    let mut kept = HashMap::<_, Vec<usize>>::new();
    let (mut is_kept, mut pairs, mut remasked) = (Vec::new(), Vec::new(), 0);
    let checked = places.iter().enumerate().map(|(sample, (image, mask))| {
        let kept = kept.entry(image).or_default();
        let earlier = || kept.iter().copied().filter(|&other| sources[other] != sources[sample]);
        let same = earlier().find(|&other| places[other].1 == *mask);
        // Two masks mark two regions, which may be of two classes.
        let rival = same.or(earlier().find(|&other| mask.is_none() || places[other].1.is_none()));
        pairs.extend(same.map(|first| (first, sample)));
        is_kept.push(same.is_none());
        if same.is_none() {
            remasked += usize::from(earlier().next().is_some());
            kept.push(sample);
        }
        let Some(rival) = rival.filter(|&other| labels[other] != labels[sample]) else {
            return Ok(());
        };
        let [one, other] =
            [rival, sample].map(|at| format!("`{}` in {}", labels[at], sources[at].display()));
        let reason = format!("it is {one} but {other}; give it one label");
        Err(Error::Invalid(reason).about(pictures[sample].name()))
    });
    Error::gather(checked)?;

    if let Some(&(_, example)) = pairs.first() {
        let (count, example) = (pairs.len(), pictures[example].name());
        let repeats = format!("{count} image(s) that an earlier source has, such as {example}");
        data.provenance.set_aside.insert(0, repeats);
    }
    if remasked > 0 {
        let note = format!("{remasked} image(s) count again, with another mask or none");
        data.provenance.notes.push(note);
    }
    if let Some(groups) = &mut data.groups {
        join_groups(groups, &pairs);
        keep(groups, &is_kept);
    }
    keep(pictures, &is_kept);
    keep(labels, &is_kept);
    Ok(())
}

/// Joins the groups of each pair of samples, so that a repeat's group outlasts it.
fn join_groups(groups: &mut [String], pairs: &[(usize, usize)]) {
    fn last<'a>(renamed: &'a HashMap<String, String>, mut name: &'a String) -> String {
        while let Some(next) = renamed.get(name) {
            name = next;
        }
        name.clone()
    }
    let mut renamed = HashMap::new();
    for &(first, repeat) in pairs {
        let mut names = [first, repeat].map(|sample| last(&renamed, &groups[sample]));
        // A real name stays, since a test set may have it too.
        names.sort_by_key(|name| name.starts_with(UNGROUPED));
        let [new, old] = names;
        if old != new {
            renamed.insert(old, new);
        }
    }
    groups.iter_mut().for_each(|group| *group = last(&renamed, group));
}

fn keep<T>(values: &mut Vec<T>, is_kept: &[bool]) {
    let mut is_kept = is_kept.iter();
    values.retain(|_| is_kept.next() == Some(&true));
}
