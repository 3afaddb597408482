//! The colours in which a rule's states are drawn.

use super::Rule;
use super::family::Family;
use super::tabulated::{Formula, VonNeumann};

/// Red, green and blue.
pub(crate) type Rgb = [u8; 3];

const NEAR_BLACK: Rgb = [15, 18, 26];
const NEAR_WHITE: Rgb = [236, 240, 247];
/// States 1 to 6, as the Life community draws them.
const HISTORY: [Rgb; 6] = [[0, 255, 0], [0, 0, 128], [216, 255, 216], [255, 0, 0], [255, 255, 0], [96, 96, 96]];
/// States 1 to 25, and 1 to 20, near to what Golly's users know.
#[rustfmt::skip]
const SUPER: [Rgb; 25] = [
    [0, 255, 0], [0, 0, 170], [255, 200, 255], [255, 0, 0], [255, 255, 0], [96, 96, 96], [255, 105, 180],
    [128, 0, 128], [0, 191, 255], [30, 70, 130], [64, 224, 208], [0, 110, 90], [255, 255, 255], [255, 99, 71],
    [250, 128, 114], [219, 112, 130], [255, 165, 0], [245, 222, 179], [0, 255, 255], [192, 192, 192], [192, 255, 128],
    [255, 182, 193], [0, 255, 127], [24, 24, 32], [255, 0, 127],
];
#[rustfmt::skip]
const INVESTIGATOR: [Rgb; 20] = [
    [0, 240, 90], [0, 200, 255], [255, 0, 0], [255, 255, 255], [80, 80, 80], [240, 0, 240], [100, 0, 130],
    [255, 255, 0], [170, 140, 0], [0, 170, 0], [0, 90, 0], [255, 160, 0], [150, 80, 0], [50, 70, 255], [192, 192, 192],
    [128, 128, 128], [255, 170, 210], [140, 30, 100], [110, 190, 190], [0, 100, 110],
];
/// A dying cell cools from the first to the last.
const EMBERS: [Rgb; 2] = [[255, 150, 40], [120, 30, 110]];

/// The colour at one of some even steps from a first to a last.
pub(crate) fn gradient([first, last]: [Rgb; 2], step: usize, steps: usize) -> Rgb {
    let steps = steps.max(1);
    [0, 1, 2].map(|i| ((usize::from(first[i]) * (steps - step) + usize::from(last[i]) * step) / steps) as u8)
}

/// Bright hues, each a golden angle from the last, so that no two near states look alike.
pub(crate) fn distinct_hue(state: usize) -> Rgb {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    const MIDDLE: f32 = 160.0;
    let channel = |third: f32| (state as f32 * GOLDEN_ANGLE + third * std::f32::consts::TAU / 3.0).cos();
    [0.0, 1.0, 2.0].map(|third| (MIDDLE + (255.0 - MIDDLE) * channel(third)) as u8)
}

impl Rule {
    /// Red, green and blue for each state: those that a rule file gives, and otherwise pale or bright on near black.
    ///
    /// ```
    /// assert_eq!("WireWorld".parse::<hashlife::Rule>()?.colours()[3], [255, 128, 0]);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn colours(&self) -> Vec<[u8; 3]> {
        let usual = |state: usize| match (&self.family, self.formula(), state) {
            (.., 0) => NEAR_BLACK,
            (Family::History(_), ..) => HISTORY[state - 1],
            (_, Some(Formula::Super(_)), _) => SUPER[state - 1],
            (_, Some(Formula::Investigator(_)), _) => INVESTIGATOR[state - 1],
            (_, Some(Formula::VonNeumann(_)), _) => VonNeumann::colour(state as u8),
            (Family::Tabulated(_), None, _) => distinct_hue(state),
            (.., 2..) => gradient(EMBERS, state - 2, self.states() - 3),
            _ => NEAR_WHITE,
        };
        (0..self.states())
            .map(|state| self.given_colours().get(state).copied().flatten().unwrap_or(usual(state)))
            .collect()
    }

    /// By state, those that its file gives.
    pub(crate) fn given_colours(&self) -> &[Option<Rgb>] {
        &self.colours
    }

    /// A rule that is only drawn: it has this one's cells and grid, and a state for each of three colours or more.
    #[cfg(feature = "picture")]
    pub(crate) fn drawn_in(&self, colours: &[Rgb]) -> Self {
        let (family, colours) =
            (Family::Generations { states: colours.len() }, colours.iter().copied().map(Some).collect());
        Self { family, colours, tiling: self.tiling, grid: self.grid, ..Self::default() }
    }

    pub(crate) fn with_colours(self, by_state: &[Option<Rgb>]) -> Self {
        Self { colours: by_state.into(), ..self }
    }
}
