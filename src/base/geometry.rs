//! Rectangles and symmetries. x grows to the right and y downward.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigInt;

use super::error::{Error, quote};
use super::num::{Integer, Natural};

/// A rectangle of cells, such as a pattern's bounding box. x grows to the right and y downward.
///
/// ```
/// use hashlife::Pattern;
///
/// let blinker: Pattern = "#CXRLE Pos=-1,5\n3o!".parse()?;
/// let bounds = blinker.bounding_box().unwrap();
/// assert_eq!((bounds.x(), bounds.y()), ((-1).into(), 5.into()));
/// assert_eq!((bounds.width(), bounds.height()), (3.into(), 1.into()));
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    pub(crate) left: BigInt,
    pub(crate) top: BigInt,
    /// One past the last column.
    pub(crate) right: BigInt,
    /// One past the last row.
    pub(crate) bottom: BigInt,
}

impl Rect {
    /// The rectangle whose top-left cell is (`x`, `y`).
    ///
    /// ```
    /// let square = hashlife::Rect::new((-5).into(), (-5).into(), 10.into(), 10.into());
    /// assert_eq!(square.width(), 10.into());
    /// ```
    pub fn new(x: Integer, y: Integer, width: Natural, height: Natural) -> Self {
        Self { right: &x.0 + BigInt::from(width.0), bottom: &y.0 + BigInt::from(height.0), left: x.0, top: y.0 }
    }

    /// The leftmost column.
    pub fn x(&self) -> Integer {
        Integer(self.left.clone())
    }

    /// The top row.
    pub fn y(&self) -> Integer {
        Integer(self.top.clone())
    }

    /// The number of columns.
    pub fn width(&self) -> Natural {
        Natural((&self.right - &self.left).into_parts().1)
    }

    /// The number of rows.
    pub fn height(&self) -> Natural {
        Natural((&self.bottom - &self.top).into_parts().1)
    }

    /// The smallest rectangle that holds both.
    ///
    /// ```
    /// use hashlife::Rect;
    /// let cell = |x: i64| Rect::new(x.into(), 0.into(), 1.into(), 1.into());
    /// assert_eq!(cell(-2).union(&cell(7)).width(), 10.into());
    /// ```
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            left: (&self.left).min(&other.left).clone(),
            top: (&self.top).min(&other.top).clone(),
            right: (&self.right).max(&other.right).clone(),
            bottom: (&self.bottom).max(&other.bottom).clone(),
        }
    }

    pub(crate) fn from_edges(
        left: impl Into<BigInt>,
        top: impl Into<BigInt>,
        right: impl Into<BigInt>,
        bottom: impl Into<BigInt>,
    ) -> Self {
        Self { left: left.into(), top: top.into(), right: right.into(), bottom: bottom.into() }
    }

    pub(crate) fn of_cell(Offset { x, y }: &Offset) -> Self {
        Self::from_edges(x.clone(), y.clone(), x + 1, y + 1)
    }

    /// With a margin all round.
    pub(crate) fn grown(&self, margin: &BigInt) -> Self {
        Self::from_edges(&self.left - margin, &self.top - margin, &self.right + margin, &self.bottom + margin)
    }

    /// The length in bits of the edge that is farthest from the origin.
    pub(crate) fn reach_in_bits(&self) -> u64 {
        [&self.left, &self.top, &self.right, &self.bottom].map(BigInt::bits).into_iter().fold(0, u64::max)
    }

    /// The images of its cells.
    pub(crate) fn transformed(&self, transform: Transform) -> Self {
        let Symmetry { transpose, flip_x, flip_y } = transform.symmetry();
        let (columns, rows) = ([&self.left, &self.right], [&self.top, &self.bottom]);
        let (columns, rows) = if transpose { (rows, columns) } else { (columns, rows) };
        let ends =
            |[start, end]: [&BigInt; 2], flip| if flip { (1 - end, 1 - start) } else { (start.clone(), end.clone()) };
        let ((left, right), (top, bottom)) = (ends(columns, flip_x), ends(rows, flip_y));
        Self { left, top, right, bottom }
    }

    pub(crate) fn contains(&self, other: &Self) -> bool {
        self.union(other) == *self
    }

    pub(crate) fn translated(&self, by: &Offset) -> Self {
        Self::from_edges(&self.left + &by.x, &self.top + &by.y, &self.right + &by.x, &self.bottom + &by.y)
    }

    pub(crate) fn corner(&self) -> Offset {
        Offset::new(self.left.clone(), self.top.clone())
    }
}

/// A translation, or the point to which it takes the origin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Offset {
    pub x: BigInt,
    pub y: BigInt,
}

impl Offset {
    pub fn new(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::new(&self.x + &other.x, &self.y + &other.y)
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self::new(&self.x - &other.x, &self.y - &other.y)
    }

    /// x on axis 0, and y on axis 1.
    pub fn along(&self, axis: usize) -> &BigInt {
        if axis == 0 { &self.x } else { &self.y }
    }

    pub fn is_zero(&self) -> bool {
        *self == Self::default()
    }
}

/// A rotation or reflection that keeps the cell (0, 0) in place. It parses from lifelib's name for it,
/// and displays as that.
///
/// ```
/// use hashlife::Transform;
///
/// assert_eq!("rcw".parse::<Transform>()?, Transform::Rcw);
/// assert_eq!(Transform::SwapXy.to_string(), "swap_xy");
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Transform {
    /// (x, y) stays.
    #[default]
    Identity,
    /// A quarter turn clockwise, to (-y, x).
    Rcw,
    /// A half turn, to (-x, -y).
    Flip,
    /// A quarter turn anticlockwise, to (y, -x).
    Rccw,
    /// To (-x, y).
    FlipX,
    /// To (x, -y).
    FlipY,
    /// To (y, x).
    SwapXy,
    /// To (-y, -x).
    SwapXyFlip,
}

impl Transform {
    /// All eight, the identity first.
    pub const ALL: [Self; 8] =
        [Self::Identity, Self::Rcw, Self::Flip, Self::Rccw, Self::FlipX, Self::FlipY, Self::SwapXy, Self::SwapXyFlip];
    const NAMES: [&str; 8] = ["identity", "rcw", "flip", "rccw", "flip_x", "flip_y", "swap_xy", "swap_xy_flip"];

    pub(crate) fn symmetry(self) -> Symmetry {
        Symmetry {
            transpose: matches!(self, Self::Rcw | Self::Rccw | Self::SwapXy | Self::SwapXyFlip),
            flip_x: matches!(self, Self::Rcw | Self::Flip | Self::FlipX | Self::SwapXyFlip),
            flip_y: matches!(self, Self::Rccw | Self::Flip | Self::FlipY | Self::SwapXyFlip),
        }
    }
}

impl fmt::Display for Transform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

impl FromStr for Transform {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().to_ascii_lowercase().replace('-', "_");
        // lifelib has second names for four.
        let name = match name.as_str() {
            "rot90" => "rccw",
            "rot180" => "flip",
            "rot270" => "rcw",
            "transpose" => "swap_xy",
            name => name,
        };
        let unknown = || Error::invalid(format!("{} is not one of {}", quote(text), Self::NAMES.join(", ")));
        Self::ALL.into_iter().find(|transform| transform.to_string() == name).ok_or_else(unknown)
    }
}

/// One of the square's eight rotations and reflections: an optional swap of the axes, then flips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Symmetry {
    pub transpose: bool,
    pub flip_x: bool,
    pub flip_y: bool,
}

impl Symmetry {
    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { flip_x: bits & 1 != 0, flip_y: bits & 2 != 0, transpose: bits & 4 != 0 })
    }

    /// The image of a vector.
    pub fn apply(self, x: i64, y: i64) -> (i64, i64) {
        let (x, y) = if self.transpose { (y, x) } else { (x, y) };
        (if self.flip_x { -x } else { x }, if self.flip_y { -y } else { y })
    }

    /// The image of a cell, in a square of the given side that maps onto itself.
    pub fn within(self, side: usize, x: usize, y: usize) -> (usize, usize) {
        let (x, y) = if self.transpose { (y, x) } else { (x, y) };
        (if self.flip_x { side - 1 - x } else { x }, if self.flip_y { side - 1 - y } else { y })
    }
}
