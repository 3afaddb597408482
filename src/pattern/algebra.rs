//! New patterns from old. Each operation works on the trees, so its cost follows their distinct nodes.

use std::sync::Arc;

use super::Pattern;
use crate::base::{Control, Error, Integer, MAX_LOG2, Offset, Rect, Result, Transform, within_limit};
use crate::tree::store::Store;
use crate::tree::{Level, SetOperation, State, Tree, first_cells};

/// # Editing
///
/// These leave the pattern as it is, and return one that shares its memory, rule and generation. Coordinates
/// are exact at any size, and the cost follows the distinct parts of a pattern and not its cells. Another
/// pattern must have the same rule, but a two-state one joins a pattern in its History rule. Nothing wraps round a bounded grid, and a result that leaves one is an error.
/// Cells keep their states, and History's dead marks give way to its live cells. The name, comments and [labels](Self::labels) stay with a pattern that is moved or turned, and not with one that is cut or combined.
///
/// ```
/// use hashlife::{Control, Kind, Pattern, Transform, Universe};
///
/// let glider = Pattern::builtin("glider").unwrap();
/// let oncoming = glider.transformed(Transform::Flip)?.shifted(&20.into(), &20.into())?;
/// let collision = Universe::new(glider.union(&oncoming)?).identify(&Control::new())?;
/// assert_eq!(collision.kind, Kind::Dies);
/// # Ok::<(), hashlife::Error>(())
/// ```
impl Pattern {
    /// Lets `control` stop the editing, searching, drawing and saving of this pattern, and of those made from it.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control: Some(control), ..self }
    }

    /// Each cell moved right by `dx` and down by `dy`.
    pub fn shifted(&self, dx: &Integer, dy: &Integer) -> Result<Self> {
        self.placed(Transform::Identity, dx, dy)
    }

    /// Turned or reflected about the cell (0, 0).
    pub fn transformed(&self, transform: Transform) -> Result<Self> {
        self.placed(transform, &Integer::default(), &Integer::default())
    }

    /// Turned and then shifted. On a bounded grid, only the end result must fit.
    pub fn placed(&self, transform: Transform, dx: &Integer, dy: &Integer) -> Result<Self> {
        if !within_limit(dx.0.magnitude()) || !within_limit(dy.0.magnitude()) {
            return Err(Error::too_large(format!("the shift is past the limit of 2^{MAX_LOG2}")));
        }
        let (origin, landing) = (Rect::of_cell(&Offset::default()), Offset::new(dx.0.clone(), dy.0.clone()));
        let placed =
            self.built(|store, tree| Ok(tree.transformed(store, transform.symmetry(), &origin, &landing)?))?;
        Ok(placed.described_as(self, transform.symmetry(), &landing))
    }

    /// The cells inside a rectangle.
    pub fn cropped(&self, rect: &Rect) -> Result<Self> {
        self.edited(|store, tree| Ok(tree.cropped(store, rect)?))
    }

    /// The cells that are in either pattern. One that is in both has its state in `other`.
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.combined(SetOperation::Union, other)
    }

    /// The cells that are in both, with their states in this pattern.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.combined(SetOperation::Intersection, other)
    }

    /// The cells of this pattern that are not in `other`.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.combined(SetOperation::Difference, other)
    }

    /// The cells that are in just one of the two: their xor.
    pub fn symmetric_difference(&self, other: &Self) -> Result<Self> {
        self.combined(SetOperation::SymmetricDifference, other)
    }

    /// The union of a copy of `other` shifted by each cell of this pattern. The cost follows the pairs of
    /// their distinct parts, so one of the two should be small or regular. Where copies overlap, the highest state stays.
    ///
    /// ```
    /// let places: hashlife::Pattern = "o3bo!".parse()?;
    /// assert_eq!(places.convolved(&"2o$2o!".parse()?)?, "2o2b2o$2o2b2o!".parse()?);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn convolved(&self, other: &Self) -> Result<Self> {
        let other = self.operand(other)?;
        self.built(|store, tree| Ok(tree.convolved(store, &other)?))
    }

    /// The dead cells that are next to a live one, at an edge or a corner, as far as any grid's edge. See
    /// [`replaced`](Self::replaced).
    pub fn halo(&self) -> Result<Self> {
        self.built(|store, tree| Ok(tree.halo(store)?.within(store, self.rule().grid())?))
    }

    /// A cell (x, y) for each shift that puts all of `live` on cells in the same states, and the rest of `dead` on dead ones.
    ///
    /// ```
    /// let (row, domino): (hashlife::Pattern, _) = ("3o2b2o!".parse()?, "2o!".parse()?);
    /// assert_eq!(row.matches(&domino, None)?, "2o3bo!".parse()?);
    /// assert_eq!(row.matches(&domino, Some(&domino.halo()?))?, "5bo!".parse()?);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn matches(&self, live: &Self, dead: Option<&Self>) -> Result<Self> {
        let (live, dead) = self.template(live, dead)?;
        self.built(|store, tree| Ok(tree.matches(store, &live, &dead)?))
    }

    /// With `new` in place of `old`, at each shift where that [`matches`](Self::matches). Give `old`'s
    /// [`halo`](Self::halo) as `dead` to replace only the copies that stand alone.
    ///
    /// ```
    /// let (row, domino): (hashlife::Pattern, _) = ("3o2b2o!".parse()?, "2o!".parse()?);
    /// assert_eq!(row.replaced(&domino, Some(&domino.halo()?), &"o$o!".parse()?)?, "3o2bo$5bo!".parse()?);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn replaced(&self, old: &Self, dead: Option<&Self>, new: &Self) -> Result<Self> {
        let ((old, dead), new) = (self.template(old, dead)?, self.operand(new)?);
        self.edited(|store, tree| {
            let places = tree.matches(store, &old, &dead)?;
            let (removed, added) = (places.convolved(store, &old)?, places.convolved(store, &new)?);
            Ok(tree.difference(store, &removed)?.union(store, &added)?)
        })
    }

    /// Makes each cell (x, y) of `region` a unit cell: `on` if it is alive and `off` if not, shifted by
    /// (`size` x, `size` y). Units may overlap. The result has their rule, and shares the memory of `on`.
    /// `size` is from 1 to 2^56.
    ///
    /// ```
    /// let (cells, off, on): (hashlife::Pattern, _, _) = ("obo!".parse()?, "o!".parse()?, "2o$2o!".parse()?);
    /// let region = cells.bounding_box().unwrap();
    /// assert_eq!(cells.metafied(&region, &off, &on, 3)?, "2obo2b2o$2o4b2o!".parse()?);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn metafied(&self, region: &Rect, off: &Self, on: &Self, size: u64) -> Result<Self> {
        if !(1..=Tree::MAX_PITCH).contains(&size) {
            return Err(Error::invalid(format!("a unit cell is from 1 to 2^56 across, not {size}")));
        }
        if region.reach_in_bits() + u64::from(size.ilog2()) > MAX_LOG2 + 1 {
            return Err(too_far());
        }
        let (off, cells) = (on.operand(off)?, on.adopt(self)?);
        Self { control: self.control.clone().or(on.control.clone()), ..on.clone() }.built(|store, on| {
            let live = cells.cropped(store, region)?;
            let dead = Tree::rectangle(store, region)?.difference(store, &live)?;
            let off = dead.spread(store, size)?.convolved(store, &off)?;
            Ok(live.spread(store, size)?.convolved(store, on)?.union(store, &off)?)
        })
    }

    /// The connected parts, in which cells touch at an edge or a corner. Each is found when it is asked
    /// for, so there may be any number. The order depends only on the cells.
    ///
    /// ```
    /// let pattern: hashlife::Pattern = "o2b2o$bo!".parse()?;
    /// let parts = pattern.components().collect::<hashlife::Result<Vec<_>>>()?;
    /// assert_eq!(parts, ["o$bo!".parse()?, "3b2o!".parse()?]);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn components(&self) -> Components {
        Components { rest: Some(self.clone()) }
    }

    /// The first cells as (x, y) in reading order, at most `limit` of them, however large the pattern.
    ///
    /// ```
    /// let row: hashlife::Pattern = "1000000000000o!".parse()?;
    /// assert_eq!(row.first_cells(2)?, [(0.into(), 0.into()), (1.into(), 0.into())]);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn first_cells(&self, limit: usize) -> Result<Vec<(Integer, Integer)>> {
        const CELL_BYTES: u64 = 128;
        let count = self.population().to_u64().map_or(limit as u64, |cells| cells.min(limit as u64));
        if count.saturating_mul(CELL_BYTES) > self.space.resources().memory() {
            return Err(Error::OutOfMemory);
        }
        let cells = self.edit(|store| Ok(first_cells(store, std::slice::from_ref(&self.state.tree), limit)?))?;
        Ok(cells.into_iter().map(|(Offset { x, y }, _)| (Integer(x), Integer(y))).collect())
    }

    fn combined(&self, operation: SetOperation, other: &Self) -> Result<Self> {
        let ours = self.joining(other)?;
        let operand = ours.operand(other)?;
        if self.background() != other.background() {
            return Err(other_background());
        }
        let combine = if ours.ignores_marks() { Tree::combined_by_live_cells } else { Tree::combined };
        ours.built(|store, tree| Ok(combine(tree, store, operation, &operand)?))
    }

    fn template(&self, live: &Self, dead: Option<&Self>) -> Result<(Tree, Tree)> {
        let live = self.operand(live)?;
        if live.is_empty() {
            return Err(Error::invalid("a pattern with no live cells would match everywhere"));
        }
        let dead = dead.map_or_else(|| Ok(live.clone()), |dead| self.operand(dead))?;
        let dead = self.edit(|store| Ok(dead.difference(store, &live)?))?;
        Ok((live, dead))
    }

    /// Another pattern's cells in this one's store, if it has the same rule or that of this one's live cells.
    pub(crate) fn operand(&self, other: &Self) -> Result<Tree> {
        if !self.rule().extends(other.rule()) {
            self.rule().check_same(other.rule())?;
        }
        self.adopt(other)
    }

    /// The same, whatever its rule.
    pub(crate) fn adopt(&self, other: &Self) -> Result<Tree> {
        Ok(self.space.adopt(&other.state.tree, &other.space, self.control.as_ref())?)
    }

    /// A pattern that keeps its name and comments only if it keeps its cells.
    fn edited(&self, edit: impl FnOnce(&mut Store, &Tree) -> Result<Tree>) -> Result<Self> {
        let edited = self.built(edit)?;
        Ok(if edited == *self { self.clone() } else { edited })
    }

    /// A new pattern, which the name and comments of this one would not describe.
    pub(crate) fn built(&self, build: impl FnOnce(&mut Store, &Tree) -> Result<Tree>) -> Result<Self> {
        let tree = self.edit(|store| build(store, &self.state.tree))?;
        if tree.level() > Level::MAX {
            return Err(too_far());
        }
        self.check_on_grid(&tree)?;
        let state = State { tree, generation: self.state.generation.clone() };
        Ok(Self { state, description: Arc::default(), notes: Vec::new(), ..self.clone() })
    }
}

fn too_far() -> Error {
    Error::too_large(format!("the result would reach past the limit of 2^{MAX_LOG2}"))
}

pub(crate) fn other_background() -> Error {
    Error::invalid(
        "the patterns are on opposite backgrounds, which alternate in this rule; advance one by a generation",
    )
}

/// The parts that [`Pattern::components`] finds. An error ends them.
#[derive(Clone, Debug)]
pub struct Components {
    rest: Option<Pattern>,
}

impl Components {
    /// Lets `control` stop the search for the rest, in place of the pattern's own.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { rest: self.rest.map(|rest| rest.with_control(control)) }
    }
}

impl Iterator for Components {
    type Item = Result<Pattern>;

    fn next(&mut self) -> Option<Self::Item> {
        let rest = self.rest.take().filter(|rest| !rest.state.tree.is_empty())?;
        let part = rest.built(|store, tree| {
            let first = tree.some_cell(store).unwrap_or_default();
            let seed = Tree::rectangle(store, &Rect::of_cell(&first))?;
            Ok(tree.flooded(store, &seed)?)
        });
        Some(part.and_then(|part| {
            self.rest = Some(rest.difference(&part)?);
            Ok(part)
        }))
    }
}
