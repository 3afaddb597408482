//! Bounded grids, in Golly's syntax: `T30,20`, `P30,0`, `K40*+1,20`, `C30,20`, `S30`.

use std::fmt;
use std::ops::Range;

use num_bigint::BigInt;

use crate::base::{Rect, Symmetry};

const MAX_SIZE: i64 = 2_000_000_000;

/// One pair of opposite edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edges {
    TopAndBottom,
    Sides,
}

/// How a grid's edges are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topology {
    /// Not joined: the surroundings stay dead.
    Plane,
    /// Leaving by the bottom adds `shift_x` to x, and leaving by the right adds `shift_y` to y.
    /// At most one is not zero.
    Torus {
        shift_x: i64,
        shift_y: i64,
    },
    Klein {
        twisted: Edges,
        shifted: bool,
    },
    Cross,
    Sphere,
}

/// A bounded grid. A size of 0 leaves that axis unbounded, on a plane or a torus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Grid {
    pub topology: Topology,
    pub width: i64,
    pub height: i64,
}

/// One of the copies of a grid with joined edges that tile the plane around it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Image {
    /// Its top-left cell, from the original's.
    pub x: i64,
    pub y: i64,
    pub symmetry: Symmetry,
}

impl Image {
    fn at(grid: &Grid, across: i64, down: i64) -> Self {
        let (odd_across, odd_down) = (across % 2 != 0, down % 2 != 0);
        let flips = |flip_x, flip_y| Symmetry { transpose: false, flip_x, flip_y };
        let (x, y, symmetry) = match grid.topology {
            Topology::Plane => (0, 0, Symmetry::default()),
            Topology::Torus { shift_x, shift_y } => (-down * shift_x, -across * shift_y, Symmetry::default()),
            Topology::Klein { twisted: Edges::TopAndBottom, shifted } => {
                (-i64::from(shifted && odd_down), 0, flips(odd_down, false))
            }
            Topology::Klein { twisted: Edges::Sides, shifted } => {
                (0, -i64::from(shifted && odd_across), flips(false, odd_across))
            }
            Topology::Cross => (0, 0, flips(odd_down, odd_across)),
            // Quarter turns about the top-left corner.
            Topology::Sphere => {
                (0, 0, Symmetry { transpose: odd_across != odd_down, flip_x: odd_across, flip_y: odd_down })
            }
        };
        Self { x: x + across * grid.width, y: y + down * grid.height, symmetry }
    }

    /// Where it has a cell of the grid. Both are counted from the original's top-left cell.
    #[inline]
    pub fn of_cell(&self, grid: &Grid, x: i64, y: i64) -> (i64, i64) {
        let (x, y) = if self.symmetry.transpose { (y, x) } else { (x, y) };
        let place = |cell: i64, flip: bool, size: i64| if flip { size - 1 - cell } else { cell };
        (self.x + place(x, self.symmetry.flip_x, grid.width), self.y + place(y, self.symmetry.flip_y, grid.height))
    }
}

/// One size as written, such as `40*+1`.
#[derive(Clone, Copy)]
struct Size {
    cells: i64,
    twisted: bool,
    shift: i64,
}

impl Size {
    fn parse(text: &str) -> Result<Self, &'static str> {
        const MALFORMED: &str = "has a malformed grid; write it like :T30,20";
        let (cells, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let (cells, twisted) = cells.strip_suffix('*').map_or((cells, false), |cells| (cells, true));
        let shift: i64 = if shift.is_empty() { 0 } else { shift.parse().map_err(|_| MALFORMED)? };
        if cells.is_empty() || !cells.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(MALFORMED);
        }
        let cells = cells.parse().ok().filter(|&cells| cells <= MAX_SIZE);
        Ok(Self { cells: cells.ok_or("has a grid past the limit of 2,000,000,000 cells a side")?, twisted, shift })
    }
}

impl Grid {
    /// Whether a rectangle reaches past one of its edges.
    pub fn is_left_by(&self, rect: &Rect) -> bool {
        let is_left =
            |span: Range<i64>, start: &BigInt, end: &BigInt| *start < span.start.into() || *end > span.end.into();
        self.columns().is_some_and(|span| is_left(span, &rect.left, &rect.right))
            || self.rows().is_some_and(|span| is_left(span, &rect.top, &rect.bottom))
    }

    /// Parses what follows the colon. The error is the end of a sentence about the rule.
    pub(super) fn parse(text: &str) -> Result<Option<Self>, String> {
        let text: String = text.split_whitespace().collect();
        let mut characters = text.chars();
        let Some(letter) = characters.next() else { return Ok(None) };
        let (width, height) = match characters.as_str().split_once(',') {
            Some((width, height)) => (Size::parse(width)?, Size::parse(height)?),
            None => Size::parse(characters.as_str()).map(|side| (side, Size { twisted: false, shift: 0, ..side }))?,
        };
        let topology = Self::topology(letter.to_ascii_uppercase(), width, height)?;
        Ok((width.cells != 0 || height.cells != 0).then_some(Self {
            topology,
            width: width.cells,
            height: height.cells,
        }))
    }

    fn topology(letter: char, width: Size, height: Size) -> Result<Topology, &'static str> {
        let finite = width.cells != 0 && height.cells != 0;
        let shifted = width.shift != 0 || height.shift != 0;
        match letter {
            'P' | 'T' | 'C' | 'S' if width.twisted || height.twisted => {
                Err("has a twist (*), which only a Klein bottle takes")
            }
            'P' | 'C' | 'S' if shifted => Err("has a shift, which only a torus or a Klein bottle takes"),
            'K' | 'C' | 'S' if !finite => Err("has an unbounded side, which only a torus or a plane takes"),
            'P' => Ok(Topology::Plane),
            'T' if shifted && !finite => Err("shifts a torus that has an unbounded side"),
            'T' if width.shift != 0 && height.shift != 0 => Err("shifts both pairs of edges"),
            'T' => Ok(Topology::Torus {
                shift_x: width.shift % width.cells.max(1),
                shift_y: height.shift % height.cells.max(1),
            }),
            'K' if width.twisted && height.twisted => Err("twists both pairs of edges; that is a cross-surface (:C)"),
            'K' => {
                let (twisted, along, across) =
                    if width.twisted { (Edges::TopAndBottom, width, height) } else { (Edges::Sides, height, width) };
                let shifted = along.shift % along.cells != 0;
                if across.shift % across.cells != 0 || (shifted && along.cells % 2 != 0) {
                    return Err("has a shift, which a Klein bottle takes only on a twisted side of even length");
                }
                Ok(Topology::Klein { twisted, shifted })
            }
            'C' => Ok(Topology::Cross),
            'S' if width.cells == height.cells => Ok(Topology::Sphere),
            'S' => Err("has a sphere with unequal sides"),
            _ => Err("has an unknown kind of grid; the kinds are T, P, K, C and S"),
        }
    }

    /// The columns of the grid, unless they are unbounded.
    pub fn columns(&self) -> Option<Range<i64>> {
        Self::span(self.width)
    }

    /// The rows of the grid, unless they are unbounded.
    pub fn rows(&self) -> Option<Range<i64>> {
        Self::span(self.height)
    }

    /// The copies of the grid that come within `margin` cells of it. A plane has none.
    pub fn images(&self, margin: i64) -> impl Iterator<Item = Image> {
        let (across, down) = (margin.checked_div(self.width), margin.checked_div(self.height));
        // A shift moves each further row or column of copies by up to one more copy.
        let enough = across.unwrap_or(0) + down.unwrap_or(0) + 2;
        let (across, down) = match self.topology {
            Topology::Plane => (0, 0),
            Topology::Torus { shift_x: 0, shift_y: 0 } => (across.map_or(0, |n| n + 1), down.map_or(0, |n| n + 1)),
            Topology::Torus { shift_x: 0, .. } => (across.map_or(0, |n| n + 1), enough),
            Topology::Torus { .. } => (enough, down.map_or(0, |n| n + 1)),
            _ => (across.map_or(0, |n| n + 2), down.map_or(0, |n| n + 2)),
        };
        let places = (-down..=down).flat_map(move |down| (-across..=across).map(move |across| (across, down)));
        let is_near = move |start: i64, size: i64| start.abs() < size + margin;
        let images = places.filter(|&place| place != (0, 0)).map(|(across, down)| Image::at(self, across, down));
        images.filter(move |image| is_near(image.x, self.width) && is_near(image.y, self.height))
    }

    fn span(size: i64) -> Option<Range<i64>> {
        (size != 0).then(|| -(size / 2)..size - size / 2)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, height, topology } = *self;
        let signed = |shift: i64| if shift == 0 { String::new() } else { format!("{shift:+}") };
        match topology {
            Topology::Plane => write!(f, "P{width},{height}"),
            Topology::Torus { shift_x, shift_y } => {
                write!(f, "T{width}{},{height}{}", signed(shift_x), signed(shift_y))
            }
            Topology::Klein { twisted: Edges::TopAndBottom, shifted } => {
                write!(f, "K{width}*{},{height}", signed(shifted.into()))
            }
            Topology::Klein { twisted: Edges::Sides, shifted } => {
                write!(f, "K{width},{height}*{}", signed(shifted.into()))
            }
            Topology::Cross => write!(f, "C{width},{height}"),
            Topology::Sphere => write!(f, "S{width}"),
        }
    }
}
