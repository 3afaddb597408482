//! A board for Larger than Life, whose tiles are [patches](Patch) that go one generation at a time, and sleep.
//!
//! A tile is many times as wide as the range, and only the box around its cells is computed. As in [`tiles`](super::tiles),
//! each keeps the generation before, and sleeps while all within its reach is as it was then. On a torus, a tile's
//! neighbours are the copies of the others.

use rustc_hash::FxHashMap;

use super::threads::{SMALLEST_PIECE, are_worth_waking};
use super::tile_map::TileCoords;
use super::{Board, Limit, Tools, convert};
use crate::base::Stop;
use crate::engine::hashlife::patches::PatchRule;
use crate::engine::kernel::{Area, Kernel, Nanoseconds, Patch, Source, SumRule, SumScratch};
use crate::rule::Parity;
use crate::rule::grid::{Grid, Topology};
use crate::tree::store::quadrant::{ALL, column, row};
use crate::tree::store::{Leaf, Purpose, Store};
use crate::tree::{Level, ROW_OFFSET, State, Tree};

/// A tile's side is about 2 to this power times the range, within the two limits.
const RANGES_LOG2: u32 = 3;
const SMALLEST_LOG2: u32 = 7;
const LARGEST_LOG2: u32 = 11;
/// The caller has its say after about this long.
const CHECK_INTERVAL: Nanoseconds = 100_000;
/// What a generation takes however little it has to do.
const STEP_COST: Nanoseconds = 200;
/// Tiles that have been left empty are dropped once in this many generations.
const SWEEP_INTERVAL: u64 = 64;
/// Beyond every tile, and safe to add to.
const FAR: i64 = 1 << 61;

/// Where the tiles lie. Coordinates are counted from the tree's centre.
#[derive(Default)]
struct Layout {
    side_log2: u32,
    /// That of tile (0, 0). It is a corner of the tree's squares.
    corner: (i64, i64),
    /// The cells of the grid.
    inside: Area,
    /// The sides of a torus, or 0 on an axis that does not wrap.
    laps: (i64, i64),
}

impl Layout {
    /// One that needs few tiles for a pattern's box.
    fn new(rule: &PatchRule, grid: Option<Grid>, cells: Area) -> Self {
        let side_log2 = (rule.speed_log2() + RANGES_LOG2).clamp(SMALLEST_LOG2, LARGEST_LOG2);
        let (columns, rows) = (grid.and_then(|grid| grid.columns()), grid.and_then(|grid| grid.rows()));
        let (columns, rows) = (columns.unwrap_or(-FAR..FAR), rows.unwrap_or(-FAR..FAR));
        let inside = Area { left: columns.start, top: rows.start, right: columns.end, bottom: rows.end };
        let torus = grid.filter(|grid| grid.topology != Topology::Plane);
        let centred = |start: i64, end: i64| {
            let span = (((end - start) >> side_log2) + 1) << side_log2;
            (start.midpoint(end) - span / 2 + Leaf::SIDE as i64) >> Level::BASE.0 << Level::BASE.0
        };
        Self {
            side_log2,
            corner: (centred(cells.left, cells.right), centred(cells.top, cells.bottom)),
            inside: inside.shifted((0, -ROW_OFFSET)),
            laps: torus.map_or((0, 0), |grid| (grid.width, grid.height)),
        }
    }

    fn bounds(&self, (column, row): TileCoords) -> Area {
        Area::square((column << self.side_log2, row << self.side_log2), 1 << self.side_log2).shifted(self.corner)
    }

    /// The tiles that have a copy in an area, each with the shift that takes it there.
    fn tiles_in(&self, area: Area) -> impl Iterator<Item = (TileCoords, (i64, i64))> {
        let shifts = |lap: i64, first: i64, start: i64, end: i64| {
            let count = move |cell: i64| (cell - first).checked_div_euclid(lap).unwrap_or(0);
            (count(start)..count(end - 1) + 1).map(move |laps| laps * lap)
        };
        let down = shifts(self.laps.1, self.inside.top, area.top, area.bottom);
        let across = shifts(self.laps.0, self.inside.left, area.left, area.right);
        down.flat_map(move |dy| across.clone().map(move |dx| (dx, dy))).flat_map(move |(dx, dy)| {
            let part = area.shifted((-dx, -dy)).within(self.inside).shifted((-self.corner.0, -self.corner.1));
            part.squares(self.side_log2).map(move |place| (place, (dx, dy)))
        })
    }
}

struct Tile {
    place: TileCoords,
    /// The generation before the present, which a step overwrites.
    past: Patch,
    is_awake: bool,
    /// Where the present may differ from two generations before.
    changes: Area,
}

/// All that threads share in one generation.
#[derive(Default)]
struct Present {
    layout: Layout,
    by_place: FxHashMap<TileCoords, usize>,
    patches: Vec<Patch>,
}

impl Present {
    /// The cells of a tile that are on the grid. `sources` gets the patches within reach of those.
    fn around<'a>(&'a self, place: TileCoords, rule: SumRule<'_>, sources: &mut Vec<Source<'a>>) -> Area {
        let area = self.layout.bounds(place).within(self.layout.inside);
        let near = self.layout.tiles_in(area.grown(rule.sums.extent));
        sources.clear();
        sources.extend(near.filter_map(|(place, shift)| Some((&self.patches[*self.by_place.get(&place)?], shift))));
        area
    }

    /// Steps some tiles, with as many threads as there are scratches. With more than one, it must be called within a pool.
    fn step(&self, rule: SumRule<'_>, kernel: &Kernel, tiles: &mut [&mut Tile], scratches: &mut [SumScratch]) {
        if scratches.len() > 1 && tiles.len() > 1 {
            let (ours, theirs) = tiles.split_at_mut(tiles.len() * (scratches.len() / 2) / scratches.len());
            let (our_scratches, their_scratches) = scratches.split_at_mut(scratches.len() / 2);
            let step = |tiles, scratches| self.step(rule, kernel, tiles, scratches);
            return rayon_core::join(|| step(ours, our_scratches), || step(theirs, their_scratches)).0;
        }
        let mut sources = Vec::new();
        for Tile { place, past, changes, .. } in tiles {
            let (area, before) = (self.around(*place, rule, &mut sources), past.occupied());
            if kernel.step_patch(rule, &sources, area, past, &mut scratches[0]) {
                *changes = before.hull(past.occupied());
            }
        }
    }
}

#[derive(Default)]
pub(in crate::engine) struct SumBoard {
    rule: Option<PatchRule>,
    /// That of the present generation.
    parity: Parity,
    present: Present,
    tiles: Vec<Tile>,
    /// The tiles for which memory has been set aside.
    capacity: usize,
    /// Whether the present was loaded, and so does not follow from the past.
    is_fresh: bool,
    /// About how long the last generation took, and how much of that was not in its busiest tile.
    cost: Nanoseconds,
    cost_to_share: Nanoseconds,
    scratches: Vec<SumScratch>,
}

impl Board for SumBoard {
    fn len(&self) -> usize {
        self.tiles.len()
    }

    fn load(&mut self, Tools { store, rule, .. }: &mut Tools<'_>, state: &State, _: usize) -> Result<(), Stop> {
        let Some(patch_rule) = PatchRule::new(rule) else { return Ok(()) };
        let edges = state.tree.bounds(store).and_then(|rect| {
            let [left, top, right, bottom] = [rect.left, rect.top, rect.right, rect.bottom].map(i64::try_from);
            Some(Area { left: left.ok()?, top: top.ok()?, right: right.ok()?, bottom: bottom.ok()? })
        });
        let layout = Layout::new(&patch_rule, rule.grid(), edges.unwrap_or_default());
        *self = Self {
            parity: rule.compiled().parity(&state.generation),
            present: Present { layout, ..Present::default() },
            is_fresh: true,
            scratches: std::mem::take(&mut self.scratches),
            ..Self::default()
        };
        let mut places = Vec::new();
        convert::for_each_tile(store, &state.tree, 1, |square, _, _| places.push(self.place_of(square)))?;
        places.into_iter().try_for_each(|place| self.tile_at(store, &patch_rule, place).map(drop))?;
        convert::for_each_tile(store, &state.tree, patch_rule.planes, |square, bit, leaves| {
            let tile = self.present.by_place[&self.place_of(square)];
            for (quadrant, leaf) in leaves.into_iter().enumerate() {
                self.present.patches[tile].add_plane(leaf_corner(square, quadrant), bit, leaf);
            }
            self.tiles[tile].changes = self.present.patches[tile].occupied();
        })?;
        self.rule = Some(patch_rule);
        Ok(())
    }

    fn advance(
        &mut self,
        Tools { store, kernel, threads: pool, .. }: &mut Tools<'_>,
        generations: u64,
        limit: Limit<'_>,
    ) -> u64 {
        let Some(rule) = self.rule.take() else { return 0 };
        let (mut done, mut end) = (0, generations);
        pool.share(store.resources().workers(), |threads, may_call| {
            let mut unchecked = 0;
            while done < end {
                if may_call && are_worth_waking(self.cost_to_share, end - done) {
                    return true;
                }
                if self.wake(store, &rule).is_err() {
                    break;
                }
                if done % SWEEP_INTERVAL == SWEEP_INTERVAL - 1 {
                    self.drop_empty_tiles();
                }
                let is_asleep = !self.step(&rule, kernel, threads);
                (done, unchecked) = (done + 1, unchecked + STEP_COST + self.cost);
                if is_asleep {
                    // Everything has period 1 or 2.
                    done += (end - done) & !1;
                } else if unchecked >= CHECK_INTERVAL {
                    (end, unchecked) = (end.min(limit(done)), 0);
                }
            }
            false
        });
        self.rule = Some(rule);
        done
    }

    fn to_tree(&self, store: &mut Store) -> Result<Tree, Stop> {
        let patches = self.present.patches.iter();
        let squares =
            patches.flat_map(|patch| patch.occupied().squares(Level::BASE.0).map(move |square| (square, patch)));
        let (squares, patches): (Vec<_>, Vec<_>) = squares.unzip();
        let planes = self.rule.as_ref().map_or(1, |rule| rule.planes);
        convert::to_tree(store, &squares, planes, |number, bit| {
            ALL.map(|quadrant| patches[number].plane(leaf_corner(squares[number], quadrant), bit))
        })
    }
}

/// The top-left cell of one leaf of a square of the base level.
fn leaf_corner(square: TileCoords, quadrant: usize) -> (i64, i64) {
    let along = |square: i64, half: usize| (square << Level::BASE.0) + (half * Leaf::SIDE) as i64;
    (along(square.0, column(quadrant)), along(square.1, row(quadrant)))
}

impl SumBoard {
    /// The tile that holds a square of the base level.
    fn place_of(&self, square: TileCoords) -> TileCoords {
        let ((x, y), Layout { corner, side_log2, .. }) = (leaf_corner(square, 0), &self.present.layout);
        ((x - corner.0) >> side_log2, (y - corner.1) >> side_log2)
    }

    /// The tile at a place, which is made if need be and if there is room.
    fn tile_at(&mut self, store: &mut Store, rule: &PatchRule, place: TileCoords) -> Result<&mut Tile, Stop> {
        if let Some(&known) = self.present.by_place.get(&place) {
            return Ok(&mut self.tiles[known]);
        }
        let (bounds, number) = (self.present.layout.bounds(place), self.tiles.len());
        if number == self.capacity {
            let (capacity, threads) = (number + number / 8 + 1, store.resources().workers() as u64);
            let scratch = threads * rule.at(self.parity).scratch_bytes(bounds.width() as i64);
            // The tree that it will become has a bit for each plane, and as much again for its branches.
            let (own, tree) = (2 * capacity * bounds.cells(), capacity * bounds.cells() * rule.planes / 4);
            store.set_aside(Purpose::Tiles, scratch + (own + tree) as u64)?;
            store.set_aside(Purpose::Tiles, scratch + own as u64)?;
            self.capacity = capacity;
        }
        self.present.by_place.insert(place, number);
        self.present.patches.push(Patch::new(bounds));
        self.tiles.push(Tile { place, past: Patch::new(bounds), is_awake: false, changes: Area::default() });
        Ok(&mut self.tiles[number])
    }

    /// Wakes the tiles within reach of a change, and makes those in which a cell may be born.
    fn wake(&mut self, store: &mut Store, rule: &PatchRule) -> Result<(), Stop> {
        let (step, mut wanted, mut sources) = (rule.at(self.parity), Vec::new(), Vec::new());
        for number in 0..self.tiles.len() {
            let reach = self.tiles[number].changes.grown(step.sums.extent);
            for (place, _) in self.present.layout.tiles_in(reach) {
                match self.present.by_place.get(&place) {
                    Some(&other) => self.tiles[other].is_awake = true,
                    None => wanted.push(place),
                }
            }
        }
        wanted.retain(|&place| {
            let area = self.present.around(place, step, &mut sources);
            !step.candidates(&sources, area).is_empty()
        });
        wanted.into_iter().try_for_each(|place| self.tile_at(store, rule, place).map(|tile| tile.is_awake = true))
    }

    fn drop_empty_tiles(&mut self) {
        let Present { by_place, patches, .. } = &mut self.present;
        for number in (0..self.tiles.len()).rev() {
            let tile = &self.tiles[number];
            if !tile.is_awake && tile.past.occupied().hull(patches[number].occupied()).is_empty() {
                by_place.remove(&self.tiles.swap_remove(number).place);
                patches.swap_remove(number);
                by_place.extend(self.tiles.get(number).map(|moved| (moved.place, number)));
            }
        }
    }

    /// One generation. Tells whether any tile was awake.
    fn step(&mut self, rule: &PatchRule, kernel: &Kernel, threads: usize) -> bool {
        let (step, was_fresh) = (rule.at(self.parity), std::mem::take(&mut self.is_fresh));
        let threads = threads.min(1 + (self.cost_to_share / SMALLEST_PIECE) as usize);
        self.scratches.resize_with(threads.max(self.scratches.len()), SumScratch::default);
        self.tiles.iter_mut().for_each(|tile| tile.changes = Area::default());
        let mut awake = Vec::from_iter(self.tiles.iter_mut().filter(|tile| tile.is_awake));
        self.present.step(step, kernel, &mut awake, &mut self.scratches[..threads]);
        let costs = awake.iter().map(|tile| step.cost_of(tile.past.occupied()));
        self.cost = costs.clone().sum();
        self.cost_to_share = self.cost - costs.max().unwrap_or(0);
        let was_awake = !awake.is_empty();
        for (tile, present) in self.tiles.iter_mut().zip(&mut self.present.patches) {
            std::mem::swap(&mut tile.past, present);
            // The cells that were loaded did not follow from an empty past, so they must be computed once.
            tile.is_awake = was_fresh;
        }
        self.parity = rule.parity_after(self.parity, 1);
        was_awake
    }
}
