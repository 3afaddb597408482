//! The second way to a proof: a soup that grows steadily is traced, and divided into [engines](super::engines) and objects.

use super::engines::Scene;
use super::known_islands::{KnownObjects, Periodic, Placed};
use super::soup_grid::Part;
use super::{Fate, NoProof, STRIDE, SoupRunner};
use crate::objects::Cell;

/// A first trace lasts this many of the engine's periods, within these limits.
const TRACED_PERIODS: i64 = 6;
const SHORTEST_TRACE: i64 = 1024;
const LONGEST_TRACE: i64 = 2400;
/// The longest period of an object that is sought in a part before that is taken for an engine.
const LONGEST_PERIOD: i64 = 256;

impl SoupRunner {
    /// The population has gained the same in each `lag`. The trace is longer after each of some `failures`.
    pub(super) fn prove_growth(&mut self, lag: i64, failures: u32) -> Result<Option<Fate>, NoProof> {
        let period = self.run_to_calmest_phase(lag)?;
        let (start, horizon) = (self.time, (TRACED_PERIODS * period).clamp(SHORTEST_TRACE, LONGEST_TRACE) << failures);
        self.grid.mark();
        self.grid.start_tracing();
        while self.time < start + horizon {
            if self.put_back_disturbed_ships()? {
                return Ok(None);
            }
            self.grid.traced_stride()?;
            self.count_stride()?;
        }
        let (mut scene, mut catalogue) = (Scene::default(), rustc_hash::FxHashMap::default());
        self.escaped.placed().for_each(|ship| scene.add_object(&Placed { time: ship.time - start, ..ship.clone() }));
        for Part { cells, envelope } in self.grid.marked_parts() {
            let corner = cells.first().map_or(Cell::default(), |first| first.offset_from(Cell::default()));
            let shape = Vec::from_iter(cells.iter().map(|&cell| cell - corner));
            let mut periodic = catalogue.get(&shape).cloned();
            if periodic.is_none() {
                if let Some(engine) = self.engines.recall(&self.lists, &cells) {
                    scene.add_engine(engine, envelope);
                    continue;
                }
                periodic = Periodic::of(&self.lists, &mut KnownObjects::default(), &shape, LONGEST_PERIOD)?;
                catalogue.extend(periodic.clone().map(|periodic| (shape, periodic)));
            }
            match periodic {
                Some(periodic) => scene.add_object(&Placed { periodic, corner, time: 0 }),
                None => match self.engines.learn(&self.rule, &self.lists, &cells, period).map_err(NoProof::Stopped)? {
                    Some(engine) => scene.add_engine(engine, envelope),
                    None => return Ok(None),
                },
            }
        }
        Ok(scene.fate(&self.lists, horizon)?)
    }

    /// Runs on to the stride of a period that changes fewest cells, so that an engine has one of only a few shapes when it is
    /// looked up. Returns that period, as far as the grid's activity shows it.
    fn run_to_calmest_phase(&mut self, lag: i64) -> Result<i64, NoProof> {
        let mut activities = Vec::new();
        for _ in 0..lag / STRIDE {
            self.step()?;
            activities.push(self.grid.activity());
        }
        let count = activities.len();
        let repeats =
            |&strides: &usize| count.is_multiple_of(strides) && activities[strides..] == activities[..count - strides];
        let strides = (1..count).find(repeats).unwrap_or(count);
        let calmest = (0..strides).min_by_key(|&place| [0, 1].map(|later| activities[(place + later) % count]));
        (0..=calmest.unwrap_or(0)).try_for_each(|_| self.step())?;
        Ok(strides as i64 * STRIDE)
    }
}
