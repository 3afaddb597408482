//! Flows: which squares move as one, and along which lanes.
//!
//! Let Iₙ be the cells of a square that are at least n from its edge, which are those known after n
//! generations. A square X *flows* with velocity v if, at each cell p of I₄, X after 4 generations has
//! the state that X now has at p - v. A *lane* is a line parallel to v, and the square's lanes are
//! those of the live cells of Iₙ after n generations, for n from 0 to 3.
//!
//! Both are local, and the nine overlapping squares of a node cover its Iₙ with theirs. So a node
//! flows with v if all nine do, and its lanes are theirs together.

use crate::engine::hashlife::lanes::{Band, STRETCH_BITS, lane, reach};
use crate::engine::hashlife::recursion::{NINE_CORNERS, five_squares_between};
use crate::engine::hashlife::task::Halt;
use crate::engine::hashlife::worker::{Buffers, Worker};
use crate::engine::kernel::{Axis, Movement, Velocities};
use crate::tree::Level;
use crate::tree::store::{Flowing, Leaf, NodeId};

/// A larger square is taken not to flow. This one fills half a stretch, so two axes are never close.
const HIGHEST: Level = Level(STRETCH_BITS - 2);
/// As many as fit in a leaf. Past that the narrowest gaps are filled, which only forgoes shortcuts.
const MAX_BANDS: usize = 15;

/// The velocities with which a square flows, and its lanes along each of their axes.
///
/// It is packed in a leaf, so that the store interns, counts and collects it. The empty square
/// flows with every velocity and has no lanes, which packs as the empty leaf.
///
/// ```text
/// word  0                   1          2      3     4      5     ...
///       velocities lacked   bands (n)  first  last  first  last       rising, and apart
/// ```
#[derive(Clone, Copy)]
pub(super) struct Flow<'a>(pub &'a Leaf);

impl Flow<'_> {
    pub fn velocities(self) -> Velocities {
        Velocities(!(self.0.words()[0] as u8))
    }

    fn bands(self) -> impl Iterator<Item = Band> {
        let words = self.0.words();
        words[2..].as_chunks().0[..words[1] as usize].iter().map(|&[first, last]| Band { first, last })
    }

    /// Whether this flows forward and `other` backward, on lanes too far apart to share a neighbourhood.
    pub fn passes(self, other: Self) -> bool {
        let opposed = |&axis: &Axis| self.velocities().has_forward(axis) && other.velocities().has_backward(axis);
        Axis::ALL.into_iter().filter(opposed).any(|axis| {
            let mut theirs = other.bands().peekable();
            self.bands().filter(|ours| ours.axis() == axis).all(|ours| {
                while theirs.next_if(|band| band.last < ours.first).is_some() {}
                theirs.peek().is_none_or(|band| band.first > ours.last)
            })
        })
    }

    /// Packs bands that may come in any order, and overlap.
    fn pack(velocities: Velocities, bands: &mut Vec<Band>) -> Leaf {
        bands.sort_unstable();
        bands.dedup_by(|next, band| {
            // A gap that no band fits into may as well be filled.
            let joins = next.first <= band.last + reach(band.axis()) + 1;
            if joins {
                band.last = band.last.max(next.last);
            }
            joins
        });
        while bands.len() > MAX_BANDS {
            let narrowest = (1..bands.len()).min_by_key(|&at| bands[at].first - bands[at - 1].last).unwrap_or(1);
            bands[narrowest - 1].last = bands.remove(narrowest).last;
        }
        let mut words = [0; 32];
        words[..2].copy_from_slice(&[u32::from(!velocities.0), bands.len() as u32]);
        for (packed, band) in words[2..].as_chunks_mut().0.iter_mut().zip(bands.drain(..)) {
            *packed = [band.first, band.last];
        }
        Leaf::from_words(words)
    }

    /// The flow of a square at the base level.
    fn of_movement(Movement { velocities, swept }: &Movement, bands: &mut Vec<Band>) -> Leaf {
        const SIDE: u32 = 1 << Level::BASE.0;
        for axis in Axis::ALL.into_iter().filter(|&axis| velocities.has_either(axis)) {
            let rows = (0..).zip(swept).filter(|&(_, &row)| row != 0);
            let mut lanes = rows.fold(0u128, |lanes, (y, &row)| {
                let across = if axis == Axis::WestEast { 1 } else { row };
                lanes | u128::from(across) << lane(axis, 0, y, SIDE)
            });
            while lanes != 0 {
                bands.push(Band::of_lane(axis, lanes.trailing_zeros()));
                lanes &= lanes - 1;
            }
        }
        Self::pack(*velocities, bands)
    }

    /// The flow of a node whose nine squares all have `velocities`.
    fn of_nine(level: Level, velocities: Velocities, nine: [Self; 9], bands: &mut Vec<Band>) -> Leaf {
        let (side, quarter) = (1 << level.0, 1 << (level.0 - 2));
        for (flow, (across, down)) in nine.into_iter().zip(NINE_CORNERS) {
            for band in flow.bands().filter(|band| velocities.has_either(band.axis())) {
                let corner = lane(band.axis(), across * quarter, down * quarter, side);
                let shift = corner - lane(band.axis(), 0, 0, side / 2);
                bands.push(Band { first: band.first + shift, last: band.last + shift });
            }
        }
        Self::pack(velocities, bands)
    }
}

impl<'a> Worker<'a> {
    /// The square's flow, if it has one.
    #[inline]
    pub(super) fn flow(&mut self, level: Level, square: NodeId) -> Result<Option<Flow<'a>>, Halt> {
        let flowing = match self.store.pair_table.flowing(square) {
            Flowing::Unknown => self.find_flow(level, square)?,
            known => known,
        };
        Ok(if let Flowing::Yes(flow) = flowing { Some(Flow(self.store.reader().leaf(flow))) } else { None })
    }

    /// Nothing is claimed, since the work is small and threads seldom meet on it.
    #[inline(never)]
    fn find_flow(&mut self, level: Level, square: NodeId) -> Result<Flowing, Halt> {
        let (store, pair_table) = (self.store.reader(), self.store.pair_table);
        let packed = if level == Level::BASE {
            let movement = self.kernel.movement(store.leaves(square), &mut self.scratch);
            movement.map(|movement| Flow::of_movement(&movement, &mut self.bands))
        } else if level > HIGHEST
            || store.children(square).iter().any(|&child| pair_table.flowing(child) == Flowing::No)
        {
            None
        } else {
            self.flow_of_branch(level, square)?
        };
        let mut flow = [NodeId::EMPTY];
        if let Some(packed) = packed {
            self.store.intern_leaves(&[packed], &mut flow)?;
            self.tally.flows += 1;
        }
        let flowing = packed.map_or(Flowing::No, |_| Flowing::Yes(flow[0]));
        pair_table.set_flowing(square, flowing);
        Ok(flowing)
    }

    fn flow_of_branch(&mut self, level: Level, square: NodeId) -> Result<Option<Leaf>, Halt> {
        const BETWEEN: usize = 5;
        self.in_frame(1, |worker, Buffers { nine, .. }| {
            let store = worker.store.reader();
            let (mut flows, mut velocities) = ([Flow(&Leaf::EMPTY); 9], Velocities::ALL);
            nine[BETWEEN..].copy_from_slice(&store.children(square));
            // The children come first, since most squares that fail do so before any node is made.
            for place in (0..9).rev() {
                if place == BETWEEN - 1 {
                    worker.store.join_all(&five_squares_between(store.grandchildren(square)), nine)?;
                }
                let Some(flow) = worker.flow(level.below(), nine[place])? else { return Ok(None) };
                (flows[place], velocities) = (flow, velocities.common(flow.velocities()));
                if velocities == Velocities::NONE {
                    return Ok(None);
                }
            }
            Ok(Some(Flow::of_nine(level, velocities, flows, &mut worker.bands)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flow_of(cells: impl IntoIterator<Item = (usize, usize)>) -> Leaf {
        let mut swept = [0; 64];
        cells.into_iter().for_each(|(x, y)| swept[y] |= 1 << x);
        Flow::of_movement(&Movement { velocities: Velocities::ALL, swept }, &mut Vec::new())
    }

    fn along(axis: Axis, flow: &Leaf) -> Leaf {
        let mut bands = Flow(flow).bands().filter(|band| band.axis() == axis).collect();
        Flow::pack(Velocities(0x11 << axis as u8), &mut bands)
    }

    #[test]
    fn two_cells_pass_just_when_they_can_never_share_a_neighbourhood() {
        for (axis, (step_x, step_y)) in Axis::ALL.into_iter().zip([(0, 1), (1, 0), (1, 1), (-1, 1)]) {
            for (x, y) in (20..41).flat_map(|x| (20..41).map(move |y| (x, y))) {
                let near = |steps: isize| {
                    (x as isize + steps * step_x - 30).abs() <= 2 && (y as isize + steps * step_y - 30).abs() <= 2
                };
                let [ours, theirs] = [(30, 30), (x, y)].map(|cell| along(axis, &flow_of([cell])));
                assert_eq!(Flow(&ours).passes(Flow(&theirs)), !(-30..30).any(near), "{axis:?} at ({x}, {y})");
            }
        }
    }

    #[test]
    fn filling_gaps_loses_no_lane() {
        let lanes: Vec<u32> = (0..60).map(|lane| 9 * lane * lane % 2003).collect();
        let band = |&lane| Band::of_lane(Axis::WestEast, lane);
        let packed = Flow::pack(Velocities::ALL, &mut lanes.iter().map(band).collect());
        assert_eq!(Flow(&packed).bands().count(), MAX_BANDS);
        for lane in lanes.iter().map(band) {
            assert!(Flow(&packed).bands().any(|band| band.first <= lane.first && lane.last <= band.last));
        }
    }
}
