//! Colours, and the inks that every picture has.

use std::fmt;
use std::str::FromStr;

use crate::base::{Error, Result, quote};
use crate::rule::Rule;

/// A colour as red, green and blue. It parses as in CSS, from the likes of `navy`, `#0a8` and `rgb(0 170 136)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// The colour that lies this share of the way to another.
    pub(super) fn toward(self, other: Self, share: f32) -> Self {
        Self([0, 1, 2].map(|i| (f32::from(self.0[i]) * (1.0 - share) + f32::from(other.0[i]) * share).round() as u8))
    }

    /// From 0 to 255.
    fn brightness(self) -> f32 {
        /// The weights of red, green and blue, from ITU-R BT.601.
        const LUMA: [f32; 3] = [0.299, 0.587, 0.114];
        self.0.iter().zip(LUMA).map(|(&channel, weight)| f32::from(channel) * weight).sum()
    }

    fn is_dark(self) -> bool {
        self.brightness() < 128.0
    }

    /// It takes less of a difference in brightness than in one channel.
    fn shows_on(self, other: Self) -> bool {
        const BRIGHTNESS_APART: f32 = 24.0;
        const CHANNEL_APART: u8 = 96;
        (self.brightness() - other.brightness()).abs() >= BRIGHTNESS_APART
            || self.0.iter().zip(other.0).any(|(ours, theirs)| ours.abs_diff(theirs) >= CHANNEL_APART)
    }
}

impl FromStr for Colour {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match csscolorparser::parse(text).map(|colour| colour.to_rgba8()) {
            Ok([red, green, blue, u8::MAX]) => Ok(Self([red, green, blue])),
            _ => Err(Error::invalid(format!("{} is not an opaque colour; write it like navy or #0a8", quote(text)))),
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// The colours of live cells and of the background. Those of shades, grid lines and text follow from them.
/// Under a rule of many states, cells have [the rule's colours](Rule::colours), paled or darkened if they would not show.
///
/// ```
/// use hashlife::picture::Theme;
///
/// assert!(Theme::DARK.with_live("gold".parse()?).is_ok());
/// assert!(Theme::on("navy".parse()?).with_live("#000080".parse()?).is_err());
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub(super) live: Colour,
    pub(super) background: Colour,
}

impl Default for Theme {
    fn default() -> Self {
        Self::LIGHT
    }
}

impl Theme {
    /// Dark cells on white.
    pub const LIGHT: Self = Self { live: Colour([16, 24, 48]), background: Colour([255; 3]) };
    /// Pale cells on near black.
    pub const DARK: Self = Self { live: Colour([236, 240, 247]), background: Colour([15, 18, 26]) };

    /// Pale cells on a dark background, or dark ones on a pale one.
    pub fn on(background: Colour) -> Self {
        Self { background, ..if background.is_dark() { Self::DARK } else { Self::LIGHT } }
    }

    /// The one that a rule's own colours are meant for, if it has any.
    ///
    /// ```
    /// use hashlife::picture::Theme;
    ///
    /// assert_eq!(Theme::of_rule(&"Brian's Brain".parse()?), Some(Theme::DARK));
    /// assert_eq!(Theme::of_rule(&"Life".parse()?), None);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn of_rule(rule: &Rule) -> Option<Self> {
        let colours = rule.colours();
        let plain = Self::on(Colour(colours[0]));
        match rule.has_many_states() {
            true => Some(plain),
            false => rule
                .given_colours()
                .iter()
                .any(Option::is_some)
                .then(|| plain.with_live(Colour(colours[1])).unwrap_or(plain)),
        }
    }

    /// With cells of this colour, unless they could not be told from the background.
    pub fn with_live(self, live: Colour) -> Result<Self> {
        let background = self.background;
        match live.shows_on(background) {
            true => Ok(Self { live, ..self }),
            false => Err(Error::invalid(format!("cells in {live} would not show on {background}"))),
        }
    }

    /// The same colour if it shows on the background, and otherwise one that is further from that.
    pub(crate) fn made_visible(&self, colour: Colour) -> Colour {
        if colour.shows_on(self.background) { colour } else { colour.toward(Self::on(self.background).live, 0.5) }
    }

    pub(super) fn colour(&self, ink: Ink) -> Colour {
        const GRID_SHADE: f32 = 0.15;
        let contrasting = Self::on(self.background).live;
        match ink {
            Ink::GRID => self.background.toward(contrasting, GRID_SHADE),
            // The two marks differ in shape as well, so they survive printing in grey.
            Ink::BIRTH => self.made_visible(Colour([0, 158, 115])),
            Ink::DEATH => self.made_visible(Colour([213, 94, 0])),
            _ => self.background.toward(self.live, ink.shade().min(1.0)),
        }
    }
}

/// A colour's number in the [palette](super::palette). Those up to `LIVE` are shades.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ink(pub u8);

impl Ink {
    /// Of those that a theme has. More shades would hardly show, and would make a GIF larger and slower.
    pub const BITS: u8 = 4;
    pub const PAPER: Self = Self(0);
    pub const LIVE: Self = Self(11);
    /// A cell that is about to be born, and one about to die.
    pub const BIRTH: Self = Self(12);
    pub const DEATH: Self = Self(13);
    pub const GRID: Self = Self(14);
    /// In a GIF, a pixel that is as in the frame before.
    pub const UNCHANGED: Self = Self(15);

    /// From 0 for the background to 1 for a live cell.
    pub fn of_shade(shade: f32) -> Self {
        Self((shade * f32::from(Self::LIVE.0) + 0.5) as u8)
    }

    pub fn is_mark(self) -> bool {
        self == Self::BIRTH || self == Self::DEATH
    }

    pub fn shade(self) -> f32 {
        f32::from(self.0) / f32::from(Self::LIVE.0)
    }
}
