//! The cues on the recipe's grid, in order.

/// The level that all cues are brought to.
pub(super) const GRID: usize = 2;

/// Levels whose shapes and ranks are measured.
pub(super) const LEVELS: usize = 4;

/// Directions are pooled over this many levels before their agreement is measured.
pub(super) const POOLING: usize = 2;

/// Levels whose directions are pooled. Each is compared with the next.
pub(super) const DIRECTED: usize = LEVELS - 1;

/// A cue's name, and how much its mean typically varies between pictures.
type Kind = (&'static str, f64);

const OF_A_LEVEL: [Kind; 10] = [
    ("gradient", 92.0),
    ("laplacian", 37.0),
    ("pit", 50.0),
    ("saddle", 102.0),
    ("bend", 39.0),
    ("spot-share", 10.0),
    ("saddle-share", 12.0),
    ("balance", 8.0),
    ("unranked", 18.0),
    ("changes", 8.0),
];
pub(super) const DIRECTIONS: [Kind; 3] = [("stripes", 31.0), ("grid", 23.0), ("lines", 20.0)];
const ALIGNMENT: Kind = ("alignment", 28.0);

/// Mean colour belongs to the appearance.
const VALUE: Kind = ("value", f64::INFINITY);
const OF_AN_OPPONENT: [Kind; 3] = [VALUE, ("gradient", 55.0), ("laplacian", 28.0)];

/// Each cue's name and spread, for an image of that many channels.
pub(super) fn cues(channels: usize) -> Vec<(String, f64)> {
    let mut cues = Vec::new();
    let mut add = |prefix: String, kinds: &[Kind]| {
        cues.extend(kinds.iter().map(|(name, spread)| (format!("{prefix}.{name}"), *spread)));
    };
    (0..LEVELS).for_each(|level| add(format!("s{}", 1 << level), &OF_A_LEVEL));
    for level in 0..DIRECTED {
        add(format!("s{}", 1 << level), &[&DIRECTIONS[..], &[ALIGNMENT]].concat());
    }
    add("brightness".into(), &[VALUE]);
    (1..channels).for_each(|channel| add(format!("opponent{channel}"), &OF_AN_OPPONENT));
    cues
}
