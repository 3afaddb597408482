//! Rules: their notations, their canonical names and the grids that they run on.

mod colours;
mod compiled;
pub(crate) mod family;
mod file_identity;
pub(crate) mod grid;
pub(crate) mod larger;
mod names;
mod notation;
#[cfg(feature = "view")]
mod state_names;
mod suffix;
pub(crate) mod table;
pub(crate) mod tabulated;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigUint;
use num_integer::Integer as _;

use crate::base::{Error, Integer, Offset, Result, Symmetry, Transform};
#[cfg(feature = "picture")]
pub(crate) use colours::distinct_hue;
pub(crate) use colours::{Rgb, gradient};
pub(crate) use compiled::{CompiledRule, Parity};
use family::Family;
use file_identity::Origin;
use grid::Grid;
use larger::LargerThanLife;
pub(crate) use suffix::Suffix;
use table::{ALL_ALIVE, RING, Table};
use tabulated::Formula;

/// The end of a sentence about text that is no rule.
pub(crate) const UNKNOWN: &str = "is not a known name or notation, such as B3/S23";

/// The states of a cell and its neighbours, in reading order.
pub(crate) type Neighbourhood = [u8; 9];

/// The places in a [`Neighbourhood`].
pub(crate) mod place {
    pub const NW: usize = 0;
    pub const N: usize = 1;
    pub const NE: usize = 2;
    pub const W: usize = 3;
    pub const C: usize = 4;
    pub const E: usize = 5;
    pub const SW: usize = 6;
    pub const S: usize = 7;
    pub const SE: usize = 8;
}

/// A rule of up to 256 states, and the grid that it runs on.
///
/// It parses from Life-like, isotropic (Hensel), hexagonal, von Neumann, MAP, Wolfram, Generations or Larger than Life
/// notation or from a common name, with an optional bounded grid. [`find`](Self::find) also reads Golly's
/// rule files. It displays in Golly's canonical form. The default is Conway's Life on the unbounded plane.
///
/// ```
/// use hashlife::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::default());
/// assert_eq!("HighLife:t64".parse::<Rule>()?.to_string(), "B36/S23:T64,64");
/// assert_eq!("Star Wars".parse::<Rule>()?.to_string(), "345/2/4");
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rule {
    name: String,
    /// That of the live cells.
    table: Table,
    family: Family,
    grid: Option<Grid>,
    origin: Origin,
    /// By state, those that a rule file gives.
    colours: Arc<[Option<Rgb>]>,
    tiling: Tiling,
}

/// The shape of a rule's cells. They have whole coordinates in any case, as on the square grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "view", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub(crate) enum Tiling {
    Square,
    /// Each row lies half a cell to the left of the one above, so that no cell touches those to its NE and SW.
    Hexagonal,
    /// A cell points down, or up if it [is odd](Rule::is_odd_cell). Only a shift by an even number of cells keeps that.
    Triangular,
}

/// The state of the cells far from a pattern. Only a rule with B0 brings them to life.
///
/// ```
/// use hashlife::{Background, Pattern};
///
/// let pattern: Pattern = "#CXRLE Gen=1\nx = 1, y = 1, rule = B03/S23\no!".parse()?;
/// assert_eq!(pattern.background(), Background::Live);
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Background {
    /// The pattern's cells are the live ones.
    Dead,
    /// The pattern's cells are the dead ones.
    Live,
}

impl Rule {
    /// The number of states, from 2 to 256.
    ///
    /// ```
    /// assert_eq!("WireWorld".parse::<hashlife::Rule>()?.states(), 4);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn states(&self) -> usize {
        self.family.states()
    }

    /// The farthest that a cell's neighbours lie from it, on either axis. That is the speed of light, in cells a generation.
    pub(crate) fn radius(&self) -> i64 {
        self.larger().map_or(1, |rule| rule.neighbourhood.extent().0)
    }

    pub(crate) fn larger(&self) -> Option<&Arc<LargerThanLife>> {
        if let Family::LargerThanLife(rule) = &self.family { Some(rule) } else { None }
    }

    fn formula(&self) -> Option<&Formula> {
        if let Family::Tabulated(transitions) = &self.family { transitions.formula() } else { None }
    }

    pub(crate) fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// Whether a cell is a triangle that lies an odd number of steps from the origin, or on a grid from its top-left cell.
    pub(crate) fn is_odd_cell(&self, cell: &Offset) -> bool {
        let corner = self.grid.map_or(0, |grid| grid.width / 2 + grid.height / 2);
        self.tiling == Tiling::Triangular && (&cell.x + &cell.y + corner).is_odd()
    }

    /// Whether cells that are turned about (0, 0) and then shifted land on cells of their own shape. A triangle does not
    /// after a quarter turn, and otherwise only if the shift is odd just when it is turned upside down.
    pub(crate) fn keeps_shapes(&self, symmetry: Symmetry, shift: &Offset) -> bool {
        self.tiling != Tiling::Triangular || (!symmetry.transpose && (&shift.x + &shift.y).is_odd() == symmetry.flip_y)
    }

    /// Whether a pattern evolves the same after a shift, the grid aside.
    pub(crate) fn allows_shift(&self, shift: &Offset) -> bool {
        self.keeps_shapes(Symmetry::default(), shift)
    }

    /// Whether a cell with no live neighbours is born, which makes the background live on every
    /// generation or on the odd ones.
    pub(crate) fn has_b0(&self) -> bool {
        self.larger().map_or(self.table.get(0), |rule| rule.has_b0())
    }

    fn survives_when_full(&self) -> bool {
        self.larger().map_or(self.table.get(ALL_ALIVE), |rule| rule.survives_when_full())
    }

    /// Whether a turned pattern evolves as the turned image of the original does, the grid aside. A rule file
    /// with over 2^20 neighbourhoods is taken to have only the symmetries that it declares.
    ///
    /// ```
    /// use hashlife::{Rule, Transform};
    ///
    /// let hexagonal: Rule = "B2/S34H".parse()?;
    /// assert!(hexagonal.has_symmetry(Transform::SwapXy) && !hexagonal.has_symmetry(Transform::Rcw));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn has_symmetry(&self, transform: Transform) -> bool {
        self.is_preserved_by(transform.symmetry())
    }

    /// The same for a pattern that is then shifted. That matters only where cells are triangles.
    ///
    /// ```
    /// use hashlife::{Rule, Transform};
    ///
    /// let triangular: Rule = "R1,C0,S1,B2,NL".parse()?;
    /// assert!(triangular.allows_placing(Transform::FlipY, &0.into(), &1.into()));
    /// assert!(!triangular.allows_placing(Transform::Identity, &0.into(), &1.into()));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn allows_placing(&self, transform: Transform, dx: &Integer, dy: &Integer) -> bool {
        let symmetry = transform.symmetry();
        // Every triangular rule is the same upside down.
        let upright = Symmetry { flip_y: symmetry.flip_y && self.tiling != Tiling::Triangular, ..symmetry };
        self.keeps_shapes(symmetry, &Offset::new(dx.0.clone(), dy.0.clone())) && self.is_preserved_by(upright)
    }

    pub(crate) fn is_preserved_by(&self, symmetry: Symmetry) -> bool {
        match &self.family {
            Family::Tabulated(transitions) => transitions.is_preserved_by(symmetry),
            Family::History(live) => live.is_preserved_by(symmetry),
            Family::LargerThanLife(rule) => rule.neighbourhood.is_preserved_by(|x, y| symmetry.apply(x, y)),
            _ => self.table.is_preserved_by(symmetry),
        }
    }

    pub(crate) fn family(&self) -> &Family {
        &self.family
    }

    pub(crate) fn has_many_states(&self) -> bool {
        self.states() > 2
    }

    /// Whether its patterns can be divided into objects, which have apgcodes.
    pub(crate) fn has_objects(&self) -> bool {
        matches!(self.family, Family::TwoState | Family::Generations { .. } | Family::LargerThanLife(_))
    }

    /// The bits that it takes to write a state.
    pub(crate) fn planes(&self) -> usize {
        (self.states() - 1).ilog2() as usize + 1
    }

    /// What a rule of two states does, in a notation that needs no file.
    #[cfg(feature = "report")]
    pub(crate) fn as_map(&self) -> String {
        notation::map::name(self.table, RING)
    }

    /// Whether its cells are known by their states' numbers, and not as alive or dead.
    pub(crate) fn numbers_its_states(&self) -> bool {
        self.has_many_states() || self.is_from_file()
    }

    /// That of a cell, given the states at each offset from it, and whether it [is odd](Self::is_odd_cell).
    pub(crate) fn next_state(&self, is_odd: bool, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        self.family.next_state(&self.table, is_odd, state_at)
    }

    /// Whether a state counts as alive: an odd one under History and Super, and otherwise state 1.
    #[cfg(feature = "view")]
    pub(crate) fn is_live(&self, state: u8) -> bool {
        if self.has_marks() { state % 2 == 1 } else { state == 1 }
    }

    /// How many of a cell's neighbours are alive. A rule file is taken to have all eight.
    #[cfg(feature = "view")]
    pub(crate) fn live_neighbours(&self, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let ring = if let Origin::Notation { ring } = self.origin { ring } else { RING };
        let offsets = (0..9).map(|place| (place % 3 - 1, place / 3 - 1));
        offsets.filter(|&(dx, dy)| ring & table::neighbour_bit(dx, dy) != 0 && self.is_live(state_at(dx, dy))).count()
            as u8
    }

    pub(crate) fn grid(&self) -> Option<Grid> {
        self.grid
    }

    /// The width and height of its grid, if that is a torus with no shift and no unbounded side.
    pub(crate) fn torus(&self) -> Option<(i64, i64)> {
        let grid = self.grid.filter(|grid| grid.topology == grid::Topology::Torus { shift_x: 0, shift_y: 0 })?;
        (grid.width > 0 && grid.height > 0).then_some((grid.width, grid.height))
    }

    /// The same rule on the unbounded plane.
    #[must_use]
    pub fn unbounded(&self) -> Self {
        self.on_grid(None)
    }

    pub(crate) fn on_grid(&self, grid: Option<Grid>) -> Self {
        Self { grid, ..self.clone() }
    }

    pub(crate) fn runs_like(&self, other: &Self) -> bool {
        (self.table, self.grid, &self.family) == (other.table, other.grid, &other.family)
    }

    /// Fails unless both run alike, however they are spelled.
    pub(crate) fn check_same(&self, other: &Self) -> Result<()> {
        match self.runs_like(other) {
            true => Ok(()),
            false if self.to_string() == other.to_string() => {
                Err(Error::invalid(format!("the patterns are in different rules, both named {self}")))
            }
            false => Err(Error::invalid(format!("the patterns are in different rules, {self} and {other}"))),
        }
    }

    /// Whether this is B3/S23 on the unbounded plane, however spelled.
    pub(crate) fn is_life(&self) -> bool {
        self.runs_like(&Self::default())
    }

    pub(crate) fn background(&self, generation: &BigUint) -> Background {
        let live = self.has_b0() && (self.survives_when_full() || generation.bit(0));
        if live { Background::Live } else { Background::Dead }
    }

    /// That of the live cells, which is the whole of a two-state rule on the 3×3 neighbourhood.
    pub(crate) fn compiled(&self) -> CompiledRule {
        let last_age = if self.has_objects() { (self.states() - 2) as u8 } else { 0 };
        let steady = |table| CompiledRule { even: table, odd: table, strobes: false, radius: self.radius(), last_age };
        match (self.has_b0(), self.survives_when_full()) {
            (has_b0, survives) if self.larger().is_some() => {
                CompiledRule { strobes: has_b0 && !survives, ..steady(self.table) }
            }
            (false, _) => steady(self.table),
            (true, true) => steady(!self.table.of_inverted_cells()),
            (true, false) => CompiledRule {
                even: !self.table,
                odd: self.table.of_inverted_cells(),
                strobes: true,
                ..steady(self.table)
            },
        }
    }
}

impl fmt::Display for Background {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Live { "live" } else { "dead" })
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.runs_like(other)
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.name, self.grid).hash(hasher);
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            name: "B3/S23".to_owned(),
            table: Table::life(),
            family: Family::TwoState,
            grid: None,
            origin: Origin::Notation { ring: RING },
            colours: Arc::default(),
            tiling: Tiling::Square,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.grid.map_or(Ok(()), |grid| write!(f, ":{grid}"))
    }
}
