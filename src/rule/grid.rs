//! Bounded grids, in Golly's syntax: `T30,20`, `P30,0`, `K40*+1,20`, `C30,20`, `S30`.

use std::fmt;
use std::ops::Range;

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
                if across.shift != 0 || (shifted && along.cells % 2 != 0) {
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
