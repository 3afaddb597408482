//! The colours of one picture: the theme's sixteen inks and, under a rule of many states, up to 240 more.
//!
//! Those are the states' own colours if the picture shows cells. If a pixel holds several, they are a
//! cube of colours, from which it takes the nearest to their mean.

use super::theme::{Colour, Ink, Theme};
use crate::rule::Rule;

const FIRST_EXTRA: usize = 1 << Ink::BITS;
const MOST_INKS: usize = 256;
/// The levels of each of red, green and blue in the cube.
const LEVELS: u8 = 6;
const LEVEL_STEP: u8 = u8::MAX / (LEVELS - 1);

#[derive(Clone)]
pub(super) struct Palette {
    pub theme: Theme,
    /// By ink.
    colours: Vec<Colour>,
    /// By state, unless there are only two.
    pub of_states: Option<Vec<Colour>>,
}

fn distance(a: Colour, b: Colour) -> u32 {
    a.0.iter().zip(b.0).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

impl Palette {
    pub fn new(theme: Theme, rule: &Rule, shows_cells: bool) -> Self {
        let mut colours: Vec<_> = (0..FIRST_EXTRA as u8).map(|number| theme.colour(Ink(number))).collect();
        let visible = || Vec::from_iter(rule.colours().into_iter().map(|colour| theme.made_visible(Colour(colour))));
        let of_states = rule.has_many_states().then(visible);
        match &of_states {
            None => {}
            Some(of_states) if shows_cells => {
                // If there are too many, those left out are evenly spread.
                let (wanted, room) = (of_states.len() - 1, MOST_INKS - FIRST_EXTRA);
                colours.extend((0..wanted.min(room)).map(|extra| of_states[1 + extra * wanted / wanted.min(room)]));
            }
            Some(_) => {
                let levels = |number: u8| [number / (LEVELS * LEVELS), number / LEVELS % LEVELS, number % LEVELS];
                colours.extend((0..LEVELS.pow(3)).map(|number| Colour(levels(number).map(|level| level * LEVEL_STEP))));
            }
        }
        colours.resize(colours.len().next_power_of_two(), theme.background);
        Self { theme, colours, of_states }
    }

    /// The bits of an ink.
    pub fn bits(&self) -> u8 {
        self.colours.len().ilog2() as u8
    }

    pub fn colour(&self, ink: Ink) -> Colour {
        self.colours[usize::from(ink.0)]
    }

    /// Red, green and blue for each ink.
    pub fn bytes(&self) -> Vec<u8> {
        self.colours.iter().flat_map(|colour| colour.0).collect()
    }

    /// In a picture that shows cells, the ink of each state.
    pub fn inks_of_states(&self) -> Vec<Ink> {
        let nearest = |colour: &Colour| {
            let extra = (FIRST_EXTRA..self.colours.len()).min_by_key(|&ink| distance(self.colours[ink], *colour));
            extra.map_or(Ink::LIVE, |ink| Ink(ink as u8))
        };
        [Ink::PAPER].into_iter().chain(self.of_states.iter().flatten().skip(1).map(nearest)).collect()
    }

    /// In any other, the ink of a pixel with this shade, whose cells have this colour on average.
    pub fn ink_of_blend(&self, shade: Ink, mean: Colour) -> Ink {
        // The cube is too coarse for the faintest shades.
        let blend = self.theme.background.toward(mean, shade.shade().sqrt());
        let level = |channel: u8| ((u16::from(channel) + u16::from(LEVEL_STEP / 2)) / u16::from(LEVEL_STEP)) as u8;
        Ink(FIRST_EXTRA as u8 + blend.0.into_iter().fold(0, |number, channel| number * LEVELS + level(channel)))
    }
}
