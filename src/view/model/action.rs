//! What the page can ask for. `page/types.js` says the same in its terms.

use std::str::FromStr;

use num_bigint::BigInt;
use serde::{Deserialize, Deserializer, de};

use crate::base::{Natural, Offset, Rect, Transform};
use crate::tree::Level;

/// The page may look a little past the largest universe.
const MOST_BITS: u64 = Level::MAX.0 as u64 + 64;

/// A whole number, which the page sends in decimal.
#[derive(Clone, Debug)]
pub(crate) struct Big(pub BigInt);

impl<'de> Deserialize<'de> for Big {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let digits = Some(String::deserialize(source)?).filter(|digits| digits.len() as u64 <= MOST_BITS);
        let number = digits.and_then(|digits| digits.parse::<BigInt>().ok()).filter(|n| n.bits() <= MOST_BITS);
        number.map(Self).ok_or_else(|| de::Error::custom("a coordinate is malformed, or out of reach"))
    }
}

/// A value that the page sends as the text which the command takes for it.
#[derive(Clone, Debug)]
pub(crate) struct Text<T>(pub T);

impl<'de, T: FromStr<Err = crate::Error>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        String::deserialize(source)?.trim().parse().map(Self).map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Offset {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct SentCell {
            x: Big,
            y: Big,
        }
        SentCell::deserialize(source).map(|cell| Self::new(cell.x.0, cell.y.0))
    }
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Area {
    x: Big,
    y: Big,
    width: Big,
    height: Big,
}

impl Area {
    /// A side of less than one cell is taken for one.
    pub fn rect(&self) -> Rect {
        let end = |start: &Big, length: &Big| &start.0 + length.0.clone().max(1.into());
        Rect::from_edges(self.x.0.clone(), self.y.0.clone(), end(&self.x, &self.width), end(&self.y, &self.height))
    }
}

/// Edits that are parts of one stroke or drag have the same number, and are undone together.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
pub(crate) struct Gesture(u64);

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    Play,
    /// Pauses, and stops whatever is in hand.
    Stop,
    Faster,
    Slower,
    Run(Run),
    Identify(Query),
    Edit {
        edit: Edit,
        gesture: Option<Gesture>,
    },
    Undo,
    Redo,
    /// A blank page in the same rule.
    New,
    Builtin(String),
    Rule(String),
    /// Opens a drawing that an earlier run left, by its [id](super::recovery).
    Recover(String),
}

/// What to identify, and how.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Query {
    /// The selection, or else the whole pattern.
    pub area: Option<Area>,
    pub seconds: u32,
    /// One to try first.
    pub period: Option<Text<Natural>>,
    /// Whether the view is to follow what is found.
    pub follows: bool,
}

/// A move in time.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Run {
    Forward(Text<Natural>),
    Back(Text<Natural>),
    To(Text<Natural>),
    /// To the generation that was last drawn on, or from there to the one before.
    Rewind,
}

/// A change of cells.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Edit {
    /// Gives a state to some cells, which are counted from `origin`.
    Draw {
        origin: Offset,
        cells: Vec<(i32, i32)>,
        state: u8,
    },
    Fill {
        area: Area,
        density: f64,
        state: u8,
    },
    Clear {
        area: Area,
    },
    Move {
        area: Area,
        by: Offset,
    },
    Turn {
        area: Area,
        how: Text<Transform>,
    },
}
