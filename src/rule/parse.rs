//! From text to a rule, with no look at any file.

use std::str::FromStr;

use super::family::Family;
use super::grid::Grid;
use super::tabulated::wireworld;
use super::{Origin, Rule, Spelled, counts, generations, map, names, wolfram};
use crate::error::{Error, Result, quote};

/// `states` is the number that follows in Generations notation.
fn live_cells(text: &str, states: Option<usize>) -> Result<Spelled, String> {
    match (map::strip_prefix(text), wolfram::strip_prefix(text)) {
        (Some(code), _) => map::parse(code, states),
        (_, Some(number)) => wolfram::parse(number),
        _ => counts::parse(text),
    }
}

impl Rule {
    fn spelled(Spelled { name, table, ring }: Spelled) -> Self {
        Self { name, table, origin: Origin::Notation { ring }, ..Self::default() }
    }

    fn generations(live: &str, digits: &str) -> Result<Self, String> {
        let states = generations::count_states(digits)?;
        let live = Self::spelled(live_cells(live, Some(states))?);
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

    /// The rule that comes before any grid. The error is the end of a sentence that says what is wrong.
    pub(crate) fn parse_name(text: &str) -> Result<Self, String> {
        let (body, annotation) = names::strip_annotation(text.trim());
        let rule = match generations::split(names::resolve(body)) {
            _ if body.eq_ignore_ascii_case(wireworld::NAME) => {
                let colours = wireworld::COLOURS.map(Some).to_vec();
                let built = wireworld::transitions().and_then(|rule| Self::tabulated(wireworld::NAME, rule, colours));
                built.map_err(|error| error.to_string())?
            }
            Some((live, digits)) => Self::generations(&live, &digits)?,
            None => Self::spelled(
                live_cells(names::resolve(body), None).map_err(|fault| names::unsupported(body).unwrap_or(fault))?,
            ),
        };
        match annotation.is_some() && rule.states() > 2 {
            true => Err("has a History or Super suffix, which only a two-state rule takes".to_owned()),
            false => Ok(Self { annotation, ..rule }),
        }
    }

    /// Reads `NAME:GRID`, where `by_name` has read the name already.
    pub(crate) fn completed(by_name: Result<Self, String>, text: &str, grid: &str) -> Result<Self> {
        let refuse = |cause: String| Error::invalid(format!("rule {} {cause}", quote(text.trim())));
        Ok(by_name.map_err(refuse)?.on_grid(Grid::parse(grid).map_err(refuse)?))
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, grid) = text.split_once(':').unwrap_or((text, ""));
        Self::completed(Self::parse_name(name), text, grid)
    }
}
