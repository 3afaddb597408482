//! What one input does to a circuit.

use rustc_hash::FxHashSet;

use super::setup::{Circuit, Input, never_arrives, settle};
use crate::base::{Rect, Result};
use crate::objects::{Catalogue, Cell, Object, PlacedObject, cells_at, corners, first_interaction, split};
use crate::study::identify::subject::Subject;
use crate::tree::State;

/// The generations for which a signal is awaited at a ghost.
const LONGEST_WAIT: i64 = 1 << 14;

pub(super) struct Response {
    /// The signals that were taken away at ghosts, each with its time.
    pub taken: Vec<(i64, Vec<Cell>)>,
    /// From this even time on, all that is left is these objects, which never meet.
    pub end: i64,
    pub ships: Vec<Object>,
    stationary: Vec<Object>,
}

/// The signal that has reached a ghost, if one has: the ghost's cells and at most one more in its box, with none next to that.
fn signal_at(subject: &mut Subject<'_>, state: &State, ghost: &[Cell]) -> Result<Option<Vec<Cell>>> {
    let (low, high) = corners(ghost);
    let around = Rect::from_edges(low.x - 1, low.y - 1, high.x + 2, high.y + 2).translated(&subject.origin);
    let tree = state.tree.cropped(subject.store, &around)?;
    let cells = subject.cells(&State { tree, ..state.clone() })?;
    let has_ghost = ghost.iter().all(|cell| cells.binary_search(cell).is_ok());
    Ok((has_ghost && cells.len() <= ghost.len() + 1 && corners(&cells) == (low, high)).then_some(cells))
}

impl Response {
    pub fn of(subject: &mut Subject<'_>, circuit: &Circuit) -> Result<Self> {
        if let Input::Ships(ships) = &circuit.input
            && first_interaction(&subject.lists, &[&ships[..], &circuit.objects].concat(), 0..=i64::MAX)?.is_none()
        {
            return Err(never_arrives(&ships[0]));
        }
        let mut state = subject.state_of(&circuit.first_cells())?;
        let (mut ghosts, mut taken, mut latest) = (Vec::from_iter(&circuit.ghosts), Vec::new(), state.clone());
        while !ghosts.is_empty() && subject.time(&state) < LONGEST_WAIT {
            state = subject.advance(&state, 1u8)?;
            for ghost in std::mem::take(&mut ghosts) {
                let Some(signal) = signal_at(subject, &state, ghost)? else {
                    ghosts.push(ghost);
                    continue;
                };
                let tree = subject.state_of(&signal)?.tree;
                state.tree = state.tree.difference(subject.store, &tree)?;
                taken.push((subject.time(&state), signal));
                latest = state.clone();
            }
        }
        let ash = settle(subject, &latest, "with its input, the circuit")?;
        let (ships, stationary) =
            ash.objects.iter().map(|object| object.delayed(ash.time)).partition(Object::is_moving);
        Ok(Self { taken, end: ash.time, ships, stationary })
    }

    /// The objects that the circuit has lost and those that it has gained, as each would be at the pattern's own generation.
    pub fn changes(&self, subject: &Subject<'_>, circuit: &Circuit) -> Result<[Vec<PlacedObject>; 2]> {
        if cells_at(&self.stationary, self.end) == cells_at(&circuit.objects, self.end) {
            return Ok(Default::default());
        }
        let (lists, catalogue) = (&subject.lists, &mut Catalogue::default());
        let mut finest = |objects: &[Object]| {
            objects.iter().map(|object| split(lists, catalogue, object)).collect::<Result<Vec<_>, _>>()
        };
        let (before, after) = (finest(&circuit.objects)?.concat(), finest(&self.stationary)?.concat());
        let only_in = |ours: &[Object], theirs: &[Object]| {
            let cells = |object: &Object| Vec::from_iter(object.at(0));
            let (theirs, mut placed) = (FxHashSet::from_iter(theirs.iter().map(cells)), Vec::new());
            for object in ours.iter().filter(|object| !theirs.contains(&cells(object))) {
                placed.push(PlacedObject::of(object, -circuit.start, subject.rule, lists, &subject.origin)?);
            }
            placed.sort_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
            Result::<_>::Ok(placed)
        };
        Ok([only_in(&before, &after)?, only_in(&after, &before)?])
    }
}
