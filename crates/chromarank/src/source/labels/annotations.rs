use super::notation::{self, Notation, Value};
use super::tally::{Tally, of_each};
use super::usage::{self, Usage, Usages};
use super::{Meaning, Role, blends, classes, meaning, numbering, roles};
use crate::source::OpenPicture;
use crate::{Class, Error, Monitor, Options, Picture, Result, Unlabelled};
use chromarank_colour::Rect;
use chromarank_io::Label;
use std::collections::{BTreeMap, BTreeSet};

/// In place of a class's index, for a pixel that has none.
pub(crate) const UNLABELLED: u8 = u8::MAX;

/// The most classes of a pixel model.
const MOST_CLASSES: usize = 64;

/// The classes that the label masks of some pictures give their pixels.
#[derive(Clone)]
pub(crate) struct Annotations {
    unlabelled: Unlabelled,
    for_windows: bool,
    notation: Notation,
    usages: Usages,
    roles: BTreeMap<Value, Role>,
    classes: Vec<Class>,
    /// The value of each class.
    values: Vec<Value>,
    /// The class of each label that has one.
    indices: BTreeMap<Label, u8>,
    counts: Vec<Vec<u64>>,
    meanings: Vec<Meaning>,
    /// The properties that were chosen for the classes of shapes.
    properties: BTreeSet<String>,
}

impl Annotations {
    /// Reads every label mask. If any is missing or does not fit, they are all named.
    pub(crate) fn judge(
        pictures: &[Picture],
        options: &Options,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let (tallies, blends) = survey(pictures, monitor)?;
        let for_windows = options.window.is_some();
        let nothing = Self {
            unlabelled: options.unlabelled,
            for_windows,
            notation: Notation::of(&tallies, &blends, for_windows),
            usages: Usages::new(),
            roles: BTreeMap::new(),
            classes: Vec::new(),
            values: Vec::new(),
            indices: BTreeMap::new(),
            counts: Vec::new(),
            meanings: Vec::new(),
            properties: BTreeSet::new(),
        };
        let judged = nothing.extended(&tallies, &blends)?;
        match &judged.classes[..] {
            [only] if !for_windows => Err(Error::OneClass(only.name.clone())),
            _ => Ok(judged),
        }
    }

    /// Those of a test set, whose values mean what they do here. Its new classes come last.
    pub(crate) fn for_test(&self, pictures: &[Picture], monitor: &dyn Monitor) -> Result<Self> {
        let (tallies, mut blends) = survey(pictures, monitor)?;
        blends.retain(|label| !self.indices.contains_key(label));
        let found = BTreeSet::from_iter(self.values_of(&tallies, &blends).into_values());
        if !self.values.iter().any(|class| found.contains(class))
            || self.unlabelled == Unlabelled::Auto && numbering::is_shifted(&found, &self.values)
        {
            let name = |value| self.notation.name(value);
            let classes = self.values.iter().map(name).collect();
            return Err(Error::TestValues { found: found.iter().map(name).collect(), classes });
        }
        self.extended(&tallies, &blends)
    }

    /// In order of their values.
    pub(crate) fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// A picture's pixels of each class, but for those that its ordinary mask leaves out.
    pub(crate) fn counts(&self, picture: usize) -> &[u64] {
        &self.counts[picture]
    }

    /// What each value was taken for.
    pub(crate) fn meanings(&self) -> Vec<Meaning> {
        self.meanings.clone()
    }

    /// What else the user should check.
    pub(crate) fn notes(&self) -> Vec<String> {
        let chosen = |key| format!("the property `{key}` gave the shapes their classes");
        let mut notes = Vec::from_iter(self.properties.iter().map(chosen));
        if self.indices.keys().any(|label| matches!(label, Label::Shape(it) if it.name.is_none())) {
            notes.push("no shape has a property `class`, so all are of the class `object`".into());
        }
        if let stated @ (Unlabelled::Value(_) | Unlabelled::Colour(_)) = self.unlabelled
            && !self.usages.iter().any(|(value, usage)| roles::is(stated, value, usage))
        {
            notes.push(format!("no label mask holds {stated}, which was given as unlabelled"));
        }
        notes
    }

    /// Whether a picture has a pixel of any class.
    pub(crate) fn is_labelled(&self, picture: usize) -> bool {
        self.counts[picture].iter().any(|&count| count > 0)
    }

    /// The index of each pixel's class, row by row. It is [`UNLABELLED`] if the pixel has none, or if
    /// the picture's ordinary mask leaves it out.
    pub(crate) fn read(&self, open: &OpenPicture, rect: Rect) -> Result<Vec<u8>> {
        let rect = rect.intersect(open.bounds());
        let mut indices = Vec::with_capacity(rect.area());
        for (label, length) in open.labels.with(|labels| labels.runs(rect))? {
            let index = self.indices.get(&label).copied().unwrap_or(UNLABELLED);
            indices.resize(indices.len() + length, index);
        }
        for (index, counts) in indices.iter_mut().zip(open.labels.flags(rect)?.unwrap_or_default())
        {
            *index = if counts { *index } else { UNLABELLED };
        }
        Ok(indices)
    }

    /// The annotations of other masks, which keep the roles and classes that are known already.
    fn extended(&self, tallies: &[Tally], blends: &BTreeSet<Label>) -> Result<Self> {
        let values = self.values_of(tallies, blends);
        let usages = usage::of(tallies, &values, self.notation);
        let mut all = self.usages.clone();
        all.extend(usages.clone());
        let mut roles = roles::judge(&all, self.unlabelled, self.for_windows);
        roles.extend(self.roles.clone());

        let is_class = |(value, usage): &(&Value, &Usage)| {
            roles[value] == Role::Class && usage.pixels.kept > 0
        };
        let mut new = Vec::from_iter(usages.iter().filter(is_class));
        if new.is_empty() {
            return Err(Error::NothingLabelled);
        }
        new.retain(|(value, _)| !self.values.contains(value));
        self.check_count(self.classes.len() + new.len())?;
        let mut known = (self.values.clone(), self.classes.clone());
        known.extend(classes::of(&new, &self.classes, self.notation));
        let (class_values, classes) = known;

        let index = |(label, value): (&&Label, &Value)| {
            Some(((*label).clone(), class_values.iter().position(|own| own == value)? as u8))
        };
        let indices = BTreeMap::from_iter(values.iter().filter_map(index));
        let count = |tally: &Tally| {
            let mut counts = vec![0; classes.len()];
            for (label, pixels) in &tally.pixels {
                indices
                    .get(label)
                    .into_iter()
                    .for_each(|&at| counts[usize::from(at)] += pixels.kept);
            }
            counts
        };
        let counts = tallies.iter().map(count).collect();
        let meanings = meaning::of(tallies, &values, &usages, &roles, self.notation);
        Ok(Self {
            usages: all,
            roles,
            classes,
            values: class_values,
            indices,
            counts,
            meanings,
            properties: tallies.iter().filter_map(|tally| tally.property.clone()).collect(),
            ..*self
        })
    }

    /// The value of each label, unless it is a blend that belongs to none.
    fn values_of<'a>(
        &self,
        tallies: &'a [Tally],
        blends: &BTreeSet<Label>,
    ) -> BTreeMap<&'a Label, Value> {
        let labels = tallies.iter().flat_map(|tally| tally.pixels.keys());
        let mut values = BTreeMap::from_iter(labels.map(|label| (label, self.value(label))));
        let solid = values.iter().filter(|(label, _)| !blends.contains(label));
        let solid = BTreeSet::from_iter(solid.map(|(_, value)| value.clone()));
        // On a transparent canvas a soft edge keeps the colour of its class.
        let belongs = |label: &Label, value: &Value| {
            matches!(label, Label::Colour([.., 128..=254])) && solid.contains(value)
        };
        values.retain(|label, value| !blends.contains(label) || belongs(label, value));
        values
    }

    /// A test set may be saved in another way than the masks whose classes are known.
    fn value(&self, label: &Label) -> Value {
        let (value, colour) = (self.notation.value(label), notation::colour(label));
        let has_colour = |known: &&Value| colour.is_some() && self.usages[known].colour == colour;
        let alias = match self.usages.get(&value) {
            _ if matches!(label, Label::Shape(_)) => None,
            Some(usage) if usage.colour == colour => None,
            None if self.notation.is_zero(label) && self.values.contains(&Value::Blank) => {
                Some(&Value::Blank)
            }
            _ => self.usages.keys().find(has_colour),
        };
        alias.cloned().unwrap_or(value)
    }

    fn check_count(&self, found: usize) -> Result<()> {
        let most = if self.for_windows { UNLABELLED.into() } else { MOST_CLASSES };
        if found <= most {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "the label masks have {found} classes, and at most {most} can be learned; if they \
             number each object, give all objects of a class one value"
        )))
    }
}

/// What each mask holds, and which of it are blends.
fn survey(pictures: &[Picture], monitor: &dyn Monitor) -> Result<(Vec<Tally>, BTreeSet<Label>)> {
    monitor.begin("reading the labels", pictures.len());
    let tallies = of_each(pictures, monitor, |_, open| Tally::of(open, monitor))?;
    blends::find(pictures, &tallies, monitor).map(|blends| (tallies, blends))
}
