//! The states of a pattern's cells, for rules that have more than two.

use rustc_hash::FxHashMap;

use super::Pattern;
use crate::base::{Error, Integer, Natural, Offset, Rect, Resources, Result};
use crate::rule::Rule;
use crate::tree::store::Store;
use crate::tree::{Canvas, State, Tree};

pub(crate) fn check_state(rule: &Rule, state: u8) -> Result<()> {
    match usize::from(state) < rule.states() {
        true => Ok(()),
        false => Err(Error::invalid(format!("there is no state {state}: the rule {rule} has {}", rule.states()))),
    }
}

/// # Many states
///
/// A pattern's cells are those that are not in state 0, and the other methods count, list and draw those.
/// Under a two-state rule they are all in state 1.
///
/// ```
/// use hashlife::{Pattern, Universe};
///
/// let mut wire = Universe::new("x = 5, y = 1, rule = WireWorld\nBA3C!".parse()?);
/// wire.advance(&2.into())?;
/// assert_eq!(wire.pattern().state(&3.into(), &0.into()), 1);
/// assert_eq!(wire.pattern().populations(), [(1, 1.into()), (2, 1.into()), (3, 3.into())]);
/// # Ok::<(), hashlife::Error>(())
/// ```
impl Pattern {
    /// The pattern of these (x, y, state) cells at generation 0. A cell that is given twice has its later state.
    ///
    /// ```
    /// use hashlife::{Pattern, Resources};
    ///
    /// let spark = Pattern::from_states([(0, 0, 1), (1, 0, 2)], "Brian's Brain".parse()?, Resources::default())?;
    /// assert_eq!(spark.states(9), Some(vec![(0, 0, 1), (1, 0, 2)]));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn from_states(
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
        rule: Rule,
        resources: Resources,
    ) -> Result<Self> {
        let checked = cells.into_iter().map(|(x, y, state)| check_state(&rule, state).map(|()| ((x, y), state)));
        let (cells, mut store) = (checked.collect::<Result<FxHashMap<_, _>>>()?, Store::new(resources)?);
        let tree = Canvas::of_states(&mut store, &Offset::default(), cells)?;
        Self::new(store, State { tree, generation: 0u8.into() }, rule)
    }

    /// The [`cells`](Self::cells), each as (x, y, state).
    pub fn states(&self, limit: usize) -> Option<Vec<(i64, i64, u8)>> {
        self.state.tree.list(&self.store(), &Offset::default(), limit, |(x, y), state| (x, y, state))
    }

    /// The state of the cell (`x`, `y`).
    pub fn state(&self, x: &Integer, y: &Integer) -> u8 {
        self.state.tree.state(&self.store(), &x.0, &y.0)
    }

    /// Each state that occurs, from 1 up, with its number of cells.
    pub fn populations(&self) -> Vec<(u8, Natural)> {
        self.state.tree.populations(&self.store()).into_iter().map(|(state, cells)| (state, Natural(cells))).collect()
    }

    /// The state of every cell of a rectangle, in reading order, unless those do not fit in the memory limit.
    ///
    /// ```
    /// let wire: hashlife::Pattern = "x = 2, y = 2, rule = WireWorld\nBA$.C!".parse()?;
    /// assert_eq!(wire.states_in(&wire.bounding_box().unwrap())?, [2, 1, 0, 3]);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn states_in(&self, rect: &Rect) -> Result<Vec<u8>> {
        let (width, area) = (rect.width(), (&rect.width() * &rect.height()).to_u64().unwrap_or(u64::MAX));
        self.edit(|store| {
            let within = self.state.tree.cropped(store, rect)?;
            store.fits_beside(area)?;
            let (mut states, width) = (vec![0; area as usize], width.to_u64().unwrap_or(0) as usize);
            within.try_for_each_run(store, &rect.corner(), |x, y, length, state| {
                states[y as usize * width + x as usize..][..length].fill(state);
                Result::<()>::Ok(())
            })?;
            Ok(states)
        })
    }

    /// Gives a state to one cell, which must lie on the rule's grid.
    ///
    /// ```
    /// let mut wire: hashlife::Pattern = "x = 3, y = 1, rule = WireWorld\n3C!".parse()?;
    /// wire.set_state(&0.into(), &0.into(), 1)?;
    /// assert_eq!(wire.state(&0.into(), &0.into()), 1);
    /// assert!(wire.set_state(&0.into(), &0.into(), 4).is_err());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn set_state(&mut self, x: &Integer, y: &Integer, state: u8) -> Result<()> {
        check_state(self.rule(), state)?;
        if self.state(x, y) == state {
            return Ok(());
        }
        let place = Offset::new(x.0.clone(), y.0.clone());
        let painted = |store: &mut Store| Canvas::of_states(store, &place, [((0, 0), state.max(1))]);
        let cell = self.edit(|store| store.retrying(painted))?;
        self.check_on_grid(&cell)?;
        let apply = if state == 0 { Tree::difference } else { Tree::union };
        self.state.tree = self.edit(|store| Ok(apply(&self.state.tree, store, &cell)?))?;
        Ok(())
    }
}
