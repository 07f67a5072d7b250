//! The best pair of class eccentricities (section 3.1).
//!
//! With `u = eps1 + eps2` and `v = eps1 - eps2`, a point is of the first class when
//! `(u - u0)(v - v0) <= 0`. The points cut each axis into `N + 1` intervals, and all cross-hairs
//! in one cell classify alike. Give a point the sign -1 in the first class and +1 in the second,
//! and let `S[i, j]` sum the signs below the cuts `i` and `j`. That cell makes
//! `n2 - (2 S[i, j] + S[N, N] - S[i, N] - S[N, j])` errors, so one sweep finds the best in O(N²).

/// Intervals narrower than this share of their axis hold only rounding error.
const MIN_WIDTH: f64 = 1e-12;

/// Two class eccentricities, and the training errors that they make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CrossHair {
    /// The eccentricity of the first class and of the second.
    pub eccentricities: [f64; 2],
    /// The number of misclassified points.
    pub errors: usize,
}

impl CrossHair {
    /// The centre of the cell with the fewest errors, and of those the largest.
    ///
    /// Each item is a point's two finite eccentricities and its class, 0 or 1.
    pub fn fit(points: &[([f64; 2], usize)]) -> Self {
        let across = Axis::new(points.iter().map(|([a, b], _)| a + b));
        let down = Axis::new(points.iter().map(|([a, b], _)| a - b));
        let sign = |point: usize| if points[point].1 == 0 { -1 } else { 1 };
        let mut ranks = vec![0; points.len()];
        // Entry `j` is `2 S[i, j] - S[N, j]`, for the cut `i` that the sweep has reached.
        let mut gains = vec![0_i32; points.len() + 1];
        for (rank, &point) in down.order.iter().enumerate() {
            ranks[point] = rank;
            gains[rank + 1] = gains[rank] - sign(point);
        }
        let mut beyond = -gains[points.len()];
        for (gain, _) in gains.iter_mut().zip(&down.widths).filter(|(_, width)| **width == 0.0) {
            *gain = i32::MIN / 2;
        }
        let (mut best, mut cell) = ((i32::MIN, 0.0), (0, 0));
        for (i, &width) in across.widths.iter().enumerate() {
            let most = gains.iter().copied().fold(i32::MIN, i32::max);
            if width > 0.0 && most + beyond >= best.0 {
                for j in (0..gains.len()).filter(|&j| gains[j] == most) {
                    let candidate = (most + beyond, width * down.widths[j]);
                    if candidate > best {
                        (best, cell) = (candidate, (i, j));
                    }
                }
            }
            if let Some(&point) = across.order.get(i) {
                let sign = sign(point);
                gains[ranks[point] + 1..].iter_mut().for_each(|gain| *gain += 2 * sign);
                beyond -= sign;
            }
        }
        let (u, v) = (across.centres[cell.0], down.centres[cell.1]);
        Self::at([(u + v) / 2.0, (u - v) / 2.0], points)
    }

    /// The cross-hair at the given eccentricities, with its errors on these points.
    pub fn at(eccentricities: [f64; 2], points: &[([f64; 2], usize)]) -> Self {
        let cross_hair = Self { eccentricities, errors: 0 };
        let wrong = points.iter().filter(|(point, class)| cross_hair.class(*point) != *class);
        Self { errors: wrong.count(), ..cross_hair }
    }

    /// The class, 0 or 1, of a point with these eccentricities. The first wins a tie.
    pub fn class(&self, point: [f64; 2]) -> usize {
        let [first, second] = [0, 1].map(|k| (point[k] - self.eccentricities[k]).abs());
        usize::from(second < first)
    }
}

/// The intervals into which points cut a line. The outer two are as wide as the points' range.
struct Axis {
    order: Vec<usize>,
    /// Zero for an interval that is too narrow to use.
    widths: Vec<f64>,
    centres: Vec<f64>,
}

impl Axis {
    fn new(values: impl Iterator<Item = f64>) -> Self {
        let mut sorted: Vec<(f64, usize)> = values.zip(0..).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let [low, high] = [sorted.first(), sorted.last()].map(|end| end.map_or(0.0, |end| end.0));
        let range = if high > low { high - low } else { 1.0 };
        let mut cuts = vec![low - range];
        cuts.extend(sorted.iter().map(|point| point.0).chain([high + range]));
        let usable = |width: f64| if width < MIN_WIDTH * range { 0.0 } else { width };
        Self {
            order: sorted.iter().map(|point| point.1).collect(),
            widths: cuts.windows(2).map(|ends| usable(ends[1] - ends[0])).collect(),
            centres: cuts.windows(2).map(|ends| ends[0].midpoint(ends[1])).collect(),
        }
    }
}
