//! Whether a pattern is made only of ships, and whether those can come from any distance.

use num_traits::Zero;

use super::identify::{Analysis, Kind, Synthesis};
use crate::base::Natural;
use crate::objects::{
    Catalogue, Cell, Encounter, ListRule, Object, PAST, Result, islands, last_interaction, sorted, split,
};
use crate::pattern::Pattern;

/// No ships are sought among more cells than this.
const MOST_CELLS: u32 = 1 << 20;
/// Ships of a longer period than this are sought only once one of these has been found.
const BRIEF_PERIOD: i64 = 16;
/// No island with more cells than this is tried at first.
const LARGEST_ISLAND: usize = 1024;

/// The ships that some sorted cells are, if they are nothing else. Most patterns that are not are soon refused.
pub(super) fn ships(lists: &ListRule, cells: &[Cell]) -> Result<Option<Vec<Object>>> {
    let (catalogue, mut islands) = (&mut Catalogue::default(), islands(cells, 2 * lists.compiled.radius));
    islands.sort_by_key(Vec::len);
    let (mut ships, mut rest) = (Vec::new(), Vec::new());
    for island in islands {
        let (objects, others) = match island.len() {
            ..=LARGEST_ISLAND => catalogue.objects_of_island(lists, island, BRIEF_PERIOD)?,
            _ => (Vec::new(), island),
        };
        if !objects.iter().all(Object::is_moving) {
            return Ok(None);
        }
        ships.extend(objects);
        rest.extend(others);
    }
    if !ships.is_empty() && !rest.is_empty() {
        let objects;
        (objects, rest) = catalogue.objects_among(lists, sorted(rest))?;
        ships.extend(objects);
    }
    if ships.is_empty() || !rest.is_empty() || !ships.iter().all(Object::is_moving) {
        return Ok(None);
    }
    let mut finest = Vec::new();
    for ship in ships {
        finest.extend(if ship.orbit.is_glider() { vec![ship] } else { split(lists, catalogue, &ship)? });
    }
    Ok(Some(finest))
}

impl Analysis {
    /// Adds what a pattern of ships costs, or else why it is no synthesis.
    pub(super) fn add_synthesis(&mut self, pattern: &Pattern) {
        let is_periodic = self.pre_period.as_ref().is_some_and(|pre_period| pre_period.0.is_zero());
        if !is_periodic && pattern.population().0 <= MOST_CELLS.into() {
            // The pattern may be anything, so a search that is cut short has nothing to report.
            _ = self.rewind_ships(pattern);
        } else if is_periodic && self.kind == Kind::Spaceship && !self.omitted.contains(&"census") {
            let is_glider = |apgcode: &str| apgcode == "xq4_153";
            let (ships, are_gliders) = match &self.census {
                None => (1.into(), self.apgcode.as_deref().is_some_and(is_glider)),
                Some(all) => {
                    let ships = Natural(all.iter().map(|ships| &ships.count.0).sum());
                    (ships, all.iter().all(|ships| is_glider(&ships.apgcode)))
                }
            };
            self.synthesis = Some(Synthesis { gliders: are_gliders.then(|| ships.clone()), ships });
        }
    }

    fn rewind_ships(&mut self, pattern: &Pattern) -> crate::base::Result<()> {
        let listed = pattern.listed()?;
        let Some(ships) = ships(&listed.lists, &listed.cells)? else { return Ok(()) };
        match last_interaction(&listed.lists, &ships, PAST)? {
            Some(interaction) => {
                self.not_rewindable = Some(Encounter::of(interaction, &ships, pattern.rule(), &listed)?)
            }
            None => {
                let count = Natural(ships.len().into());
                let gliders = ships.iter().all(|ship| ship.orbit.is_glider()).then(|| count.clone());
                self.synthesis = Some(Synthesis { ships: count, gliders });
            }
        }
        Ok(())
    }
}
