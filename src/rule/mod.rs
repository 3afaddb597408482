//! Rules: their notations, their canonical names and the grids that they run on.

mod counts;
pub(crate) mod grid;
mod map;
mod names;
pub(crate) mod table;
mod wolfram;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use num_bigint::BigUint;

use crate::error::{Error, Result, quote};
use crate::geometry::{Symmetry, Transform};
use grid::Grid;
use table::{ALL_ALIVE, CENTRE, Table};

/// A two-state rule on the 3×3 neighbourhood, and the grid that it runs on.
///
/// It parses from Life-like, isotropic (Hensel), hexagonal, von Neumann, MAP and Wolfram notation or from
/// a common name, with an optional bounded grid. It displays in Golly's canonical form. The default
/// is Conway's Life on the unbounded plane.
///
/// ```
/// use hashlife::Rule;
///
/// assert_eq!("23/3".parse::<Rule>()?, Rule::default());
/// assert_eq!("HighLife:t64".parse::<Rule>()?.to_string(), "B36/S23:T64,64");
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rule {
    name: String,
    table: Table,
    grid: Option<Grid>,
    /// From a History or Super suffix. It bears only on reading a file, and so not on equality.
    states: States,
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

/// Which of a strobing rule's two tables applies next. Other rules have only `Even`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Parity {
    #[default]
    Even,
    Odd,
}

impl Parity {
    pub fn after(self, generations: u64) -> Self {
        if (self == Self::Odd) == generations.is_multiple_of(2) { Self::Odd } else { Self::Even }
    }
}

/// A rule as the engine runs it: on the cells that differ from the background, so that neither
/// table has B0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Law {
    even: Table,
    odd: Table,
    /// Whether the background alternates, so that only even numbers can be periods.
    pub strobes: bool,
}

impl Law {
    pub fn table(&self, parity: Parity) -> &Table {
        match parity {
            Parity::Even => &self.even,
            Parity::Odd => &self.odd,
        }
    }

    pub fn parity(&self, generation: &BigUint) -> Parity {
        if self.strobes && generation.bit(0) { Parity::Odd } else { Parity::Even }
    }

    /// The bits of a cell and of its neighbours: the cells that can bear on its next state.
    pub fn neighbours(&self) -> usize {
        (0..9).map(|place| 1 << place).filter(|&bit| bit == CENTRE || self.even.depends_on(bit)).sum()
    }

    /// The rotations and reflections of the square that preserve the rule.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        Symmetry::all().filter(|&symmetry| self.even.is_preserved_by(symmetry)).collect()
    }
}

/// What the states of a file's cells mean, as its rule name says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum States {
    #[default]
    Two,
    /// A History or Super rule with this many states, of which the odd ones are alive.
    Annotated(u32),
    /// Every state but 0 is a colour of a live cell.
    Coloured,
}

impl Rule {
    /// Whether a cell with no live neighbours is born, which makes the background live on every
    /// generation or on the odd ones.
    ///
    /// ```
    /// assert!("B03/S23".parse::<hashlife::Rule>()?.has_b0());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn has_b0(&self) -> bool {
        self.table.get(0)
    }

    /// Whether a turned pattern evolves as the turned image of the original does, the grid aside.
    ///
    /// ```
    /// use hashlife::{Rule, Transform};
    ///
    /// let hexagonal: Rule = "B2/S34H".parse()?;
    /// assert!(hexagonal.has_symmetry(Transform::SwapXy) && !hexagonal.has_symmetry(Transform::Rcw));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn has_symmetry(&self, transform: Transform) -> bool {
        self.table.is_preserved_by(transform.symmetry())
    }

    /// The rule as it runs, and the states that its name gave it.
    pub(crate) fn without_states(self) -> (Self, States) {
        let states = self.states;
        (Self { states: States::Two, ..self }, states)
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    pub(crate) fn grid(&self) -> Option<Grid> {
        self.grid
    }

    /// The same rule on the unbounded plane.
    #[must_use]
    pub fn unbounded(&self) -> Self {
        self.on_grid(None)
    }

    pub(crate) fn on_grid(&self, grid: Option<Grid>) -> Self {
        Self { grid, ..self.clone() }
    }

    /// Fails unless both run alike, however they are spelled.
    pub(crate) fn check_same(&self, other: &Self) -> Result<()> {
        match (self.table, self.grid) == (other.table, other.grid) {
            true => Ok(()),
            false => Err(Error::invalid(format!("the patterns are in different rules, {self} and {other}"))),
        }
    }

    /// Whether this is B3/S23 on the unbounded plane, however spelled.
    pub(crate) fn is_life(&self) -> bool {
        self.table == Table::life() && self.grid.is_none()
    }

    pub(crate) fn background(&self, generation: &BigUint) -> Background {
        let live = self.has_b0() && (self.table.get(ALL_ALIVE) || generation.bit(0));
        if live { Background::Live } else { Background::Dead }
    }

    pub(crate) fn law(&self) -> Law {
        let steady = |table| Law { even: table, odd: table, strobes: false };
        match (self.has_b0(), self.table.get(ALL_ALIVE)) {
            (false, _) => steady(self.table),
            (true, true) => steady(!self.table.of_inverted_cells()),
            (true, false) => Law { even: !self.table, odd: self.table.of_inverted_cells(), strobes: true },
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
        (&self.name, self.grid) == (&other.name, other.grid)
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
        Self { name: "B3/S23".to_owned(), table: Table::life(), grid: None, states: States::Two }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (body, grid) = text.split_once(':').unwrap_or((text, ""));
        let (body, states) = names::strip_annotation(body.trim());
        let refuse = |cause: String| Error::invalid(format!("rule {} {cause}", quote(text.trim())));
        let (name, table) = match (map::strip_prefix(body), wolfram::strip_prefix(body)) {
            (Some(code), _) => map::parse(code).map_err(refuse)?,
            (_, Some(number)) => wolfram::parse(number).map_err(refuse)?,
            _ => counts::parse(names::resolve(body).unwrap_or(body))
                .map_err(|fault| refuse(names::other_family(body).unwrap_or(fault)))?,
        };
        Ok(Self { name, table, grid: Grid::parse(grid).map_err(refuse)?, states })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.grid.map_or(Ok(()), |grid| write!(f, ":{grid}"))
    }
}
