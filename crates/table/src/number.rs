//! Numbers as people write them, and the refusal to guess what `1,234` means.

use chromarank_file::{Problem, Result, refuse};

const MISSING: &str = "|na|n/a|<na>|null|none|nan|?|-|.|#n/a|#div/0!|#num!|#value!";

pub(crate) enum Cell {
    Number(f64, Mark),
    Missing,
    Text,
}

/// The decimal mark that a cell was read with. It is not `sure` if it could group thousands.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    None,
    Point { sure: bool },
    Comma { sure: bool },
}

pub(crate) fn is_number(cell: impl AsRef<[u8]>) -> bool {
    matches!(read(cell.as_ref()), Cell::Number(..))
}

pub(crate) fn is_missing(cell: impl AsRef<[u8]>) -> bool {
    matches!(read(cell.as_ref()), Cell::Missing)
}

pub(crate) fn is_text(cell: impl AsRef<[u8]>) -> bool {
    matches!(read(cell.as_ref()), Cell::Text)
}

/// The usual case: a finite number with a decimal point or none.
#[inline]
pub(crate) fn plain(cell: &[u8]) -> Option<f64> {
    // Signs come at random, so taking one off without a branch saves many mispredictions.
    let is_negative = cell.first() == Some(&b'-');
    let digits = &cell[usize::from(is_negative)..];
    let size: f64 = fast_float2::parse(digits).ok()?;
    let is_valid = size.is_finite() & !(is_negative & matches!(digits[0], b'-' | b'+'));
    is_valid.then(|| f64::from_bits(size.to_bits() | u64::from(is_negative) << 63))
}

pub(crate) fn read(cell: &[u8]) -> Cell {
    let Ok(text) = str::from_utf8(cell).map(str::trim) else { return Cell::Text };
    match fast_float2::parse::<f64, _>(text) {
        Ok(value) if !value.is_finite() => Cell::Missing,
        Ok(value) if !text.contains('.') => Cell::Number(value, Mark::None),
        Ok(value) => Cell::Number(value, Mark::Point { sure: !is_grouped(text, '.') }),
        _ if MISSING.split('|').any(|missing| text.eq_ignore_ascii_case(missing)) => Cell::Missing,
        _ if text.eq_ignore_ascii_case("true") => Cell::Number(1.0, Mark::None),
        _ if text.eq_ignore_ascii_case("false") => Cell::Number(0.0, Mark::None),
        _ if text.starts_with(char::is_alphabetic) => Cell::Text,
        _ => localised(&text.replace('\u{2212}', "-")).unwrap_or(Cell::Text),
    }
}

/// Decimal commas, and thousands set off by a point, a comma, a space or an apostrophe.
fn localised(text: &str) -> Option<Cell> {
    let decimal = text.rfind(['.', ',']).filter(|&at| !text[..at].contains(&text[at..=at]));
    let (whole, fraction) = decimal.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
    let mut digits = whole.to_owned();
    if let Some(separator) = whole.chars().find(|c| ".,' \u{a0}\u{202f}\u{2019}".contains(*c)) {
        is_grouped(whole, separator).then_some(())?;
        digits.retain(|c| c != separator);
    }
    let Some(at) = decimal else {
        return Some(Cell::Number(plain(digits.as_bytes())?, Mark::None));
    };
    let mark = match &text[at..=at] {
        "." => Mark::Point { sure: !is_grouped(text, '.') },
        _ => Mark::Comma { sure: !is_grouped(text, ',') },
    };
    digits.extend([".", fraction]);
    Some(Cell::Number(plain(digits.as_bytes())?, mark))
}

/// Whether `text` reads as a whole number with `separator` between its thousands.
fn is_grouped(text: &str, separator: char) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = text.trim_start_matches(['+', '-']).split(separator);
    let leads = |first: &str| (1..=3).contains(&first.len()) && !first.starts_with('0');
    groups.next().is_some_and(|first| leads(first) && is_digits(first))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// The decimal marks seen in a table so far.
#[derive(Clone, Default)]
pub(crate) struct Marks {
    point: Option<Sighting>,
    comma: Option<Sighting>,
}

#[derive(Clone)]
struct Sighting {
    place: String,
    /// The indices of the values, for as long as all of them could be grouped thousands.
    unsure: Option<Vec<usize>>,
}

impl Marks {
    /// Whether more numbers with a decimal point would tell nothing new.
    pub(crate) fn knows_points(&self) -> bool {
        self.point.as_ref().is_some_and(|point| point.unsure.is_none())
    }

    pub(crate) fn note(&mut self, mark: Mark, index: usize, place: impl FnOnce() -> String) {
        match mark {
            Mark::None => {}
            Mark::Point { sure } => add(&mut self.point, (!sure).then_some(&[index]), place),
            Mark::Comma { sure } => add(&mut self.comma, (!sure).then_some(&[index]), place),
        }
    }

    pub(crate) fn merge(&mut self, later: Self) {
        for (own, later) in [(&mut self.point, later.point), (&mut self.comma, later.comma)] {
            if let Some(Sighting { place, unsure }) = later {
                add(own, unsure.as_deref(), || place);
            }
        }
    }

    /// Semicolons go with decimal commas, and other separators with decimal points. The other mark
    /// is decimal if some cell proves it, and groups thousands if the usual one is proven.
    pub(crate) fn settle(self, delimiter: Option<u8>, values: &mut [f64]) -> Result<(), Problem> {
        let Self { point, comma } = self;
        match if delimiter == Some(b';') { (comma, point) } else { (point, comma) } {
            (Some(Sighting { unsure: None, .. }), Some(Sighting { unsure: Some(grouped), .. })) => {
                grouped.into_iter().for_each(|at| values[at] = (values[at] * 1000.0).round());
            }
            (Some(usual), Some(other)) => refuse!(
                "mixes decimal marks: {}, but {}; save it with one mark and no thousands separator",
                usual.place,
                other.place
            ),
            (None, Some(Sighting { place, unsure: Some(_) })) => refuse!(
                "{place}, where the mark may be decimal or group thousands; \
                 save it with commas between cells, decimal points and no thousands separator"
            ),
            _ => {}
        }
        Ok(())
    }
}

fn add(seen: &mut Option<Sighting>, unsure: Option<&[usize]>, place: impl FnOnce() -> String) {
    let seen = seen.get_or_insert_with(|| Sighting { place: place(), unsure: Some(Vec::new()) });
    match (&mut seen.unsure, unsure) {
        (Some(all), Some(more)) => all.extend(more),
        (all, _) => *all = None,
    }
}

#[test]
fn plain_numbers_are_those_of_the_standard_library() {
    for text in ["1.5", "-1.5", "+2e3", "-0", "-.5", "--1", "-+1", "+-1", "-", "", "-inf", "1e999"]
    {
        let expected = text.parse::<f64>().ok().filter(|value| value.is_finite());
        assert_eq!(plain(text.as_bytes()).map(f64::to_bits), expected.map(f64::to_bits), "{text}");
    }
}
