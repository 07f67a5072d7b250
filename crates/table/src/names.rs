//! What the name of a column says about it.

/// Names of columns that identify a sample, and must not be learnt from even if they are numbers.
const IDENTIFIERS: &str = "path|id|name|sample|samplename|sample_name|sample name|sampleid|file|\
    filename|row|index|patient|patientid|subject|no.|#|unnamed: 0|...1";
/// What several rows may have been measured on.
const SUBJECTS: &str = "patient|subject|donor|animal";
/// Columns that say which part of the image at `path` a row describes.
const PARTS: &str = "mask|region|cell|x|y|width|height";
/// Columns of free text. Any other text may be a category, which the user must decide about.
const NOTES: &str = "note|notes|remark|remarks|comment|comments|description";

fn is_among(name: &str, list: &str) -> bool {
    list.split('|').any(|known| name.eq_ignore_ascii_case(known))
}

/// Whether a column of that name identifies samples, and so is never a feature.
pub(crate) fn is_identifier(name: &str) -> bool {
    is_among(name, IDENTIFIERS)
        || name.rsplit_once(['_', ' ', '.', '-']).is_some_and(|(_, end)| is_among(end, "id"))
}

/// Whether rows that agree in a column of that name, such as `patient_id`, are related.
pub(crate) fn is_subject(name: &str) -> bool {
    let stem =
        |name: &str| name.trim_end_matches("id").trim_end_matches(['_', ' ', '.', '-']).to_owned();
    is_identifier(name) && is_among(&stem(&name.to_ascii_lowercase()), SUBJECTS)
}

/// Whether a column holds notes or, beside a column `path`, says which part of an image is meant.
pub(crate) fn is_remark(name: &str, has_paths: bool, has_numbers: impl FnOnce() -> bool) -> bool {
    has_paths && is_among(name, PARTS) || is_among(name, NOTES) && !has_numbers()
}
