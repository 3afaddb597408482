//! A pattern: cells, with their rule, generation and description.

mod algebra;
mod builtin;
pub(crate) mod format;
mod labels;
mod marks;
pub(crate) mod oracle;
#[cfg(feature = "save")]
pub(crate) mod save;
pub(crate) mod soup;
mod source;
pub(crate) mod space;
mod states;
pub(crate) mod universe;
pub(crate) mod workspace;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, RwLockReadGuard};

use crate::base::{Control, Error, Natural, Offset, Rect, Resources, Result};
use crate::rule::{Background, Rule};
use crate::tree::store::Store;
use crate::tree::{Canvas, State, Tree};
pub use algebra::Components;
pub(crate) use algebra::other_background;
pub use labels::Label;
pub(crate) use source::Source;
use space::Space;
#[cfg(feature = "view")]
pub(crate) use states::check_state;

/// What a file says about a pattern, apart from its cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Description {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    /// The cell from which the [`labels`] in those count.
    pub label_origin: Offset,
}

/// A finite set of live cells with its rule and generation, held as a quadtree however large.
///
/// Under a rule with B0, the cells are those that differ from the [`background`](Self::background), and under
/// one of [many states](#many-states) those that are not in state 0.
/// Patterns are equal when their cells, rules and generations are.
///
/// A clone costs next to nothing. It shares the original's memory and its limit, and all that the engine
/// has learned there, and so does every pattern made from either. Threads that advance or edit patterns
/// which share memory take turns; [`try_clone`](Self::try_clone) makes one that does not.
///
/// ```
/// use hashlife::Pattern;
///
/// let glider: Pattern = "bo$2bo$3o!".parse()?;
/// assert_eq!(glider.population(), 5.into());
/// assert_eq!(glider.rule().to_string(), "B3/S23");
/// assert_eq!(glider.generation(), 0.into());
/// assert_eq!(glider.state(&1.into(), &0.into()), 1);
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone)]
pub struct Pattern {
    pub(crate) space: Arc<Space>,
    pub(crate) state: State,
    pub(crate) description: Arc<Description>,
    pub(crate) notes: Vec<String>,
    pub(crate) control: Option<Control>,
    pub(crate) source: Option<Arc<Source>>,
    /// Whether a History pattern is studied with all its states.
    pub(crate) keeps_states: bool,
}

impl Pattern {
    /// The pattern of these (x, y) cells at generation 0. They must lie on the rule's grid.
    ///
    /// ```
    /// use hashlife::{Pattern, Resources, Rule};
    ///
    /// let blinker = Pattern::from_cells([(0, 0), (1, 0), (2, 0)], Rule::default(), Resources::default())?;
    /// assert_eq!(blinker, "3o!".parse()?);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>, rule: Rule, resources: Resources) -> Result<Self> {
        let mut store = Store::new(resources)?;
        let tree = Canvas::of_cells(&mut store, &Offset::default(), cells)?;
        Self::new(store, State { tree, generation: 0u8.into() }, rule)
    }

    pub(crate) fn new(store: Store, state: State, rule: Rule) -> Result<Self> {
        let space = Arc::new(Space::new(store, rule)?);
        let pattern = Self {
            space,
            state,
            description: Arc::default(),
            notes: Vec::new(),
            control: None,
            source: None,
            keeps_states: false,
        };
        pattern.check_on_grid(&pattern.state.tree)?;
        Ok(pattern)
    }

    /// No other lock on it may be held.
    pub(crate) fn store(&self) -> RwLockReadGuard<'_, Store> {
        self.space.store()
    }

    pub(crate) fn edit<T>(&self, work: impl FnOnce(&mut Store) -> Result<T>) -> Result<T> {
        self.space.edit(self.control.as_ref(), work)
    }

    pub(crate) fn control(&self) -> Control {
        self.control.clone().unwrap_or_default()
    }

    /// Whether another pattern may want its store.
    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.space) > 1 || self.space.shared_limit.is_some()
    }

    pub(crate) fn check_on_grid(&self, tree: &Tree) -> Result<()> {
        let Some((grid, bounds)) = self.rule().grid().and_then(|grid| Some((grid, tree.bounds(&self.store())?))) else {
            return Ok(());
        };
        let allowed = tree.extent(&grid, &0.into());
        let (axis, cells, allowed) = match allowed.contains(&bounds) {
            true => return Ok(()),
            false if bounds.left < allowed.left || bounds.right > allowed.right => {
                ("x", (bounds.left, bounds.right), (allowed.left, allowed.right))
            }
            false => ("y", (bounds.top, bounds.bottom), (allowed.top, allowed.bottom)),
        };
        Err(Error::invalid(format!(
            "cells lie outside the grid {grid}: they span {axis} from {} to {}, and the grid from {} to {}",
            cells.0,
            cells.1 - 1,
            allowed.0,
            allowed.1 - 1
        )))
    }

    /// A copy with memory of its own, under the same limit.
    ///
    /// ```
    /// let gun = hashlife::Pattern::builtin("gun").unwrap();
    /// assert_eq!(gun.try_clone()?, gun);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn try_clone(&self) -> Result<Self> {
        self.copied_under(self.rule().clone())
    }

    /// The same, in a rule whose grid holds the cells.
    pub(crate) fn copied_under(&self, rule: Rule) -> Result<Self> {
        self.in_new_space(&self.state.tree, rule, self.space.resources())
    }

    /// One of its store's trees, in place of its own and in a new store.
    fn in_new_space(&self, tree: &Tree, rule: Rule, resources: Resources) -> Result<Self> {
        let mut store = Store::new(resources)?;
        let state = State { tree: tree.copied(&self.store(), &mut store)?, generation: self.state.generation.clone() };
        Ok(Self { space: Arc::new(Space::new(store, rule)?), state, ..self.clone() })
    }

    /// The rule, with its grid.
    pub fn rule(&self) -> &Rule {
        &self.space.rule
    }

    /// The generation: the file's, plus all that it has been advanced.
    pub fn generation(&self) -> Natural {
        Natural(self.state.generation.clone())
    }

    /// Whether it has no cells.
    pub fn is_empty(&self) -> bool {
        self.state.tree.is_empty()
    }

    /// Whether another has the same cells in the same places, on the same background and under a rule that runs
    /// alike. Unlike `==`, it ignores the generation and how the rule is spelled.
    ///
    /// ```
    /// let (block, later): (hashlife::Pattern, _) = ("2o$2o!".parse()?, "#CXRLE Gen=9\n2o$2o!".parse()?);
    /// assert!(block != later && block.has_same_cells(&later));
    /// assert_eq!(block.hash_of_cells(), later.hash_of_cells());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn has_same_cells(&self, other: &Self) -> bool {
        self.rule().runs_like(other.rule())
            && self.background() == other.background()
            && self.space.holds_the_same(&self.state.tree, &other.space, &other.state.tree)
    }

    /// A hash that is equal for patterns with the [same cells](Self::has_same_cells). It may differ between releases.
    pub fn hash_of_cells(&self) -> u64 {
        self.state.tree.digest(&self.store())
    }

    /// The number of cells.
    pub fn population(&self) -> Natural {
        Natural(self.state.tree.population(&self.store()))
    }

    /// The smallest rectangle that holds every cell, or `None` if there is none. See [`Rect`].
    pub fn bounding_box(&self) -> Option<Rect> {
        self.state.tree.bounds(&self.store())
    }

    /// The state of all the other cells. See [`Background`].
    pub fn background(&self) -> Background {
        self.rule().background(&self.state.generation)
    }

    /// The cells as (x, y) in reading order, unless there are more than `limit` or a coordinate
    /// passes 2^60.
    ///
    /// ```
    /// let pattern: hashlife::Pattern = "bo$o!".parse()?;
    /// assert_eq!(pattern.cells(100), Some(vec![(1, 0), (0, 1)]));
    /// assert_eq!(pattern.cells(1), None);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn cells(&self, limit: usize) -> Option<Vec<(i64, i64)>> {
        self.state.tree.cells(&self.store(), &Offset::default(), limit)
    }

    /// Some rows of a picture of `view` in `width` by `height` pixels: the share of each that is alive, from 0 to 1, in
    /// reading order. Where a pixel holds several cells, each may count in part toward the pixels beside it, but none is
    /// lost. The cost follows the pixels and the pattern's distinct parts, and not its cells.
    ///
    /// ```
    /// let pattern: hashlife::Pattern = "o$bo$2o!".parse()?;
    /// let view = pattern.bounding_box().unwrap();
    /// assert_eq!(pattern.densities(&view, 2, 3, 1..2)?, [0.0, 1.0]);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn densities(&self, view: &Rect, width: usize, height: usize, rows: Range<usize>) -> Result<Vec<f32>> {
        let (columns, lines) = (view.width().0, view.height().0);
        if columns.bits() == 0 || lines.bits() == 0 || width == 0 || height == 0 {
            return Err(Error::invalid("a view and its picture each need a width and a height"));
        }
        if rows.start > rows.end || rows.end > height {
            return Err(Error::invalid(format!("rows {rows:?} are not within a picture of {height}")));
        }
        // Past this, squares that fit a pixel one way would be too many the other way.
        let (across, down) = (columns * height, lines * width);
        if across > &down * 16u8 || down > across * 16u8 {
            return Err(Error::invalid("a pixel may be at most 16 times as long as it is wide"));
        }
        self.store()
            .fits_beside((width as u64).saturating_mul(rows.len() as u64).saturating_mul(size_of::<f32>() as u64))?;
        Ok(self.state.tree.densities(&self.store(), view, [width, height], rows, &mut Default::default()))
    }

    /// The name that the file gave.
    ///
    /// ```
    /// let pattern: hashlife::Pattern = "#N Dot\n#O Nobody\n#C It dies.\no!".parse()?;
    /// assert_eq!((pattern.name(), pattern.author()), (Some("Dot"), Some("Nobody")));
    /// assert_eq!(pattern.comments(), ["It dies."]);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn name(&self) -> Option<&str> {
        self.description.name.as_deref()
    }

    /// The discoverer that the file gave. See [`name`](Self::name).
    pub fn author(&self) -> Option<&str> {
        self.description.author.as_deref()
    }

    /// The file's other comments, a line each, free of control characters. See [`name`](Self::name).
    pub fn comments(&self) -> &[String] {
        &self.description.comments
    }

    /// Control characters become spaces.
    fn set_comments(&mut self, comments: impl IntoIterator<Item = impl AsRef<str>>) {
        Arc::make_mut(&mut self.description).comments =
            comments.into_iter().map(|line| line.as_ref().replace(char::is_control, " ")).collect();
    }

    /// What a user should hear about how the file was read.
    ///
    /// ```
    /// let pattern: hashlife::Pattern = "x = 3, y = 3\nbo$2bo".parse()?;
    /// assert!(pattern.notes()[0].contains("cut short"));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        (self.rule(), &self.state.generation) == (other.rule(), &other.state.generation)
            && self.space.holds_the_same(&self.state.tree, &other.space, &other.state.tree)
    }
}

impl Eq for Pattern {}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern")
            .field("rule", &format_args!("{}", self.rule()))
            .field("generation", &self.generation())
            .field("population", &self.population())
            .field("bounding_box", &self.bounding_box())
            .finish_non_exhaustive()
    }
}
