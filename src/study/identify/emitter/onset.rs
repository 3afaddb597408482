//! How a proved emitter began: when it settled, and what its start left behind.

use num_integer::Integer;

use super::Emitter;
use crate::objects::{Cell, Object, Result};
use crate::study::identify::debris::Bystanders;
use crate::study::identify::growth_code::growth_code;
use crate::study::identify::lifespan::first_settled;
use crate::study::identify::subject::Subject;
use crate::tree::State;

/// The cells that occur an odd number of times, in order.
fn odd_ones(cells: impl Iterator<Item = Cell>) -> Vec<Cell> {
    let mut cells = Vec::from_iter(cells);
    cells.sort();
    cells.chunk_by(Cell::eq).filter(|run| run.len() % 2 == 1).map(|run| run[0]).collect()
}

impl Emitter {
    /// The first state that equals the engine, its output and the debris, all run backwards.
    pub fn onset(&self, subject: &mut Subject<'_>) -> Result<State> {
        let proved = subject.advance_to(&subject.start.clone(), self.parts.time)?;
        first_settled(subject, |subject, state| {
            let time = subject.time(state) - self.parts.time;
            Ok(time >= 0 || subject.cells(state)? == self.run_back(subject, &proved, time)?)
        })
    }

    /// The parts at a time before that of the `proved` state, counted from there. The engine and its streams move back
    /// by whole periods, and lose a batch at their far ends for each.
    fn run_back(&self, subject: &mut Subject<'_>, proved: &State, time: i64) -> Result<Vec<Cell>> {
        let parts = &self.parts;
        let (lap, phase) = time.div_mod_floor(&parts.period);
        let in_phase = subject.advance(proved, phase.unsigned_abs())?;
        let engine = subject.cells(&in_phase)?.into_iter().chain(parts.debris_at(phase));
        let moved_back = engine.map(|cell| cell + parts.shift * lap);
        Ok(odd_ones(moved_back.chain(parts.output_at(time, lap..0)).chain(parts.debris_at(time))))
    }

    /// Catagolue's code for the engine, and the debris that keeps pace with it.
    pub fn apgcode_and_bystanders(&self, subject: &mut Subject<'_>) -> Result<(String, Vec<Object>)> {
        let (parts, origin) = (&self.parts, subject.origin.clone());
        let state = subject.advance_to(&subject.start.clone(), parts.time)?;
        let bystanders =
            Bystanders::among(subject, (&state, &origin, subject.cells(&state)?), (self.period, self.shift))?;
        let (state, delay) = (bystanders.state.clone(), subject.time(&bystanders.state) - parts.time);
        let beside = bystanders.debris(subject)?;
        let excluded = |time: i64| {
            let left_behind = parts.debris.iter().map(|object| object.population(delay + time));
            left_behind.chain(beside.iter().map(|object| object.population(time))).sum()
        };
        let cycle =
            parts.batch.iter().fold(self.period, |cycle, object| cycle.lcm(&object.orbit.period()).min(1 << 31));
        Ok((growth_code(subject, &state, cycle, excluded)?, beside))
    }

    /// All that is neither the engine nor its output. The `onset` is where the streams are shortest.
    pub fn all_debris(&self, subject: &mut Subject<'_>, onset: &State) -> Result<Vec<Object>> {
        let (state, origin) = (subject.advance(onset, subject.time(onset).unsigned_abs() % 2)?, subject.origin.clone());
        let cells = subject.cells(&state)?;
        let beside =
            Bystanders::among(subject, (&state, &origin, cells), (self.period, self.shift))?.debris(subject)?;
        Ok([beside, self.parts.debris.clone()].concat())
    }
}
