//! From bare matrices of numbers to a table.

use crate::draft::Draft;
use crate::formats::Matrix;
use crate::groups::Identifier;
use crate::names::{self};
use crate::roles::identifies;
use crate::table::numbered;
use crate::{Provenance, Table, TableOptions};
use chromarank_file::{Problem, refuse};

/// What MATLAB users call a vector of classes.
const LABEL_NAMES: [&str; 6] = ["label", "labels", "y", "gnd", "class", "classes"];

pub(crate) fn read(mut others: Vec<Matrix>, options: &TableOptions) -> Result<Draft, Problem> {
    let mut data = others.remove(choose(&others, options.sheet.as_deref())?);
    for Matrix { name, unread, .. } in &others {
        let has_a_role = options.sets_aside(name)
            || names::identifier(singular(name)).is_some()
            || LABEL_NAMES.iter().any(|usual| name.eq_ignore_ascii_case(usual));
        if let Some(form) = unread.filter(|_| has_a_role && !options.ignore_columns.contains(name))
        {
            refuse!(
                "`{name}` is {form}, which is not read; save it as numbers or as a cell array of text"
            );
        }
    }
    let vector = |named: &Option<String>, usual: &[&str]| {
        others.iter().filter(|other| other.is_vector()).find(|other| match named {
            Some(name) => other.name == *name,
            None => usual.iter().any(|name| other.name.eq_ignore_ascii_case(name)),
        })
    };
    let labels = vector(&options.label_column, &LABEL_NAMES);
    let groups = vector(&options.group_column, &[]);
    let count = labels.map(Matrix::len);
    if options.samples_in_columns || (count != Some(data.rows) && count == Some(data.columns)) {
        data.transpose();
    }

    let mut columns = numbered(data.columns);
    let mut taken = Vec::new();
    let mut texts = |vector: Option<&Matrix>, named: Option<&String>| match (vector, named) {
        (Some(vector), _) if vector.len() == data.rows => texts_of(vector).map(Some),
        (Some(vector), _) => {
            let (name, found, samples) = (&vector.name, vector.len(), data.rows);
            refuse!("`{name}` has {found} values for {samples} samples; give one each")
        }
        (None, Some(name)) => match columns.iter().position(|column| column == name) {
            Some(column) => {
                taken.push(column);
                as_text(data.values.iter().skip(column).step_by(data.columns)).map(Some)
            }
            None => refuse!("has no vector or column `{name}`; columns are numbered from 1"),
        },
        (None, None) => Ok(None),
    };
    let mut provenance = Provenance::default();
    let source = |vector: Option<&Matrix>, named: &Option<String>| {
        let column = named.as_ref().map(|name| format!("column {name}"));
        vector.map(|vector| format!("variable `{}`", vector.name)).or(column)
    };
    provenance.label = source(labels, &options.label_column);
    provenance.groups.extend(source(groups, &options.group_column));
    let mut identifiers = Vec::new();
    for other in others
        .iter()
        .filter(|&other| ![labels, groups].iter().flatten().any(|used| used.name == other.name))
    {
        let name = singular(&other.name);
        let kind = identifies(name, || texts_of(other).unwrap_or_default())
            .filter(|_| other.is_vector() && !options.ignore_columns.contains(&other.name));
        match kind {
            Some(kind) if other.len() == data.rows || name.eq_ignore_ascii_case("group") => {
                let values = texts(Some(other), None)?.unwrap_or_default();
                identifiers.push(Identifier { name: other.name.clone(), kind, values })
            }
            _ => provenance.set_aside.push(format!("variable `{}`", other.name)),
        }
    }
    let labels = texts(labels, options.label_column.as_ref())?;
    let groups = texts(groups, options.group_column.as_ref())?;
    let rows = texts(None, options.id_column.as_ref())?.unwrap_or_default();
    taken.extend((0..data.columns).filter(|&at| options.ignore_columns.contains(&columns[at])));
    if !taken.is_empty() {
        let kept: Vec<_> = (0..data.columns).map(|column| !taken.contains(&column)).collect();
        let mut kept = kept.iter().copied().cycle();
        columns.retain(|_| kept.next() == Some(true));
        data.values.retain(|_| kept.next() == Some(true));
    }
    for (index, value) in data.values.iter_mut().enumerate().filter(|(_, value)| !value.is_finite())
    {
        if !options.allow_missing {
            let (row, column) = (index / columns.len() + 1, &columns[index % columns.len()]);
            return Err(Problem::MissingValue(format!("row {row}, column {column} holds {value}")));
        }
        *value = f64::NAN;
    }
    let table = Table { columns, rows, labels, groups, values: data.values, provenance };
    Ok(Draft { table, identifiers, has_header: false })
}

/// A vector of `groups` is a column of `group`.
fn singular(name: &str) -> &str {
    name.strip_suffix('s').unwrap_or(name)
}

fn choose(matrices: &[Matrix], named: Option<&str>) -> Result<usize, Problem> {
    let fits = |&index: &usize| match named {
        Some(name) => matrices[index].name == name,
        None => matrices.len() == 1 || !matrices[index].is_vector(),
    };
    let names: Vec<_> = matrices.iter().map(|matrix| matrix.name.clone()).collect();
    let numeric = (0..matrices.len()).filter(|&index| !matrices[index].values.is_empty());
    let is_table = |matrix: &&Matrix| named.map_or(!matrix.is_vector(), |name| matrix.name == name);
    if let Some((name, form)) =
        matrices.iter().filter(is_table).find_map(|it| Some((&it.name, it.unread?)))
    {
        refuse!(
            "`{name}` is {form}, which is not read; save it as a full matrix, or choose another"
        );
    }
    match numeric.clone().filter(fits).collect::<Vec<_>>()[..] {
        [index] => Ok(index),
        _ if numeric.count() == 0 => refuse!("has no full matrix of real numbers; save it as one"),
        _ => Err(Problem::SeveralSheets(names)),
    }
}

pub(crate) fn only_vector(matrices: &[Matrix]) -> Result<Vec<String>, Problem> {
    match matrices {
        [only] if only.is_vector() => texts_of(only),
        _ => refuse!("is not one vector of labels; save the labels alone"),
    }
}

fn as_text<'a>(values: impl IntoIterator<Item = &'a f64>) -> Result<Vec<String>, Problem> {
    let text = |(value, sample): (&f64, usize)| match value.is_finite() {
        true => Ok((value + 0.0).to_string()),
        false => refuse!("sample {sample} has {value} for a label or group; fill it in"),
    };
    values.into_iter().zip(1..).map(text).collect()
}

fn texts_of(vector: &Matrix) -> Result<Vec<String>, Problem> {
    if let Some(index) = vector.texts.iter().position(String::is_empty) {
        refuse!("sample {} has an empty label or group; fill it in", index + 1);
    }
    if vector.texts.is_empty() { as_text(&vector.values) } else { Ok(vector.texts.clone()) }
}
