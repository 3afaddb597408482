//! The objects that keep pace with an engine and are no part of it, such as the ash beside a gun.
//!
//! Tracing one period proposes them. Each is accepted only if the pattern without it does exactly what it did with it.

use super::subject::Subject;
use crate::base::Offset;
use crate::objects::{Cell, Object, Obstacle, Result, clusters, near, sorted, velocity};
use crate::tree::{Canvas, State};

/// Cells are first traced for this long, to tell the plain objects from the working parts.
const FIRST_WINDOW: i64 = 16;
/// Objects that stay further than this from the working parts are not traced.
const CLOSE: i64 = 64;
/// The most cells times generations to trace, which take a second or two.
const MOST_TRACED: usize = 1 << 25;

/// Some objects that move as an engine does, in a state of the pattern.
pub(super) struct Bystanders {
    pub state: State,
    /// The point from which their cells are measured.
    origin: Offset,
    /// An even period of the engine, and its shift in that.
    period: i64,
    shift: Cell,
    pub objects: Vec<Object>,
}

impl Bystanders {
    /// How far from a cell the pattern must be known, for tracing to get that cell right.
    pub fn reach(period: i64, radius: i64) -> i64 {
        radius * (FIRST_WINDOW + 2 * period)
    }

    /// Those among some `cells` of a state at an even time, which are measured from `origin`.
    pub fn among(
        subject: &mut Subject<'_>,
        (state, origin, cells): (&State, &Offset, Vec<Cell>),
        (period, shift): (i64, Cell),
    ) -> Result<Self> {
        let (period, shift) = if period % 2 == 0 { (period, shift) } else { (2 * period, shift * 2) };
        let keeps_pace = |object: &Object| object.velocity() == velocity(shift, period);
        let (plain, mut traced) = subject.catalogue.divide(&subject.lists, cells, FIRST_WINDOW, 2 * FIRST_WINDOW)?;
        // The engine's own signals may go far within a period. What passes by must come close to matter.
        let travel = shift.x.abs().max(shift.y.abs()) + CLOSE;
        let (is_in_reach, is_close) =
            (near(traced.clone(), travel + subject.rule.radius() * period / 2), near(traced.clone(), travel));
        let may_meet = |object: &Object| match keeps_pace(object) {
            true => is_in_reach(object.origin),
            false => (0..=period).step_by(CLOSE as usize).any(|time| object.at(time).take(1).any(&is_close)),
        };
        let (close, far): (Vec<_>, Vec<_>) = plain.into_iter().partition(may_meet);
        traced.extend(close.iter().flat_map(|object| object.at(0)));
        if traced.len().saturating_mul(period as usize) > MOST_TRACED {
            return Err(Obstacle::TooLarge);
        }
        let (mut objects, mut later) = (Vec::new(), clusters(&subject.lists, sorted(traced), period)?);
        later.extend(far.iter().filter(|object| keeps_pace(object)).map(|object| object.at(period).collect()));
        for cluster in later {
            objects.extend(subject.catalogue.recognise(&subject.lists, &cluster, period)?.filter(keeps_pace));
        }
        let state = subject.advance(state, (FIRST_WINDOW + period).unsigned_abs())?;
        Ok(Self { state, origin: origin.clone(), period, shift, objects })
    }

    /// Those that the rest of the pattern does not need.
    pub fn debris(self, subject: &mut Subject<'_>) -> Result<Vec<Object>> {
        let (mut state, mut debris) = (self.state, Vec::new());
        let mut later = subject.advance(&state, self.period.unsigned_abs())?;
        // Usually all can go at once. A group that cannot is halved.
        let mut groups = vec![&self.objects[..]];
        while let Some(group) = groups.pop().filter(|group| !group.is_empty()) {
            let cells = group.iter().flat_map(|object| object.at(0)).map(Cell::parts);
            let paint = |store: &mut _| Canvas::of_states(store, &self.origin, cells.clone());
            let now = subject
                .store
                .retrying(paint)
                .map_err(|_| subject.store.check().map_or_else(Obstacle::from, |()| Obstacle::TooLarge))?;
            let then = now.shifted(subject.store, &Offset::new(self.shift.x, self.shift.y))?;
            let without = State { tree: state.tree.difference(subject.store, &now)?, ..state.clone() };
            let outcome = subject.advance(&without, self.period.unsigned_abs())?;
            let is_there = now.difference(subject.store, &state.tree)?.is_empty();
            if is_there && outcome.tree == later.tree.difference(subject.store, &then)? {
                (state, later) = (without, outcome);
                debris.extend_from_slice(group);
            } else if group.len() > 1 {
                groups.extend(<[_; 2]>::from(group.split_at(group.len() / 2)));
            }
        }
        Ok(debris)
    }
}
