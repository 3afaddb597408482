//! Every place at which a template fits a tree.
//!
//! Like a RESULT, the places in a square depend only on that square and those to its east and south.
//! They are memoized by those four, so the cost follows the distinct nodes and not the matches.

use rustc_hash::FxHashMap;

use super::set_operations::{Merge, SetOperation};
use super::store::quadrant::{ALL, SE, at, column, row};
use super::store::{Leaf, MAX_PLANES, NodeId, Quad, Store};
use super::{EMPTY, Level, ROW_OFFSET, Tree, build, four_among, full_squares};
use crate::base::{Offset, Stop};

/// Two squares: the cells that must have their states, and those that must be empty.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Template {
    live: NodeId,
    dead: NodeId,
}

struct Matcher {
    /// By height above the leaves, the square in which every place fits.
    full: Vec<NodeId>,
    intersection: Merge,
    memo: FxHashMap<(Quad, Template), NodeId>,
}

fn places_in_leaves(leaves: [&Leaf; 4], live: &Leaf, dead: &Leaf) -> Leaf {
    let rows: [u64; 2 * Leaf::SIDE] = std::array::from_fn(|y| {
        let half = |column| u64::from(leaves[at(column, y / Leaf::SIDE)].row(y % Leaf::SIDE));
        half(0) | half(1) << Leaf::SIDE
    });
    let mut places = [u32::MAX; Leaf::SIDE];
    let conditions = live.cells().map(|cell| (cell, 0)).chain(dead.cells().map(|cell| (cell, u32::MAX)));
    for ((x, y), inversion) in conditions {
        places.iter_mut().zip(&rows[y..]).for_each(|(places, cells)| *places &= (cells >> x) as u32 ^ inversion);
        if places == [0; Leaf::SIDE] {
            break;
        }
    }
    Leaf::from_rows(|y| places[y])
}

/// A template fits where each of its planes fits that of the leaves.
fn places_in_stacks(store: &Store, leaves: Quad, Template { live, dead }: Template) -> Leaf {
    let (stacks, wanted) = (leaves.map(|leaf| store.planes(leaf)), store.planes(live));
    let (live, dead) = (store.occupied(live), store.occupied(dead));
    let in_plane = |k: usize| {
        let ones = store.leaf(wanted[k]);
        let zeros = live.combine(ones, |live, ones| live & !ones).combine(&dead, |a, b| a | b);
        places_in_leaves(stacks.each_ref().map(|stack| store.leaf(stack[k])), ones, &zeros)
    };
    let higher = (1..MAX_PLANES).filter(|&k| stacks.iter().chain([&wanted]).any(|stack| !stack[k].is_empty()));
    higher.map(in_plane).fold(in_plane(0), |places, more| places.combine(&more, |a, b| a & b))
}

impl Matcher {
    fn full(&self, level: Level) -> NodeId {
        self.full[level.height()]
    }

    /// The cells of the north-western square at which the template's top-left corner may lie.
    fn places(&mut self, store: &mut Store, squares: Quad, template: Template, level: Level) -> Result<NodeId, Stop> {
        let Template { live, dead } = template;
        if squares == [EMPTY; 4] || [live, dead] == [EMPTY; 2] {
            return Ok(if live.is_empty() { self.full(level) } else { EMPTY });
        }
        if level == Level::LEAF {
            return store.intern_leaf(&places_in_stacks(store, squares, template));
        }
        if let Some(&known) = self.memo.get(&(squares, template)) {
            return Ok(known);
        }
        let (children, below) = (squares.map(|square| store.children(square)), level.below());
        let mut parts =
            ALL.map(|part| (part, Template { live: store.children(live)[part], dead: store.children(dead)[part] }));
        // Live cells rule out the most.
        parts.sort_by_key(|(_, template)| template.live.is_empty());
        let places = build(store, level, |store, quadrant| {
            let (everywhere, mut places) = (self.full(below), self.full(below));
            for (part, template) in parts {
                let squares = four_among(children, column(quadrant) + column(part), row(quadrant) + row(part));
                places = match self.places(store, squares, template, below)? {
                    fitting if places == everywhere => fitting,
                    fitting if fitting == everywhere => places,
                    fitting => self.intersection.of(store, places, fitting, below)?,
                };
                if places.is_empty() {
                    break;
                }
            }
            Ok(places)
        })?;
        self.memo.insert((squares, template), places);
        store.fits_memos(self.memo.len() + self.intersection.len())?;
        Ok(places)
    }
}

impl Tree {
    /// The shifts that put all of `live` on cells of this tree in the same states, and none of `dead`. `live` is not empty.
    pub fn matches(&self, store: &mut Store, live: &Self, dead: &Self) -> Result<Self, Stop> {
        let frame = [live, dead].into_iter().filter_map(|tree| tree.bounds(store)).reduce(|a, b| a.union(&b));
        let Some(frame) = frame else { return Ok(Self::empty(store)) };
        // The template then starts at the corner of its root's south-eastern quadrant.
        let to_corner = Offset::new(0, ROW_OFFSET).minus(&frame.corner());
        let (live, dead) = (live.shifted(store, &to_corner)?, dead.shifted(store, &to_corner)?);
        // With a border as wide as the template, every place lies within the root.
        let level = self.level.max(live.level).max(dead.level).above();
        let node = store.retrying(|store| {
            let mut square = |tree: &Self| tree.padded(store, level.above()).map(|root| store.children(root)[SE]);
            let template = Template { live: square(&live)?, dead: square(&dead)? };
            let squares = [self.padded(store, level)?, EMPTY, EMPTY, EMPTY];
            let (full, intersection) = (full_squares(store, level)?, Merge::new(SetOperation::Intersection));
            Matcher { full, intersection, memo: FxHashMap::default() }.places(store, squares, template, level)
        })?;
        Self::trimming(store, node, level)?.shifted(store, &Offset::default().minus(&frame.corner()))
    }
}
