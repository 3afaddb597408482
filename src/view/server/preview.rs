//! A pattern in brief, for a list from which to choose one.

use num_traits::ToPrimitive;
use serde::Serialize;

use crate::base::{Error, Natural, Offset, Rect, Result};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The pixels across a thumbnail. Between these, each is one cell.
const LEAST_SIDE: usize = 8;
const MOST_SIDE: usize = 48;
/// The shade of a pixel that has next to no cells.
const FAINTEST: f32 = 110.0;

#[derive(Serialize)]
pub(super) struct Preview {
    name: Option<String>,
    rule: Rule,
    generation: Natural,
    population: Natural,
    /// A square of shades in reading order.
    thumbnail: Vec<u8>,
}

impl Preview {
    pub fn of(pattern: &Pattern) -> Result<Self> {
        let bounds = pattern.bounding_box().ok_or_else(|| Error::invalid("it has no cells"))?;
        let (width, height) = (&bounds.right - &bounds.left, &bounds.bottom - &bounds.top);
        let cells = (&width).max(&height).clone().max(LEAST_SIDE.into());
        let corner = bounds.corner().minus(&Offset::new((&cells - width) / 2, (&cells - height) / 2));
        let square = Rect::from_edges(corner.x.clone(), corner.y.clone(), corner.x + &cells, corner.y + &cells);
        let side = cells.to_usize().map_or(MOST_SIDE, |cells| cells.min(MOST_SIDE));
        let shade = |density: f32| if density > 0.0 { (FAINTEST + (255.0 - FAINTEST) * density) as u8 } else { 0 };
        Ok(Self {
            name: pattern.name().map(str::to_owned),
            rule: pattern.rule().clone(),
            generation: pattern.generation(),
            population: pattern.population(),
            thumbnail: pattern.densities(&square, side, side, 0..side)?.into_iter().map(shade).collect(),
        })
    }
}
