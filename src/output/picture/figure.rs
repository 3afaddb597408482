//! What a picture is to show, and how.

use std::str::FromStr;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer as _;

use super::Theme;
use super::lettering::check_lettering;
use crate::base::{Error, Integer, Natural, Offset, Rect, Result, quote};
use crate::pattern::universe::Universe;
use crate::pattern::{Label, Pattern};
use crate::study::identify::Kind;

pub(super) const MAX_SIDE: u64 = 16_384;
/// In characters.
const MAX_TITLE: usize = 500;
const MOST_IN_STRIP: usize = 256;

/// The kinds of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Medium {
    /// One frame.
    Png,
    /// Any number of frames, in a loop.
    Gif,
    /// One frame, as shapes and text.
    Svg,
    /// Each frame as lines of block characters, under its generation. It ignores the title, labels, scale bar and theme.
    Text,
}

/// Which cells a picture shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Framing {
    /// Every cell of every frame.
    #[default]
    Whole,
    /// All but the ships that have left: see [`Pattern::ash_box`].
    Ash,
    /// These, and whatever else the picture's shape takes in.
    Viewport(Rect),
}

/// The settings for a [`Drawing`](super::Drawing). Start from the default, and change the fields that you need.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Figure {
    /// The cells to show.
    pub framing: Framing,
    /// Moves the view from frame to frame.
    pub pan: Option<Pan>,
    /// The width and height, up to 16,384: in pixels, or for text in characters. By default the picture has
    /// the shape of its cells, within `room`.
    pub size: Option<(u64, u64)>,
    /// The most that the cells take each way if no size is given. By default it is 1,000 pixels, or 100 characters.
    pub room: Option<u64>,
    /// The pixels along a cell's side, in place of `size` and `room`.
    pub cell_size: Option<u64>,
    /// Up to 256 rising numbers of generations. The pattern is shown after each, side by side, in place of `frames` and `step`.
    /// The size is then that of each frame.
    pub strip: Vec<Natural>,
    /// The number of frames, by default 1.
    pub frames: u32,
    /// The generations between frames, by default 1.
    pub step: Natural,
    /// How long a GIF shows each frame, by default a tenth of a second.
    pub delay: Duration,
    /// The colours.
    pub theme: Theme,
    /// Text above the cells, of up to 500 characters. PNG and GIF have Latin, Greek and Cyrillic letters.
    pub title: Option<String>,
    /// Whether to show a round number of cells as a bar.
    pub scale_bar: bool,
    /// Whether to show each frame's generation.
    pub counter: bool,
    /// Whether to mark the cells that are about to be born and to die.
    pub changes: bool,
    /// Text on the cells, each of up to 500 characters. See [`Pattern::labels`].
    pub labels: Vec<Label>,
    /// Whether to show every cell of the oscillator that the pattern is or becomes, in a colour for its own period, with a legend.
    pub period_map: bool,
}

impl Default for Figure {
    fn default() -> Self {
        Self {
            framing: Framing::Whole,
            pan: None,
            size: None,
            room: None,
            cell_size: None,
            strip: Vec::new(),
            labels: Vec::new(),
            period_map: false,
            frames: 1,
            step: 1.into(),
            delay: Duration::from_millis(100),
            theme: Theme::LIGHT,
            title: None,
            scale_bar: false,
            counter: false,
            changes: false,
        }
    }
}

impl Figure {
    /// Refuses settings that would suit no pattern, so that a long run need not come first.
    pub fn check(&self, medium: Medium) -> Result<()> {
        let sides = self.size.into_iter().flat_map(<[u64; 2]>::from).chain(self.room).chain(self.cell_size);
        let mut texts = self.title.iter().chain(self.labels.iter().map(|label| &label.text));
        let has_strip = !self.strip.is_empty();
        let is_empty = matches!(&self.framing, Framing::Viewport(rect) if rect.width().min(rect.height()) == 0.into());
        match medium {
            _ if sides.clone().any(|side| side > MAX_SIDE) => {
                Err(Error::too_large(format!("a picture's size is at most {MAX_SIDE} a side")))
            }
            _ if texts.clone().any(|text| text.chars().count() > MAX_TITLE) => {
                Err(Error::too_large(format!("a title or a label has at most {MAX_TITLE} characters")))
            }
            _ if self.frames == 0 || sides.min() == Some(0) => {
                Err(Error::invalid("a picture needs a frame, a width and a height"))
            }
            _ if is_empty => Err(Error::invalid("a viewport needs a width and a height")),
            _ if self.size.is_some() && self.cell_size.is_some() => {
                Err(Error::invalid("give a size or a cell size, and not both"))
            }
            _ if self.strip.len() > MOST_IN_STRIP => {
                Err(Error::too_large(format!("a strip has at most {MOST_IN_STRIP} generations")))
            }
            _ if !self.strip.is_sorted_by(|a, b| a < b) => Err(Error::invalid("the generations of a strip must rise")),
            _ if has_strip && (self.frames > 1 || medium == Medium::Gif) => {
                Err(Error::invalid("a strip is one still picture: a PNG or an SVG"))
            }
            _ if self.period_map && (has_strip || self.frames > 1 || self.changes) => {
                Err(Error::invalid("a period map is one picture of all phases, so it has no frames, strip or changes"))
            }
            Medium::Png | Medium::Svg if self.frames > 1 => {
                Err(Error::invalid("a PNG or an SVG holds one frame; end the name in .gif"))
            }
            Medium::Png | Medium::Gif => texts.try_for_each(|text| check_lettering(text)),
            Medium::Svg | Medium::Text => Ok(()),
        }
    }

    pub(super) fn frame_count(&self) -> u32 {
        if self.strip.is_empty() { self.frames } else { self.strip.len() as u32 }
    }

    /// The generations before a frame.
    pub(super) fn time_of(&self, frame: u32) -> Natural {
        self.strip.get(frame as usize).cloned().unwrap_or_else(|| Natural(&self.step.0 * frame))
    }
}

/// The velocity of a camera. It parses from `DX,DY/P`, for DX cells right and DY down in P generations.
///
/// ```
/// use hashlife::Pattern;
/// use hashlife::picture::Pan;
///
/// assert_eq!(Pan::following(&Pattern::builtin("glider").unwrap())?, "1,1/4".parse()?);
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pan {
    shift: Offset,
    generations: BigUint,
}

impl Pan {
    /// `dx` cells right and `dy` down in `period` generations, which are at least 1.
    pub fn new(dx: Integer, dy: Integer, generations: Natural) -> Result<Self> {
        match generations == 0.into() {
            true => Err(Error::invalid("a velocity takes at least one generation")),
            false => Ok(Self { shift: Offset::new(dx.0, dy.0), generations: generations.0 }),
        }
    }

    /// That of the ship, rake or puffer which the pattern is or becomes. It times out if
    /// [`Universe::identify`] cannot tell.
    pub fn following(pattern: &Pattern) -> Result<Self> {
        let control = pattern.control().muted();
        let analysis = Universe::new(pattern.clone()).identify(&control)?;
        match analysis.motion.filter(|motion| motion.speed().is_some()) {
            Some(motion) => Self::new(motion.dx, motion.dy, motion.period),
            None if analysis.kind == Kind::Unknown => Err(control.stop_reason().unwrap_or(Error::TimedOut)),
            None => Err(Error::invalid("the pattern does not move as a whole")),
        }
    }

    /// How far the camera has gone, to the nearest cell.
    pub(super) fn after(&self, elapsed: &BigUint) -> Offset {
        let (elapsed, period) = (BigInt::from(elapsed.clone()), BigInt::from(self.generations.clone()));
        let along = |cells: &BigInt| (cells * &elapsed + &period / 2u8).div_floor(&period);
        Offset::new(along(&self.shift.x), along(&self.shift.y))
    }
}

impl FromStr for Pan {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = || Error::invalid(format!("{} is not a velocity; write it like 1,1/4 or -2,0/4", quote(text)));
        let (shift, generations) = text.split_once('/').ok_or_else(malformed)?;
        let [dx, dy] = shift.trim().trim_matches(['(', ')']).split(',').collect::<Vec<_>>()[..] else {
            return Err(malformed());
        };
        Self::new(dx.parse()?, dy.parse()?, generations.parse()?)
    }
}
