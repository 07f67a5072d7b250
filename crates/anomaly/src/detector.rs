use crate::grid::Grid;
use crate::mixture::Mixture;
use crate::view::{VIEWS, View, border_distances};
use chromarank_colour::{Image, Range};
use chromarank_learn::{Result, Stored};
use chromarank_texture::pyramid::Tile;

/// The level at which the views are joined, which is the finest of theirs.
const FINEST: usize = 2;

/// Within this many pixels of a border, the score falls to half. The cues there see pixels that
/// were made up, and the outline of a part varies most.
const RIM: f32 = 24.0;

/// A trained model of good parts.
#[derive(Clone)]
pub struct Detector {
    pub(crate) mixtures: Vec<Mixture>,
    /// For each view, the logarithms of the distance at an ordinary place and at the worst place of
    /// an ordinary part. They become 0 and 1.
    pub(crate) spans: [[f32; 2]; VIEWS.len()],
    /// The joined value at which the novelty is 1.
    pub(crate) threshold: f32,
}

impl Detector {
    /// The name under which it is stored.
    pub const NAME: &str = "inspection";

    /// The number of features of a place, in all views.
    pub fn feature_count(&self) -> usize {
        self.mixtures.iter().map(|mixture| mixture.0.nrows() - 1).sum()
    }

    /// The novelty of each pixel of a tile, row by row. Above 1 is a fault. It is NaN for a pixel
    /// that is masked or has no data.
    ///
    /// # Panics
    /// If the tile has other bands than the training pictures.
    pub fn novelty(&self, tile: &Tile) -> Vec<f32> {
        let finest = tile.cues().brightness(FINEST).bounds();
        let mut sums = Grid { width: finest.width, values: vec![0.0; finest.area()] };
        for ((view, mixture), [usual, worst]) in VIEWS.iter().zip(&self.mixtures).zip(self.spans) {
            let gain = view.weight / (worst - usual);
            let scaled = logarithms(*view, mixture, tile).map(|it| (it - usual) * gain);
            let fine = match 1 << (view.level - FINEST) {
                1 => scaled,
                times => scaled.enlarged(times, finest),
            };
            // The fourth power lets one view decide, but lets several that agree add up.
            sums = sums.zip(&fine, |sum, it| sum + if it < 0.0 { 0.0 } else { it.powi(4) });
        }
        let [across, down] = border_distances(&sums, FINEST);
        let damping = across.zip(&down, |a, b| 1.0 - 0.5 * (1.0 - a.min(b) / RIM).max(0.0).powi(2));
        let joined =
            sums.zip(&damping, |sum, damping| damping * sum.sqrt().sqrt() / self.threshold);
        let mut pixels = joined.enlarged(1 << FINEST, tile.own());
        tile.cues().mask(0).inspect(|mask| pixels.hide(mask, tile.own()));
        pixels.values
    }

    /// Itself as plain data.
    pub fn store(&self) -> Stored {
        let mut stored = Stored::new(Self::NAME);
        stored.set("spans", self.spans);
        stored.set("threshold", self.threshold);
        let sizes = self.mixtures.iter().map(|it| it.0.ncols() / (it.0.nrows() - 1));
        stored.set("gaussians", Vec::from_iter(sizes));
        for (at, mixture) in self.mixtures.iter().enumerate() {
            stored.put_matrix(&format!("view{at}"), &mixture.0);
        }
        stored
    }

    /// What [`store`](Self::store) gave, for pictures of that many `bands`.
    pub fn restore(mut stored: Stored, bands: usize) -> Result<Self> {
        stored.expect_classifier(&[Self::NAME])?;
        let (spans, threshold): ([[f32; 2]; _], f32) =
            (stored.get("spans")?, stored.get("threshold")?);
        let sizes: [u8; VIEWS.len()] = stored.get("gaussians")?;
        let is_sound = spans.iter().all(|[usual, worst]| usual < worst) && threshold > 0.0;
        Stored::ensure(is_sound && !sizes.contains(&0), "its thresholds or sizes are impossible")?;
        Stored::ensure((1..=1024).contains(&bands), "its number of bands is impossible")?;
        let pixel = Image::new(1, 1, bands, vec![0_u8; bands]).expect("the samples fill one pixel");
        let tile = Tile::new(&pixel, Range::BYTE);
        let mixture = |(at, view): (usize, &View)| {
            let rows = view.features(tile.cues()).ncols();
            stored
                .take_matrix(&format!("view{at}"), rows, usize::from(sizes[at]) * (rows - 1))
                .map(Mixture)
        };
        Ok(Self {
            mixtures: VIEWS.iter().enumerate().map(mixture).collect::<Result<_>>()?,
            spans,
            threshold,
        })
    }
}

/// The logarithm of each cell's distance, which evens out the tails of the views.
pub(crate) fn logarithms(view: View, mixture: &Mixture, tile: &Tile) -> Grid {
    let features = view.features(tile.cues());
    assert!(features.ncols() == mixture.0.nrows(), "the tile has other bands than the model");
    let width = tile.cues().brightness(view.level).bounds().width;
    Grid { width, values: mixture.distances(&features) }.map(|distance| (distance + 0.02).ln())
}
