//! From text to a rule, with no look at any file.

mod birth_survival;
mod generations;
mod larger_than_life;
pub(crate) mod map;
mod wolfram;

use std::str::FromStr;

use super::family::Family;
use super::grid::{Grid, Topology};
use super::suffix::Suffix;
use super::table::{ALL_ALIVE, Table};
use super::tabulated::{Formula, Shape, Transitions, VonNeumann, wireworld};
use super::{Origin, Rule, Tiling, names};
use crate::base::{Error, Result, quote};

/// `states` is the number that Generations notation or a suffix gives.
fn live_cells(text: &str, states: Option<usize>) -> Result<Rule, String> {
    match (map::strip_prefix(text), wolfram::strip_prefix(text)) {
        (Some(code), _) => map::parse(code, states),
        (_, Some(number)) => wolfram::parse(number),
        _ => birth_survival::parse(text),
    }
}

impl Rule {
    /// A two-state rule, as a notation gives it. The name is in canonical form.
    fn spelled(name: String, table: Table, ring: usize) -> Self {
        let tiling = if Shape::around(ring) == Shape::Hexagonal { Tiling::Hexagonal } else { Tiling::Square };
        Self { name, table, tiling, origin: Origin::Notation { ring }, ..Self::default() }
    }

    fn generations(live: &str, digits: &str) -> Result<Self, String> {
        let states = generations::count_states(digits)?;
        let live = live_cells(live, Some(states))?;
        match states {
            _ if live.has_b0() => {
                Err("is a Generations rule with B0, under which empty space comes alive; that is not supported".into())
            }
            2 => Ok(live),
            _ => {
                Ok(Self { name: generations::name(&live.name, states), family: Family::Generations { states }, ..live })
            }
        }
    }

    /// The least and the greatest isotropic rule with its states that do as it does in each neighbourhood that `is_seen`. There are
    /// none unless it is an isotropic rule of two states or of Generations.
    pub(crate) fn isotropic_range(&self, is_seen: impl Fn(usize) -> bool) -> Option<[Self; 2]> {
        let is_background = |cells: usize| cells == 0 || (cells == ALL_ALIVE && self.has_b0());
        let is_hexagonal = self.tiling == Tiling::Hexagonal;
        let ends = || birth_survival::range(&self.table, is_hexagonal, |cells| is_background(cells) || is_seen(cells));
        let ageing = |live: Self| Self {
            name: generations::name(&live.name, self.states()),
            family: self.family.clone(),
            ..live
        };
        match self.family {
            Family::TwoState => ends(),
            Family::Generations { .. } => Some(ends()?.map(ageing)),
            _ => None,
        }
    }

    /// A notation with no suffix or grid. `states` is the number that the suffix gave.
    fn notation(text: &str, states: Option<usize>) -> Result<Self, String> {
        if let Some(rule) = larger_than_life::parse(text) {
            return rule;
        }
        match generations::split(text) {
            Some((live, digits)) => Self::generations(&live, &digits),
            None => live_cells(text, states).map_err(|fault| names::unsupported(text).unwrap_or(fault)),
        }
    }

    /// The rule that a name stands for, if any.
    fn named(name: &str, states: Option<usize>) -> Result<Option<Self>, String> {
        if name.eq_ignore_ascii_case(wireworld::NAME) {
            let built = wireworld::transitions().and_then(|rule| Self::tabulated(wireworld::NAME, rule, None));
            return Ok(Some(built.map_err(|error| error.to_string())?.with_colours(&wireworld::COLOURS.map(Some))));
        }
        if let Some(machine) = VonNeumann::named(name) {
            let transitions = Transitions::of_formula(Formula::VonNeumann(machine));
            return Self::tabulated(machine.names()[0], transitions, None).map(Some).map_err(|error| error.to_string());
        }
        let explained = |notation| {
            Self::notation(notation, states).map_err(|fault| format!("stands for {}, which {fault}", quote(notation)))
        };
        names::resolve(name)?.map(explained).transpose()
    }

    /// The rule that comes before any grid. The error is the end of a sentence that says what is wrong.
    pub(crate) fn parse_name(text: &str) -> Result<Self, String> {
        let (body, suffix) = Suffix::split(text.trim());
        let states = suffix.map(Suffix::states);
        let rule = Self::notation(body, states).or_else(|fault| Self::named(body, states)?.ok_or(fault))?;
        suffix.map_or(Ok(rule.clone()), |suffix| suffix.applied_to(rule))
    }

    /// Whether some text spells a rule out, so that no file can take its place. Golly spells Life as a word before a suffix.
    pub(crate) fn is_notation(text: &str) -> bool {
        let (body, suffix) = Suffix::split(text.trim());
        Self::notation(body, None).is_ok() || (suffix.is_some() && body.eq_ignore_ascii_case("life"))
    }

    /// The name, and the grid that follows it after a colon. One known name has a colon of its own.
    pub(crate) fn split_grid(text: &str) -> (&str, &str) {
        let is_name = || names::resolve(Suffix::split(text.trim()).0).is_ok_and(|notation| notation.is_some());
        text.rsplit_once(':').filter(|_| !is_name()).unwrap_or((text, ""))
    }

    /// This rule, on the grid of some text like `NAME:GRID`.
    pub(crate) fn on_grid_in(&self, text: &str) -> Result<Self> {
        Self::completed(Ok(self.clone()), text, Self::split_grid(text).1)
    }

    /// Reads `NAME:GRID`, where `by_name` has read the name already.
    pub(crate) fn completed(by_name: Result<Self, String>, text: &str, grid: &str) -> Result<Self> {
        let refuse = |cause: String| Error::invalid(format!("rule {} {cause}", quote(text.trim())));
        let (rule, grid) = (by_name.map_err(refuse)?, Grid::parse(grid).map_err(refuse)?);
        match grid.map(|grid| grid.topology) {
            None | Some(Topology::Plane | Topology::Torus { shift_x: 0, shift_y: 0 }) => {}
            Some(_) if rule.larger().is_none() => {}
            Some(_) => {
                return Err(refuse("is Larger than Life, whose grid is a plane or a torus with no shift".into()));
            }
        }
        Ok(rule.on_grid(grid))
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, grid) = Self::split_grid(text);
        Self::completed(Self::parse_name(name), text, grid)
    }
}
