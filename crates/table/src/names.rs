//! What the words of a column's name say about it, in any style: `SubjectID`, `Sample No.`.

/// Whom a row was measured on.
const SUBJECTS: &str = "patient subject participant donor person individual volunteer proband \
    animal mouse rat speaker customer user case subj usubj pid ptid mrn seqn";
/// What a row was taken from.
const SOURCES: &str = "sample specimen slide biopsy scan image img photo picture file path video \
    recording session batch group";
/// Sources too, but these words also name counts, categories and genes.
const LIKELY_SOURCES: &str = "site centre center hospital study source lot plate well run litter \
    cage farm field plot tree plant leaf slab core block wafer scene series experiment family lesion \
    child student cow dog pig bird fish pat sub rid eid record";
/// Parts of a source, which are often numbered anew in each.
const PARTS: &str = "replicate rep repeat trial visit tile patch cell slice frame roi spot \
    spectrum measurement observation obs";

/// Words that make an identifier of any name.
const IDS: &str = "id uid uuid guid identifier barcode accession";
/// Last words that do so after one of the nouns above. `Reynolds number` is a measurement.
const NUMBERS: &str = "no nr num number # idx index code name key ref hash";
/// Those of them that seldom end the name of a measurement.
const ABBREVIATIONS: &str = "no nr # idx name";

/// Words of quantities that are often whole, and that a table may be sorted by.
const MEASURES: &str = "dose dosage concentration conc count counts age temperature weight ph depth \
    pressure height length mg ml kg mm cm";
/// Columns that say which part of the image at `path` a row describes.
const PLACES: &str = "mask region cell x y width height";
/// Columns of free text. Any other text may be a category, which the user must decide about.
const NOTES: &str = "note notes remark remarks comment comments description";
/// Numbers that describe a gene, before the samples of a table with genes in rows.
const ANNOTATIONS: &str = "length start end stop width position pos chr chromosome strand entrez";

/// What an identifier identifies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Whatever the user says.
    Named,
    Subject,
    /// Anything else that rows may share.
    Source,
    /// A part of something, or the row itself.
    Part,
}

/// What its values must be for a column to be an identifier, if they are not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Proof {
    Anything,
    WholeNumbers,
    /// A numbering, or whole numbers that never repeat.
    Serial,
    Numbering,
}

impl Proof {
    /// Whether it takes all the values to tell.
    pub(crate) fn is_hard(self) -> bool {
        matches!(self, Self::Serial | Self::Numbering)
    }
}

/// The words of a name, in lower case. They end at other signs, at digits, and where the case changes.
pub fn words(name: &str) -> Vec<String> {
    let signs: Vec<_> = name.replace("IDs", "ID").chars().collect();
    let (mut words, mut word) = (Vec::new(), String::new());
    for (at, &sign) in signs.iter().enumerate() {
        let (before, after) = (signs[at.saturating_sub(1)], signs.get(at + 1));
        let starts_a_word = !before.is_uppercase() || after.is_some_and(|it| it.is_lowercase());
        let is_kept = sign.is_alphanumeric() || sign == '#';
        if !is_kept
            || sign.is_alphabetic() != before.is_alphabetic()
            || sign.is_uppercase() && starts_a_word
        {
            words.push(std::mem::take(&mut word));
        }
        word.extend(sign.to_lowercase().filter(|_| is_kept));
    }
    words.into_iter().chain([word]).filter(|word| !word.is_empty()).collect()
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| word.eq_ignore_ascii_case(known))
}

fn noun(word: &str) -> Option<(Kind, Proof)> {
    let nouns = [
        (SUBJECTS, Kind::Subject, Proof::WholeNumbers),
        (SOURCES, Kind::Source, Proof::WholeNumbers),
        (LIKELY_SOURCES, Kind::Source, Proof::Numbering),
        (PARTS, Kind::Part, Proof::Numbering),
        ("row index rowname rownames", Kind::Part, Proof::WholeNumbers),
        ("serial", Kind::Source, Proof::Serial),
    ];
    nouns.into_iter().find(|(list, ..)| is_among(word, list)).map(|(_, kind, proof)| (kind, proof))
}

/// What a column of that name identifies, if its values bear it out.
pub(crate) fn identifier(name: &str) -> Option<(Kind, Proof)> {
    // pandas and R give these names to a column that had none.
    if is_among(name, "...1 level_0") || name.starts_with("Unnamed: 0") {
        return Some((Kind::Part, Proof::WholeNumbers));
    }
    // They number a name that comes twice: `subject.1`. Any other number makes it a gene or the
    // like, as in `ID1`, `NOS2` and most columns of a large table.
    let bare = name.trim_end_matches(|last: char| last.is_ascii_digit());
    let is_second = bare.ends_with('.') || bare.to_ascii_lowercase().ends_with("_id_");
    if bare.len() < name.len() && !is_second {
        return None;
    }
    let mut words = words(bare);
    if let [joined] = &words[..] {
        let split = |end| Some([joined.strip_suffix(end).filter(|it| noun(it).is_some())?, end]);
        let ends = ["id", "path"].into_iter().chain(NUMBERS.split(' '));
        words =
            ends.filter_map(split).next().map_or(words.clone(), |two| two.map(String::from).into());
    }
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let is_gene =
        |at: usize| at == 0 && words.get(1).is_some_and(|next| next.parse::<u32>().is_ok());
    if let Some(at) = words.iter().position(|word| is_among(word, IDS)).filter(|&at| !is_gene(at)) {
        let what = words[..at].last().into_iter().chain(words[at..].last()).find_map(|it| noun(it));
        // Without a noun, `ID` may be an inner diameter.
        return Some(
            what.map_or((Kind::Source, Proof::WholeNumbers), |(kind, _)| (kind, Proof::Anything)),
        );
    }
    let surest = |word| noun(word).filter(|&(kind, proof)| kind != Kind::Part && !proof.is_hard());
    let unsure = |(kind, _)| (kind, Proof::Numbering);
    match words[..] {
        ["name" | "ids"] if name != "IDS" => Some((Kind::Source, Proof::WholeNumbers)),
        ["no" | "nr" | "number" | "#" | "idx" | "code"] => Some((Kind::Part, Proof::Serial)),
        [only] => noun(only).or_else(|| surest(only.strip_suffix('s')?).map(unsure)),
        [.., what, last] if is_among(last, ABBREVIATIONS) => match noun(what) {
            Some((kind, Proof::Numbering)) => Some((kind, Proof::Serial)),
            known => known.or(Some((Kind::Source, Proof::Serial))),
        },
        [.., what, last] if is_among(last, NUMBERS) => noun(what),
        // `source image`, but not `cells per image` or `age group`.
        [.., what, last] if !is_among(what, "per of") && last != "group" => {
            surest(last).map(unsure)
        }
        _ => None,
    }
}

pub(crate) fn is_measure(name: &str) -> bool {
    words(name).iter().any(|word| is_among(word, MEASURES))
}

pub(crate) fn is_place(name: &str) -> bool {
    is_among(name, PLACES)
}

pub(crate) fn is_note(name: &str) -> bool {
    is_among(name, NOTES)
}

pub(crate) fn is_annotation(name: &str) -> bool {
    words(name).last().is_some_and(|last| is_among(last, ANNOTATIONS) || is_among(last, IDS))
}
