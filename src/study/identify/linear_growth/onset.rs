//! How a proved web began: when it settled, and what its start left behind.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;

use super::proof::Row;
use super::{Web, around};
use crate::base::{Offset, Rect};
use crate::objects::{Cell, Object, Obstacle, Result, near};
use crate::study::identify::debris::Bystanders;
use crate::study::identify::formula::PopulationFormula;
use crate::study::identify::lifespan::first_settled;
use crate::study::identify::subject::Subject;
use crate::tree::{SetOperation, State, Tree};

/// A web with the least period of each joint.
pub(crate) struct ProvedWeb {
    pub(super) web: Web,
    pub(super) periods: Vec<BigUint>,
}

fn as_cell(offset: &Offset) -> Result<Cell> {
    offset.x.to_i32().zip(offset.y.to_i32()).map(|(x, y)| Cell::new((x.into(), y.into()))).ok_or(Obstacle::TooLarge)
}

pub(super) fn cells_in(subject: &mut Subject<'_>, state: &State, region: &Rect, origin: &Offset) -> Result<Vec<Cell>> {
    let part = state.tree.cropped(subject.store, region)?;
    part.list(subject.store, origin, subject.lists.max_cells, Cell::in_state).ok_or(Obstacle::TooLarge)
}

/// The cells that recur at every multiple of `pitch`, until that leads out of the region in which they are known.
fn in_row(cells: &[Cell], pitch: Cell, is_known: impl Fn(Cell) -> bool) -> FxHashSet<Cell> {
    let (mut furthest_first, mut row) = (cells.to_vec(), FxHashSet::default());
    furthest_first.sort_unstable();
    if pitch > Cell::default() {
        furthest_first.reverse();
    }
    for cell in furthest_first {
        if !is_known(cell + pitch) || row.contains(&(cell + pitch)) {
            row.insert(cell);
        }
    }
    row
}

/// A strand, as one of its joints sees it.
struct Approach {
    /// From this joint toward the other, for the least common multiple of their periods.
    pitch: Cell,
    /// The other joint's period, and its shift in that.
    period: i64,
    shift: Cell,
    /// How many of those periods one pitch takes.
    laps: i64,
}

impl Approach {
    /// Whether an object belongs to the strand. One pitch holds what the other joint makes in several periods, so a
    /// row can pass over a gap. Each later copy of the object must be there too.
    fn holds(&self, row: &FxHashSet<Cell>, object: &Object) -> bool {
        (0..self.laps).all(|lap| object.at(-lap * self.period).all(|cell| row.contains(&(cell + self.shift * lap))))
    }

    /// The cells of a row that may lie beyond such a gap: those up to the last place where a chain starts.
    fn doubtful(&self, row: &FxHashSet<Cell>, is_known: impl Fn(Cell) -> bool) -> Vec<Cell> {
        let along = |cell: Cell| cell.x * self.pitch.x + cell.y * self.pitch.y;
        let starts = row.iter().filter(|&&cell| is_known(cell - self.pitch) && !row.contains(&(cell - self.pitch)));
        let last = starts.map(|&cell| along(cell)).max().filter(|_| self.laps > 1);
        row.iter().copied().filter(|&cell| last.is_some_and(|last| along(cell) <= last)).collect()
    }
}

impl ProvedWeb {
    fn approach(&self, joint: usize, other: usize) -> Result<Approach> {
        let (period, common) = (&self.periods[other], self.periods[joint].lcm(&self.periods[other]));
        let small = |number: &BigUint| number.to_i64().ok_or(Obstacle::TooLarge);
        Ok(Approach {
            pitch: as_cell(&self.web.pitch([joint, other], &common))?,
            period: small(period)?,
            shift: as_cell(&self.web.sketch.travel(other, period))?,
            laps: small(&(common / period))?,
        })
    }

    pub(super) fn period(&self) -> BigUint {
        self.periods.iter().fold(1u8.into(), |all: BigUint, period| all.lcm(period))
    }

    /// Each period adds one copy of a unit to each strand, in whatever phase.
    pub(in crate::study::identify) fn formula(&self, subject: &mut Subject<'_>) -> Result<PopulationFormula> {
        PopulationFormula::in_every_phase(subject, &self.web.state, &self.period(), 1)
    }

    /// The whole periods, rounded up, from a state to the web's own.
    fn laps_since(&self, state: &State) -> BigUint {
        (&self.web.state.generation - &state.generation).div_ceil(&self.period())
    }

    /// The first state that equals the joints and the strands, all run backwards.
    pub fn onset(&self, subject: &mut Subject<'_>) -> Result<State> {
        first_settled(subject, |subject, state| {
            Ok(state.generation >= self.web.state.generation || self.run_back(subject, state)? == state.tree)
        })
    }

    /// The web at the generation of an earlier state. Each core moves back by whole periods, and each row loses a copy for
    /// each. The cores hold the ends of their strands, so they come to overlap. A row with fewer than no copies then
    /// cancels what they have too many of.
    fn run_back(&self, subject: &mut Subject<'_>, earlier: &State) -> Result<Tree> {
        let (web, period, laps) = (&self.web, self.period(), self.laps_since(earlier));
        let in_phase = subject.advance(&web.state, &earlier.generation + &laps * &period - &web.state.generation)?.tree;
        let store = &mut *subject.store;
        let (mut cores, mut parts) = (in_phase.clone(), Vec::new());
        for &strand in &web.sketch.strands {
            let row = Row::of(store, web, &in_phase, strand, &period)?;
            let whole = row.copies(store, &row.numbers)?;
            cores = cores.difference(store, &whole)?;
            let left = row.numbers.start.clone()..&row.numbers.end - BigInt::from(laps.clone());
            parts.push((strand[0], row.copies(store, &left)?));
        }
        for (joint, place) in web.places.iter().enumerate() {
            parts.push((joint, cores.cropped(store, &around(place, &(&web.reach * 2)))?));
        }
        parts.into_iter().try_fold(Tree::empty(store), |sum, (joint, part)| {
            let moved = part.shifted(store, &Offset::default().minus(&web.sketch.travel(joint, &(&laps * &period))))?;
            Ok(sum.combined(store, SetOperation::Xor, &moved)?)
        })
    }

    /// The objects at all the joints that are neither needed there nor part of a strand. Each lay within the box of
    /// the `onset`, and has since kept pace with its joint.
    pub fn debris(&self, subject: &mut Subject<'_>, onset: &State) -> Result<Vec<Object>> {
        let bounds = onset.tree.bounds(subject.store).filter(|_| subject.rule.grid().is_none());
        let (bounds, laps) = (bounds.ok_or(Obstacle::NotApplicable)?, self.laps_since(onset));
        let period = self.period();
        let (margin, mut debris) = (BigInt::from(period.clone()) * subject.rule.radius(), Vec::new());
        for joint in 0..self.periods.len() {
            let home = bounds.translated(&self.web.sketch.travel(joint, &(&laps * &period)));
            debris.extend(self.debris_at(subject, joint, &home.grown(&margin))?);
        }
        Ok(debris)
    }

    fn debris_at(&self, subject: &mut Subject<'_>, joint: usize, home: &Rect) -> Result<Vec<Object>> {
        let (web, period, origin) = (&self.web, &self.periods[joint], home.corner());
        let motion = (period.to_i32().ok_or(Obstacle::TooLarge)?.into(), as_cell(&web.sketch.travel(joint, period))?);
        let others =
            web.sketch.strands.iter().filter(|strand| strand.contains(&joint)).map(|[from, to]| from + to - joint);
        let strands = others.map(|other| self.approach(joint, other)).collect::<Result<Vec<_>>>()?;
        // The home moves on while it is traced, and the cut ends of strands disturb what is near them.
        let reach = Bystanders::reach(motion.0, subject.rule.radius());
        let longest = strands.iter().flat_map(|strand| strand.pitch.axes()).map(i64::abs).max().unwrap_or(0);
        let (margin, size) = (3 * reach + 2 * longest, as_cell(&Offset::new(home.width().0, home.height().0))?);
        let is_within = |margin: i64, cell: Cell| {
            (-margin..size.x + margin).contains(&cell.x) && (-margin..size.y + margin).contains(&cell.y)
        };
        let with_rows = |subject: &mut Subject<'_>, state: &State| -> Result<(Vec<Cell>, Vec<FxHashSet<Cell>>)> {
            let cells = cells_in(subject, state, &home.grown(&margin.into()), &origin)?;
            let row = |strand: &Approach| in_row(&cells, strand.pitch, |cell| is_within(margin, cell));
            let rows = strands.iter().map(row).collect();
            Ok((cells, rows))
        };
        let (mut cells, rows) = with_rows(subject, &web.state)?;
        // Most cells are those of strands, and are of no interest far from any others.
        let mut others =
            Vec::from_iter(cells.iter().copied().filter(|cell| !rows.iter().any(|row| row.contains(cell))));
        for (strand, row) in strands.iter().zip(&rows) {
            others.extend(strand.doubtful(row, |cell| is_within(margin, cell)));
        }
        let is_near = near(others, reach / 2);
        cells.retain(|&cell| is_near(cell));
        let mut bystanders = Bystanders::among(subject, (&web.state, &origin, cells), motion)?;
        let (_, rows) = with_rows(subject, &bystanders.state)?;
        let is_in_row = |object: &Object| strands.iter().zip(&rows).any(|(strand, row)| strand.holds(row, object));
        bystanders.objects.retain(|object| object.at(0).all(|cell| is_within(reach, cell)) && !is_in_row(object));
        bystanders.debris(subject)
    }
}
