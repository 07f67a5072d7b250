//! Makes classes of unequal size count equally.

/// Classes are even while the largest is at most this many times the smallest. On real tables
/// with milder differences, correcting for them cost more accuracy than it won.
const EVEN_RATIO: f64 = 2.5;

/// The weight of each class's rows under which all classes count equally.
#[derive(Clone, Debug, PartialEq)]
pub struct Balance {
    /// `None` if the classes are even.
    weights: Option<Vec<f64>>,
}

impl Balance {
    /// The balance of rows with these classes. A class with no row is ignored.
    pub fn of(classes: impl IntoIterator<Item = usize>) -> Self {
        let mut sizes = Vec::new();
        for class in classes {
            sizes.resize(sizes.len().max(class + 1), 0.0);
            sizes[class] += 1.0;
        }
        let present = || sizes.iter().copied().filter(|&size| size > 0.0);
        let mean = present().sum::<f64>() / present().count() as f64;
        let uneven = present().fold(0.0, f64::max) > EVEN_RATIO * present().fold(mean, f64::min);
        Self { weights: uneven.then(|| sizes.iter().map(|size| mean / size).collect()) }
    }

    /// Whether no class has over 2.5 times the rows of another. Every weight is then 1.
    pub fn is_even(&self) -> bool {
        self.weights.is_none()
    }

    /// The weight of a row of this class. Its mean over the rows is 1.
    pub fn weight(&self, class: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[class])
    }
}
